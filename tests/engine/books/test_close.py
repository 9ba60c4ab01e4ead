import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import date, timedelta

import pytest

from engine.admin.restore.service import Login, restore
from engine.base.errors import ConflictError, InputError, RefusedError
from engine.base.values import today
from engine.ledger.journal import Ledger
from engine.ledger.records import Account, Entry, Line
from engine.policy.rules import starter_policy
from engine.proof.bundles import disclose
from engine.store import database
from tests.engine.books.closing import MARCH, adjustments, bill, fill
from tests.support.bookkeeping import invoice, movement, receive
from tests.support.office import PASSWORD
from tests.support.workspaces import unlock_workspace


@pytest.fixture
def firm(make_office):
    return fill(make_office(None))


@pytest.fixture
def closes(firm):
    return firm.workspace.closes


def close(firm, month=MARCH):
    closes = firm.workspace.closes
    return closes.approve(firm.approver, closes.start(firm.drafter, month).id)


def add(firm, day):
    firm.workspace.invoices.add(firm.drafter, [invoice(f"late {day}", 700, date=day)])


def journal(firm, day):
    lines = Line(account="std.rent", amount=100), Line(account="std.capital", amount=-100)
    firm.workspace.ledger.post([Entry(key=f"j{day}", date=day, currency="EUR", kind="journal", memo="", lines=lines)])


def profit(view):
    return view.changes[-1].before, view.changes[-1].after


def broken(*arguments, **options):
    raise RuntimeError


def test_a_close_posts_what_it_previewed_then_locks_then_reports(firm, closes, monkeypatch):
    workspace = firm.workspace
    view = closes.start(firm.drafter, MARCH)
    assert (view.state, profit(view), adjustments(workspace)) == ("awaiting_approval", (57_000, 77_000), [])
    assert [(c.account.id, c.before, c.after) for c in view.changes[:-1]] == [
        ("std.payable", 43_000, 23_000),
        ("std.purchases", 40_000, 20_000),
    ]
    assert view.close.counts == {"adjustments": 1, "left_out": 0, "unmended": 1}
    with pytest.raises(RefusedError, match="no report"):
        closes.report(firm.admin, MARCH)

    monkeypatch.setattr("engine.books.close.adjustments.scan", broken)
    assert closes.start(firm.admin, date(2026, 3, 17)).id == view.id
    done = closes.approve(firm.approver, view.id, view.content)
    assert [(each.origin, each.entry.date) for each in adjustments(workspace)] == [(view.id, date(2026, 3, 31))]
    assert [change.now.amount for change in done.changes] == [change.after for change in view.changes]
    assert [step for step, _ in firm.steps(view.id)] == ["close_scan", "close_approve", "verify", "close_report"]
    report = closes.report(firm.admin, MARCH)
    assert (report.profit[0], report.signed.by, workspace.ledger.periods.closed()) == (77_000, "approver", {MARCH})
    assert (closes.start(firm.drafter, MARCH).id, done.state) == (view.id, "closed")
    with pytest.raises(ConflictError):
        closes.approve(firm.approver, view.id)

    shown = disclose(workspace.workflows.find(view.id), firm.admin, view.id, "audit", "named").texts
    assert all(each.text for each in shown) and "report" in {each.label for each in shown}
    assert not any(b"Mill" in line for _, line in workspace.audit_log.lines_after(None, 1000))


def test_a_month_at_the_calendars_end_is_refused(firm, closes):
    for day in (date.min, date.max):
        with pytest.raises(InputError):
            closes.start(firm.drafter, day)


def test_who_may_start_and_sign(firm, closes):
    with pytest.raises(RefusedError):
        closes.start(firm.approver, MARCH)
    with pytest.raises(RefusedError, match="not begun"):
        closes.start(firm.drafter, today() + timedelta(days=31))
    with pytest.raises(InputError, match="2026-03"):
        closes.start(firm.drafter, "2026-13")
    view = closes.start(firm.admin, today())
    assert (view.state, view.early, view.close.entries) == ("awaiting_approval", True, [])
    assert (closes.to_sign(firm.admin), closes.to_sign(firm.approver)) == (set(), {view.id})
    for person in (firm.admin, firm.drafter):
        with pytest.raises(RefusedError):
            closes.approve(person, view.id)
    firm.workspace.policies.publish(firm.admin, starter_policy().replace("single_signer: false", "single_signer: true"))
    assert closes.approve(firm.admin, view.id).state == "closed"
    (signed,) = firm.workspace.audit_log.records(step="close_approve")
    assert (signed.verdict, signed.reasons) == ("self_signed", ("bank_not_compared", "month_not_over"))


def test_an_edit_makes_an_author_and_outlives_a_new_scan(firm, closes):
    read = closes.start(firm.drafter, MARCH)
    for number, account in ((1, "Rent"), (2, "std.bank"), (2, "std.uncategorised"), (0, "Rent"), (3, "Rent")):
        with pytest.raises(InputError):
            closes.adjust(firm.admin, read.id, number, account)
    closes.adjust(firm.admin, read.id, 2, "Rent")
    assert profit(closes.adjust(firm.drafter, read.id, 1, True)) == (57_000, 57_000)
    with pytest.raises(ConflictError, match="edited"):
        closes.approve(firm.approver, read.id, read.content)

    add(firm, date(2026, 5, 1))
    again = closes.start(firm.drafter, MARCH)
    with pytest.raises(RefusedError, match="another person"):
        closes.approve(firm.admin, again.id)
    closes.approve(firm.approver, again.id)
    balances = firm.workspace.ledger.balances()
    assert [balances[f"std.{use}"] for use in ("rent", "uncategorised", "purchases")] == [3_000, 0, 40_000]


def test_a_new_entry_or_account_voids_the_proposal_and_another_months_lock_does_not(firm, closes):
    chart = firm.workspace.ledger.chart
    for change in (lambda: add(firm, date(2026, 6, 1)), lambda: chart.add([Account(id="9", name="N", type="asset")])):
        case = closes.start(firm.drafter, MARCH).id
        change()
        assert (closes.view(firm.approver, case).state, closes.to_sign(firm.approver)) == ("void", set())
        with pytest.raises(ConflictError, match="void"):
            closes.approve(firm.approver, case)
        assert closes.cases.get(case).state == "void"
    assert (adjustments(firm.workspace), firm.workspace.ledger.periods.closed()) == ([], set())
    case = closes.start(firm.drafter, MARCH).id
    close(firm, "2026-02")
    receive(firm, movement(900, date=date(2026, 3, 20)), movement(800))
    assert closes.view(firm.approver, case).close.standing.unposted_count == 1
    assert closes.approve(firm.approver, case, reason="It is disputed").state == "closed"


def test_reopening_is_signed_and_a_second_close_posts_nothing_twice(firm, closes):
    with pytest.raises(RefusedError, match="not closed"):
        closes.reopen(firm.drafter, MARCH, "Early")
    first = close(firm)
    with pytest.raises(InputError, match="closed"):
        journal(firm, date(2026, 2, 20))
    assert closes.report(firm.admin, MARCH).assets.total[0] == 105_000

    closes.reject(firm.approver, closes.reopen(firm.admin, MARCH, "A late invoice").id, "No")
    asked = closes.reopen(firm.admin, MARCH, "A late invoice").id
    assert closes.reopen(firm.drafter, MARCH, "Again").id == asked
    with pytest.raises(RefusedError, match="another person"):
        closes.approve(firm.admin, asked)
    with pytest.raises(InputError, match="closed"):
        journal(firm, date(2026, 3, 20))
    assert closes.approve(firm.approver, asked).state == closes.view(firm.admin, first.id).state == "reopened"
    add(firm, date(2026, 3, 20))
    second, report = close(firm), closes.report(firm.admin, MARCH)
    assert (len(adjustments(firm.workspace)), report.signed.case, report.profit[0]) == (1, second.id, 77_700)


def test_an_accrual_is_released_though_its_bill_came_in_a_locked_month(firm, closes):
    days = [date(2026, month, 5) for month in (1, 2, 3, 4, 6)] + [date(2026, 6, 25)]
    rows = [bill(f"P{n}", 9_000, "Power", day) for n, day in enumerate(days)]
    firm.workspace.invoices.add(firm.drafter, rows[:4])
    add(firm, date(2026, 5, 20))
    assert profit(close(firm, "2026-05")) == (700, -8_300)
    firm.workspace.invoices.add(firm.drafter, rows[4:])
    june = closes.start(firm.drafter, "2026-06")
    release = [item.fault.action for item in june.close.items].index("release") + 1
    closes.approve(firm.approver, closes.adjust(firm.drafter, june.id, release, True).id)
    assert profit(close(firm, "2026-07")) == (0, 9_000) and not firm.workspace.ledger.balances()["std.accrued"]


@pytest.mark.parametrize("meanwhile", [False, True])
def test_a_failed_read_back_never_locks(firm, closes, monkeypatch, meanwhile):
    case = closes.start(firm.drafter, MARCH).id
    with monkeypatch.context() as patch, pytest.raises(ConflictError, match="not locked"):
        patch.setattr(Ledger, "entries", broken if meanwhile else lambda *arguments, **options: iter(()))
        closes.approve(firm.approver, case)
    assert (closes.start(firm.drafter, MARCH).state, firm.workspace.ledger.periods.closed()) == ("unverified", set())
    if meanwhile:
        add(firm, date(2026, 3, 20))
        with pytest.raises(ConflictError, match="not locked"):
            closes.retry(firm.drafter, case)
    assert (close(firm) if meanwhile else closes.retry(firm.drafter, case)).state == "closed"
    assert len(adjustments(firm.workspace)) == 1


def test_a_failed_report_keeps_the_lock_and_is_tried_again(firm, closes, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ConflictError, match="report failed"):
        patch.setattr("engine.books.report.figures.build", broken)
        close(firm)
    assert firm.workspace.ledger.periods.closed() == {MARCH}
    assert closes.retry(firm.drafter, closes.start(firm.drafter, MARCH).id).state == "closed"


def test_a_close_that_stopped_after_its_lock_gets_its_report_at_the_next_sign_in(firm, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr("engine.books.report.figures.build", lambda *arguments: sys.exit())
        close(firm)
    with closing(unlock_workspace(firm.workspace.home, "drafter", PASSWORD)) as workspace:
        assert workspace.closes.report(workspace.user, MARCH).profit[0] == 77_000


def test_nothing_slips_in_between_the_signature_and_the_report(firm, closes, monkeypatch):
    case, commit, refused = closes.start(firm.drafter, MARCH).id, database._commit, set()

    def slip(state):
        for day in (date(2026, 3, 20), date(2026, 2, 20)):
            with pytest.raises((ConflictError, InputError), match="closed"):
                journal(firm, day)
        refused.add(state)

    def watched(db):
        commit(db)
        if (state := closes.cases.get(case).state) != "closed":
            colleague.submit(slip, state).result()

    with ThreadPoolExecutor(1) as colleague, monkeypatch.context() as patch:
        patch.setattr(database, "_commit", watched)
        closes.approve(firm.approver, case)
    assert refused == {"posted", "locked"}


def test_two_people_who_start_at_once_get_one_close(firm, closes):
    with closing(unlock_workspace(firm.workspace.home, "drafter", PASSWORD)) as other, ThreadPoolExecutor(2) as pool:
        views = list(pool.map(lambda each: each.closes.start(each.user, MARCH), (firm.workspace, other)))
    assert views[0].id == views[1].id and closes.cases.counts() == {"awaiting_approval": 1}


def test_a_process_killed_while_posting_resumes(firm, closes, tmp_path):
    case = closes.start(firm.drafter, MARCH).id
    firm.workspace.close()
    for point, found in enumerate(("awaiting_approval", "closed")):  # on either side of the posting's commit
        home = shutil.copytree(firm.workspace.home, tmp_path / str(point))
        command = [sys.executable, "-m", "tests.engine.payments.killed_posting", home, case, str(point)]
        assert subprocess.run(command, check=False).returncode == 137
        with closing(unlock_workspace(home, "approver", PASSWORD)) as workspace:
            assert (workspace.closes.cases.get(case).state, len(adjustments(workspace))) == (found, found == "closed")
            with suppress(ConflictError):
                workspace.closes.approve(workspace.user, case)
            assert (len(adjustments(workspace)), workspace.closes.report(workspace.user, MARCH).profit[0]) == (
                1,
                77_000,
            )
            assert len(workspace.audit_log.records(case=case)) == 4 and workspace.audit_log.verify().ok


def test_a_restore_voids_a_close_that_was_signed_since_and_warns_the_next(firm, closes, tmp_path):
    workspace = firm.workspace
    workspace.backups.configure(firm.admin, folder=tmp_path / "backups")
    close(firm, "2026-02")
    case, backup = closes.start(firm.drafter, MARCH).id, workspace.backups.make(firm.admin).path
    closes.approve(firm.approver, case)
    keys = [each.entry.key for each in adjustments(workspace)]
    workspace.close()
    restore(backup, workspace.home, Login("admin", PASSWORD))
    with closing(unlock_workspace(workspace.home, "admin", PASSWORD)) as restored:
        assert restored.closes.cases.get(case).reasons == ("restored",)
        again = restored.closes.start(firm.drafter, MARCH).close
        assert again.again and [entry.key for entry in again.entries] == keys
        assert restored.closes.report(firm.admin, "2026-02").profit[0] == 5_000


def test_what_a_close_left_out_is_posted_later_only_if_a_person_puts_it_back(firm, closes):
    march = closes.adjust(firm.drafter, closes.start(firm.drafter, MARCH).id, 1, True)
    closes.approve(firm.approver, march.id)
    april = closes.start(firm.drafter, "2026-04")
    assert april.close.items[0].left_out and not april.close.entries
    closes.adjust(firm.drafter, april.id, 1, False)
    closes.approve(firm.approver, april.id)
    assert [each.entry.date for each in adjustments(firm.workspace)] == [date(2026, 4, 30)]


def test_a_stale_screen_neither_withdraws_an_edited_close_nor_exports_an_earlier_report(firm, closes, tmp_path):
    read = closes.start(firm.drafter, MARCH)
    closes.adjust(firm.drafter, read.id, 1, True)
    with pytest.raises(ConflictError, match="edited"):
        closes.withdraw(firm.drafter, read.id, read.content)
    closes.approve(firm.approver, read.id)
    with pytest.raises(ConflictError):
        closes.export_report(firm.drafter, MARCH, tmp_path / "march.pdf", "", seen=read.close.books)
    assert not (tmp_path / "march.pdf").exists()
