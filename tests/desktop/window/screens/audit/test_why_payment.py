from desktop.window.screens.audit.why import Why
from desktop.wording.i18n import tr
from tests.engine.payments.till import allow, invoice, movement, pay, run


def test_the_audit_screen_explains_a_payment(launch, make_office):
    office = make_office(None)
    invoice(office, "101", 10_000)
    allow(office)
    pay(office, movement(10_000, "Invoice 101", id="1"), movement(10_000, "Invoice 101", id="2"))
    run(office)
    user = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("admin")
    user.page.go("audit", "why/P-2")
    user.rest()
    why = user.shown.findChild(Why)
    assert why.sections[0].lines[0] == tr("It was not matched automatically.")
    assert "second payment" in " ".join(why.sections[0].lines)
    assert tr("Show names and amounts") in user.buttons()
