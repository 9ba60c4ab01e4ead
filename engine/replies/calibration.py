"""When the search may call itself sure: measured on the knowledge base at first, and later on what staff sent."""

from collections.abc import Iterator
from functools import cache

from engine.base.errors import RefusedError
from engine.base.person import Person, Role
from engine.base.values import Value
from engine.core.calibration.curve import Threshold, Trial
from engine.core.calibration.thresholds import DEFAULT, Choice, Measurement, measure
from engine.core.roles import needs
from engine.core.service import Core, Service
from engine.core.workflow.definition import Case
from engine.knowledge.bases import Learned
from engine.replies import retrieving
from engine.replies.context import Context
from engine.replies.data import Candidate, Pins, Reply
from models.catalogue import CATALOGUE

TOLERATED = {"cautious": 0.02, "middle": 0.05, "bold": 0.10}
ENOUGH_CASES = 100  # with none wrong, the 95% bound on so many is 3%
LATEST_CASES = 1000


class Standing(Value):
    choice: Choice | None  # None while nobody has chosen
    stale: tuple[str, ...]


class Evidence(Value):
    measured: Measurement  # its source is `cases` or `examples`
    confirmed: int  # usable cases, counted while they are still too few as well
    corrected: int


def sent_entries(reply: Reply) -> tuple[str, ...]:
    """The entries whose words are in the reply. There are none in one written by hand."""
    quotes = any(part.source == "kb" and part.text.strip() for part in reply.parts)
    return (reply.entry, *reply.further) if reply.entry and quotes else ()


def latest_sent(context: Context, where: str = "1") -> Iterator[Case[Reply]]:
    """Newest first: sent cases that the search saw, and whose customers' data may still be processed."""
    cases = context.cases
    query = (
        "SELECT number FROM (SELECT number, data FROM cases WHERE workflow = ? AND state = 'sent'"
        " ORDER BY number DESC LIMIT ?)"
        f" WHERE json_array_length(data, '$.retrieval.candidates') AND {where} ORDER BY number DESC"
    )
    for (number,) in cases.store.db.execute(query, [cases.workflow.name, LATEST_CASES]).fetchall():
        try:
            case = cases.get(f"{cases.workflow.prefix}-{number}")
        except RefusedError:  # erased meanwhile
            continue
        if not context.obstacle(case):
            yield case


class SearchCalibration(Service):
    def __init__(self, core: Core, context: Context) -> None:
        super().__init__(core)
        self.context, self.thresholds = context, context.thresholds
        # Scores only, so nothing here needs erasing.
        self._searched: dict[int, tuple[object, tuple[Candidate, ...]]] = {}
        self._own: tuple[object, list[Trial]] = (None, [])

    @needs(*Role)
    def standing(self, by: Person) -> Standing:
        choice = self.thresholds.active()
        return Standing(choice=choice, stale=choice.stale(_grounds(self.context.pins())) if choice else ())

    @needs(Role.ADMIN)
    def search_again(self, by: Person) -> Iterator[tuple[int, int]]:
        """The slow part of `evidence`, a case at a time: how many are done, of how many."""
        pins = self.context.pins()
        due = [case for case in latest_sent(self.context) if pins.kb and self._known(case, pins) is None]
        for done, case in enumerate(due, 1):
            self._candidates(case, pins)
            yield done, len(due)

    @needs(Role.ADMIN)
    def evidence(self, by: Person) -> Evidence:
        """Uses the search models. Cases drafted under another knowledge base or other examples are searched again."""
        pins = self.context.pins()
        if not pins.kb:
            raise RefusedError("Publish a knowledge base first. There is nothing to measure without one.")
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

    def _case_trials(self, pins: Pins) -> Iterator[Trial]:
        context = self.context
        entries = context.knowledge.get(str(pins.kb)).entries
        judged = cache(lambda version: set(context.knowledge.get(version).entries))
        for case in latest_sent(context):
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
