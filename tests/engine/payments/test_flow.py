import json
from datetime import date
from decimal import Decimal
from threading import Event

import pytest

from desktop.wording import explanations, labels, matches
from desktop.wording import payments as payment_words
from desktop.wording.catalog import set_language
from engine.base.errors import ConflictError, InputError, RefusedError, StorageError
from engine.core.previews import HELD
from engine.core.workflow import runner
from engine.formats.bank.statement import Imbalance, Statement
from engine.payments.records import Match
from engine.payments.workflow import PAYMENTS, STATES
from engine.proof.bundles import disclose, sample
from tests.engine.payments.till import allow, invoice, movement, pay, preview, run


@pytest.fixture
def office(make_office):
    office = make_office(None)
    for number, amount in (("101", 10_000), ("102", 25_000), ("103", 7_000)):
        invoice(office, number, amount)
    return office


@pytest.fixture
def payments(office):
    return office.workspace.payments


def choose(office, case, *numbers, by=None, revision=None, **more):
    payments, by = office.workspace.payments, by or office.drafter
    return payments.accept(by, case, payments.split(by, case, [(n, None) for n in numbers]), revision, **more)


def test_overlaps_add_nothing_twice_and_equal_payments_both_stay(office):
    twin, other = movement(500, "rent"), movement(900)
    early = preview(office, twin, twin)
    assert pay(office, twin) == ("P-1",)
    assert preview(office, twin, twin, other).new == (False, True, True)
    assert office.workspace.statements.commit(office.drafter, early.id).cases == (None, "P-2")
    assert pay(office, twin, twin, other) == (None, None, "P-3")
    assert pay(office, movement(30, parts=(movement(10), movement(20)))) == ("P-4", "P-5")


@pytest.mark.parametrize(
    ("format", "changes", "like"),
    [
        ("CSV", {"id": "BANK-000017"}, "P-1"),
        ("MT940", {"counterparty": "", "reference": "166 SEPA Invoice 1 NOVA"}, "P-1"),
        ("camt", {"counterparty": "NOVA DENT", "reference": "", "date": date(2026, 3, 4)}, "P-1"),
        ("camt", {"counterparty": "", "parts": (movement(200, payer="Kim"), movement(300, payer="Lee"))}, "P-1"),
        ("MT940", {"amount": 30, "counterparty": "Collective credit", "reference": ""}, "P-2"),
        ("CSV", {"date": date(2026, 3, 3)}, ""),
        ("camt", {"counterparty": "Kim Ltd", "reference": "Invoice 2"}, ""),
    ],
)
def test_a_payment_that_comes_again_in_another_guise_is_never_silent_or_automatic(
    office, payments, format, changes, like
):
    first, statements = movement(500, "Invoice 1"), office.workspace.statements
    invoice(office, "1", 5000)
    allow(office)
    pay(office, first, movement(30, parts=(movement(10), movement(20))))
    seen = statements.preview_of(office.drafter, Statement(format, (first.but(**changes),)))
    assert (set(seen.like), bool(seen.statement.notes)) == ({like}, bool(like))
    case = statements.commit(office.drafter, seen.id).cases[0]
    assert ("maybe_repeated" in payments.view(office.drafter, case).reasons) == bool(like)
    run(office)
    assert ("maybe_repeated" in payments.view(office.drafter, case).reasons) == bool(like)


def test_a_preview_is_committed_once_by_whoever_saw_it_and_only_the_latest_are_held(office):
    statements = office.workspace.statements
    oldest, *_, latest = (preview(office, movement(amount)) for amount in range(1, HELD + 2))
    for by, stale in ((office.drafter, oldest), (office.admin, latest)):
        with pytest.raises(ConflictError, match="expired"):
            statements.commit(by, stale.id)
    assert statements.commit(office.drafter, latest.id).new == 1
    with pytest.raises(ConflictError, match="expired"):
        statements.commit(office.drafter, latest.id)


@pytest.mark.parametrize(
    ("table", "kind", "previewed"),
    [
        ("Date,Amount,Currency,Payer,Reference\n2026-03-13,5.00,EUR,Kim,Rent", "statement", True),
        ("Number,Customer,Date,Due,Amount,Currency\n7,Kim,2026-03-13,2026-04-13,5.00,EUR", "invoice", True),
        ("Number,Vendor,Date,Due,Amount,Currency\n7,Kim,2026-03-13,2026-04-13,5.00,EUR", "bill", False),
        ("Number,Name,Date,Amount,Currency\n7,Kim,2026-03-13,5.00,EUR", None, False),
    ],
)
def test_a_dropped_file_tells_its_kind(office, tmp_path, table, kind, previewed):
    (path := tmp_path / "file.csv").write_text(table)
    guessed, found = office.workspace.statements.guess_kind(office.drafter, path)
    assert (guessed, bool(found)) == (kind, previewed)


def test_invoices_alone_put_payments_in_use(office, payments):
    invoice(office, "1", 500)
    assert payments.in_use()


def test_a_wrong_balance_needs_confirmation_and_a_failure_imports_nothing(office, payments, monkeypatch):
    wrong = Imbalance(account="", currency="EUR", opening=0, net=3, closing=4)
    seen, statements = preview(office, movement(1), movement(2), imbalances=(wrong,)), office.workspace.statements
    with pytest.raises(RefusedError, match="do not add up"):
        statements.commit(office.drafter, seen.id)
    with pytest.raises(RefusedError, match="role"):
        statements.commit(office.approver, seen.id, confirmed=True)

    def full(*_):
        raise StorageError("full")

    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr(payments.cases, "_event", full)
        statements.commit(office.drafter, seen.id, confirmed=True)
    assert not payments.counts(office.drafter)
    assert statements.commit(office.drafter, seen.id, confirmed=True).new == 2
    assert [record.verdict for record in office.workspace.audit_log.records(step="statement_import")] == ["overruled"]


def test_nothing_is_automatic_until_a_threshold_exists_and_an_idle_run_logs_nothing(office, payments):
    invoice(office, "B7", 4_000, "Paper Mill", "bill")
    pay(office, movement(10_000, "Invoice 101"), movement(-4_000, "B7", "Paper Mill"), movement(3_300, "Invoice 104"))
    assert run(office)["P-1"] == ("needs_review", "101")
    assert payments.view(office.drafter, "P-1").reasons == ("no_threshold",)
    allow(office)
    assert [run(office)[case] for case in ("P-1", "P-2")] == [("auto_matched", "101"), ("needs_review", "B7")]
    length = office.workspace.log_reader.length()
    run(office)
    assert office.workspace.log_reader.length() == length
    invoice(office, "104", 3_300)
    untouched = office.steps("P-2")
    assert run(office)["P-3"] == ("auto_matched", "104")
    assert office.steps("P-2") == untouched
    assert office.workspace.audit_log.verify().ok


def test_a_run_never_overrides_a_person(office, payments):
    pay(office, movement(10_000, "Invoice 101"), movement(7_000, "Invoice 103"))
    choose(office, "P-2", "102")
    allow(office)
    assert run(office) == {"P-1": ("auto_matched", "101"), "P-2": ("matched", "102")}
    payments.unmatch(office.drafter, "P-1")
    allow(office, 0.5)
    assert run(office) == {"P-1": ("needs_review", "101"), "P-2": ("matched", "102")}
    assert payments.view(office.drafter, "P-1").reasons == ("held_by_person",)


def test_an_unposted_match_counts_so_a_second_payment_waits(office, payments):
    allow(office)
    pay(office, movement(10_000, "Invoice 101", id="1"))
    run(office)
    pay(office, movement(10_000, "Invoice 101", id="2"))
    assert run(office)["P-2"][0] == "needs_review"
    assert "already_paid" in payments.view(office.drafter, "P-2").reasons
    assert [item.number for item in payments.search(office.drafter, "P-2", "nova")] == ["103", "102"]
    with pytest.raises(ConflictError, match="matched to P-1"):
        choose(office, "P-2", "101")
    payments.set_aside(office.drafter, "P-1")
    assert choose(office, "P-2", "101").state == "matched"


def test_a_person_who_acts_during_a_run_wins(office, payments):
    allow(office)
    pay(office, movement(1), movement(10_000, "Invoice 101"), movement(7_000, "Invoice 103"), movement(2))

    def meanwhile(stage, done, total):
        if done == 1:
            payments.set_aside(office.admin, "P-3")
            choose(office, "P-4", "101", by=office.admin)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runner, "CHUNK", 1)
        payments.match(office.drafter, meanwhile)
    rows = payments.listing(office.drafter)[1:]
    assert [row.state for row in rows] == ["needs_review", "set_aside", "matched"]
    assert rows[0].reasons == ("invoice_taken",)


@pytest.mark.parametrize("stop", ["cancel", "fault"])
def test_a_stopped_run_resumes_and_repeats_no_step(office, payments, monkeypatch, stop):
    allow(office)
    pay(office, movement(10_000, "Invoice 101"), movement(7_000, "Invoice 103"))
    monkeypatch.setattr(runner, "CHUNK", 1)
    cancel, append = Event(), office.workspace.audit_log.append

    def failing(events):
        if any(event.case == "P-2" for event in events):
            raise KeyboardInterrupt
        return append(events)

    if stop == "cancel":
        payments.match(office.drafter, lambda stage, done, total: done and cancel.set(), cancel)
    else:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(office.workspace.audit_log, "append", failing)
            payments.match(office.drafter)
    assert payments.counts(office.drafter) == {"auto_matched": 1, "parsed": 1}
    assert run(office) == {"P-1": ("auto_matched", "101"), "P-2": ("auto_matched", "103")}
    for case in ("P-1", "P-2"):
        assert [step for step, _ in office.steps(case)] == ["receive", "parse", "rank", "decide"]


def test_two_people_cannot_both_decide(office, payments):
    pay(office, movement(10_000))
    seen = payments.view(office.drafter, "P-1")
    choose(office, "P-1", "102", by=office.admin, revision=seen.revision)
    for release in (payments.unmatch, payments.set_aside):
        with pytest.raises(ConflictError, match="admin has decided"):
            release(office.drafter, "P-1", seen.revision)
    for revision in (seen.revision, None):
        with pytest.raises(ConflictError, match="admin has decided"):
            choose(office, "P-1", "101", revision=revision)
    with pytest.raises(ConflictError, match="edited"):
        payments.approve(office.drafter, "P-1", seen=seen.content)
    with pytest.raises(RefusedError, match="role"):
        choose(office, "P-1", "101", by=office.approver)


def test_a_split_fills_invoices_in_order_and_is_checked(office, payments):
    pay(office, movement(30_000))
    match = payments.split(office.drafter, "P-1", [("101", None), ("102", None), ("103", Decimal(5))])
    assert [share.amount for share in match.shares] == [10_000, 19_500, 500]
    for wanted in ([("999", None)], [("102", None), ("101", None), ("103", None)], [("101", Decimal(101))]):
        with pytest.raises((InputError, RefusedError)):
            payments.accept(office.drafter, "P-1", payments.split(office.drafter, "P-1", wanted), None)
    with pytest.raises(InputError, match="no account"):
        payments.accept(office.drafter, "P-1", Match(account="nowhere"), None)
    assert payments.accept(office.drafter, "P-1", match, None).match.party == "Nova Dental Ltd"


def test_a_payer_is_learned_from_a_persons_match(office, payments):
    pay(office, movement(10_000, payer="Olga Brandt"), movement(7_000, payer="Olga Brandt"))
    choose(office, "P-1", "101")
    run(office)
    assert "known_payer" in payments.view(office.drafter, "P-2").proposals[0].why


def test_the_report_counts_what_people_overturned_and_what_nobody_checked(office, payments):
    allow(office)
    pay(office, *(movement(a, f"Invoice {n}") for n, a in ((101, 10_000), (102, 25_000), (103, 7_000))), movement(-5))
    pay(office, movement(12, payer="Nobody"))
    run(office)
    payments.approve(office.drafter, "P-1")
    payments.reject(office.approver, "P-2", "Another customer's")
    payments.set_aside(office.drafter, "P-5", seconds=40)
    found = payments.report(office.admin)
    assert (found.payments, found.confirmed, found.wrong, found.unchecked, found.set_aside) == (4, 1, 1, 1, 1)
    assert (round(found.precision, 2), found.checked_precision, found.seconds) == (0.67, 0.5, 40)
    assert "at most 66.67%" in "\n".join(payment_words.report(found))


def test_the_log_explains_each_decision_and_holds_nothing_readable(office, payments):
    allow(office)
    pay(office, movement(10_000, "Invoice 101"), movement(2_000, "Invoice 102", "Somebody Else"))
    run(office)
    allow(office, 0.99, 0.5)
    run(office)
    choose(office, "P-2", "102")
    workspace = office.workspace

    def told(case):
        sections = explanations.sections(workspace.explanations.explain(office.approver, case))
        return "\n".join(line for each in sections for line in each.lines)

    for expected in ("was matched automatically", "needed 80 points, a lead of 10", "version 1,", "owned by admin"):
        assert expected in told("P-1")
    for expected in ("was not matched", "score is below the threshold", "version 2,", "drafter matched it"):
        assert expected in told("P-2")
    set_language("ru")
    russian = told("P-2")
    set_language("en")
    assert "ниже порога" in russian
    assert {workspace.explanations.replay(office.admin, case).result for case in ("P-1", "P-2")} == {"identical"}
    log = json.dumps([record.model_dump() for record in workspace.audit_log.records()]) + told("P-2")
    assert not any(word in log for word in ("Nova", "Somebody", "Invoice 10"))
    revealed = explanations.sections(workspace.explanations.reveal(office.drafter, "P-2", "audit"))
    assert "Somebody Else" in revealed[0].lines[0]
    shown = disclose(workspace.workflows.find("P-2"), office.admin, "P-2", "Yearly audit", "case")
    assert {each.label for each in shown.texts if each.text} == {"movement", "match", "reason"}
    assert sorted(sample(workspace.workflows, ["P-1", "P-2", "R-9"], 2))[1] == "R-9"


def test_every_code_has_words():
    assert {*PAYMENTS.actions, *(step.name for step in PAYMENTS.steps.values())} <= labels.STEPS.keys()
    assert STATES - {"received"} <= labels.STATES.keys()
    assert matches.DOUBTS.keys() <= labels.REASONS.keys()
