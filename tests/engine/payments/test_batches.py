import csv
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import date, timedelta

import openpyxl
import pytest

from engine.admin.restore.service import Login, restore
from engine.base.errors import ConflictError, InputError, RefusedError, StorageError
from engine.base.values import now
from engine.ledger.journal import Ledger
from engine.policy.rules import starter_policy
from engine.store import database
from tests.support.bookkeeping import PAID, invoice, left, pay, post
from tests.support.office import PASSWORD, Office
from tests.support.workspaces import unlock_workspace


@pytest.fixture
def firm(make_office):
    office = make_office(None)
    rows = [invoice("1"), invoice("2", 5_000), invoice("C", -1_000), invoice("B", 700, "Mill", kind="bill")]
    office.workspace.invoices.add(office.drafter, rows)
    return office


def state(office, payment):
    return office.workspace.payments.cases.get(payment).state


def payments_in(workspace):
    return [each.entry.key for each in workspace.ledger.entries() if each.entry.kind == "payment"]


def test_the_preview_is_what_gets_posted(firm):
    batches, ledger = firm.workspace.batches, firm.workspace.ledger
    first = pay(firm, 8_950, {"1": 10_000, "C": -1_000}, fee=50)
    pay(firm, 5_300, {"2": 5_000})
    pay(firm, -705, {"B": 700}, fee=5)
    pay(firm, 20, {})
    pay(firm, -90, {}, account="std.rent")
    preview = batches.preview(firm.approver)
    assert not payments_in(firm.workspace)
    view = post(firm)
    assert [each.entry for each in ledger.entries(origin=view.id)] == [item.entries[0] for item in preview.items]
    assert {name.removeprefix("std."): amount for name, amount in ledger.balances().items() if amount} == {
        "bank": 13_475,
        "bank_fees": 55,
        "customer_credit": -300,
        "suspense": -20,
        "rent": 90,
        "sales": -14_000,
        "purchases": 700,
    }
    assert (view.state, state(firm, first)) == ("verified", "verified")
    assert firm.steps(view.id) == [("batch_prepare", "done"), ("batch_approve", "approved"), ("verify", "verified")]
    with pytest.raises(ConflictError):
        batches.approve(firm.approver, view.id)
    log = b"".join(line for _, line in firm.workspace.audit_log.lines_after(None, 999))
    assert b"Nova" not in log and firm.workspace.audit_log.verify().ok
    (signed,) = firm.workspace.audit_log.records(case=view.id, step="batch_approve")
    assert signed.signature and signed.texts["content"] == view.content


def test_a_stated_worth_settles_across_currencies(firm):
    ledger = firm.workspace.ledger
    with pytest.raises(InputError, match="2 is in EUR"):
        pay(firm, 5_500, {"2": 5_000}, fields={"currency": "USD"})
    payment = pay(firm, 5_500, {"2": 5_000}, fields={"currency": "USD"}, worth=5_000)
    post(firm)
    assert ledger.balances("USD") == {"std.bank": 5_500, "std.exchange": -5_500}
    assert (ledger.balances()["std.bank"], ledger.balances()["std.exchange"], left(firm)) == (5_000, 0, {"1": 10_000})
    firm.workspace.batches.approve(firm.approver, firm.workspace.batches.reverse(firm.drafter, payment, "rate").id)
    assert not any(ledger.balances("USD").values()) and left(firm)["2"] == 5_000


def test_no_author_signs_and_the_signature_is_for_what_was_read(firm):
    batches = firm.workspace.batches
    pay(firm, 5_000, {"2": 5_000}, by=firm.admin)
    seen = batches.preview(firm.drafter).digest
    pay(firm, 100, {"1": 100})
    with pytest.raises(ConflictError, match="since you looked"):
        batches.prepare(firm.drafter, seen)
    batch = batches.prepare(firm.drafter).id
    assert (batches.to_sign(firm.admin), batches.to_sign(firm.approver)) == (set(), {batch})
    for by, digest, words in (
        (firm.admin, None, "another person"),
        (firm.drafter, None, "role"),
        (firm.approver, "0", "edited"),
    ):
        with pytest.raises(RefusedError, match=words):
            batches.approve(by, batch, digest)
    with pytest.raises(RefusedError, match="No payment is ready"):
        batches.prepare(firm.drafter)
    assert batches.reject(firm.approver, batch, "Check the second").state == "rejected"
    assert not payments_in(firm.workspace) and batches.ready(firm.drafter) == 2


def test_a_one_person_office_signs_its_own(firm):
    policies = firm.workspace.policies

    policies.publish(firm.admin, starter_policy().replace("single_signer: false", "single_signer: true"))
    pay(firm, 100, {"1": 100}, by=firm.admin)
    view = firm.workspace.batches.approve(firm.admin, firm.workspace.batches.prepare(firm.admin).id)
    assert ("batch_approve", "self_signed") in firm.steps(view.id)


def test_a_changed_payment_or_a_locked_month_voids_a_batch_and_a_late_payment_takes_the_first_open_day(firm):
    batches = firm.workspace.batches
    changed, april = pay(firm, 100, {"1": 100}), pay(firm, 200, {"1": 200})
    may = pay(firm, 300, {"1": 300}, fields={"date": date(2026, 5, 1)})
    for change, words in (
        (lambda: firm.workspace.payments.unmatch(firm.drafter, changed), "was changed"),
        (lambda: firm.workspace.ledger.periods.set_locked(PAID, True), "2026-04 is closed"),
    ):
        batch = batches.prepare(firm.drafter).id
        change()
        with pytest.raises(ConflictError, match=words):
            batches.approve(firm.approver, batch)
        assert batches.cases.get(batch).state == "void" and not payments_in(firm.workspace)
    posted = [(item.payment, item.paid_on, item.entries[0].date) for item in post(firm).items]
    assert posted == [(april, PAID, date(2026, 5, 1)), (may, None, date(2026, 5, 1))]


def test_a_mistake_is_reversed_under_a_signature_and_can_be_posted_anew(firm):
    batches, documents = firm.workspace.batches, firm.workspace.invoices
    payment = pay(firm, 5_000, {"2": 5_000})
    match = firm.workspace.payments.cases.get(payment).data.match
    post(firm)
    with pytest.raises(RefusedError, match="Reverse them first"):
        batches.cancel(firm.drafter, "2", "wrong sum")
    reversal = batches.reverse(firm.drafter, payment, "Another customer's")
    with pytest.raises(ConflictError, match=reversal.id):
        batches.reverse(firm.drafter, payment, "again")
    assert "2" not in left(firm)
    batches.approve(firm.approver, reversal.id)
    assert (state(firm, payment), left(firm)["2"]) == ("needs_review", 5_000)
    firm.workspace.payments.accept(firm.drafter, payment, match, None)
    post(firm)
    assert (len(set(payments_in(firm.workspace))), firm.workspace.ledger.balances()["std.bank"]) == (2, 5_000)

    batches.approve(firm.approver, batches.cancel(firm.drafter, "1", "wrong sum").id)
    assert [documents.add(firm.drafter, [invoice("1", amount)]).new for amount in (10_000, 9_000)] == [0, 1]
    assert left(firm) == {"1": 9_000}


@pytest.mark.parametrize(("read", "reason"), [(lambda *_, **__: [], "differs"), (None, "failed")])
def test_a_failed_read_back_is_never_verified(firm, monkeypatch, read, reason):
    batches, payment = firm.workspace.batches, pay(firm, 100, {"1": 100})
    with monkeypatch.context() as patch, pytest.raises(ConflictError, match="not verified"):
        patch.setattr(Ledger, "entries", read)
        post(firm)
    (batch,) = batches.listing(firm.approver)
    assert (batch.state, batch.reasons, state(firm, payment)) == ("unverified", (f"read_back_{reason}",), "posted")
    assert (batches.recheck(firm.drafter, batch.id).state, state(firm, payment)) == ("verified", "verified")


def expect_posted_once(home, batch):
    """Returns the batch's state as the kill left it."""
    with closing(unlock_workspace(home, "approver", PASSWORD)) as workspace:
        found = workspace.batches.cases.get(batch).state
        assert len(payments_in(workspace)) == (2 if found == "verified" else 0)
        with suppress(ConflictError):
            workspace.batches.approve(workspace.user, batch)
        assert (len(payments_in(workspace)), workspace.payments.cases.counts()) == (2, {"verified": 2})
        assert len(workspace.audit_log.records(step="post")) == 2 and workspace.audit_log.verify().ok
    return found


def test_a_process_killed_on_either_side_of_the_ledgers_commit_posts_nothing_twice(firm, tmp_path):
    pay(firm, 100, {"1": 100})
    pay(firm, 200, {"2": 200})
    batch = firm.workspace.batches.prepare(firm.drafter).id
    firm.workspace.close()
    for point, found in enumerate(("awaiting_approval", "verified")):
        home = shutil.copytree(firm.workspace.home, tmp_path / str(point))
        command = [sys.executable, "-m", "tests.engine.payments.killed_posting", home, batch, str(point)]
        assert subprocess.run(command, check=False).returncode == 137
        assert expect_posted_once(home, batch) == found


def test_no_commit_has_entries_without_their_states(firm, monkeypatch):
    payment, commit, seen = pay(firm, 100, {"1": 100}), database._commit, []
    batch = firm.workspace.batches.prepare(firm.drafter).id

    def watched(db):
        commit(db)
        seen.append(
            (len(payments_in(firm.workspace)), firm.workspace.batches.cases.get(batch).state, state(firm, payment))
        )

    monkeypatch.setattr(database, "_commit", watched)
    firm.workspace.batches.approve(firm.approver, batch)
    assert list(dict.fromkeys(seen)) == [(1, "posted", "posted"), (1, "verified", "verified")]


def test_a_writer_who_meets_a_long_posting_is_told_and_loses_nothing(firm, monkeypatch):
    store, real = firm.workspace.store, Ledger.post
    pay(firm, 100, {"1": 100})

    def add():
        store.db.execute("PRAGMA busy_timeout = 10")
        return firm.workspace.invoices.add(firm.drafter, [invoice("3")])

    def slowly(*args):
        with pytest.raises(StorageError, match="try again"):
            colleague.submit(add).result()
        return real(*args)

    with ThreadPoolExecutor(1) as colleague:
        with monkeypatch.context() as patch:
            patch.setattr(Ledger, "post", slowly)
            assert post(firm).state == "verified"
        assert colleague.submit(add).result().new == 1


def test_a_restore_says_which_payments_were_posted_before(firm, tmp_path):
    workspace, home = firm.workspace, firm.workspace.home
    workspace.backups.configure(firm.admin, folder=tmp_path / "backups")
    pay(firm, 50, {"1": 50})
    post(firm)
    lost = pay(firm, 100, {"1": 100})
    batch = workspace.batches.prepare(firm.drafter).id
    backup = workspace.backups.make(firm.admin).path
    workspace.batches.approve(firm.approver, batch)
    keys = payments_in(workspace)
    workspace.close()
    restore(backup, home, Login("admin", PASSWORD))
    with closing(unlock_workspace(home, "admin", PASSWORD)) as workspace:
        firm = Office(workspace, firm.admin, firm.drafter, firm.approver)
        assert workspace.batches.cases.get(batch).reasons == ("restored",)
        pay(firm, 7, {"1": 7})
        view = post(firm)
        assert (view.again, view.data.again) == ({lost}, 1)
        assert payments_in(workspace)[:2] == keys and workspace.ledger.balances()["std.bank"] == 157


def test_erasure_and_retention_leave_the_books(firm, monkeypatch):
    workspace = firm.workspace
    payment = pay(firm, 100, {"1": 100})
    batch, before = post(firm).id, workspace.ledger.fingerprint()
    with workspace.store.transaction():
        subject = workspace.register.identify(["nova@example.com"])
    workspace.erasure.erase(firm.admin, subject)
    monkeypatch.setattr("engine.privacy.retention.now", lambda: now() + timedelta(days=9_000))
    assert workspace.retention.sweep(firm.admin) is None
    assert workspace.ledger.fingerprint() == before
    assert state(firm, payment) == workspace.batches.view(firm.admin, batch).state == "verified"


def test_exports_keep_text_as_text(firm, tmp_path):
    batches, words = firm.workspace.batches, '=HYPERLINK("x");@y\x07'
    pay(firm, 1_050, {"1": 1_050}, fields={"counterparty": words})
    batch = post(firm).id
    assert batches.export(firm.approver, tmp_path / "all.csv") == 10
    *_, bank, settled = csv.DictReader((tmp_path / "all.csv").read_text("utf-8-sig").splitlines())
    assert (bank["debit"], bank["memo"]) == ("10.50", "'=HYPERLINK(\"x\");'@y\x07")
    assert (settled["credit"], settled["document"], settled["party"], settled["batch"]) == (
        "10.50",
        "1",
        "Nova Dental",
        batch,
    )
    assert batches.export(firm.approver, tmp_path / "one.xlsx", batch=batch) == 2
    sheet = openpyxl.load_workbook(tmp_path / "one.xlsx").active
    assert (sheet["F2"].value, sheet["K2"].data_type, sheet["J3"].value) == (10.5, "s", "1")
    for path in (tmp_path / "all.txt", firm.workspace.home / "all.csv"):
        with pytest.raises(InputError):
            batches.export(firm.approver, path)
    assert len(firm.workspace.audit_log.records(step="postings_export")) == 2
