"""What became of a table's columns and rows, in words."""

from desktop.wording import N_, tr, translate_message
from engine.api.tables import Coverage, spans

_FIELDS = {
    "date": N_("Date"),
    "value_date": N_("Value date"),
    "amount": N_("Amount"),
    "net": N_("Amount after the fee"),
    "gross": N_("Amount before the fee"),
    "fee": N_("The bank's fee"),
    "debit": N_("Money going out"),
    "credit": N_("Money coming in"),
    "direction": N_("Debit or credit mark"),
    "type": N_("Type of the row"),
    "currency": N_("Currency"),
    "counterparty": N_("Counterparty"),
    "payer": N_("Who paid"),
    "payee": N_("Who was paid"),
    "reference": N_("Payment reference"),
    "text": N_("The bank's own text"),
    "id": N_("The bank's id of the line"),
    "bank_account": N_("Counterparty's account"),
    "payer_account": N_("Payer's account"),
    "payee_account": N_("Payee's account"),
    "tax_id": N_("Counterparty's tax number"),
    "payer_tax_id": N_("Payer's tax number"),
    "payee_tax_id": N_("Payee's tax number"),
    "own_account": N_("Our own account"),
    "balance": N_("Running balance"),
    "status": N_("Status of the row"),
    "invoices": N_("Invoices that it paid"),
    "number": N_("Number"),
    "party": N_("Counterparty"),
    "customer": N_("Customer"),
    "vendor": N_("Vendor"),
    "due": N_("Due date"),
    "terms": N_("Days allowed to pay"),
    "tax": N_("Sum of tax"),
    "second_tax": N_("Sum of a second tax"),
    "exchange_rate": N_("Exchange rate"),
    "tax_rate": N_("Rate of tax"),
    "line_amount": N_("Amount of the line"),
    "item": N_("Item or quantity"),
    "open": N_("Still owed"),
    "paid": N_("Already paid"),
    "paid_on": N_("Day on which it was paid"),
    "account": N_("Account in the books"),
    "memo": N_("Description of the row"),
    "entry": N_("Number of the entry"),
    "account_name": N_("Account's name"),
    "account_type": N_("Account's type"),
    "debit_account": N_("Account debited"),
    "credit_account": N_("Account credited"),
    "counter": N_("Contra account"),
    "side": N_("Debit or credit mark"),
    "billable": N_("Billable to"),
    "document": N_("Invoice or bill that it concerns"),
    "detail": N_("Account's detail type"),
    "off": N_("Off the balance sheet"),
    "question": N_("Customer's question"),
    "answer": N_("Approved answer"),
    "title": N_("Entry's title"),
    "intent": N_("Entry's intent"),
    "valid_from": N_("In force from"),
    "valid_until": N_("In force until"),
    "entry_language": N_("Entry's language"),
    "calculator_data": N_("Calculator's data"),
}
_DOCUMENTS = {"amount": N_("Whole sum, with tax"), "net": N_("Sum before tax")}
_BY_KIND = {
    "invoice": _DOCUMENTS,
    "bill": _DOCUMENTS | {"customer": _FIELDS["billable"]},
    "journal": {"debit": N_("Sum debited"), "credit": N_("Sum credited")},
    "chart": {"id": N_("Account's number"), "name": _FIELDS["account_name"], "type": _FIELDS["account_type"]},
    "balances": {
        "id": N_("Account's number"),
        "name": _FIELDS["account_name"],
        "type": _FIELDS["account_type"],
        "debit": N_("Closing debit"),
        "credit": N_("Closing credit"),
        "amount": N_("Account balance"),
        "foreign": N_("Balance in foreign currency"),
    },
    "faq": {"id": N_("Entry's id")},
}
MEANINGS = {
    "keep": N_("Import it"),
    "skip": N_("Do not import it"),
    "in": N_("Money coming in"),
    "out": N_("Money going out"),
    "paid": N_("Paid in full"),
    "unpaid": N_("Still to be paid"),
    "invoice": N_("An ordinary invoice or bill"),
    "credit": N_("A credit note"),
    "as-written": N_("As the file writes them"),
    "reversed": N_("The other way round"),
}


def field_name(kind: str, field: str) -> str:
    """A golden set's columns go by the names that its manual gives them."""
    words = None if kind == "golden" else _BY_KIND.get(kind, {}).get(field) or _FIELDS.get(field)
    return tr(words) if words else field


def columns_left(coverage: Coverage) -> list[str]:
    reasons: dict[str, list[str]] = {}
    for use in coverage.columns:
        if use.why:
            reasons.setdefault(translate_message(use.why), []).append(use.heading)
    named = "; ".join(f"{', '.join(headings)} ({why})" for why, headings in reasons.items())
    return [tr("Columns left out: {names}.", names=named)] if named else []


def rows_left(coverage: Coverage) -> list[str]:
    named = "; ".join(f"{spans(each.numbers)} ({translate_message(each.why)})" for each in coverage.left_out)
    return [tr("Rows left out: {rows}.", rows=named)] if named else []


def counts(coverage: Coverage) -> str:
    return tr(
        "Rows read: {read} of {rows}. Columns read: {used} of {columns}.",
        read=coverage.read,
        rows=coverage.read + sum(len(each.numbers) for each in coverage.left_out),
        used=sum(bool(use.field) for use in coverage.columns),
        columns=len(coverage.columns),
    )


def left_out(coverage: Coverage) -> list[str]:
    """All that the person would not learn from the imported rows themselves."""
    return [*columns_left(coverage), *rows_left(coverage), *(translate_message(note) for note in coverage.notes)]


def in_short(coverage: Coverage) -> str:
    first = " ".join([counts(coverage), *map(translate_message, coverage.notes)])
    return "\n".join([first, *columns_left(coverage), *rows_left(coverage)])
