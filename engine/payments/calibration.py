"""When a match may be automatic: measured on a history file and on people's decisions, and never without either."""

import hashlib
import hmac
import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from pathlib import Path

from engine.base import ConflictError, InputError, Person, RefusedError, Role, Value
from engine.core import Core, Service, layouts, needs
from engine.core.calibration.curve import NEVER, Threshold, Trial
from engine.core.calibration.thresholds import Choice, Measurement, Thresholds
from engine.core.workflow.runner import SYSTEM
from engine.formats.tables.coverage import Coverage
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.ledger.invoices import READERS
from engine.ledger.journal import Ledger
from engine.ledger.names import fold
from engine.ledger.records import DocumentRow
from engine.payments import decisions, levels, matching, queries
from engine.payments.costs import HOURLY, Cost, Costs, cost, expect_sound, usual_hourly
from engine.payments.levels import Goal
from engine.payments.records import PastPayment

MAX_AGE_DAYS = 365  # from the history's last payment to the books' latest invoice
OVERSEERS = Role.ADMIN, Role.AUDITOR
_HISTORY, _COSTS, _OWN_HOURLY = "payment_history", "payment_costs", "payment_hourly_chosen"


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
    decided: int  # of the payments measured on, those that people decided here
    safe: bool  # whether some level is shown to err seldom enough, whatever it costs
    goals: tuple[Goal, ...]


class CalibrationStatus(Value):
    choice: Choice | None
    stale: tuple[str, ...]
    costs: Costs
    evidence: Evidence | None = None
    choices: tuple[Choice, ...] = ()  # the newest first, for those who may read them
    goals: tuple[Goal, ...] = ()
    supported: str | None = None  # as `MatchCalibration.supported`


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

    @needs(Role.ADMIN, atomic=True)
    def calibrate_here(self, by: Person) -> Evidence:
        """Puts in force the level that people's decisions, with any history given before, recommend. Else it is off."""
        evidence = self.measure(by)
        details = {"trials": evidence.measured.in_force.total, "recommended": evidence.recommended or "none"}
        marks = evidence.measured.fingerprints
        self.audit_log.record(by.name, "payments_calibrate", "done", fingerprints=marks, details=details, signer=by)
        if evidence.recommended:
            self._choose(by, evidence.recommended, evidence.measured)
        elif self.threshold():
            self.thresholds.reset(by)
        return self.measure(by)

    @needs(Role.ADMIN)
    def calibrate_on(self, by: Person, past: Sequence[PastPayment], invoices: Sequence[DocumentRow]) -> Evidence:
        """This history replaces the one given before."""
        history = self._learn(past, invoices)
        with self.store.transaction():
            self.store.set_setting(_HISTORY, history.model_dump(mode="json"))
            return self.calibrate_here(by)

    @needs(*READERS)
    def status(self, by: Person, *, in_full: bool = False) -> CalibrationStatus:
        status = CalibrationStatus(choice=self.in_force(), stale=self.stale(), costs=self.costs())
        if not in_full:
            return status.but(supported=self.supported())
        evidence = self._evidence()
        return status.but(
            evidence=evidence,
            choices=tuple(self.choices(by)) if by.roles.intersection(OVERSEERS) else (),
            goals=evidence.goals if evidence else levels.goals({}, status.costs, growing=True),
            supported=self.supported(evidence),
        )

    @needs(*OVERSEERS)
    def choices(self, by: Person) -> list[Choice]:
        """Newest first."""
        return self.thresholds.history(by)

    @needs(*READERS)
    def measure(self, by: Person) -> Evidence:
        if not (evidence := self._evidence()):
            raise RefusedError(
                "There is no history to measure on. Confirm some matches first, or calibrate on past payments."
            )
        return evidence

    @needs(Role.ADMIN, atomic=True)
    def choose(self, by: Person, level: str, seen: Threshold | None = None) -> Choice:
        """An admin may take a level that is not recommended. Matches already made stay as they are."""
        return self._choose(by, level, self.measure(by).measured, seen)

    @needs(Role.ADMIN, atomic=True)
    def switch_off(self, by: Person, seen: int | None = None) -> Choice:
        """`seen` is the version of the choice that the admin was shown."""
        _expect_seen(seen, (choice := self.active()) and choice.version)
        return self.thresholds.reset(by)

    def active(self) -> Choice | None:
        """The latest choice. One that switched automatic matching off has no threshold."""
        return self.thresholds.active()

    def in_force(self) -> Choice | None:
        """The latest choice, after withdrawing a level that people's corrections contradict."""
        if not ((choice := self.active()) and choice.point):
            return choice
        since = self.thresholds.unchanged_since()
        corrected = {each.case for each in decisions.read(self.store, automatic_since=since) if not each.right}
        if len(corrected) > 1:
            outcomes = [case in corrected for case in queries.automatic(self.store, since)]
            if found := levels.contradiction(outcomes, choice.point.wrong_at_most):
                self.thresholds.withdraw(SYSTEM, choice.version, found)
        return self.active()

    def supported(self, evidence: Evidence | None = None) -> str | None:
        """The level that people's decisions have come to recommend, if it is a step up that no admin has declined."""
        choice = self.active()
        if (choice and choice.level != levels.STARTER) or not queries.decided_span(self.store):
            return None
        if not ((evidence := evidence or self._evidence()) and (level := evidence.recommended)):
            return None
        return level if evidence.measured.levels[level].answered > evidence.measured.in_force.answered else None

    def threshold(self) -> Threshold | None:
        return choice.threshold if (choice := self.active()) else None

    def stale(self) -> tuple[str, ...]:
        """Of `data`, `customers` and `matcher`, those that changed since the level was chosen."""
        choice = self.active()
        return choice.stale(self._grounds(self._history())) if choice and choice.fingerprints else ()

    def costs(self) -> Costs:
        """The cost of an hour follows the currency until an admin changes it."""
        costs = Costs.model_validate(self.store.setting(_COSTS, {}))
        # The first release stored its default along with the other figures.
        chosen = self.store.setting(_OWN_HOURLY, costs.hourly != HOURLY)
        return costs if chosen else costs.but(hourly=usual_hourly(self._currency()))

    @needs(Role.ADMIN, atomic=True)
    def set_costs(self, by: Person, costs: Costs, seen: Costs | None = None) -> None:
        """They change what is recommended, and never the level in force."""
        expect_sound(costs)
        _expect_seen(seen, before := self.costs())
        chosen = costs.hourly != before.hourly or before.hourly != usual_hourly(self._currency())
        self.store.set_setting(_OWN_HOURLY, bool(chosen or self.store.setting(_OWN_HOURLY)))
        self.store.set_setting(_COSTS, costs.model_dump(mode="json"))
        hundredths = {f"{name}_x100": round(100 * value) for name, value in costs}
        self.audit_log.record(by.name, "payment_costs_set", "done", details=hundredths, signer=by)

    def _choose(self, by: Person, level: str, measured: Measurement, seen: Threshold | None = None) -> Choice:
        if level == levels.STARTER:  # a new customer's number and amount mean what anybody's do
            grounds = {name: mark for name, mark in measured.fingerprints.items() if name != "customers"}
            measured = measured.but(fingerprints=grounds)
        return self.thresholds.choose(by, level, measured, seen)

    def _evidence(self) -> Evidence | None:
        history = self._history()
        # A file may hold the very payments that were decided here, and none may count twice.
        decided = list(decisions.read(self.store, history.until if history else date.min))
        kept = [trial for trial, times in history.trials for _ in range(times)] if history else []
        # Choosing again accepts new customers, but only newer evidence speaks for a newer matcher or newer data.
        grounds = self._grounds(history, as_measured=True)
        if history and history.matcher != matching.VERSION:
            if sum(each.current for each in decided) < levels.ENOUGH:
                grounds["matcher"] = history.matcher
            else:
                kept = []
        if not (kept or decided):
            return None
        source = "both" if kept and decided else "history" if kept else "decisions"
        trials, costs = kept + [each.trial for each in decided], self.costs()
        measured = levels.measure(trials, self.threshold() or NEVER, source, grounds, growing=bool(decided))
        return Evidence(
            measured=measured,
            costs=costs,
            currency=self._currency(),
            by_hand=cost(None, costs),
            by_level={name: cost(point, costs) for name, point in measured.levels.items()},
            recommended=levels.recommend(measured, costs),
            until=max(self._span(history).values()),
            unknown=history.unknown if history and kept else 0,
            decided=len(decided),
            safe=bool(levels.proven(measured)),
            goals=levels.goals(measured.levels, costs, growing=bool(decided)),
        )

    def _currency(self) -> str:
        return self.ledger.currency or next(iter(self._span(self._history())), "")

    def _span(self, history: History | None) -> dict[str, date]:
        """The currencies that there is evidence on, each with a last day."""
        span = dict.fromkeys(history.currencies, history.until) if history else {}
        return span | {code: max(day, span.get(code, day)) for code, day in queries.decided_span(self.store).items()}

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
            trials=tuple(sorted(counted.items(), key=lambda each: tuple(each[0]))),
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

    def _grounds(self, history: History | None, *, as_measured: bool = False) -> dict[str, str]:
        """Of the books as they are, or as far as the evidence covers them. Decisions alone cover today's currencies."""
        query = "SELECT currency, max(date) FROM standing_documents WHERE kind = 'invoice' GROUP BY currency"
        latest, span = dict(self.store.db.execute(query).fetchall()), self._span(history)
        until = max(span.values(), default=date.max)
        aged = any((date.fromisoformat(day) - until).days > MAX_AGE_DAYS for day in latest.values())
        covered = set(latest)
        if history:
            covered = {*history.currencies, *(covered & span.keys() if as_measured else covered)}
        trials = history.model_dump(mode="json", include={"trials"}) if history else None
        query = "SELECT party FROM documents EXCEPT SELECT party FROM standing_documents"
        gone = {party for (party,) in self.store.db.execute(query)}  # named only by invoices that were taken back
        customers = self._marks(each.name for each in self.ledger.parties.listing("customer") if each.id not in gone)
        return {
            "data": _digest([trials, sorted(covered), aged and not as_measured]),
            "customers": _digest(sorted(customers.union(history.customers if history else ()))),
            "matcher": matching.VERSION,
        }


def _expect_seen(seen: object, present: object) -> None:
    if seen not in (None, present):
        raise ConflictError("The figures have changed since you read them. Read them again, then choose.")


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
