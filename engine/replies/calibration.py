"""When the search may call itself sure: measured on the knowledge base at first, and later on what staff sent."""

from collections.abc import Callable, Iterator
from functools import cache
from threading import Event

from engine.base import Person, RefusedError, Role, Value
from engine.core import Core, Service, needs
from engine.core.calibration.curve import Threshold, Trial
from engine.core.calibration.thresholds import DEFAULT, Choice, Measurement, measure
from engine.core.workflow import Case
from engine.knowledge.bases import Learned
from engine.replies import queries, retrieving
from engine.replies.context import Context
from engine.replies.data import Candidate, Pins, Reply
from models.catalogue import CATALOGUE
from models.errors import CancelledError

TOLERATED = {"cautious": 0.02, "middle": 0.05, "bold": 0.10}
ENOUGH_CASES = 100  # with none wrong, the 95% bound on so many is 3%
LATEST_CASES = 1000


class LevelInForce(Value):
    choice: Choice | None  # None while nobody has chosen
    stale: tuple[str, ...]
    grounds: str  # a measurement holds while this stays the same


class Evidence(Value):
    measured: Measurement  # its source is `cases` or `examples`
    confirmed: int  # usable cases, counted while they are still too few as well
    corrected: int


def sent_entries(reply: Reply) -> tuple[str, ...]:
    """The entries whose words are in the reply. There are none in one written by hand."""
    quotes = any(part.source == "kb" and part.text.strip() for part in reply.parts)
    return (reply.entry, *reply.further) if reply.entry and quotes else ()


def usable(context: Context, numbers: list[int]) -> list[Case[Reply]]:
    """The cases whose customers' data may still be processed."""
    return [case for case in context.cases.many(map(str, numbers)) if not context.obstacle(case)]


class SearchCalibration(Service):
    def __init__(self, core: Core, context: Context) -> None:
        super().__init__(core)
        self.context, self.thresholds = context, context.thresholds
        # Scores only, so nothing here needs erasing.
        self._searched: dict[int, tuple[object, tuple[Candidate, ...]]] = {}
        self._own: tuple[object, list[Trial]] = (None, [])

    @needs(*Role)
    def in_force(self, by: Person) -> LevelInForce:
        choice, pins = self.thresholds.active(), self.context.pins()
        grounds = repr((pins.kb, pins.model, pins.threshold_version, pins.learned))
        return LevelInForce(choice=choice, stale=choice.stale(_grounds(pins)) if choice else (), grounds=grounds)

    @needs(Role.ADMIN, Role.AUDITOR)
    def choices(self, by: Person) -> list[Choice]:
        return self.thresholds.history(by)

    @needs(Role.ADMIN)
    def evidence(
        self, by: Person, progress: Callable[[int, int], None] | None = None, cancel: Event | None = None
    ) -> Evidence:
        """Uses the search models. Cases drafted under another knowledge base or other examples are searched again."""
        pins = self.context.pins()
        if not pins.kb:
            raise RefusedError("Publish a knowledge base first. There is nothing to measure without one.")
        due = [case for case in self._sent() if self._known(case, pins) is None]
        for done, case in enumerate(due, 1):
            self._candidates(case, pins)
            if progress:
                progress(done, len(due))
            if cancel and cancel.is_set():
                raise CancelledError("The trial was cancelled.")
        index = self.context.knowledge.index(pins.kb, pins.learned)
        of_cases = list(self._case_trials(pins))
        source, trials = "cases", of_cases
        if len(of_cases) < ENOUGH_CASES:
            if self._own[0] != (pins.kb, pins.learned):
                self._own = (pins.kb, pins.learned), retrieving.own_trials(index)
            source, trials = "examples", self._own[1]
        in_force = pins.threshold or retrieving.default_threshold(index)
        confirmed = sum(trial.right for trial in of_cases)
        measured = measure(trials, TOLERATED, in_force, source, _grounds(pins))
        return Evidence(measured=measured, confirmed=confirmed, corrected=len(of_cases) - confirmed)

    @needs(Role.ADMIN)
    def choose(self, by: Person, level: str, seen: Threshold | None = None) -> Choice:
        """For new cases. Those already open keep the threshold that they pinned."""
        if level == DEFAULT:
            return self.thresholds.reset(by)
        return self.thresholds.choose(by, level, self.evidence(by).measured, seen)

    def _sent(self) -> list[Case[Reply]]:
        return usable(self.context, queries.searched_and_sent(self.store, LATEST_CASES))

    def _case_trials(self, pins: Pins) -> Iterator[Trial]:
        context = self.context
        entries = context.knowledge.get(str(pins.kb)).entries
        judged = cache(lambda version: set(context.knowledge.get(version).entries))
        for case in self._sent():
            found, sent = self._candidates(case, pins), sent_entries(case.data)
            # A case says nothing once its entry is gone, nor of an entry that staff could not have chosen.
            if found and set(sent) <= entries.keys() and found[0].entry in judged(case.data.pins.kb):
                margin = round(found[0].score - (found[1].score if found[1:] else 0.0), 4)
                yield Trial(score=found[0].score, margin=margin, right=found[0].entry in sent)

    def _known(self, case: Case[Reply], pins: Pins) -> tuple[Candidate, ...] | None:
        if _searcher(case.data.pins) == _searcher(pins):
            return case.data.retrieval.candidates
        version, found = self._searched.get(case.number, (None, ()))
        return found if version == _searcher(pins) else None

    def _candidates(self, case: Case[Reply], pins: Pins) -> tuple[Candidate, ...]:
        """What today's knowledge base and search make of the case's message."""
        if (found := self._known(case, pins)) is None:
            # A case must not be found by the example that was learned from it.
            learned = Learned() if case.number in self.context.knowledge.teachers(pins.learned) else pins.learned
            again = case.data.but(pins=pins.but(day=case.data.pins.day, learned=learned))
            found = retrieving.find_entries(self.context, again).candidates
            self._searched[case.number] = _searcher(pins), found
        return found


def _searcher(pins: Pins) -> object:
    """All that decides a message's scores."""
    return pins.kb, pins.search, pins.learned


def _grounds(pins: Pins) -> dict[str, str]:
    return {"kb": pins.kb or "", "search": pins.search, "model": CATALOGUE[pins.model].sha256}
