from desktop.window.screens.books.files import ExportDialog, ImportDialog
from desktop.window.widgets.forms import Form
from desktop.window.widgets.table_form import TableDialog
from tests.engine.ledger.files import CHART, INVOICES, Books


def test_files_are_previewed_imported_and_exported(launch, make_office, tmp_path):
    books = Books(make_office(None), tmp_path)
    books.workspace.reviews.switch(books.office.admin, True)
    driver = launch(books.workspace.home, runtime=books.workspace.runtime).sign_in("drafter")
    driver.go("books")
    monthly = "Date,Account,Amount\n2026-03-31,1200,50\n2026-03-31,4000,-50\n"
    driver.shown.files.take(books.write(CHART, INVOICES.replace("EUR", ""), monthly))
    driver.rest()
    asked = driver.dialog(Form)
    driver.type(asked.controls[0], "eur")
    driver.click("Keep the books in it", asked)
    dialog = driver.dialog(ImportDialog)
    assert books.ledger.currency == "EUR"
    assert dialog.grid.texts(0)[1:3] == ["Chart of accounts", "7 accounts"]
    assert "counted twice" in dialog.doubts.text()
    assert (dialog.confirm.isEnabled(), books.sums()) == (False, {})
    dialog.anyway.click()
    driver.click("Send for signature", dialog)
    assert books.sums() == {} and driver.shown.shown.page.key.startswith("B-")
    books.sign(driver.shown.shown.page.key)
    assert books.sums()["1200"] == 125_000

    driver.go("books")
    driver.shown.files.export("beancount")
    dialog = driver.dialog(ExportDialog)
    dialog.write(tmp_path / "books.beancount")
    driver.rest()
    assert dialog.notice.text() == "2 entries exported."


def test_a_journals_columns_are_asked_for_in_a_form(launch, make_office, tmp_path):
    books = Books(make_office(None), tmp_path)
    books.workspace.reviews.switch(books.office.admin, True)
    driver = launch(books.workspace.home, runtime=books.workspace.runtime).sign_in("drafter")
    driver.go("books")
    books.workspace.rates.choose(books.office.drafter, "EUR")
    journal = "Date,Account,Amount,Currency,Status\n2026-03-31,1000,50,EUR,Parked\n2026-03-31,4000,-50,EUR,Parked\n"
    driver.shown.files.take(books.write(CHART, journal))
    driver.rest()
    asking = driver.dialog(TableDialog)
    assert not asking.confirm.isEnabled()
    asking.form.asked["Parked"].setCurrentText("Import it")
    driver.click("Read the file so", asking)
    dialog = driver.dialog(ImportDialog)
    assert "Rows read: 2 of 3" in dialog.notice.text()
    driver.click("Send for signature", dialog)
    books.sign(driver.shown.shown.page.key)
    assert books.sums() == {"1000": 5000, "4000": -5000}
