from PySide6.QtCore import Qt

from desktop.window.screens.payments.imports import TakeBackDialog
from tests.support.bookkeeping import movement, pay, post, receive


def test_a_wrong_statement_is_taken_back_and_a_posted_one_is_not(launch, make_office):
    office = make_office(None)
    posted = pay(office, 4_000, {})
    post(office)
    receive(office, movement(-1_000), movement(2_500))
    driver = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("drafter")
    driver.go("payments")
    assert driver.shown.shown.case
    driver.shown.open("imports")
    driver.rest()
    tab = driver.shown.shown
    assert tab.grid.texts(0)[3:] == ["2", "10\xa0Apr\xa02026", "+25.00\xa0EUR  −10.00\xa0EUR", "Posted: 0"]

    driver.click("Take back…")
    dialog = driver.dialog(TakeBackDialog)
    assert dialog.focusWidget() is dialog.cancel and "2 lines leave every list and report" in dialog.consequences.text()
    driver.qtbot.keyClick(dialog, Qt.Key.Key_Return)
    driver.rest()
    assert len(office.workspace.payments.listing(office.admin)) == 3
    driver.click("Take the import back", dialog)
    driver.until(lambda: tab.grid.texts(0)[-1] == "Taken back by drafter")
    assert [row.id for row in office.workspace.payments.listing(office.admin)] == [posted]
    assert not tab.take_back.isEnabled()

    tab.grid.selectRow(1)
    driver.click("Take back…")
    assert posted in tab.notice.text() and not driver.dialog(TakeBackDialog)
    driver.shown.open("review")
    driver.until(lambda: not driver.shown.shown.case)
