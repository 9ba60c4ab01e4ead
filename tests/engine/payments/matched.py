"""Invoices, payments and histories for the matcher's tests. Amounts are in whole euros unless they have decimals."""

from datetime import date, timedelta
from itertools import count

from engine.formats.bank.statement import Movement
from engine.ledger.records import DocumentRow, OpenItem
from engine.payments.records import PastPayment

START, ALDER, BIRCH = date(2025, 3, 1), "Alder Foods Ltd", "Birch Design Ltd"
_ids = count(1)


def invoice(number, amount, party=ALDER, day=0, **fields):
    issued, minor = START + timedelta(day), round(100 * amount)
    fields = {"open": minor, "currency": "EUR", "due": issued + timedelta(30)} | fields
    return OpenItem(id=next(_ids), number=str(number), party=party, date=issued, amount=minor, **fields)


def payment(amount, reference="", payer=ALDER, day=20, **fields):
    fields = {"currency": "EUR", "counterparty": payer, "reference": reference} | fields
    return Movement(date=START + timedelta(day), amount=round(100 * amount), **fields)


def row_of(item):
    return DocumentRow(**item.model_dump(exclude={"id", "open"}))


def history(quoted, unquoted=0, wrong=0):
    """Payments that quote their invoice, then some that do not, of which the first `wrong` paid something else."""
    past, invoices = [], []
    for at in range(quoted + unquoted):
        item = invoice(1000 + at, 100 + 7 * at, f"Customer {'abcdefghij'[at % 10] * 3}")
        movement = payment(item.amount / 100, f"Invoice {item.number}" if at < quoted else "", item.party)
        past.append(PastPayment(movement=movement, invoices=() if quoted <= at < quoted + wrong else (item.number,)))
        invoices.append(row_of(item))
    return past, invoices


def history_files(folder, *sizes):
    past, invoices = history(*sizes)
    paid = [
        f"P{at},{m.date},{m.amount / 100:.2f},EUR,{m.counterparty},{m.reference},{' '.join(numbers)}"
        for at, (m, numbers) in enumerate((each.movement, each.invoices) for each in past)
    ]
    issued = [f"{row.number},{row.party},{row.date},{row.due},{row.amount / 100:.2f},EUR" for row in invoices]
    (folder / "past.csv").write_text("\n".join(["id,date,amount,currency,counterparty,reference,invoices", *paid]))
    (folder / "issued.csv").write_text("\n".join(["number,customer,date,due,amount,currency", *issued]))
    return folder / "past.csv", folder / "issued.csv"
