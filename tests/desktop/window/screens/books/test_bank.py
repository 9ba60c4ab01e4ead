from desktop.window.screens.payments.intake import ImportDialog
from desktop.window.widgets.forms import Form
from tests.engine.books.banking import CURRENT, Firm


def test_a_statement_gets_its_account_and_a_transfer_is_confirmed(launch, make_office, tmp_path):
    firm = Firm(make_office(None), tmp_path)
    firm.workspace.reviews.switch(firm.office.admin, True)
    firm.chart()
    (out,) = firm.statement("11-30,Us,-500.00,-500.00", number=CURRENT)
    driver = launch(firm.workspace.home, runtime=firm.workspace.runtime).sign_in("drafter")
    dialog = ImportDialog(
        driver.window, driver.page._session, firm.file("Date,Payer,Amount\n2026-11-30,Us,500.00\n"), "statement"
    )
    dialog.open()
    driver.rest()
    assert dialog.banks[0].currentIndex() == -1
    dialog.banks[0].setCurrentIndex(dialog.banks[0].findData("std.bank"))
    driver.rest()
    driver.click("Import", dialog)

    driver.page.go("books", "bank")
    driver.rest()
    tab = driver.shown.shown
    assert [each.account for each in tab.accounts.rows] == ["1200", "std.bank"]
    driver.click("Statements' accounts…")
    form = driver.dialog(Form)
    form.controls[1].setCurrentIndex(form.controls[1].findData("1210"))
    driver.click("Save", form)
    driver.rest()
    assert tab.pairs.rows and tab.pairs.rows[0].account == "1210"
    assert "Not posted yet: −500.00\xa0EUR" in tab.explanation.text().replace("-", "−")
    driver.click("It is a transfer")
    assert firm.states()[out] == "matched"
    firm.post()
    tab.accounts.selectRow(1)
    driver.click("Type the bank's balance…")
    form = driver.dialog(Form)
    driver.type(form.controls[2], "500")
    driver.click("Save", form)
    driver.rest()
    assert tab.accounts.texts(1)[1:] == [*["500.00\xa0EUR"] * 2, "0.00\xa0EUR", "Agrees with the bank"]
