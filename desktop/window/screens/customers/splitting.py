"""The dialog that splits a record which is two people."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, choice, column, label, scrolling
from desktop.window.widgets.forms import Form
from desktop.wording import customers as words
from desktop.wording import tr
from engine.api import customers
from engine.api.calls import Request
from engine.api.customers import Dossier, HeldCase, Split

WIDEST = 76  # characters


def _box(text: str) -> QCheckBox:
    text = " ".join(text[:400].split())
    return QCheckBox((text[:WIDEST] + "…" * (len(text) > WIDEST)).replace("&", "&&"))


def _case(case: HeldCase) -> QCheckBox:
    return _box(" · ".join(filter(None, (case.id, case.message.sender, case.message.subject or case.message.text))))


def split(parent: QWidget, session: Session, held: Dossier, done: Callable[[object], object]) -> None:
    customer = held.customer
    groups = {
        "cases": (tr("Their cases"), {case.id: _case(case) for case in held.cases}),
        "contacts": (tr("Contacts"), {contact: _box(contact) for contact in customer.contacts}),
        "names": (tr("Names"), {name: _box(name) for name in customer.registered}),
    }
    items = [each for title, boxes in groups.values() if boxes for each in (label(title, "small"), *boxes.values())]
    listing = scrolling(column(*items, STRETCH, gap=4))
    listing.setAccessibleName(tr("What belongs to the other person"))
    listing.setMinimumHeight(190)

    one = {"old": tr("This record"), "new": tr("The new record")}
    either = {"both": tr("Both records (safest)")} | one
    kinds, sides = {line.kind for line in held.consents}, dict[str, QComboBox]()
    if "given" in kinds:
        sides["consents"] = choice(tr("The consents belong to"), one)
    if "withdrawn" in kinds:
        sides["withdrawal"] = choice(tr("The withdrawal covers"), either)
    if held.on_hold:
        sides["holds"] = choice(tr("The legal holds cover"), either)
        sides["holds"].setEnabled(session.may(customers.release_hold))

    def prepare() -> Request[Any]:
        ticked = {part: [key for key, box in boxes.items() if box.isChecked()] for part, (_, boxes) in groups.items()}
        parts = Split.model_validate(ticked | {right: box.currentData() for right, box in sides.items()})
        return customers.split(customer.number, parts, seen=customer)

    about = tr(
        "The record of {name} is two people. What you tick moves to a new record. An address moves with its cases.",
        name=words.title_of(customer),
    )
    form = Form(parent, session, tr("Split the record"), about, listing, *sides.values())
    form.setMinimumWidth(720)
    form.ask(tr("Split the record"), prepare, done)
