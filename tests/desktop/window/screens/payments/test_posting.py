from desktop.window.screens.payments.posting import BatchDialog
from tests.support.bookkeeping import invoice, left, pay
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
    assert tab.grid.texts(1)[1:5] == ["11 · Nova Dental", "Accounts receivable", "", "40.00\xa0EUR"]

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
