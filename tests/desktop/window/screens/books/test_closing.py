from datetime import date

from desktop.window.screens.books.proposal import CloseDialog
from tests.engine.books.closing import MARCH, adjustments, elsewhere, fill
from tests.support.bookkeeping import DAY, invoice, movement, receive
from tests.support.office import PASSWORD


def sign(driver, title):
    driver.click("Read and sign…")
    dialog = driver.dialog(CloseDialog)
    dialog.name.setText("approver")
    dialog.password.setText(PASSWORD)
    driver.click(title, dialog)


def test_a_month_is_scanned_edited_put_off_closed_and_reopened(launch, make_office, tmp_path):
    workspace = fill(make_office(None)).workspace
    driver = launch(workspace.home, runtime=workspace.runtime).sign_in("drafter")
    driver.page.go("books", "close")
    driver.rest()
    tab = driver.shown.shown
    driver.pick(tab.list, MARCH)
    driver.click("Scan the month")
    tab.proposal.items.selectRow(1)
    tab.account.setCurrentIndex(tab.account.findData("std.rent"))
    driver.click("Move it")
    assert tab.proposal.items.texts(1)[3] == "Rent / Uncategorised"
    assert tab.proposal.changes.texts(0)[1:] == ["570.00\xa0EUR", "+200.00", "770.00\xa0EUR"]

    sign(driver, "Later")
    assert (tab.page.view.state, adjustments(workspace)) == ("awaiting_approval", [])
    sign(driver, "Sign and close")
    assert (tab.page.view.state, len(adjustments(workspace))) == ("closed", 2)
    tab.save(tmp_path / "march.xlsx")
    driver.rest()
    assert (tmp_path / "march.xlsx").stat().st_size

    driver.click("Reopen the month…")
    driver.type(tab.reason, "A late bill")
    driver.click("Send for signature")
    sign(driver, "Sign and reopen")
    assert workspace.ledger.periods.closed() == set() and "Scan the month again" in driver.buttons()


def test_a_close_that_was_put_off_is_signed_in_another_process(launch, make_office, monkeypatch):
    office = fill(make_office(None))
    workspace = office.workspace
    case = workspace.closes.start(office.drafter, MARCH).id
    driver = launch(workspace.home, runtime=workspace.runtime).sign_in("approver")
    driver.click("Show them")
    sign(driver, "Later")
    for name, value in {"HOME": workspace.home, "USER": "approver", "PASSWORD": PASSWORD}.items():
        monkeypatch.setenv(f"COUNTERSIGN_{name}", str(value))
    assert (adjustments(workspace), elsewhere("approve", case)["state"]) == ([], "closed")
    assert (len(adjustments(workspace)), workspace.closes.cases.counts()) == (1, {"closed": 1})


def test_an_approver_is_called_and_sees_a_proposal_become_void_before_any_password(launch, make_office):
    office = fill(make_office(None))
    case = office.workspace.closes.start(office.drafter, MARCH).id
    driver = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("approver")
    driver.click("Show them")
    assert driver.shown.shown.page.view.id == case
    driver.click("Read and sign…")
    dialog = driver.dialog(CloseDialog)
    office.workspace.invoices.add(office.drafter, [invoice("9", date=date(2026, 5, 1))])
    dialog._session.changed.emit()
    driver.rest()
    assert "void" in dialog.proposal.notes.text() and not dialog.password.isEnabled()


def test_a_line_that_comes_while_the_signer_reads_is_shown_first_and_needs_a_reason(launch, make_office):
    office = fill(make_office(None))
    case = office.workspace.closes.start(office.drafter, MARCH).id
    driver = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("approver")
    driver.click("Show them")
    driver.click("Read and sign…")
    dialog = driver.dialog(CloseDialog)
    assert "not compared with the bank" in dialog.proposal.bank.text() and not dialog.why.isVisible()
    receive(office, movement(-180_000, date=DAY))
    dialog.password.setText(PASSWORD)
    driver.click("Sign and close", dialog)
    assert "Read it again" in dialog.problem.text() and "1,800.00" in dialog.proposal.bank.text()
    assert dialog.proposal.items.texts(2)[1] == "Not posted"
    dialog.password.setText(PASSWORD)
    driver.click("Sign and close", dialog)
    assert "Say why" in dialog.problem.text()
    driver.type(dialog.why, "Disputed")
    driver.click("Sign and close", dialog)
    assert office.workspace.closes.cases.get(case).data.signature.reason == "Disputed"
