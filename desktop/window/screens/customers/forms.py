"""The small dialogs of the customers screen. Each stays open, with what was typed, until the engine has agreed."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QPushButton, QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, choice, column, field, label, row, scrolling
from desktop.window.widgets.forms import Form, typed_day
from desktop.window.widgets.lists import Line, LineList
from desktop.wording import customers as words
from desktop.wording import day, tr
from engine.api import InputError, customers, today
from engine.api.calls import Request
from engine.api.customers import Customer, Dossier, HeldCase, Match, Split

Act = Callable[[int], Request[Any]]
Done = Callable[[Any], object]
WIDEST = 76  # characters


def line(text: str, small: str = "", *buttons: QPushButton, role: str = "small") -> QHBoxLayout:
    for each in buttons:
        each.setAccessibleName(f"{each.text()}: {text}")
    under = [label(small, role, selectable=True)] if small else []
    return row(column(label(text, selectable=True), *under, gap=0), *buttons, wide_first=True)


def line_of(match: Match) -> Line:
    found, tags = match.customer, []
    if not match.registered:
        tags.append((tr("Mentioned in {cases}", cases=", ".join(match.cases[:5])), "warning"))
    if not found:
        return Line(match.cases[0], tr("Not linked to a customer"), tags=tuple(tags))
    tags.append((words.case_count(found.cases), "plain"))
    if found.withdrawn:
        tags.insert(0, (tr("Consent withdrawn"), "error"))
    number = tr("No. {number}", number=found.number)
    title = words.title_of(found)
    text = ", ".join(contact for contact in found.contacts if contact != title) or found.latest
    return Line(str(found.number), title, number, text, tuple(tags))


def add(parent: QWidget, session: Session, to: int | None, done: Done | None = None) -> None:
    name, *contacts = field(tr("Full name")), field(tr("Email address")), field(tr("Phone number"))
    title = tr("New customer") if to is None else tr("Add details")
    about = tr("Messages from this email address or phone number will be linked to this customer.")
    form = Form(parent, session, title, about, name, *contacts)
    form.ask(tr("Save"), lambda: customers.add(name.text(), [box.text() for box in contacts], to=to), done)


def consent(parent: QWidget, session: Session, customer: Customer) -> None:
    purpose, given = field(tr("Purpose"), tr("Answering messages")), field(tr("Given on"), day(today()))
    evidence = field(tr("Evidence"), hint=tr("Such as the number of the signed form"))
    until = field(tr("Last day in force"), hint=tr("Leave empty for no end date"))

    def prepare() -> Request[Any]:
        first, last = typed_day(given), typed_day(until)
        return customers.record_consent(customer.number, purpose.text(), evidence.text(), given=first, until=last)

    form = Form(parent, session, tr("Record consent"), words.title_of(customer), purpose, evidence, given, until)
    form.ask(tr("Save"), prepare)


def withdraw(parent: QWidget, session: Session, customer: Customer) -> None:
    evidence = field(tr("How they told you (optional)"))
    about = tr(
        "Unsent replies to {name} stop at once, and none is drafted until they consent again. Nothing is erased.",
        name=words.title_of(customer),
    )
    form = Form(parent, session, tr("Record withdrawal"), about, evidence)
    if not customer.contacts:
        form.problem.tell("warning", words.unreachable())
    form.ask(tr("Record withdrawal"), lambda: customers.withdraw_consent(customer.number, evidence.text()))


def pick(parent: QWidget, session: Session, title: str, about: str, besides: int | None, act: Act, done: Done) -> None:
    """Chooses another customer by sight, since a mistyped number would be somebody else's."""
    box = field(tr("Search, then press Enter"), hint=tr("Name, email, phone or number"))
    found = LineList(tr("Customers"), 3, tr("Nobody was found."))
    found.setMinimumHeight(240)
    form = Form(parent, session, title, about, box, found)

    def show(matches: list[Match]) -> None:
        found.show_lines([line_of(m) for m in matches if m.customer and m.customer.number != besides], None)

    def search() -> None:
        session.ask(form, customers.find(box.text()), show, form.problem.fail)

    def prepare() -> Request[Any]:
        if not (key := found.key):
            raise InputError("Choose a customer from the list.")
        return act(int(key))

    box.returnPressed.connect(search)
    search()
    form.ask(title, prepare, done)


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
