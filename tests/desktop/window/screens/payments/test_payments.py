from datetime import date

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from desktop.window.screens.payments.intake import ImportDialog
from desktop.window.screens.payments.split import SplitDialog
from desktop.window.screens.payments.stopwatch import Stopwatch
from desktop.window.widgets.forms import Form
from engine.ledger.records import DocumentRow
from engine.payments import match_run
from tests.desktop.window.driver import CTRL

Key = Qt.Key
STATEMENT = """Date,Amount,Currency,Counterparty,Reference
2026-03-10,100.00,USD,Alder LLC,INV-101
2026-03-11,240.00,USD,<b>J. Doe</b>,Thanks
2026-03-12,280.00,EUR,Cedar LLC,INV-103
2026-03-13,7.00,USD,,Interest
"""


@pytest.fixture
def office(make_office):
    office, day = make_office(None), date(2026, 3, 1)
    invoices = ("INV-101", "Alder LLC", 10000), ("INV-102", "Birch LLC", 20000), ("INV-103", "Cedar LLC", 30000)
    rows = [DocumentRow(number=n, party=p, amount=a, date=day, due=day, currency="USD") for n, p, a in invoices]
    office.workspace.rates.choose(office.drafter, "USD")
    office.workspace.invoices.add(office.drafter, rows)
    office.workspace.payments.switch(office.admin, True)
    return office


def drop(desk, path, text):
    path.write_text(text)
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(path)])
    rest = Qt.DropAction.CopyAction, files, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent(QPointF(9, 9), *rest), QDropEvent(QPointF(9, 9), *rest)):
        QApplication.sendEvent(desk.shown, event)
    desk.rest()
    return desk.dialog(ImportDialog)


def key_in(desk, dialog, key, modifier=Qt.KeyboardModifier.NoModifier):
    dialog.activateWindow()
    desk.until(dialog.isActiveWindow)
    desk.qtbot.keyClick(dialog.focusWidget(), key, modifier)
    desk.rest()


def test_a_statement_is_dropped_and_worked_through_by_keyboard(desk, office, tmp_path, monkeypatch):
    monkeypatch.setattr("desktop.window.screens.payments.statement.PAGE", 2)

    def payments():
        return office.workspace.payments.listing(office.drafter)

    desk.go("payments")
    dialog = drop(desk, tmp_path / "march.csv", STATEMENT)
    assert dialog.summary.text().startswith("New lines: 4.")
    (tmp_path / "march.csv").write_text("changed after the preview")
    desk.click("Import", dialog)
    review = desk.shown.shown
    assert "quotes the number" in review.pane.cards[0].accessibleName()
    desk.press(Key.Key_Return, CTRL)  # one too many for the dialog
    assert review.case == "P-1"
    desk.press(Key.Key_Return)
    assert (payments()[0].state, review.case) == ("matched", "P-2")
    desk.press(Key.Key_Z, CTRL)
    assert (payments()[0].state, review.case) == ("needs_review", "P-1")
    desk.press(Key.Key_Down)

    desk.press(Key.Key_F, CTRL)
    split = desk.dialog(SplitDialog)
    desk.type(split.search, "birch")
    key_in(desk, split, Key.Key_Return)
    assert split.remainder.text() == "Left over: 40.00\xa0USD → The customer's credit"
    desk.type(split.fee, "five")
    assert split.remainder.text().startswith("Bank fee:") and not split.confirm.isEnabled()
    split.fee.clear()
    key_in(desk, split, Key.Key_Return, CTRL)
    assert (payments()[1].invoices, payments()[1].match.party) == (("INV-102",), "Birch LLC")

    desk.press(Key.Key_Return)  # another currency is never accepted as it stands
    split = desk.dialog(SplitDialog)
    assert split.worth.text() == "300.00" and "1 USD = 0.93333 EUR" in split.remainder.text()
    desk.type(split.worth, "29.5")
    assert "1 USD = 9.4915 EUR" in split.remainder.text()
    split.worth.clear()
    assert not split.confirm.isEnabled()
    desk.type(split.worth, "295")
    key_in(desk, split, Key.Key_Return, CTRL)
    assert (payments()[2].match.worth, payments()[2].match.shares[0].amount) == (29500, 29500)
    desk.press(Key.Key_Delete)
    assert [row.state for row in payments()] == ["needs_review", "matched", "matched", "set_aside"]
    desk.press(Key.Key_F3)
    assert (desk.page.place, desk.shown.case) == ("audit", "why/P-1")


def test_columns_are_asked_once_and_a_wrong_balance_needs_a_tick(desk, office, tmp_path):
    desk.go("payments")
    table = "Kiedy,Ile,Inne,Kto,Status\n2026-03-10,100.00,3.00,Alder LLC,Gotowe\n"
    dialog = drop(desk, tmp_path / "a.csv", table)
    assert "These are needed: Amount" in dialog.notice.text()
    for heading, name in {"Ile": "Amount", "Kto": "Counterparty"}.items():
        dialog.form.columns[heading].setCurrentText(name)
    desk.click("Show the preview", dialog)
    assert not dialog.confirm.isEnabled()
    dialog.form.asked["Gotowe"].setCurrentText("Import it")
    desk.click("Show the preview", dialog)
    assert "Columns left out: Inne (not needed)." in dialog.account.text()
    desk.click("Import", dialog)
    dialog = drop(desk, tmp_path / "b.csv", table)
    assert dialog.grid.texts(0)[-1] == "Already here: P-1" and not dialog.confirm.isEnabled()
    desk.click("Cancel", dialog)
    swift = ":20:1\n:25:123\n:28C:1\n:60F:C260301USD0,00\n:61:260302C5,00NTRFNONREF\n:62F:C260302USD9,00\n-\n"
    dialog = drop(desk, tmp_path / "c.sta", swift)
    assert "by 4.00" in dialog.notice.text() and not dialog.confirm.isEnabled()
    desk.qtbot.keyClick(dialog.anyway, Key.Key_Space)
    desk.click("Import", dialog)
    assert len(office.workspace.payments.listing(office.drafter)) == 2


def test_the_user_decides_on_lines_that_may_be_repeats(desk, office, tmp_path):
    desk.go("payments")
    table = "date,amount,currency,name\n2026-03-10,100.00,USD,Alder LLC\n"
    desk.click("Import", drop(desk, tmp_path / "a.csv", table))
    dialog = drop(desk, tmp_path / "b.csv", table.replace("Alder LLC", "ALDER"))
    assert dialog.grid.texts(0)[-1] == "May repeat P-1"
    desk.qtbot.keyClick(dialog.skip, Key.Key_Space)
    desk.rest()
    assert not dialog.confirm.isEnabled()
    desk.click("Cancel", dialog)
    dialog = drop(desk, tmp_path / "c.csv", table)
    desk.qtbot.keyClick(dialog.grid, Key.Key_Down)
    desk.click("This line is a second payment", dialog)
    desk.click("Import", dialog)
    assert len(office.workspace.payments.listing(office.drafter)) == 2


def test_an_admin_brings_the_place_into_sight(launch, make_office):
    workspace = make_office(None).workspace
    desk = launch(workspace.home, runtime=workspace.runtime).sign_in("admin")
    assert "payments" not in [line.key for line in desk.page.navigation.lines]
    desk.page.go("admin", "settings")
    desk.rest()
    desk.qtbot.keyClick(desk.shown.shown.controls["payments"], Key.Key_Space)
    desk.click("Save")
    desk.go("payments")
    assert "Import invoices…" in desk.buttons(desk.shown.shown)


def test_idle_and_hidden_time_is_not_counted(desk):
    clock = [0]
    watch = Stopwatch(desk.shown, lambda: clock[0])

    def wait(seconds):
        for _ in range(seconds):
            clock[0] += 1
            watch.tick()
        return watch.seconds("P-1")

    watch.follow("P-1")
    assert (wait(20), wait(300), wait(5)) == (20, 20, 25)
    desk.shown.hide()
    assert wait(30) == 25


def test_a_stopped_run_goes_on_and_a_posted_line_is_reversed(desk, office, tmp_path, monkeypatch):
    workspace, run = office.workspace, match_run.run
    monkeypatch.setattr(match_run, "run", lambda *given: given[-2].wait(60) and run(*given))  # until it is stopped
    desk.go("payments")
    desk.click("Import", drop(desk, tmp_path / "march.csv", STATEMENT), rest=False)
    desk.until(lambda: "Stop" in desk.buttons())
    for language in ("Русский", "English"):  # every screen is built anew, and the run goes on
        desk.until(lambda: language in desk.buttons())  # noqa: B023 - called at once
        desk.click(language, rest=False)
    desk.until(lambda: "Stop" in desk.buttons())
    desk.click("Stop")
    assert workspace.payments.counts(office.drafter) == {"parsed": 4}
    monkeypatch.setattr(match_run, "run", run)
    desk.click("Continue")
    assert workspace.payments.counts(office.drafter) == {"needs_review": 4}
    desk.click("Accept   Enter")
    workspace.batches.approve(office.approver, workspace.batches.prepare(office.drafter).id)
    for _ in range(3):
        desk.press(Key.Key_Right)
    desk.press(Key.Key_Delete)  # a posted line offers no such act
    desk.click("Reverse…")
    form = desk.dialog(Form)
    desk.type(form.controls[0], "Wrong customer")
    desk.click("Prepare the reversal", form)
    (waiting,) = workspace.batches.to_sign(office.approver)
    assert (desk.shown.tab, workspace.batches.cases.get(waiting).data.purpose) == ("posting", "reverse")
