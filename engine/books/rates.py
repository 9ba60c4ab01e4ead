"""What people do with currencies: choose the books' own, and give the rates of others. Neither posts anything."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from engine.base import ConflictError, InputError, Person, Role, today
from engine.core import Core, Service, needs
from engine.formats.currencies import CODES, find_currency
from engine.ledger.currencies import OWN, Rate
from engine.ledger.financial_statements import FinancialStatements, NoRate
from engine.ledger.invoices import READERS
from engine.ledger.journal import Ledger


@dataclass(frozen=True)
class BooksCurrency:
    currency: str
    chosen: bool  # else it is the one that most of the books are in, and follows them
    left_out: list[NoRate]


class Rates(Service):
    def __init__(self, core: Core, ledger: Ledger, financials: FinancialStatements) -> None:
        super().__init__(core)
        self.currencies, self.financials = ledger.currencies, financials

    @needs(*READERS)
    def currency(self, by: Person) -> BooksCurrency:
        return BooksCurrency(self.currencies.own, self.currencies.is_chosen, self.financials.left_out())

    @needs(Role.BOOKKEEPER, Role.ADMIN, atomic=True)
    def choose(self, by: Person, currency: str, seen: str | None = None) -> BooksCurrency:
        """`seen` is the currency that the person was shown as chosen, or nothing if none was."""
        if seen not in (None, self.currencies.own if self.currencies.is_chosen else ""):
            raise ConflictError("Someone else has just chosen the books' currency. Read it again.")
        self.currencies.choose(code := _code(currency))
        self.audit_log.record(by.name, "settings_change", "done", details={OWN: code}, signer=by)
        return self.currency(by)

    @needs(*READERS)
    def listing(self, by: Person) -> list[Rate]:
        return self.currencies.rates()

    @needs(Role.BOOKKEEPER, atomic=True)
    def give(self, by: Person, currency: str, rate: Decimal, day: date | None = None) -> Rate:
        """It values what is booked from now on. What is in the books already needs a signed correction."""
        given = Rate(_code(currency), day or today(), rate, by.name)
        self.currencies.expect_chosen()
        if given.currency == self.currencies.own:
            raise InputError("{currency} is the books' own currency, so it has no rate.", currency=given.currency)
        self.currencies.give(given)
        details = {"currency": given.currency, "day": given.day.isoformat(), "rate": str(rate)}
        self.audit_log.record(by.name, "rate_give", "done", details=details, signer=by)
        return given


def _code(text: str) -> str:
    if (code := find_currency(text[:60])) not in CODES:
        raise InputError("A currency is not known. Write its code, like EUR.")
    return code
