"""QuickBooks Online's JSON: one entity, a list of them or an answer of its API."""

import json
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from engine.base import InputError
from kb.text import one_line

MAX_RECORDS = 200_000
Record = dict[str, Any]
# A bare record does not say what it is. The first kind that has one of its fields does.
_TELLING = {
    "Account": "AccountType Classification",
    "TaxAgency": "TaxTrackedOnSales TaxTrackedOnPurchases",
    "TaxRate": "RateValue AgencyRef",
    "TaxPayment": "PaymentAccountRef",
    "CreditCardPaymentTxn": "CreditCardAccountRef",
    "InventoryAdjustment": "AdjustAccountRef",
    "Vendor": "Vendor1099 BillRate",
    "Customer": "Job BillWithParent BalanceWithJobs PreferredDeliveryMethod",
    "Item": "IncomeAccountRef ExpenseAccountRef",
    "Estimate": "TxnStatus",
    "PurchaseOrder": "POStatus",
    "Transfer": "FromAccountRef",
    "BillPayment": "PayType",
    "Purchase": "PaymentType",
    "CreditMemo": "RemainingCredit",
    "Payment": "UnappliedAmt ProcessPayment",
}


def read_records(text: str, file: str) -> list[tuple[str, Record]]:
    """Each with its kind, if that can be told."""
    if text.count('"TxnDate"') > MAX_RECORDS:
        raise InputError("{file} has more than {limit} transactions. Split it.", file=file, limit=MAX_RECORDS)
    try:
        return list(_records(json.loads(text, parse_float=Decimal), "", file))
    except json.JSONDecodeError as error:
        raise InputError("{file} is not valid JSON, at line {line}.", file=file, line=error.lineno) from None
    except (RecursionError, ValueError, ArithmeticError):
        raise InputError("{file} is nested too deeply, or has a number that is too long.", file=file) from None


def _records(value: object, kind: str, file: str) -> Iterator[tuple[str, Record]]:
    if isinstance(value, list):
        for each in value:
            yield from _records(each, kind, file)
    elif isinstance(value, dict):
        if "Header" in value and "Rows" in value:
            raise InputError(
                "{file} is a QuickBooks report. It gives neither its accounts' types nor the side of an amount, so it"
                " cannot be booked rightly. Export the Journal report as XLSX or CSV, or the entities as JSON.",
                file=file,
            )
        if "Fault" in value:
            raise InputError("{file} holds an error from QuickBooks, not records. Export it again.", file=file)
        if {"Id", "TxnDate", "TotalAmt", "Name", "DisplayName"} & set(value):
            yield kind or _kind_of(value), value
        else:
            for key, inner in value.items():
                wraps = key.endswith("Response") or not key[:1].isupper()
                yield from _records(inner, "" if wraps else key, file)


def _kind_of(record: Record) -> str:
    if kind := next((kind for kind, fields in _TELLING.items() if not record.keys().isdisjoint(fields.split())), ""):
        return "RefundReceipt" if kind == "Purchase" and "CustomerRef" in record else kind
    lines = record.get("Line")
    details = {key for line in lines if isinstance(line, dict) for key in line} if isinstance(lines, list) else set()
    if "JournalEntryLineDetail" in details:
        return "JournalEntry"
    if "VendorRef" in record:
        return "Bill" if "DueDate" in record else "VendorCredit"
    if "DepositToAccountRef" in record and "DueDate" not in record and "SalesItemLineDetail" in details:
        return "SalesReceipt"
    if "CustomerRef" in record:
        return "Invoice" if "DueDate" in record or "DetailType" in details else "Payment"
    return "Deposit" if "DepositToAccountRef" in record else ""


def text_of(value: object) -> str:
    return "" if value is None else one_line(str(value)).encode(errors="replace").decode()


def ref_of(record: Record, field: str) -> tuple[str, str]:
    """Its id and its name."""
    ref = record.get(field)
    return (text_of(ref.get("value")), text_of(ref.get("name"))) if isinstance(ref, dict) else ("", "")


def lines_of(record: Record) -> Iterator[tuple[Record, str, Record]]:
    """Each line, with a bundle's own lines in place of the bundle."""
    for line in record.get("Line") or ():
        name = line.get("DetailType") or next((key for key in line if key.endswith("LineDetail")), "")
        detail = line.get(name) or {}
        if name == "GroupLineDetail" and detail.get("Line"):
            yield from lines_of(detail)
        else:
            yield line, name, detail


def needed(record: Record, field: str) -> object:
    if record.get(field) in (None, "", {}):
        raise InputError("{field} is missing.", field=field)
    return record[field]
