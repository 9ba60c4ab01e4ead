"""The books' own currency, and what other currencies are worth in it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from engine.base import InputError, RefusedError
from engine.ledger.imports import UNDONE
from engine.ledger.periods import Periods
from engine.store import Store
from engine.store.long_work import expect_books_free

OWN, CHOSEN = "books_currency", "books_currency_chosen"
RATE_DAYS = 31  # a rate holds this long, so that a monthly one serves its month and a forgotten one is not used
_LEAST, _MOST = Decimal("1e-9"), Decimal("1e9")


@dataclass(frozen=True)
class Rate:
    currency: str
    day: date
    rate: Decimal  # what one unit of it is worth in the books' currency
    given_by: str


def expect_rate(rate: Decimal) -> Decimal:
    if not (rate.is_finite() and _LEAST <= rate <= _MOST):
        raise InputError("A rate is a number above zero, such as 0.92.")
    return rate


class Currencies:
    """Who may choose is the caller's business."""

    def __init__(self, store: Store) -> None:
        self.store = store

    @property
    def own(self) -> str:
        """Until one is chosen, the one that most of the books are in. Empty for empty books."""
        return str(self.store.setting(OWN, ""))

    @property
    def is_chosen(self) -> bool:
        """Signing a close or a translation chooses it too."""
        return bool(self.own and (self.store.setting(CHOSEN) or self._is_fixed()))

    def expect_chosen(self) -> None:
        if not self.is_chosen:
            raise InputError("A rate is a price in the books' currency. Choose that first, as in `books currency EUR`.")

    def choose(self, currency: str) -> None:
        with self.store.transaction():
            expect_books_free(self.store)
            if self.own not in ("", currency) and self._is_fixed():
                raise RefusedError(
                    "The books stay in {currency}, because a month is closed or foreign sums are valued in it. Reopen"
                    " the closed months, and reverse those entries first.",
                    currency=self.own,
                )
            self.store.set_setting(OWN, currency)
            self.store.set_setting(CHOSEN, True)

    def follow(self, coming: Iterable[str] = ()) -> None:
        """Keeps `own` true while none is chosen. `coming` are a statement's currencies, which win a tie."""
        if not self.is_chosen:
            query = f"SELECT currency, count(*) FROM entries WHERE id NOT IN {UNDONE} GROUP BY 1 ORDER BY min(id)"
            banked, own = Counter(coming), self.own
            counts = Counter(dict(self.store.db.execute(query))) + banked
            likeliest = max(counts, key=lambda code: (counts[code], banked[code], code == own), default="")
            if likeliest != own:
                self.store.set_setting(OWN, likeliest)

    def rates(self) -> list[Rate]:
        """The latest first."""
        query = "SELECT currency, day, rate, given_by FROM rates WHERE own = ? ORDER BY day DESC, currency"
        rows = self.store.db.execute(query, [self.own])
        return [Rate(code, date.fromisoformat(day), Decimal(rate), name) for code, day, rate, name in rows]

    def give(self, rate: Rate) -> None:
        values = [self.own, rate.currency, rate.day.isoformat(), str(expect_rate(rate.rate)), rate.given_by]
        self.store.db.execute("REPLACE INTO rates VALUES (?, ?, ?, ?, ?)", values)

    def state(self, rates: Mapping[str, Decimal]) -> None:
        """What a file says of its own entries, by their keys. Programs write 1 where they have no rate."""
        rows = ((key, str(expect_rate(rate))) for key, rate in rates.items() if rate not in (0, 1))
        self.store.db.conn.executemany("REPLACE INTO entry_rates VALUES (?, ?)", rows)

    def rate(self, key: str, currency: str, day: date) -> Decimal | None:
        """For the entry under this key: the one that its file stated, else the latest that holds on its day."""
        query = "SELECT rate FROM rates WHERE own = ? AND currency = ? AND day BETWEEN ? AND ? ORDER BY day DESC"
        days = (max(day, date.min + timedelta(RATE_DAYS)) - timedelta(RATE_DAYS)).isoformat(), day.isoformat()
        found = self.store.value("SELECT rate FROM entry_rates WHERE key = ?", key)
        found = found or self.store.value(query, self.own, currency, *days)
        return Decimal(found) if found else None

    def _is_fixed(self) -> bool:
        query = (
            "SELECT 1 FROM lines INDEXED BY lines_by_original CROSS JOIN entries ON id = entry"
            " WHERE original_currency IS NOT NULL AND reverses IS NULL"
            " AND NOT EXISTS (SELECT 1 FROM entries AS undone WHERE undone.reverses = lines.entry) LIMIT 1"
        )
        return bool(Periods(self.store).last_locked() or self.store.value(query))
