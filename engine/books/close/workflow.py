"""The close workflow: awaiting_approval → posted → locked → closed.

While a close is `posted` or `locked`, the ledger takes no entry of its month or an earlier one.
"""

from functools import partial
from threading import Event

from engine.books.close.data import Close
from engine.books.close.data import CloseState as State
from engine.books.report import figures
from engine.core.workflow import Action, Case, Effort, Outcome, Step, Workflow
from engine.ledger.financial_statements import FinancialStatements
from engine.store import Store


def verify(financials: FinancialStatements, case: Case[Close], cancel: Event) -> Outcome[Close]:
    """Runs after the posting's commit. The lock commits with its record, and only if every line is as signed."""
    ledger, close = financials.ledger, case.data
    signed = {entry.key: entry for entry in close.entries}
    found = {each.entry.key: each.entry for each in ledger.entries(origin=case.id)}
    wrong = sum(signed.get(key) != found.get(key) for key in signed.keys() | found.keys())
    counts = {"entries": len(found), "wrong": wrong}
    if wrong:
        return Outcome(State.UNVERIFIED, close, "failed", ("read_back_differs",), details=counts)
    if ledger.later_entries(close.last_entry, close.last):  # possible only while it stood unverified
        return Outcome(State.LAPSED, close, "failed", ("changed_after_posting",), details=counts)
    lock = partial(ledger.periods.set_locked, close.month, True)
    return Outcome(State.LOCKED, close, "verified", details=counts | {"month": close.name}, on_commit=lock)


def report(financials: FinancialStatements, case: Case[Close], cancel: Event) -> Outcome[Close]:
    close = case.data
    assert close.signature
    signed = figures.Signed(case=case.id, started_by=case.created_by, **close.signature.model_dump())
    text = figures.build(financials, close.month, signed, close.standing).model_dump_json()
    keep = partial(_keep, financials.store, case.number, text)
    return Outcome(State.CLOSED, close, "done", texts={"report": text}, on_commit=keep)


def kept_report(store: Store, number: int) -> list[str]:
    return [text for (text,) in store.db.execute("SELECT content FROM close_reports WHERE close = ?", [number])]


def _keep(store: Store, number: int, text: str) -> None:
    store.db.execute("INSERT INTO close_reports VALUES (?, ?)", [number, text])


def _fault(case: Case[Close], code: str, error: Exception | None) -> Outcome[Close]:
    if case.state == State.POSTED:
        return Outcome(State.UNVERIFIED, case.data, "failed", ("read_back_failed",))
    return Outcome(State.UNREPORTED, case.data, "failed", ("report_failed",))


CLOSES = Workflow(
    name="close",
    prefix="C",
    data=Close,
    steps={
        State.POSTED: Step("verify", verify, {State.LOCKED, State.UNVERIFIED, State.LAPSED}),
        State.LOCKED: Step("close_report", report, {State.CLOSED}),
    },
    actions={
        "close_edit": Action({State.WAITING}, {State.WAITING}, edits=True),
        "close_approve": Action({State.WAITING}, {State.POSTED}),
        "close_reject": Action({State.WAITING}, {State.REJECTED}),
        "close_withdraw": Action({State.WAITING}, {State.TAKEN_BACK}),
        "close_retry": Action({State.UNVERIFIED, State.UNREPORTED}, {State.POSTED, State.LOCKED}),
        "reopen_approve": Action({State.WAITING}, {State.REOPENED}),
        "close_undo": Action({State.CLOSED, State.UNREPORTED}, {State.REOPENED}),  # taken by a signed reopening
    },
    budget=Effort(steps=5, seconds=3600, tokens=1),
    on_fault=_fault,
    title=lambda close: close.name,
    priority=lambda close, reasons: 0,
    queue=lambda close: close.purpose,
    fingerprints=lambda close: {"books": close.books} if close.books else {},
)
