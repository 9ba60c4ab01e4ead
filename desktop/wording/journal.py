"""The journal's entries, accounts and sums, in words."""

from desktop.wording import N_, figure, money, postings, tr
from engine.api import journal, to_minor
from engine.api.payments import Account, Line

TYPES = {
    "bank": N_("Bank account or till"),
    "asset": N_("Asset"),
    "liability": N_("Liability"),
    "equity": N_("Equity"),
    "income": N_("Income"),
    "expense": N_("Expense"),
}
KINDS = {
    "invoice": N_("Sales invoice"),
    "bill": N_("Vendor's bill"),
    "payment": N_("Payment", context="entry"),
    "journal": N_("Imported entry"),
    "opening": N_("Opening balances"),
    "adjustment": N_("Adjustment at a close"),
    "correction": N_("Correction", context="entry"),
    "reversal": N_("Reversal", context="entry"),
    "translation": N_("Worth of a foreign sum"),
    "offset": N_("Set-off"),
    "link": N_("Set-off"),
}
TRIAL_HEADINGS = (
    N_("Opening debit"),
    N_("Opening credit"),
    N_("Debit turnover"),
    N_("Credit turnover"),
    N_("Closing debit"),
    N_("Closing credit"),
)


def kind(of: journal.JournalEntry) -> str:
    if of.is_typed and of.entry.kind == "journal":
        return tr("Manual entry")
    return tr(KINDS.get(of.entry.kind, N_("Ledger entry")))


def standing(of: journal.JournalEntry) -> tuple[str, str]:
    """Its words and their tone."""
    if of.state:
        return postings.state(of.state)
    if of.reversed_by:
        return tr("Reversed by no. {number}", number=of.reversed_by), "plain"
    return signed(of.origin, of.signed_by), ""


def signed(origin: str, name: str) -> str:
    return " · ".join(filter(None, (name, origin)))


def side(amount: int, currency: str) -> str:
    """For a column of debits or of credits."""
    return figure(amount, currency) if amount > 0 else ""


def balance(amount: int, currency: str) -> str:
    if not amount:
        return figure(0, currency)
    shown = figure(abs(amount), currency)
    return tr("{amount} Dr", amount=shown) if amount > 0 else tr("{amount} Cr", amount=shown)


def ledger_sums(of: journal.AccountLedger) -> str:
    code = of.currency
    return tr(
        "Opening balance {opening}. Debits {debits}, credits {credits}. Closing balance {closing}, in {currency}.",
        opening=balance(of.opening, code),
        debits=figure(of.turnover.debits, code),
        credits=figure(of.turnover.credits, code),
        closing=balance(of.closing, code),
        currency=code or "—",
    )


def held_abroad(of: journal.AccountLedger) -> str:
    """What the account has in foreign currencies, beside its ledger in the books' own."""
    own, *others = of.held
    sums = ", ".join(f"{balance(of.held[code], code)} {code}" for code in others)
    return tr("In foreign currency: {sums}.", sums=sums) if others and of.currency == own else ""


def against(line: journal.LedgerLine, of: journal.AccountLedger) -> str:
    return ", ".join(of.accounts[each] for each in line.against)


def foreign(line: journal.LedgerLine) -> str:
    of = line.original
    return money(abs(to_minor(of.amount, of.currency)), of.currency) if of else ""


def about(line: Line, page: journal.JournalPage) -> str:
    """A line's document, name and words, each once."""
    of = line.original
    named = page.documents.get(line.document or 0, ""), page.parties.get(line.party or 0, "")
    sum_ = money(abs(of.amount), of.currency) if of else ""
    return " · ".join(filter(None, (sum_, *(each for each in named if each not in line.memo), line.memo)))


def account_type(of: Account) -> str:
    return tr(TYPES["bank" if of.use == "bank" else of.type])
