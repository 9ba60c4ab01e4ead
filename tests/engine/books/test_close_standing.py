"""A close beside the bank, and beside the other months."""

from datetime import date

import pytest

from desktop.reports.books import sentences
from desktop.wording import closes as words
from desktop.wording.explanations import sections
from engine.api import cases as api
from engine.base.errors import ConflictError, InputError, RefusedError
from engine.payments.records import Match
from engine.proof.bundles import disclose
from tests.engine.books.closing import MARCH, adjustments, fill, plain
from tests.support.bookkeeping import DAY, invoice, movement, pay, post, receive

FEBRUARY, APRIL = date(2026, 2, 1), date(2026, 4, 1)


@pytest.fixture
def firm(make_office):
    return fill(make_office(None))


@pytest.fixture
def closes(firm):
    return firm.workspace.closes


def close(firm, month):
    closes = firm.workspace.closes
    return closes.approve(firm.approver, closes.start(firm.drafter, month).id)


def states(firm):
    return {each.name: plain([words.month_state(each)]) for each in firm.workspace.closes.months(firm.admin)}


def test_unposted_lines_need_a_reason_that_is_signed_and_opens_the_report(firm, closes):
    workspace = firm.workspace
    receive(firm, movement(-180_000, date=DAY), movement(180_000, date=FEBRUARY), movement(5))
    workspace.invoices.add(firm.drafter, [invoice("US", 9_900, currency="USD"), invoice("1", 100_000, tax=9_000)])
    pay(firm, -700, {}, fields={"date": DAY}, account="std.rent")
    batch = workspace.batches.prepare(firm.drafter).id
    view = closes.start(firm.drafter, MARCH)
    assert (view.batches, [each.day for each in view.unposted]) == ([batch], [FEBRUARY, DAY, DAY])
    with pytest.raises(RefusedError, match=r"3 statement lines of 3607.00 EUR in all are not posted.*--reason"):
        closes.approve(firm.approver, view.id, view.content, " ")
    with pytest.raises(InputError, match="only a month's close"):
        api.approve.function(workspace, firm.approver, batch, None, "Fine")

    done = api.approve.function(workspace, firm.approver, view.id, view.content, "The rent is disputed")
    assert workspace.batches.cases.get(batch).reasons == ("month_locked",)
    assert post(firm).items[0].entries[0].date == APRIL
    assert plain(sentences.caveats(closes.report(firm.admin, MARCH))) == (
        "3 statement lines are not posted, so the figures lack them. Into the bank: 1,800.00 EUR. Out of the bank:"
        " 1,807.00 EUR. From earlier months: 1. The books were not compared with the bank, because no statement states"
        " a balance. approver signed it with this reason: The rent is disputed The totals leave out 1 entry for 99.00"
        " USD, which has no rate yet. 1 entry waits for a correction. The figures do not"
        " include that."
    )
    (signed,) = workspace.audit_log.records(step="close_approve")
    assert signed.signature and signed.texts["content"] == view.content == done.content
    shown = disclose(workspace.workflows.find(view.id), firm.admin, view.id, "audit", "named").texts
    assert all(each.text for each in shown) and "The rent is disputed" in {each.text for each in shown}
    told = plain(
        line for e in sections(workspace.explanations.reveal(firm.admin, view.id, "audit")) for line in e.lines
    )
    assert "exactly what was prepared" in told and "lines were not posted" in told and "rent is disputed" in told


def test_a_statement_between_reading_and_signing_must_be_read(firm, closes):
    read = closes.view(firm.approver, closes.start(firm.drafter, MARCH).id)
    receive(firm, movement(-100))
    assert closes.view(firm.admin, read.id).content == read.content  # April's line is not this month's business
    receive(firm, movement(-200, date=DAY))
    closes.view(firm.drafter, read.id)
    for seen, told in ((read.content, "statements changed"), (None, "now 1 statement line of 2.00 EUR")):
        with pytest.raises(ConflictError, match=told):
            closes.approve(firm.approver, read.id, seen, "Just in case")
    assert closes.approve(firm.approver, read.id, None, "It is small").close.standing.unposted_count == 1


def test_a_close_lists_the_faults_of_the_months_that_it_locks_and_those_may_get_a_report(firm, closes):
    march, april = closes.start(firm.drafter, MARCH), closes.start(firm.drafter, APRIL)
    assert [(each.fault.sighting.kind, each.left_out) for each in april.close.items] == [
        ("duplicate_bill", True),
        ("uncategorised", False),
    ]
    assert "from February 2026 on. 1 adjustment for them is left out" in plain(words.notes(april))
    closes.approve(firm.approver, april.id)
    with pytest.raises(ConflictError, match="another month was closed"):
        closes.approve(firm.approver, march.id)
    assert states(firm)[MARCH] == states(firm)["2026-02"] == "Locked with April 2026"
    assert closes.page(firm.drafter, MARCH).offers == ("reopen", "start")

    done = close(firm, MARCH)
    assert (done.close.counts["unmended"], adjustments(firm.workspace)) == (2, [])
    assert closes.report(firm.admin, MARCH).profit[0] == closes.report(firm.admin, APRIL).profit[1] == 57_000


def test_reopening_takes_the_later_closed_months_with_it(firm, closes):
    for month in ("2026-01", MARCH):
        close(firm, month)
    early = closes.reopen(firm.drafter, FEBRUARY, "A late bill")
    close(firm, APRIL)
    with pytest.raises(ConflictError, match="another month was closed"):
        closes.approve(firm.approver, early.id)

    asked, may = closes.reopen(firm.drafter, FEBRUARY, "A late bill"), closes.start(firm.drafter, "2026-05")
    assert "March 2026, April 2026. Each must be closed again. Only January 2026" in plain(words.notes(asked))
    closes.approve(firm.approver, asked.id, asked.content)
    assert firm.workspace.ledger.periods.closed() == {"2026-01"} and closes.cases.get(may.id).state == "void"
    assert [closes.page(firm.admin, month).month.state for month in (MARCH, "2026-04")] == ["reopened"] * 2


def test_another_currency_voids_a_waiting_close(firm, closes):
    case = closes.start(firm.drafter, MARCH).id
    firm.workspace.rates.choose(firm.admin, "USD")
    assert closes.view(firm.approver, case).state == "void"


def test_a_journal_that_waits_for_the_month_is_named_and_then_void(firm, closes, tmp_path):
    workspace, cases = firm.workspace, []
    for day in ("2026-03-31", "2026-04-01"):
        rows = f"1,{day},std.rent,5.00,,EUR\n1,{day},std.capital,,5.00,EUR\n"
        (file := tmp_path / f"{day}.csv").write_text(f"Entry,Date,Account,Debit,Credit,Currency\n{rows}")
        workspace.books_files.import_files(firm.drafter, [file])
        cases.append(workspace.batches.waiting()[-1].id)
    assert closes.start(firm.drafter, MARCH).batches == cases[:1]
    close(firm, MARCH)
    assert [workspace.batches.view(firm.admin, each).state for each in cases] == ["void", "awaiting_approval"]


def test_a_missing_statement_needs_a_reason_until_it_comes(firm, closes, tmp_path):
    workspace = firm.workspace

    def take(*rows):
        (file := tmp_path / "statement.csv").write_text("\n".join(["Date,Counterparty,Amount,Currency,Balance", *rows]))
        for case in workspace.statements.commit(
            firm.drafter, workspace.statements.preview(firm.drafter, file).id
        ).cases:
            workspace.payments.accept(firm.drafter, case, Match(account="std.capital"), None)
        post(firm)

    take("2026-03-01,Owner,1000.00,EUR,1000.00", "2026-03-03,Shop,-110.00,EUR,890.00")
    take("2026-03-29,Shop,-20.00,EUR,370.00", "2026-03-31,Shop,-30.00,EUR,340.00")
    view = closes.start(firm.drafter, MARCH)
    assert plain(words.with_the_bank(view.close)) == (
        "“Bank” differs from the bank by 500.00 EUR: the bank has 340.00 EUR on 31 Mar 2026, and the books have 840.00"
        " EUR. Explained by: statement missing (-500.00 EUR). No statement covers 4 Mar 2026 – 28 Mar 2026."
    )
    with pytest.raises(RefusedError, match=r"differ by 500\.00 EUR on “Bank”"):
        closes.approve(firm.approver, view.id)

    take("2026-03-10,Shop,-200.00,EUR,690.00", "2026-03-12,Shop,-300.00,EUR,390.00")
    close(firm, MARCH)
    assert (
        plain(sentences.caveats(closes.report(firm.admin, MARCH)))
        == "“Bank” ties to the bank: 340.00 EUR on 31 Mar 2026."
    )
    assert "because a statement is missing" in plain(words.with_the_bank(closes.start(firm.drafter, APRIL).close))


def test_lines_that_were_set_aside_are_named_where_no_balance_shows_them(firm, closes):
    (case,) = receive(firm, movement(-180_000, date=DAY))
    firm.workspace.payments.set_aside(firm.drafter, case, reason="Disputed")
    with pytest.raises(RefusedError, match="1 statement line is set aside"):
        close(firm, MARCH)
    assert "Lines of -1,800.00 EUR were set aside" in plain(
        words.with_the_bank(closes.start(firm.drafter, MARCH).close)
    )
