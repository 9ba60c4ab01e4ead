"""A figure, and the ledger rows that it is the sum of."""

from datetime import date

from engine.base import Value


class Rows(Value):
    """Ledger lines in one currency, both days included. A filter that is None lets all through."""

    currency: str
    since: date = date.min
    until: date = date.max
    accounts: tuple[str, ...] | None = None
    party: int | None = None
    documents: tuple[int, ...] | None = None
    entries: tuple[int, ...] | None = None


class Figure(Value):
    """`amount` is the sum of `rows`, with the sign that a reader expects: income and debts are positive."""

    amount: int
    rows: Rows

    @property
    def currency(self) -> str:
        return self.rows.currency
