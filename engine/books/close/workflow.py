"""The close workflow: awaiting_approval → posted → locked → closed.

While a close is `posted` or `locked`, the ledger takes no entry of its month or an earlier one.
"""

from functools import partial
from threading import Event

from engine.books.close.data import WAITING, Close
from engine.books.close.preview import later_entries
from engine.core.workflow.definition import Action, Case, Effort, Outcome, Step, Workflow
from engine.ledger.financial_statements import FinancialStatements
from engine.store import Store


def verify(measures: FinancialStatements, case: Case[Close], cancel: Event) -> Outcome[Close]:
    """Runs after the posting's commit. The lock commits with its record, and only if every line is as signed."""
    ledger, close = measures.ledger, case.data
    signed = {entry.key: entry for entry in close.entries}
    found = {each.entry.key: each.entry for each in ledger.entries(origin=case.id)}
    wrong = sum(signed.get(key) != found.get(key) for key in signed.keys() | found.keys())
    counts = {"entries": len(found), "wrong": wrong}
    if wrong:
        return Outcome("unverified", close, "failed", ("read_back_differs",), details=counts)
    if later_entries(ledger, close):  # possible only while it stood unverified
        return Outcome("lapsed", close, "failed", ("changed_after_posting",), details=counts)
    lock = partial(ledger.periods.set_locked, close.month, True)
    return Outcome("locked", close, "verified", details=counts | {"month": close.name}, on_commit=lock)


def report(measures: FinancialStatements, case: Case[Close], cancel: Event) -> Outcome[Close]:
    from engine.books.report.figures import Signed, build

    close = case.data
    assert close.signature
    signed = Signed(case=case.id, started_by=case.created_by, **close.signature.model_dump())
    text = build(measures, close.month, signed).model_dump_json()
    keep = partial(_keep, measures.store, case.number, text)
    return Outcome("closed", close, "done", texts={"report": text}, on_commit=keep)


def kept_report(store: Store, number: int) -> list[str]:
    return [text for (text,) in store.db.execute("SELECT content FROM close_reports WHERE close = ?", [number])]


def _keep(store: Store, number: int, text: str) -> None:
    store.db.execute("INSERT INTO close_reports VALUES (?, ?)", [number, text])


def _fault(case: Case[Close], code: str, error: Exception | None) -> Outcome[Close]:
    if case.state == "posted":
        return Outcome("unverified", case.data, "failed", ("read_back_failed",))
    return Outcome("unreported", case.data, "failed", ("report_failed",))


CLOSES = Workflow(
    name="close",
    prefix="C",
    data=Close,
    steps={
        "posted": Step("verify", verify, {"locked", "unverified", "lapsed"}),
        "locked": Step("close_report", report, {"closed"}),
    },
    actions={
        "close_edit": Action({WAITING}, {WAITING}, edits=True),
        "close_approve": Action({WAITING}, {"posted"}),
        "close_reject": Action({WAITING}, {"rejected"}),
        "close_withdraw": Action({WAITING}, {"taken_back"}),
        "close_retry": Action({"unverified", "unreported"}, {"posted", "locked"}),
        "reopen_approve": Action({WAITING}, {"reopened"}),
        "close_undo": Action({"closed", "unreported"}, {"reopened"}),  # taken by a signed reopening
    },
    budget=Effort(steps=5, seconds=3600, tokens=1),
    on_fault=_fault,
    title=lambda close: close.name,
    priority=lambda close, reasons: 0,
    queue=lambda close: close.purpose,
    fingerprints=lambda close: {"books": close.books} if close.books else {},
)
