"""QuickBooks Online's records, with only the fields that a test needs."""


def ref(value, name=""):
    return {"value": str(value), "name": name}


def line(amount, kind, **detail):
    return {"Amount": amount, "DetailType": f"{kind}LineDetail", f"{kind}LineDetail": detail}


def record(number, total, *lines, **fields):
    return {
        "Id": str(number),
        "TxnDate": "2026-03-02",
        "CurrencyRef": ref("USD"),
        "TotalAmt": total,
        "Line": lines,
    } | fields


def linked(amount, kind, number):
    return {"Amount": amount, "LinkedTxn": [{"TxnType": kind, "TxnId": str(number)}]}


AMY, BOB = {"CustomerRef": ref(1, "Amy's Birds")}, {"VendorRef": ref(1, "Bob's Plants")}
