import random
from contextlib import closing, suppress
from datetime import date, timedelta

import pytest

from audit.bundle import verify_bundle
from desktop.wording import (
    explanations,
    postings,  # noqa: F401 - they register how cases are told
)
from engine.base.errors import ConflictError, InputError, RefusedError
from engine.formats.bank.statement import Statement
from engine.formats.tables.coverage import QuestionError
from engine.formats.tables.layout import Answers
from engine.ledger.imports import Consequences, Sum
from engine.payments.records import Match
from tests.support.bookkeeping import DAY, PAID, import_signed, invoice, left, movement, pay, post
from tests.support.bundles import export_bundle
from tests.support.office import PASSWORD
from tests.support.workspaces import unlock_workspace

A, B, C = (movement(amount, id=f"BANK-ID-{amount}") for amount in (1_000, -2_000, 3_000))
KINDS = "statement", "list"
JOURNAL = """Entry,Date,Account,Debit,Credit,Currency,Name,Document
J1,2026-03-02,Accounts receivable,100.00,,EUR,Nova Dental,11
J1,2026-03-02,Sales,,100.00,EUR,Nova Dental,
J2,2026-03-09,Bank,30.00,,EUR,Nova Dental,
J2,2026-03-09,Accounts receivable,,30.00,EUR,Nova Dental,11
"""
BEFORE_THE_REGISTER = """
DROP VIEW standing_documents; DROP TABLE known_lines; DROP TABLE import_documents;
DROP TABLE documents_taken_back; DROP TABLE carried_lines;
CREATE TABLE statements (id INTEGER PRIMARY KEY AUTOINCREMENT, format, digest, imported_by, imported_at);
INSERT INTO statements SELECT id, format, digest, imported_by, imported_at FROM imports WHERE kind = 'statement';
DROP TABLE imports; DELETE FROM migrations WHERE name = '023_imports';
"""


@pytest.fixture
def office(make_office):
    return make_office(None)


def bring(office, *movements, format="CSV", **choices):
    statements, by = office.workspace.statements, office.drafter
    return statements.commit(by, statements.preview_of(by, Statement(format, movements), **choices).id)


def book(office, *rows, **choices):
    return office.workspace.invoices.add(office.drafter, rows, **choices).import_number


def take_back(office, number, seen=None):
    return office.workspace.imports.take_back(office.drafter, number, seen)


def standing(office):
    return [(row.movement, row.state) for row in office.workspace.payments.listing(office.admin)]


def balances(office):
    return {account: amount for account, amount in office.workspace.ledger.balances("EUR").items() if amount}


def test_a_statement_goes_whole_with_its_matches_and_its_batch_and_its_history_stays(office, tmp_path):
    workspace, by = office.workspace, office.drafter
    book(office, invoice("11", 1_000))
    other, wrong = pay(office, 700, {}), bring(office, A, B, C.but(date=PAID + timedelta(3)))
    workspace.payments.match(by)
    workspace.payments.approve(by, wrong.cases[0])
    workspace.payments.set_aside(by, wrong.cases[1])
    batch, later = workspace.batches.prepare(by).id, date(2026, 6, 1)
    workspace.reviews.run(by, later)
    found, told = workspace.imports.preview(by, wrong.number)
    assert (found.rows, found.first, found.last.day, found.sums) == (3, PAID, 13, (Sum("EUR", 4_000, 2_000),))
    assert told == Consequences(gone=3, kept={}, decided=2, batches=(batch,)) == take_back(office, wrong.number, told)

    assert [row.id for row in workspace.payments.listing(by)] == [other]
    assert workspace.payments.match(by).counts == {"matched": 1} and workspace.payments.report(by).payments == 1
    assert [item.open for item in workspace.payments.search(by, other, "11")] == [1_000]
    assert workspace.batches.view(by, batch).reasons == ("import_taken_back",) and workspace.batches.ready(by) == 1
    view = workspace.payments.view(by, wrong.cases[0])
    assert (view.match, view.proposals, view.actions) == (None, (), frozenset())
    with pytest.raises(ConflictError, match="taken back with its statement"):
        workspace.payments.approve(by, wrong.cases[0])
    with pytest.raises(RefusedError, match="already"):
        take_back(office, wrong.number)
    workspace.reviews.run(by, later)
    assert "unmatched_payment" not in {each.sighting.kind for each in workspace.reviews.findings(by)}

    (record,) = workspace.audit_log.records(step="import_take_back")
    assert record.signature and record.details["import"] == wrong.number and workspace.audit_log.verify().ok
    for case, words in ((wrong.cases[0], "took back its statement"), (batch, "was taken back")):
        assert words in str(explanations.sections(workspace.explanations.explain(office.admin, case)))
    asked = {"disclose": ("case", wrong.cases[0]), "reason": "A check"}
    bundle = export_bundle(workspace, office.admin, tmp_path / "b", **asked)
    assert verify_bundle(bundle.path).ok

    preview = workspace.statements.preview_of(by, Statement("OFX", (A, B, C)))
    assert (preview.new, preview.like) == ((True,) * 3, ("",) * 3) and workspace.statements.commit(
        by, preview.id
    ).new == 3


def test_a_finding_closes_when_its_months_lines_are_taken_back(office):
    reviews, by, number = office.workspace.reviews, office.drafter, bring(office, A).number
    book(office, invoice("11"))
    reviews.run(by, date(2026, 6, 1))
    take_back(office, number)
    reviews.run(by, date(2026, 6, 2))
    assert [each.evidence.code for each in reviews.findings(by, closed=True)] == ["lines_taken_back"]


def test_a_posted_line_stops_it_until_it_is_reversed_and_can_then_be_posted_anew(office):
    workspace, by, first = office.workspace, office.drafter, bring(office, A, B)
    workspace.payments.accept(by, first.cases[0], Match(), None)
    _, seen = workspace.imports.preview(by, first.number)
    post(office)  # while the confirmation is open
    with pytest.raises(RefusedError, match=rf"posted: {first.cases[0]} \(1 in all\). Reverse"):
        take_back(office, first.number, seen)
    assert workspace.imports.listing(by)[0].posted == 1
    workspace.batches.approve(office.approver, workspace.batches.reverse(by, first.cases[0], "Wrong").id)
    with pytest.raises(ConflictError, match="since you looked"):
        take_back(office, first.number, seen)
    take_back(office, first.number)
    workspace.payments.accept(by, bring(office, A, B).cases[0], Match(), None)
    assert post(office).state == "verified" and balances(office) == {"std.bank": 1_000, "std.suspense": -1_000}


def test_a_fault_at_the_very_end_leaves_everything_as_it_was(office, monkeypatch):
    workspace, numbers = office.workspace, [book(office, invoice("11")), bring(office, A, B).number]
    bring(office, B, C)
    before = standing(office), workspace.imports.listing(office.admin), workspace.log_reader.length(), left(office)
    monkeypatch.setattr(workspace.audit_log, "record", lambda *_, **__: 1 / 0)
    for number in numbers:
        with suppress(ZeroDivisionError):
            take_back(office, number)
    assert before == (
        standing(office),
        workspace.imports.listing(office.admin),
        workspace.log_reader.length(),
        left(office),
    )


def test_lines_that_later_statements_left_out_come_in_as_those_state_them(office):
    first, worded = bring(office, A, B), B.but(reference="Rent")
    second, third = bring(office, worded, C), bring(office, B, C)
    assert bring(office, A, B).number == first.number  # the same file again is no second holder
    assert take_back(office, first.number) == Consequences(gone=1, kept={second.number: 1})
    assert standing(office) == [(C, "parsed"), (worded, "parsed")]
    assert take_back(office, second.number).kept == {third.number: 2}
    assert {each for each, _ in standing(office)} == {B, C}
    assert take_back(office, third.number).gone == 2 and standing(office) == []


def test_whatever_the_order_the_books_hold_just_what_the_standing_imports_have(office):
    dice, files, lines = random.Random(1), {}, [movement(n, id=f"BANK-ID-{n}") for n in range(1, 7)]
    for _ in range(40):
        sums = dice.sample(range(1, 7), dice.randint(1, 4))
        if files and dice.random() < 0.45:
            take_back(office, number := dice.choice(list(files)))
            del files[number]
        elif dice.random() < 0.5:
            files[bring(office, *(lines[n - 1] for n in sums)).number] = "statement", sums
        else:
            files[book(office, *(invoice(str(n), n) for n in sums))] = "list", sums
        held = {kind: sorted({n for its, sums in files.values() if its == kind for n in sums}) for kind in KINDS}
        assert sorted(each.amount for each, _ in standing(office)) == held["statement"]
        assert sorted(left(office).values()) == held["list"]
        assert balances(office).get("std.receivable", 0) == sum(held["list"])


def test_lines_that_were_skipped_or_set_aside_as_lookalikes_are_not_lost(office):
    workspace, by, first = office.workspace, office.drafter, bring(office, A, B, C)
    a, b, c = (each.but(id="", date=PAID + timedelta(1)) for each in (A, B, C))
    bring(office, a, format="OFX", skip_similar=True)
    aside, doubted = bring(office, b, c, format="OFX").cases
    workspace.payments.match(by)
    workspace.payments.set_aside(by, aside)
    assert take_back(office, first.number).reopened == (aside,)
    assert standing(office) == [(b, "parsed"), (c, "parsed"), (a, "parsed")]
    workspace.payments.match(by)
    assert "maybe_repeated" not in workspace.payments.view(by, doubted).reasons

    last = bring(office, C)
    workspace.payments.set_aside(by, doubted)  # this time the earlier of the two
    assert take_back(office, last.number).reopened == (doubted,)


def test_a_preview_that_rests_on_a_statement_since_taken_back_imports_nothing(office):
    statements, number = office.workspace.statements, bring(office, A).number
    preview = statements.preview_of(office.drafter, Statement("CSV", (A, B)))
    take_back(office, number)
    with pytest.raises(ConflictError, match="preview it again"):
        statements.commit(office.drafter, preview.id)
    for absent in (0, 7, 2**70):
        with pytest.raises(InputError, match="There is no import"):
            take_back(office, absent)


def test_the_answers_that_it_remembered_are_forgotten(office, tmp_path):
    statements, by, path = office.workspace.statements, office.drafter, tmp_path / "s.csv"
    path.write_text("Date,Amount,Currency,Payer\n03/04/2026,10.00,EUR,Nova Dental\n")
    wrong = statements.commit(by, statements.preview(by, path, Answers(day_first=False)).id)
    assert statements.preview(by, path).new == (False,)
    take_back(office, wrong.number)
    with pytest.raises(QuestionError):
        statements.preview(by, path)


def test_a_list_is_reversed_and_can_come_again_as_it_was_or_corrected(office, tmp_path):
    workspace, by = office.workspace, office.drafter
    rows = invoice("11", currency="USD"), invoice("12", -500, currency="USD")
    first = book(office, *rows)
    batch = workspace.batches.cancel(by, "11", "Wrong").id
    assert book(office, *rows) == first and workspace.imports.listing(by)[0].sums == (Sum("USD", 10_000, 500),)
    assert take_back(office, first) == Consequences(gone=2, kept={}, batches=(batch,))
    assert not any(workspace.ledger.balances("USD").values()) and workspace.ledger.currency == ""
    assert workspace.invoices.listing(by) == workspace.invoices.credits(by) == [] == workspace.invoices.open_items()
    assert (
        workspace.invoices.count() == 0 and workspace.books_files.export(by, "beancount", tmp_path / "b").entries == 4
    )

    take_back(office, book(office, *rows))
    book(office, invoice("11", 9_000))
    assert left(office) == {"11": 9_000} and workspace.ledger.currency == "EUR" and workspace.audit_log.verify().ok


def test_a_review_forgets_the_days_and_the_currency_of_a_list(office):
    reviews, by, day = office.workspace.reviews, office.drafter, date(2026, 6, 1)
    book(office, invoice("10"))
    number = book(office, invoice("11", currency="USD"), invoice("12", date=day, due=day))
    reviews.run(by, day)
    assert "stale_books" not in {each.sighting.kind for each in reviews.findings(by)}
    take_back(office, number)
    reviews.run(by, day + timedelta(1))
    assert {each.sighting.kind for each in reviews.findings(by)} & {"stale_books", "other_currency"} == {"stale_books"}


def test_a_list_stays_while_it_is_matched_paid_or_in_a_closed_month(office):
    workspace, by, number = office.workspace, office.drafter, book(office, invoice("11"), invoice("12"))
    payment = pay(office, 400, {"12": 400})
    with pytest.raises(RefusedError, match=rf"matched to 12 \(1 in all\): {payment}\."):
        take_back(office, number)
    post(office)
    with pytest.raises(RefusedError, match=r"posted to 12 \(1 in all\)"):
        take_back(office, number)
    assert workspace.imports.listing(by)[-1].posted == 1
    workspace.batches.approve(office.approver, workspace.batches.reverse(by, payment, "Wrong").id)
    workspace.ledger.periods.set_locked(DAY, True)
    with pytest.raises(RefusedError, match="closed month: 2026-03"):
        take_back(office, number)
    workspace.ledger.periods.set_locked(DAY, False)
    assert take_back(office, number).gone == 2 and balances(office) == {}


def test_what_a_later_list_has_too_stays_and_what_it_skipped_is_named(office):
    first = book(office, invoice("11"), invoice("12"), invoice("13"))
    second = book(office, invoice("12"), invoice("13", 5), skip_changed=True)
    assert take_back(office, first) == Consequences(gone=2, kept={second: 1}, unsure=(second,))
    assert left(office) == {"12": 10_000}
    assert take_back(office, second).gone == 1 and balances(office) == {}


def test_an_earlier_journal_gets_its_lines_back(office, tmp_path):
    (path := tmp_path / "journal.csv").write_text(JOURNAL)
    import_signed(office, [path])
    before = balances(office)
    for _ in range(2):
        number = book(office, invoice("11"))
        assert (left(office), balances(office)) == ({"11": 7_000}, before)
        take_back(office, number)
        assert (left(office), balances(office)) == ({}, before)


def test_a_later_journal_that_builds_on_a_list_keeps_it(office, tmp_path):
    number = book(office, invoice("11"))
    (path := tmp_path / "journal.csv").write_text(JOURNAL.partition("J2")[0])
    import_signed(office, [path])
    with pytest.raises(RefusedError, match="builds on 11"):
        take_back(office, number)


def test_imports_of_the_version_before_the_register_can_be_taken_back(office, tmp_path):
    book(office, invoice("10"))  # before the journal, so it cannot be told from the journal's own
    (path := tmp_path / "journal.csv").write_text(JOURNAL.replace("11", "7").replace("2026", "2025"))
    import_signed(office, [path])
    book(office, invoice("11"), invoice("12"))
    book(office, invoice("13", kind="bill"))
    first, second = bring(office, A, B).number, bring(office, B, C).number
    office.workspace.store.db.executescript(BEFORE_THE_REGISTER)

    with closing(unlock_workspace(office.workspace.home, "admin", PASSWORD, office.workspace.runtime)) as workspace:
        imports, by = workspace.imports, workspace.user
        found = {(each.kind, each.rows, each.known): each.number for each in imports.listing(by)}
        assert list(found) == [("statement", 1, 1), ("statement", 2, 0), ("bill", 1, 0), ("invoice", 2, 0)]
        assert imports.take_back(by, first) == Consequences(gone=2, kept={}, unsure=(second,))
        assert imports.take_back(by, found["invoice", 2, 0]).gone == 2
    assert left(office) == {"10": 10_000} and bring(office, B, C).new == 1
