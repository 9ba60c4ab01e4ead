from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from desktop.window.screens.payments.accounts import BookDialog
from desktop.window.screens.payments.offsetting import OffsetDialog
from desktop.window.screens.payments.posting import BatchDialog
from desktop.window.screens.payments.rules import RuleDialog
from tests.engine.ledger.files import Books
from tests.engine.ledger.test_own_accounts import PLAN
from tests.support.bookkeeping import invoice, left, movement, pay, post, receive
from tests.support.office import PASSWORD


def sign(driver, title, name="approver", reason=""):
    dialog = driver.dialog(BatchDialog)
    for control, text in ((dialog.name, name), (dialog.password, PASSWORD), (dialog.reason, reason)):
        control.setText(text)
    driver.click(title, dialog)
    return dialog


def test_a_batch_is_sent_signed_and_reversed(launch, make_office):
    office = make_office(None)
    office.workspace.invoices.add(office.drafter, [invoice("11")])
    payment = pay(office, 4_000, {"11": 4_000}, by=office.admin)
    driver = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("drafter")
    driver.go("payments")
    driver.shown.open("posting")
    driver.rest()
    tab = driver.shown.shown
    assert tab.grid.texts(1)[1:5] == ["11 · Nova Dental", "Accounts receivable", "", "40.00"]

    driver.click("Send for signature")
    driver.click("Read and sign…")
    assert "another person" in sign(driver, "Sign and post", "admin").problem.text()
    sign(driver, "Later")
    assert (tab.page.batch.state, left(office)) == ("awaiting_approval", {"11": 10_000})
    driver.click("Read and sign…")
    sign(driver, "Sign and post")
    assert (tab.page.batch.state, left(office)) == ("verified", {"11": 6_000})

    tab.grid.select(1)
    driver.click("Reverse the payment…")
    driver.type(tab.reason, "Another customer")
    driver.click("Send for signature")
    assert payment in tab.grid.texts(0)[1]
    driver.click("Read and sign…")
    sign(driver, "Reject", reason="It is theirs")
    assert "It is theirs" in tab.notes.text() and left(office) == {"11": 6_000}


def test_an_approver_is_called_to_a_waiting_batch(launch, make_office):
    office = make_office(None)
    pay(office, 4_000, {})
    batch = office.workspace.batches.prepare(office.drafter).id
    driver = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("approver")
    assert "1 batch of postings waits for your signature" in driver.page.alerts.text()
    driver.click("Show them")
    assert driver.shown.shown.page.key == batch


def test_an_advance_goes_to_its_numbered_account_and_is_offered_against_the_invoice(launch, make_office, tmp_path):
    office = make_office(None)
    Books(office, tmp_path).take(PLAN)
    receive(office, movement(5_000), movement(-100, counterparty="Mill"))
    office.workspace.payments.match(office.drafter)
    driver = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("drafter")
    driver.go("payments")
    review = driver.shown.shown
    driver.press(Qt.Key.Key_F6)
    driver.type((book := driver.dialog(BookDialog)).picker.search, "аванс")
    assert book.picker.found.texts(0) == ["62.02 · Расчеты по авансам полученным"]
    driver.click("Book it", book)
    assert review.statement.grid.empty_text == "Money in is done. 1 payment out still waits."
    driver.click("Review them")
    assert review.pane.view.movement.counterparty == "Mill"
    driver.press(Qt.Key.Key_F7)
    rule = driver.dialog(RuleDialog)
    assert {"51", "62.02", "91.02"} & {each.id for each in rule.picker.found.rows} == {"91.02"}
    rule.reject()

    post(office)
    office.workspace.invoices.add(office.drafter, [invoice("11")])
    driver.shown.open("posting")
    driver.rest()
    driver.click("Apply credit…")
    driver.click("Send for signature", driver.dialog(OffsetDialog))
    assert driver.shown.shown.grid.texts(0)[2:4] == ["62.02 · Расчеты по авансам полученным", "50.00"]
    driver.click("Read and sign…")
    sign(driver, "Sign and post")
    assert left(office) == {"11": 5_000}

    driver.click("Русский")
    (files := QFileDialog(driver.window)).setOption(QFileDialog.Option.DontUseNativeDialog)
    files.open()
    driver.until(lambda: files.labelText(QFileDialog.DialogLabel.FileType) == "Типы файлов:")
    files.reject()
