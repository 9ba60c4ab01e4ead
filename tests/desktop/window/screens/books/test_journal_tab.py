from datetime import date

from PySide6.QtCore import Qt

from desktop.window.screens.books.journal.account_ledger import LedgerDialog
from desktop.window.screens.books.journal.editors import EntryEditor, OpeningEditor
from tests.support.bookkeeping import invoice, left
from tests.support.entries import held, sign


def leave(desk, box, text):
    desk.type(box, text)
    box.completer().popup().hide()
    box.editingFinished.emit()


def test_a_bookkeeper_opens_the_books_writes_off_a_debt_and_reads_the_ledger(launch, make_office, tmp_path):
    office = make_office(None)
    office.workspace.invoices.add(office.drafter, [invoice("A-1", party="<b>Nova</b>")])
    desk = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("drafter")
    desk.page.go("books", "journal")
    desk.rest()
    tab = desk.shown.shown

    desk.click("Opening balances…")
    form = desk.dialog(OpeningEditor)
    (tmp_path / "old.csv").write_text("Trial balance as of 31 Dec 2025\nAccount,Debit,Credit\nBank,900.00,\n")
    form.read(tmp_path / "old.csv")
    desk.rest()
    assert form.difference.text() == "Debits 900.00, credits 0.00, difference 900.00"
    desk.click("Send for signature", form)
    assert "900.00\xa0EUR, goes to Opening balance equity" in tab.notice.text()
    sign(office, tab.grid.chosen.origin)
    office.workspace.ledger.periods.set_locked(date(2026, 3, 1), True)

    desk.click("New entry…")
    editor = desk.dialog(EntryEditor)
    first, second = editor.lines.rows
    editor.day.setText("20.03.2026")
    desk.type(editor.memo, "Bad debt")
    leave(desk, first["document"], first["document"].completer().model().stringList()[0])
    leave(desk, second["account"], "other exp")
    assert editor.difference.text() == "Debits 100.00, credits 100.00, difference 0.00"
    desk.click("Send for signature", editor)
    assert "is closed" in editor.notice.text() and second["account"].text() == "Other expenses"
    desk.click("Date it 1\xa0Apr\xa02026", editor)
    desk.qtbot.keyClick(editor, Qt.Key.Key_Escape)
    assert editor.isVisible() and "will be lost" in editor.notice.text()
    for _ in range(2):
        desk.click("Send for signature", editor, rest=False)
    desk.rest()
    assert tab.grid.texts(0)[3:] == ["Bad debt · <b>Nova</b>", "100.00\xa0EUR", "Needs a second signature"]
    (batch,) = office.workspace.batches.waiting()
    sign(office, batch.id)
    assert (left(office), held(office)["other_expense"]) == ({}, 100)

    desk.type(tab.words, "debt")
    desk.until(lambda: [each.number for each in tab.grid.rows] == [3])
    desk.page.go("books", "statements")
    sheet = desk.shown.shown
    sheet.kind.setCurrentIndex(sheet.kind.findData("trial"))
    desk.rest()
    at = [each.account for each in sheet.grid.rows].index("std.receivable")
    assert sheet.grid.texts(at)[1:] == ["100.00", "", "", "100.00", "", ""]
    sheet.grid.select(at)
    desk.qtbot.keyClick(sheet.grid, Qt.Key.Key_Return)
    desk.rest()
    ledger = desk.dialog(LedgerDialog)
    assert ledger.grid.texts(0)[3:] == ["Other expenses", f"approver · {batch.id}", "", "100.00", "0.00"]
