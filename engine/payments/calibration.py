"""When a match may be automatic: measured on the user's labelled history, and never before there is one."""

import hashlib
import hmac
import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Self

from engine.base import ConflictError, InputError, Person, RefusedError, Role, Value
from engine.core import Core, Service, layouts, needs
from engine.core.calibration.curve import NEVER, Point, Threshold, Trial
from engine.core.calibration.thresholds import Choice, Measurement, Thresholds, measure
from engine.formats.amounts import parse_amount
from engine.formats.tables.coverage import Coverage
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.ledger.invoices import READERS
from engine.ledger.journal import Ledger
from engine.ledger.names import fold
from engine.ledger.records import DocumentRow
from engine.payments import matching
from engine.payments.records import PastPayment

PER = 1000  # payments, that a cost is stated for
LIMITS = {"error_hours": 1000, "review_minutes": 600, "hourly": 100_000_000}
TOLERATED = {"cautious": 0.002, "middle": 0.005, "bold": 0.01}
ENOUGH = 299  # automatic matches, none wrong, show the boldest aim
MAX_AGE_DAYS = 365  # from the history's last payment to the books' latest invoice
OVERSEERS = Role.ADMIN, Role.AUDITOR
_HISTORY, _COSTS = "payment_history", "payment_costs"


class Costs(Value):
    error_hours: Decimal = Decimal(16)  # two working days
    review_minutes: Decimal = Decimal(4)
    hourly: Decimal = Decimal(30)  # in the books' currency

    def typed(self, texts: Mapping[str, str]) -> Self:
        """With some figures replaced by what a person typed."""
        return self.but(**{name: parse_amount(text) for name, text in texts.items()})


class Cost(Value):
    """Of the reviews and errors in `PER` payments. `at_most` has as many errors as the confidence bound allows."""

    hours: float
    hours_at_most: float
    money: int  # in whole units
    money_at_most: int


def expect_sound(costs: Costs) -> None:
    if not all(0 < getattr(costs, name) <= limit for name, limit in LIMITS.items()):
        raise InputError(
            "Costs are above zero: up to {error_hours} hours for an error, {review_minutes} minutes for a review"
            " and {hourly} for an hour.",
            **LIMITS,
        )


def cost(point: Point | None, costs: Costs) -> Cost:
    """Without a point, people review everything, and are taken to make no error."""
    automatic = PER * point.answered_share if point else 0.0
    reviews = (PER - automatic) * float(costs.review_minutes) / 60
    # Half an error is added (Jeffreys' estimate), since none seen does not mean none to come.
    shares = ((point.wrong + 0.5) / (point.answered + 1), point.wrong_at_most) if point else (0, 0)
    likely, most = (reviews + automatic * share * float(costs.error_hours) for share in shares)
    hourly = float(costs.hourly)
    return Cost(
        hours=round(likely, 2),
        hours_at_most=round(most, 2),
        money=round(likely * hourly),
        money_at_most=round(most * hourly),
    )


class History(Value):
    """All that is kept of past payments and invoices."""

    trials: tuple[tuple[Trial, int], ...]  # each with how often it occurred
    matcher: str
    until: date
    currencies: tuple[str, ...]
    customers: tuple[str, ...]  # short keyed hashes, to notice a new one
    unknown: int  # payments said to settle an invoice that the file of invoices lacks


class Evidence(Value):
    measured: Measurement
    costs: Costs
    currency: str
    by_hand: Cost
    by_level: dict[str, Cost]
    recommended: str | None  # None where no level is shown to be both safe and cheaper than reviewing
    until: date
    unknown: int

    @property
    def safe(self) -> bool:
        """Whether some level is shown to err seldom enough, whatever it costs."""
        return any(map(_is_safe, self.measured.levels.values()))


class CalibrationStatus(Value):
    choice: Choice | None
    stale: tuple[str, ...]
    costs: Costs
    evidence: Evidence | None = None
    choices: tuple[Choice, ...] = ()  # the newest first, for those who may read them


class MatchCalibration(Service):
    def __init__(self, core: Core, ledger: Ledger, thresholds: Thresholds) -> None:
        super().__init__(core)
        self.ledger, self.thresholds = ledger, thresholds

    @needs(Role.ADMIN)
    def calibrate(
        self,
        by: Person,
        payments: Path,
        invoices: Path,
        currency: str = "",
        answers: dict[str, Answers] | None = None,
        progress: Callable[[Coverage, str], object] | None = None,
    ) -> Evidence:
        """`currency` is for files that name none. `answers` go by file name, and `progress` hears how each was read."""
        from engine.ledger.invoice_files import read_document_file
        from engine.payments.history_file import read_history

        currency = currency.strip().upper() or self.ledger.currency
        said = [layouts.recall(self.store, (answers or {}).get(path.name, NO_ANSWERS)) for path in (payments, invoices)]
        past, coverage = read_history(payments, currency, said[0])
        listed = read_document_file(invoices, "invoice", currency, said[1], as_issued=True)
        for path, each in ((payments, coverage), (invoices, listed.coverage)):
            layouts.remember(self.store, each)
            if progress:
                progress(each, path.name)
        return self.calibrate_on(by, past, listed.rows)

    @needs(Role.ADMIN)
    def calibrate_on(self, by: Person, past: Sequence[PastPayment], invoices: Sequence[DocumentRow]) -> Evidence:
        """Puts the recommended level in force. Without one, automatic matching is off."""
        history = self._learn(past, invoices)
        with self.store.transaction():
            self.store.set_setting(_HISTORY, history.model_dump(mode="json"))
            evidence = self.measure(by)
            details = {"trials": evidence.measured.in_force.total, "recommended": evidence.recommended or "none"}
            marks = evidence.measured.fingerprints
            self.audit_log.record(by.name, "payments_calibrate", "done", fingerprints=marks, details=details, signer=by)
            if evidence.recommended:
                self.thresholds.choose(by, evidence.recommended, evidence.measured)
            elif self.threshold():
                self.thresholds.reset(by)
            return self.measure(by)

    @needs(*READERS)
    def status(self, by: Person, *, in_full: bool = False) -> CalibrationStatus:
        status = CalibrationStatus(choice=self.active(), stale=self.stale(), costs=self.costs())
        if not in_full:
            return status
        choices = tuple(self.choices(by)) if by.roles.intersection(OVERSEERS) else ()
        return status.but(evidence=self._history() and self.measure(by), choices=choices)

    @needs(*OVERSEERS)
    def choices(self, by: Person) -> list[Choice]:
        """Newest first."""
        return self.thresholds.history(by)

    @needs(*READERS)
    def measure(self, by: Person) -> Evidence:
        if not (history := self._history()):
            raise RefusedError("There is no history to measure on. Calibrate on past payments first.")
        every = [trial for trial, times in history.trials for _ in range(times)]
        # Choosing again accepts new customers, but only a new history speaks for a newer matcher or newer data.
        grounds = self._grounds(history) | {"matcher": history.matcher, "data": _data(history, (), aged=False)}
        measured, costs = measure(every, TOLERATED, self.threshold() or NEVER, "history", grounds), self.costs()
        by_hand, by_level = cost(None, costs), {name: cost(point, costs) for name, point in measured.levels.items()}
        sound = [name for name, at in measured.levels.items() if _is_safe(at) and by_level[name].hours < by_hand.hours]
        best = min(sound, key=lambda name: (by_level[name].hours_at_most, not measured.meets(name)), default=None)
        return Evidence(
            measured=measured,
            costs=costs,
            currency=self.ledger.currency or history.currencies[0],
            by_hand=by_hand,
            by_level=by_level,
            recommended=best,
            until=history.until,
            unknown=history.unknown,
        )

    @needs(Role.ADMIN, atomic=True)
    def choose(self, by: Person, level: str, seen: Threshold | None = None) -> Choice:
        """An admin may take a level that is not recommended. Matches already made stay as they are."""
        return self.thresholds.choose(by, level, self.measure(by).measured, seen)

    @needs(Role.ADMIN, atomic=True)
    def switch_off(self, by: Person, seen: int | None = None) -> Choice:
        """`seen` is the version of the choice that the admin was shown."""
        _expect_seen(seen, (choice := self.active()) and choice.version)
        return self.thresholds.reset(by)

    def active(self) -> Choice | None:
        """The latest choice. One that switched automatic matching off has no threshold."""
        return self.thresholds.active()

    def threshold(self) -> Threshold | None:
        return choice.threshold if (choice := self.active()) else None

    def stale(self) -> tuple[str, ...]:
        """Of `data`, `customers` and `matcher`, those that changed since the level was chosen."""
        choice, history = self.active(), self._history()
        return choice.stale(self._grounds(history)) if choice and history else ()

    def costs(self) -> Costs:
        return Costs.model_validate(self.store.setting(_COSTS, {}))

    @needs(Role.ADMIN, atomic=True)
    def set_costs(self, by: Person, costs: Costs, seen: Costs | None = None) -> None:
        """They change what is recommended, and never the level in force."""
        expect_sound(costs)
        _expect_seen(seen, self.costs())
        self.store.set_setting(_COSTS, costs.model_dump(mode="json"))
        hundredths = {f"{name}_x100": round(100 * value) for name, value in costs}
        self.audit_log.record(by.name, "payment_costs_set", "done", details=hundredths, signer=by)

    def _learn(self, past: Sequence[PastPayment], invoices: Sequence[DocumentRow]) -> History:
        from engine.payments.matching.rank import trials
        from engine.payments.matching.references import key_of  # the window opens without the matcher

        # A row that repeats with its bank id is one payment, and would count as evidence twice.
        once = {each if each.movement.id else at: each for at, each in enumerate(past)}
        received = [each for each in once.values() if each.movement.amount > 0]
        labelled = [each for each in received if each.invoices]
        if not labelled:
            raise InputError("No payment received in this history names its invoices. Fill in the invoices column.")
        numbers = {key_of(row.number) for row in invoices}
        unknown = sum(not numbers.issuperset(map(key_of, each.invoices)) for each in labelled)
        if 2 * unknown > len(labelled):
            raise InputError(
                "Payments whose invoices are not in the file of invoices: {unknown} of {total}."
                " Give the invoices of the same period.",
                unknown=unknown,
                total=len(labelled),
            )
        counted = Counter(trials(received, invoices))
        return History(
            trials=tuple(sorted(counted.items(), key=lambda each: (each[0].score, each[0].margin, each[0].right))),
            matcher=matching.VERSION,
            until=max(each.movement.date for each in received),
            currencies=tuple(code for code, _ in Counter(row.currency for row in invoices).most_common()),
            customers=tuple(sorted(self._marks(row.party for row in invoices))),
            unknown=unknown,
        )

    def _history(self) -> History | None:
        return History.model_validate(stored) if (stored := self.store.setting(_HISTORY)) else None

    def _marks(self, names: Iterable[str]) -> set[str]:
        key = self.store.derived_key("calibration customers")
        return {hmac.digest(key, fold(name).encode(), "sha256")[:4].hex() for name in set(names)}

    def _grounds(self, history: History) -> dict[str, str]:
        query = "SELECT currency, max(date) FROM standing_documents WHERE kind = 'invoice' GROUP BY currency"
        latest = dict(self.store.db.execute(query).fetchall())
        aged = any((date.fromisoformat(day) - history.until).days > MAX_AGE_DAYS for day in latest.values())
        query = "SELECT party FROM documents EXCEPT SELECT party FROM standing_documents"
        gone = {party for (party,) in self.store.db.execute(query)}  # named only by invoices that were taken back
        customers = self._marks(each.name for each in self.ledger.parties.listing("customer") if each.id not in gone)
        return {
            "data": _data(history, latest, aged=aged),
            "customers": _digest(sorted(customers.union(history.customers))),
            "matcher": matching.VERSION,
        }


def _expect_seen(seen: object, present: object) -> None:
    if seen not in (None, present):
        raise ConflictError("The figures have changed since you read them. Read them again, then choose.")


def _is_safe(point: Point) -> bool:
    return point.wrong_at_most <= max(TOLERATED.values())


def _data(history: History, currencies: Iterable[str], *, aged: bool) -> str:
    return _digest(
        [history.model_dump(mode="json", include={"trials"}), sorted({*history.currencies, *currencies}), aged]
    )


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
