"""Long imports and postings, in parts of two, with a colleague at work between the parts."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from engine.base import ConflictError
from engine.ledger.invoices import Invoices
from engine.store import long_work
from tests.support.bookkeeping import invoice, left, movement, pay, receive
from tests.support.office import PASSWORD
from tests.support.workspaces import unlock_workspace

LINES = [movement(100 + n, id=f"line-{n:08}") for n in range(5)]


class Killed(BaseException):
    pass


@pytest.fixture
def between_parts(monkeypatch):
    """Takes what happens in each pause, on a thread of its own."""

    def set_up(*acts):
        waiting = list(acts)

        def pause(seconds):
            with ThreadPoolExecutor(1) as colleague:
                colleague.submit(waiting.pop(0) if waiting else int).result()

        monkeypatch.setattr(long_work, "PART", 2)
        monkeypatch.setattr(long_work, "time", SimpleNamespace(sleep=pause, monotonic=lambda: 0))
        monkeypatch.setattr(long_work, "TURN", 0)
        return waiting

    return set_up


def kill():
    raise Killed


def matched(office):
    office.workspace.invoices.add(office.drafter, [invoice(str(n), 100) for n in range(5)])
    return [pay(office, 100, {str(n): 100}) for n in range(5)]


def test_a_line_that_a_colleague_imports_meanwhile_comes_once(office, between_parts):
    waiting = between_parts(lambda: receive(office, LINES[3]))
    assert None not in receive(office, *LINES) and not waiting
    found = office.workspace.payments.listing(office.admin)
    assert sorted(each.movement.amount for each in found) == [100, 101, 102, 103, 104]


def test_the_next_sign_in_finishes_an_import_that_was_killed(office, between_parts):
    between_parts(int, kill)
    with pytest.raises(Killed):
        receive(office, *LINES)
    workspace = office.workspace
    assert len(workspace.payments.listing(office.admin)) == 4 and workspace.notices.waiting(office.approver)
    with pytest.raises(ConflictError, match="under way"):
        workspace.imports.take_back(office.drafter, 1)
    with closing(unlock_workspace(workspace.home, "approver", PASSWORD)):
        assert {each.created_by for each in workspace.payments.cases.among({"received"})} == {office.drafter.name}
    assert len(workspace.payments.listing(office.admin)) == 5 and not workspace.notices.waiting(office.approver)


def test_colleagues_sign_in_and_work_during_a_posting_but_cannot_pull_it_from_under_itself(office, between_parts):
    workspace, cases = office.workspace, matched(office)
    batch = workspace.batches.prepare(office.drafter)

    def work():
        unlock_workspace(workspace.home, "approver", PASSWORD).close()
        assert len(left(office)) == 3
        pay(office, 7, {}, account="std.other_income")
        for change in (
            lambda: workspace.payments.unmatch(office.drafter, cases[4]),
            lambda: workspace.invoices.add(office.drafter, [invoice("9")]),
            lambda: workspace.batches.prepare(office.drafter),
        ):
            with pytest.raises(ConflictError, match="under way"):
                change()

    waiting = between_parts(work)
    assert workspace.batches.approve(office.approver, batch.id).state == "verified" and not waiting
    assert (left(office), workspace.payments.cases.counts()) == ({}, {"verified": 5, "matched": 1})


@pytest.mark.parametrize("pause", range(4))
def test_a_signed_batch_that_was_killed_is_posted_whole_and_once(office, between_parts, pause):
    workspace = office.workspace
    matched(office)
    batch = workspace.batches.prepare(office.drafter)
    between_parts(*[int] * pause, kill)
    with pytest.raises(Killed):
        workspace.batches.approve(office.approver, batch.id)
    workspace.resume()
    assert (workspace.ledger.balances()["std.bank"], workspace.payments.cases.counts()) == (500, {"verified": 5})
    assert workspace.batches.cases.get(batch.id).state == "verified" and workspace.audit_log.verify().ok
    assert len(workspace.audit_log.records(step="post")) == 5


def test_a_long_list_is_worked_out_while_colleagues_write_and_gives_the_same_books(office, make_office, monkeypatch):
    rows = [invoice("1", 1_200, tax=200), invoice("2", party="Birch"), invoice("1", 1_200, tax=200)]
    (short := make_office(None)).workspace.invoices.add(short.drafter, rows)
    book = Invoices.book

    def beside_a_colleague(*args):
        with ThreadPoolExecutor(1) as colleague:
            colleague.submit(office.workspace.store.set_setting, "greeting", "Hello").result()
        return book(*args)

    monkeypatch.setattr("engine.ledger.invoices.LONG_LIST", 2)
    monkeypatch.setattr(Invoices, "book", beside_a_colleague)
    added = office.workspace.invoices.add(office.drafter, rows)
    assert (added.new, added.known, office.workspace.ledger.currency) == (2, 1, "EUR")
    assert office.workspace.invoices.every() == short.workspace.invoices.every()
    assert office.workspace.ledger.fingerprint() == short.workspace.ledger.fingerprint()
    assert office.workspace.imports.take_back(office.drafter, added.import_number).gone == 2
