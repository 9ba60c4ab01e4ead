"""A matching run: ranks all that waits against all that is open, then takes each payment through its steps."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from threading import Event

from engine.core.calibration.thresholds import Choice
from engine.core.workflow import Case, Cases, Outcome, runner
from engine.ledger.journal import Ledger
from engine.payments import queries
from engine.payments.data import Payment, PaymentState
from engine.payments.matching import VERSION
from engine.payments.outstanding import Outstanding
from engine.payments.pairings import Pairings
from engine.payments.records import Ranking
from engine.payments.reference_reader import ReferenceReader
from engine.payments.workflow import KINDS, RUNNING, UNMATCHED, Run, queue_of

Progress = Callable[[str, int, int], object]
GROUNDS = "payments_grounds"  # the setting that holds what the last finished run rested on
OPEN_THEN = "payments_open"  # and the one that marks what was open to it


def run(
    cases: Cases[Payment],
    ledger: Ledger,
    outstanding: Outstanding,
    choice: Choice | None,
    progress: Progress,
    cancel: Event,
    reader: ReferenceReader | None = None,
) -> None:
    with runner.lock(cases, "payments"):
        grounds, then = _grounds(cases, ledger, choice), _open_now(cases, ledger)
        if (
            grounds == cases.store.setting(GROUNDS)
            and not more_is_open(cases, ledger)
            and not cases.count(RUNNING)
            and not reader
        ):
            return
        progress("rank", 0, 1)
        waiting = cases.among(UNMATCHED)
        pinned = {"matcher": VERSION} | ({"threshold": str(choice.version)} if choice else {})
        pinned |= reader.fingerprints if reader else {}
        work = Run(rankings(cases, outstanding, waiting, reader=reader), choice, pinned, outstanding.fits)
        pending = [case for case in waiting if case.state in RUNNING]
        pending += _reopen(cases, [case for case in waiting if _outdated(cases, work, case)], cancel)
        pending.sort(key=lambda case: case.number)
        left = runner.run_many(
            cases, work, pending, cancel=cancel, progress=lambda done: progress("match", done, len(pending))
        )
        # Those that a person decided meanwhile have no step left. The others lost their invoice to such a decision.
        runner.run_many(cases, replace(work, taken=frozenset(left)), cases.many(left), cancel=cancel)
        if not cancel.is_set():
            cases.store.set_setting(GROUNDS, grounds)
            cases.store.set_setting(OPEN_THEN, then)


def more_is_open(cases: Cases[Payment], ledger: Ledger) -> bool:
    """Whether an invoice or a bill may have come, or come free, since the last run."""
    return bool(cases.store.setting(OPEN_THEN) != _open_now(cases, ledger))


def _open_now(cases: Cases[Payment], ledger: Ledger) -> list[int]:
    freed = (each.seq for step in ("unmatch", "set_aside") for each in cases.audit_log.records(step=step, limit=1))
    return [ledger.last_entry(), *freed]


def rankings(
    cases: Cases[Payment],
    outstanding: Outstanding,
    waiting: Sequence[Case[Payment]],
    besides: int = 0,
    reader: ReferenceReader | None = None,
) -> dict[int, Ranking]:
    from engine.payments import certainty
    from engine.payments.matching.rank import rank  # slow to import, and the window must open without it

    found: dict[int, Ranking] = {}
    for queue, kind in KINDS.items():
        if mine := [case for case in waiting if queue_of(case.data.movement) == queue]:
            # Only people teach who pays for whom: the machine's own matches would confirm its own mistakes.
            known = list(queries.payers(cases.store, queue))
            movements, items = [case.data.movement for case in mine], outstanding.items(kind, besides)
            ranked = certainty.marked(movements, rank(movements, items, known, reader), items)
            found.update(zip((case.number for case in mine), ranked, strict=True))
    return Pairings(cases, Ledger(cases.store)).advised(found)


def _grounds(cases: Cases[Payment], ledger: Ledger, choice: Choice | None) -> str:
    """All that a ranking rests on but the machine's own matches, so a second run finds nothing to do."""
    facts: list[object] = [VERSION, choice and choice.version, ledger.fingerprint()]
    decisions = ("accept_match", "unmatch", "set_aside", "take_back", "pair", "bank_account_say")
    facts += [cases.audit_log.records(step=step, limit=1) for step in decisions]
    return hashlib.sha256(json.dumps(facts, default=str).encode()).hexdigest()


def _outdated(cases: Cases[Payment], work: Run, case: Case[Payment]) -> bool:
    """A shift in the scores that changes neither the proposals nor the decision is not worth a record."""
    if case.state != PaymentState.NEEDS_REVIEW:
        return False
    *_, (_, fresh) = runner.advance(cases, work, replace(case, state=PaymentState.PARSED), Event())
    return (fresh.reasons, _gist(fresh.data)) != (case.reasons, _gist(case.data))


def _gist(payment: Payment) -> object:
    ranking = payment.ranking
    return payment.threshold_version, ranking.certain, ranking.kind, [each.match for each in ranking.proposals]


def _reopen(cases: Cases[Payment], outdated: Sequence[Case[Payment]], cancel: Event) -> list[Case[Payment]]:
    reopened: list[Case[Payment]] = []
    for start in range(0, len(outdated), runner.CHUNK):
        if cancel.is_set():
            break
        chunk = outdated[start : start + runner.CHUNK]
        moves = [(case, [("rerank", Outcome(PaymentState.PARSED, case.data, "done"))]) for case in chunk]
        left = set(cases.commit_many(runner.SYSTEM, moves))
        reopened += cases.many(case.id for case in chunk if case.id not in left)
    return reopened
