"""What stands between a month and a clean close. Statements come and go while the ledger stays, so it is read anew."""

import hashlib
from collections.abc import Iterable, Iterator
from datetime import date
from functools import reduce

from engine.base import ConflictError, Note, Person, RefusedError, today
from engine.base.money import money
from engine.books.corrections import Corrections
from engine.books.reconciliation.compare import reconcile
from engine.books.reconciliation.coverage import REPEATS
from engine.books.reconciliation.records import CauseKind, Reconciliation
from engine.books.report.standing import Standing, TakenBack, UnpostedSum
from engine.ledger.financial_statements import FinancialStatements, month_end, month_start
from engine.ledger.imports import UNDONE
from engine.payments import queries
from engine.payments.workflow import UNPOSTED

_SET_ASIDE = (
    "SELECT count(*) FROM bank_lines WHERE entry IS NULL AND standing = 'aside' AND amount AND date BETWEEN ? AND ?"
    f" AND payment NOT IN ({REPEATS})"
)
_CAUSES: dict[CauseKind, Note] = {
    "unposted": Note("lines that are not posted"),
    "set_aside": Note("lines that are set aside"),
    "not_on_statement": Note("entries that no statement has"),
    "wrong_account": Note("payments on another bank account"),
    "in_transit": Note("a transfer in transit"),
    "other_day": Note("payments booked on another day"),
    "opening": Note("the opening balance"),
    "jump": Note("a missing statement"),
    "unexplained": Note("a rest that nothing explains"),
}


class Comparer:
    def __init__(self, financials: FinancialStatements, corrections: Corrections) -> None:
        self._financials, self._corrections, self._store = financials, corrections, financials.store
        self._last: tuple[object, Standing] = None, Standing()

    def standing(self, by: Person, month: date) -> Standing:
        """Worked out again only after a change. So ask before taking the write lock, and again under it."""
        head = self._store.value("SELECT line FROM audit_log ORDER BY seq DESC LIMIT 1")
        state, (known, found) = (month, today(), head, self._financials.ledger.fingerprint()), self._last
        if state != known:
            self._last = state, (found := self._read(by, month))
        return found

    def note_shown(self, by: Person, close: int, standing: Standing) -> None:
        query, values = "SELECT digest FROM close_readings WHERE close = ? AND reader = ?", (close, by.name)
        if self._store.value(query, *values) != (digest := _digest(standing)):
            with self._store.transaction() as db:
                db.execute("REPLACE INTO close_readings VALUES (?, ?, ?)", [*values, digest])

    def is_news(self, by: Person, close: int, standing: Standing) -> bool:
        """To this person; or, if they have not read the close themselves, to whoever did last."""
        query = "SELECT digest FROM close_readings WHERE close = ? ORDER BY reader = ? DESC, rowid DESC"
        return self._store.value(query, close, by.name) not in (None, _digest(standing))

    def _read(self, by: Person, month: date) -> Standing:
        last, first_open = month_end(month), self._financials.ledger.periods.first_open(date.min)
        query = f"SELECT min(date) FROM entries WHERE date >= ? AND date < ? AND id NOT IN {UNDONE}"
        oldest = self._store.value(query, first_open.isoformat(), month.isoformat())
        days = min(month, first_open).isoformat(), last.isoformat()
        return Standing(
            banks=tuple(
                each.but(causes=tuple(cause.but(items=()) for cause in each.causes))
                for each in reconcile(self._financials, min(last, today()))
            ),
            unposted=tuple(
                UnpostedSum(currency=currency, count=count, received=received, paid=paid, earlier=earlier)
                for currency, count, received, paid, earlier in queries.sums(self._store, UNPOSTED, month, last)
            ),
            corrections=sum(e.date <= last and e.kind != "no_worth" for e in self._corrections.listing(by).items),
            locks_from=month_start(date.fromisoformat(oldest)) if oldest else None,
            early=today() <= last,
            set_aside=self._store.value(_SET_ASIDE, *days),
            taken_back=tuple(
                TakenBack(number=number, by=name, count=count)
                for number, name, count in queries.unreplaced(self._store, *days)
            ),
        )


def refusal(case: str, standing: Standing, *, unread: bool) -> RefusedError:
    """Of a signature that gives no reason, or a reason for what the signer has not read."""
    if unread:
        return ConflictError(
            "The statements changed after {case} was read, and now {found}. Read it again, then decide.",
            case=case,
            found=_obstacles(standing),
        )
    timely = tuple(each for each in standing.banks if not each.is_timing or each.missing)
    if not standing.but(banks=timely).needs_reason:
        return RefusedError(
            "{case} is not signed, because {found}. Nothing needs correcting, but the report must say why they differ:"
            " `countersign approve {case} --reason TEXT`.",
            case=case,
            found=_obstacles(standing),
        )
    return RefusedError(
        "{case} is not signed, because {found}. `countersign books reconcile`, or Books → Bank, says what to do. To"
        " close the month as it stands, give a reason for the report: `countersign approve {case} --reason TEXT`.",
        case=case,
        found=_obstacles(standing),
    )


def _of_account(bank: Reconciliation) -> Iterator[Note]:
    account = bank.name or bank.currency
    if bank.difference or bank.only_seems_to_agree:
        causes = _listed([_CAUSES[each.kind] for each in bank.causes if each.amount] or [_CAUSES["unexplained"]])
        if bank.difference:
            amount = money(abs(bank.difference), bank.currency)
            yield Note(
                "the bank and the books differ by {amount} on “{account}” ({causes})",
                amount=amount,
                account=account,
                causes=causes,
            )
        else:
            yield Note("differences on “{account}” only cancel out ({causes})", account=account, causes=causes)
    for gap in bank.missing[-1:]:
        yield Note(
            "“{account}” lacks a statement from {first} to {last}", account=account, first=gap.first, last=gap.last
        )


def _obstacles(standing: Standing) -> Note:
    found = [note for each in standing.banks for note in _of_account(each)] + [
        Note(
            "{count} statement line of {amount} is not posted",
            "{count} statement lines of {amount} in all are not posted",
            count=each.count,
            amount=money(each.received + each.paid, each.currency),
        )
        for each in standing.unposted
    ]
    if count := standing.set_aside:
        found.append(Note("{count} statement line is set aside", "{count} statement lines are set aside", count=count))
    found += [Note("import {number} was taken back", number=str(each.number)) for each in standing.unreplaced]
    return _listed(found)


def _listed(found: Iterable[Note]) -> Note:
    return reduce(lambda first, then: Note("{first}, {next}", first=first, next=then), found)


def _digest(standing: Standing) -> str:
    return hashlib.sha256(standing.model_dump_json().encode()).hexdigest()
