"""QuickBooks' files, from text to lines with accounts. A size is a number of transactions, or of rows in IIF."""

import json

from engine.ledger.importing.quickbooks import read_quickbooks
from engine.ledger.importing.quickbooks_desktop import read_iif
from engine.ledger.importing.quickbooks_lists import placed
from tests.benchmarks.readers import Case
from tests.engine.ledger.quickbooks_records import AMY, line, record, ref


def online(size: int) -> str:
    items = [{"Id": str(n), "Name": f"Item {n}", "IncomeAccountRef": ref(n, f"Fees {n}")} for n in range(size // 10)]
    lines = (line(100, "SalesItem", ItemRef=ref(n // 10)) for n in range(size))
    invoices = [record(n, 108, each, TxnTaxDetail={"TotalTax": 8}, **AMY) for n, each in enumerate(lines)]
    return json.dumps({"Item": items, "Invoice": invoices})


def read_online(text: str) -> object:
    found = read_quickbooks(text, "file", "USD")
    return placed(found, found.lists)


def desktop(size: int) -> str:
    head = "!TRNS|TRNSTYPE|DATE|ACCNT|NAME|AMOUNT|DOCNUM\n!SPL|ACCNT|AMOUNT\n!ENDTRNS\n"
    rows = (
        f"TRNS|BILL|3/15/26|A/P|Firm {n}|-{n}.50|{n}\nSPL|Costs {n // 10}|{n}.50\nENDTRNS\n" for n in range(size // 3)
    )
    return (head + "".join(rows)).replace("|", "\t")


CASES = [
    Case("QuickBooks JSON", online, read_online, 10_000, past=200_001),
    Case("IIF", desktop, lambda text: read_iif(text, "file", "USD"), 30_000, past=200_001),
]
