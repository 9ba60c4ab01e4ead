from PySide6.QtCore import Qt

from desktop.window.screens.payments.accounts import BookDialog
from desktop.window.screens.payments.cancelling import CancelDialog
from desktop.window.screens.payments.confirming import ConfirmDialog
from desktop.window.screens.payments.rules import RuleDialog
from tests.desktop.window.driver import CTRL
from tests.desktop.window.screens.payments.test_payments import key_in, office  # noqa: F401
from tests.engine.payments.till import invoice, movement, pay, run

Key = Qt.Key


def test_a_cost_is_booked_once_and_its_like_confirmed_with_one_key(desk, office):  # noqa: F811
    def states():
        return [row.state == "matched" for row in office.workspace.payments.listing(office.drafter)]

    pay(office, *(movement(-12000, f"Office {month}", "Hill Estates") for month in ("May", "June", "July")))
    run(office)
    desk.go("payments")
    desk.press(Key.Key_Right)
    desk.press(Key.Key_F6)
    book = desk.dialog(BookDialog)
    key_in(desk, book, Key.Key_Return)
    assert book.problem.text() == "Choose an account."
    desk.type(book.vat, "20")
    desk.type(book.picker.search, "ren")
    key_in(desk, book, Key.Key_Return)
    card = desk.shown.shown.pane.cards[0].accessibleName()
    assert "Rent 100.00\xa0EUR. VAT 20% 20.00\xa0EUR. A person booked P-1" in card

    desk.press(Key.Key_F4)
    sure = desk.dialog(ConfirmDialog)
    key_in(desk, sure, Key.Key_Space)
    assert sure.total.text() == "Lines: 1. Out of the bank: 120.00\xa0EUR."
    key_in(desk, sure, Key.Key_Return)
    assert states() == [True, False, True]
    desk.press(Key.Key_Z, CTRL)
    assert states() == [True, False, False]

    desk.page.go("payments", "rules")
    desk.rest()
    desk.click("Make it a rule…")
    rule = desk.dialog(RuleDialog)
    desk.type(rule.words, "july")
    desk.until(lambda: [each.case for each in rule.taken.rows] == ["P-3"])
    desk.click("Save", rule)
    takes = "Hill Estates, reference with “july”"
    assert desk.shown.shown.grid.texts(0) == ["Rule 1", "Money out", takes, "Rent · VAT 20%", "1"]


def test_one_of_two_bills_with_the_same_number_is_cancelled(desk, office):  # noqa: F811
    invoice(office, "17", 100, "Paper & Co", "bill")
    invoice(office, "17", 200, "Hill Estates", "bill")
    desk.page.go("payments", "posting")
    desk.rest()
    desk.click("Cancel an invoice or a bill…")
    form = desk.dialog(CancelDialog)
    desk.type(form.search, "hill")
    desk.type(form.reason, "Sent twice")
    desk.click("Send for signature", form)
    batches = office.workspace.batches
    batches.approve(office.approver, *batches.to_sign(office.approver))
    assert [each.party for each in office.workspace.invoices.open_items("bill")] == ["Paper & Co"]
