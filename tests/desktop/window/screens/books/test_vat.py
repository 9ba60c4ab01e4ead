from desktop.window.widgets.forms import Form
from tests.support.bookkeeping import invoice


def test_a_rate_is_given_and_the_invoice_that_lacked_it_goes_for_signature(launch, make_office):
    workspace = (office := make_office(None)).workspace
    workspace.rates.choose(office.drafter, "EUR")
    workspace.invoices.add(office.drafter, [invoice("1", 12_000, tax=2_000), invoice("2", 50_000, currency="USD")])
    desk = launch(workspace.home, runtime=workspace.runtime).sign_in("drafter")
    desk.page.go("books", "vat")
    desk.rest()
    tab = desk.shown.shown
    assert tab.periods.texts(0)[1:] == ["100.00", "20.00", "0.00", "0.00", "20.00"]
    assert "500.00\xa0USD" in tab.left_out.text() and tab.corrections.texts(0)[-1] == "Needs a rate"
    desk.click("Rates…")
    form = desk.dialog(Form)
    desk.type(form.controls[1], "0,9")
    desk.click("Save", form)
    assert "Credit Sales 450.00\xa0EUR" in tab.remedy.text()
    desk.click("Send all for signature")
    (batch,) = workspace.batches.waiting()
    workspace.batches.approve(office.approver, batch.id)
    desk.tick()
    assert (tab.periods.texts(0)[1], tab.left_out.text(), tab.corrections.rows) == ("550.00", "", [])
