from datetime import date, datetime, timedelta
from itertools import count
from threading import Event

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from desktop.drawing.painter import ticks
from desktop.window.screens.books import rows
from desktop.window.screens.books.rows import RowsDialog
from desktop.window.shell.places import PLACES
from desktop.window.widgets.forms import Form
from desktop.wording.catalog import set_language
from desktop.wording.figures import rounded
from engine.base import values
from engine.core.workers import Lane
from engine.ledger.records import Entry, Line
from tests.support.bookkeeping import invoice

Key, KEYS, NOW = Qt.Key, count(), date(2026, 3, 10)


@pytest.fixture
def office(make_office, monkeypatch):
    set_day(monkeypatch, NOW)
    return make_office(None)


def set_day(monkeypatch, day):
    monkeypatch.setattr(values, "now", lambda: datetime(day.year, day.month, day.day, 12).astimezone())


def post(office, day, debit, credit, amount, **settles):
    lines = Line(account=f"std.{debit}", amount=amount), Line(account=f"std.{credit}", amount=-amount, **settles)
    entry = Entry(key=f"k{next(KEYS)}", date=day, currency="EUR", kind="journal", memo="<b>Memo</b>", lines=lines)
    office.workspace.ledger.post([entry])


def trade(office):
    post(office, date(2026, 1, 5), "bank", "capital", 900_000)
    for day in (3, 4, 5):
        post(office, date(2026, 2, day), "bank", "sales", 10_000)
    post(office, date(2026, 3, 2), "rent", "bank", 50_000)
    late = invoice("A-7", 120_000, "<i>Alder</i>", date=date(2026, 1, 6), due=date(2026, 1, 20))
    office.workspace.invoices.add(office.drafter, [late, invoice("B-8", 4_000, "Birch", date=date(2026, 1, 7))])


def enter(launch, office, name="drafter", tab=None):
    desk = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in(name)
    if tab:
        desk.go("books")
        open_tab(desk, desk.shown.bar, ["today", "findings", "statements"].index(tab))
    return desk


def open_tab(desk, bar, place):
    desk.qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(place).center())
    desk.rest()


def plain(text):
    return text.replace("\N{NO-BREAK SPACE}", " ").strip()


def counts(desk):
    return {line.key: line.corner for line in desk.page.navigation.lines}


def test_books_are_out_of_sight_and_unreviewed_until_an_admin_switches_them_on(launch, office):
    desk = enter(launch, office, "admin")
    desk.tick()
    assert "books" not in counts(desk)
    assert office.workspace.reviews.latest(office.admin) is None

    def flip():
        desk.page.go("admin", "settings")
        desk.rest()
        desk.shown.shown.controls["books"].setFocus()
        desk.press(Key.Key_Space)
        desk.click("Save")

    flip()
    desk.go("books")
    assert desk.shown.shown.blank.isVisible()
    flip()
    assert "books" not in counts(desk)


def test_the_review_runs_once_a_day_after_the_drafts_and_again_past_midnight(launch, office, monkeypatch):
    desk, reviews = enter(launch, office), office.workspace.reviews
    drafted, warmed, jobs = Event(), len(office.model.requests), desk.host.jobs
    desk.occupy(Lane.MODEL, drafted.wait)
    try:
        trade(office)
        jobs.repeat(())
        desk.until(lambda: len(jobs.workers.pending) == 1)
        assert reviews.latest(office.admin) is None
    finally:
        drafted.set()
    desk.rest()
    desk.tick()
    first = reviews.latest(office.admin)
    assert (first.as_of, first.status) == (NOW, "complete")
    desk.tick()
    assert reviews.latest(office.admin) == first
    set_day(monkeypatch, NOW + timedelta(1))
    desk.tick()
    assert reviews.latest(office.admin).as_of == NOW + timedelta(1)
    assert "books" in counts(desk)
    assert len(office.model.requests) == warmed


def test_every_figure_of_today_opens_its_rows(launch, office, monkeypatch):
    monkeypatch.setattr(rows, "PAGE", 2)
    trade(office)
    desk = enter(launch, office, tab="today")
    today = desk.shown.shown
    tiles = today.cash, today.profit, today.owed_to_us, today.we_owe
    assert [plain(each.value.text()) for each in tiles] == ["8,800.00 EUR", "-500.00 EUR", "1,240.00 EUR", "0.00 EUR"]
    today.owed_to_us.value.setFocus()
    desk.press(Key.Key_Tab)
    desk.press(Key.Key_Space)
    assert [row.amount for row in desk.dialog(RowsDialog).grid.rows] == [120_000]
    desk.click("Close", desk.dialog(RowsDialog))
    desk.qtbot.mouseClick(today.cash.value, Qt.MouseButton.LeftButton)
    desk.rest()
    dialog = desk.dialog(RowsDialog)
    assert dialog.grid.texts(0)[-3:] == ["<b>Memo</b>", "", "500.00"]
    assert plain(dialog.sum.text()) == "All rows: debits 9,300.00, credits 500.00, difference 8,800.00 EUR"
    for _ in range(3):
        desk.click("Older", dialog)
    assert (dialog.place.text(), dialog.grid.texts(0)[-2]) == ("Rows 5–5 of 5", "9,000.00")
    assert dialog.notice.isHidden()
    desk.click("Close", dialog)

    chart = today.trend
    assert (
        plain(chart.accessibleDescription()) == "March 2026, not over yet; Income 0.00; Expenses 500.00; Profit -500.00"
    )
    assert chart.spot(2, 2).y() > chart.spot(2, 0).y()
    chart.setFocus()
    desk.press(Key.Key_Left)
    desk.press(Key.Key_Return)
    assert (plain(dialog.amount.text()), dialog.place.text()) == ("300.00 EUR", "Rows 1–2 of 3")
    desk.click("Close", dialog)
    post(office, NOW, "rent", "bank", 100)
    desk.qtbot.mouseClick(chart, Qt.MouseButton.LeftButton, pos=chart.spot(2, 1).toPoint())
    desk.rest()
    assert dialog.about.text().startswith("Expenses")
    assert "changed" in dialog.notice.text()


def test_a_finding_is_read_then_resolved_by_a_payment_and_a_partial_review_says_so(launch, office):
    trade(office)
    desk = enter(launch, office, tab="findings")
    tab = desk.shown.shown
    assert tab.strip.property("tone") == "plain"
    assert "Set the threshold" not in desk.buttons()
    desk.type(tab.search, "a-7 ALDER")
    desk.rest()
    assert len(tab.list.lines) == 1
    assert "<i>Alder</i>" in tab.pane.sentence.text()
    assert tab.pane.advice.isVisible()
    assert {each.textFormat() for each in tab.findChildren(QLabel)} == {Qt.TextFormat.PlainText}

    item = office.workspace.invoices.item(1)
    post(office, NOW, "bank", "receivable", item.amount, document=item.id, party=item.party_id)
    desk.tick()
    assert "changed since" in tab.strip.text()
    desk.press(Key.Key_F5)
    assert tab.list.lines == []
    open_tab(desk, tab.which, 2)
    assert tab.pane.evidence.isVisible()
    desk.click("Show the entries")
    assert sorted(row.amount for row in desk.dialog(RowsDialog).grid.rows) == [-120_000, 120_000]
    desk.click("Close", desk.dialog(RowsDialog))

    desk.host.workspace.reviews.specialists["analyst"] = lambda facts: 1 / 0
    waiting = int(counts(desk)["books"] or 0)
    desk.click("Review now")
    assert counts(desk)["books"] == str(waiting + 1)
    open_tab(desk, desk.shown.bar, 0)
    for strip in (tab.strip, desk.shown.shown.strip):
        assert (strip.isHidden(), strip.property("tone"), "incomplete" in strip.text()) == (False, "warning", True)


def test_a_group_is_snoozed_with_a_reason_and_one_of_it_brought_back(launch, office):
    trade(office)
    office.workspace.invoices.add(office.drafter, [invoice("A-8", 30_000, "<i>Alder</i>", due=date(2026, 3, 3))])
    desk = enter(launch, office, "approver", "findings")
    tab = desk.shown.shown
    assert [plain(each.corner) for each in tab.list.lines] == ["1,500.00 EUR"] and counts(desk)["books"] == "1"
    desk.click("Snooze…")
    form = desk.dialog(Form)
    desk.click("Snooze", form)
    assert "Give a reason" in form.problem.text()
    desk.type(form.controls[0], "<b>Promised</b>")
    desk.click("Snooze", form)
    assert (tab.list.lines, counts(desk)["books"]) == ([], "")
    open_tab(desk, tab.which, 1)
    assert plain(tab.pane.evidence.text()) == "Snoozed by approver until 24 Mar 2026: <b>Promised</b>"
    desk.click("Details")
    desk.click("Bring back")
    assert [tab.which.tabText(place) for place in (0, 1)] == ["To deal with: 1", "Put aside: 1"]


def test_an_admin_sets_the_threshold_and_reads_an_earlier_months_statements(launch, office):
    trade(office)
    desk = enter(launch, office, "admin", "findings")
    threshold = desk.shown.shown.threshold
    for typed, refused in (("much", True), ("-5", True), ("250.50", False)):
        threshold.amount.clear()
        desk.type(threshold.amount, typed)
        desk.press(Key.Key_Return)
        assert threshold.problem.isVisible() == refused
    assert office.workspace.reviews.materiality(office.admin).amount == 25_050

    open_tab(desk, desk.shown.bar, 2)
    tab = desk.shown.shown
    assert "not over" in tab.about.text()
    assert tab.grid.horizontalHeader().length() == tab.grid.viewport().width()
    tab.month.setFocus()
    desk.press(Key.Key_Down)
    assert tab.grid.texts(len(tab.grid.rows) - 1) == ["Profit", "300.00", "1,240.00", "1,540.00"]
    tab.kind.setFocus()
    desk.press(Key.Key_Down)
    assert tab.grid.texts(0)[1:] == tab.grid.texts(len(tab.grid.rows) - 1)[1:] == ["10,540.00", "10,240.00"]
    desk.press(Key.Key_Down)
    assert list(map(plain, tab.grid.texts(1))) == ["<i>Alder</i>", "1,200.00", "", "", "1,200.00", "", ""]
    tab.grid.setFocus()
    for key in (Key.Key_Down, Key.Key_Right, Key.Key_Right, Key.Key_Return):
        desk.press(key)
    assert [(row.party, row.amount) for row in desk.dialog(RowsDialog).grid.rows] == [("Birch", 4_000)]


def test_every_place_fits_a_small_screen_in_russian(launch, office):
    trade(office)
    desk = enter(launch, office, "admin", "today")
    desk.click("Русский")
    desk.window.resize(1366, 740)  # less the title bar
    desk.page._show_counts(dict.fromkeys(PLACES, 99))
    desk.until(lambda: desk.page.height() == 740)
    desk.rest()
    assert desk.page.navigation.verticalScrollBar().maximum() == 0
    assert desk.window.minimumSizeHint().width() <= 1366


@pytest.mark.parametrize(
    ("lowest", "highest", "steps"),
    [
        (-30, 70, [-40, -20, 0, 20, 40, 60, 80]),
        (-9, -2, [-10, -8, -6, -4, -2, 0]),
        (0, 0, [0, 1]),
        (3, 4, [0, 1, 2, 3, 4]),
    ],
)
def test_an_axis_holds_zero_and_every_value(lowest, highest, steps):
    assert ticks(lowest, highest) == steps


def test_an_axis_is_labelled_briefly():
    set_language("en")
    assert [rounded(each, "EUR") for each in (0, 50, 20_000, -150_000, 250_000_000)] == [
        "0",
        "0.5",
        "200",
        "-1.5K",
        "2.5M",
    ]
