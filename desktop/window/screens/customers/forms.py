"""The small dialogs of the customers screen. Each stays open, with what was typed, until the engine has agreed."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from desktop.reports import privacy as pages
from desktop.window.session import Session
from desktop.window.widgets.controls import field
from desktop.window.widgets.forms import Call, Form, typed_day
from desktop.window.widgets.lists import Line, LineList
from desktop.wording.i18n import tr
from engine.base.errors import InputError
from engine.base.person import Person
from engine.base.values import today
from engine.privacy.customer_search import Customer, Match


def line_of(match: Match) -> Line:
    found, tags = match.customer, []
    if not match.registered:
        tags.append((tr("Mentioned in {cases}", cases=", ".join(match.cases[:5])), "warning"))
    if not found:
        return Line(match.cases[0], tr("Not linked to a customer"), tags=tuple(tags))
    tags.append((tr("Cases: {count}", count=found.cases), "plain"))
    if found.withdrawn:
        tags.insert(0, (tr("Consent withdrawn"), "error"))
    number = tr("No. {number}", number=found.number)
    title = pages.title_of(found)
    text = ", ".join(contact for contact in found.contacts if contact != title) or found.latest
    return Line(str(found.number), title, number, text, tuple(tags))


def add(parent: QWidget, session: Session, to: int | None, done: Callable[[object], object] | None = None) -> None:
    boxes = field(tr("Full name")), field(tr("Email address")), field(tr("Phone number"))

    def prepare() -> Call:
        name, *contacts = (box.text() for box in boxes)
        return lambda by: session.workspace.customers.add(by, name, contacts, to=to)

    title = tr("New customer") if to is None else tr("Add details")
    about = tr("Messages from this email address or phone number will be linked to this customer.")
    Form(parent, session, title, about, *boxes).ask(tr("Save"), prepare, done)


def consent(parent: QWidget, session: Session, customer: Customer) -> None:
    purpose, evidence = field(tr("Purpose")), field(tr("Evidence"), hint=tr("Such as the number of the signed form"))
    given, until = field(tr("Given on")), field(tr("Last day in force"), hint=tr("Leave empty for no end date"))
    purpose.setText(tr("Answering messages"))
    given.setText(pages.day(today()))

    def prepare() -> Call:
        why, proof, first, last = purpose.text(), evidence.text(), typed_day(given), typed_day(until)
        return lambda by: session.workspace.consents.record(by, customer.number, why, proof, given=first, until=last)

    form = Form(parent, session, tr("Record consent"), pages.title_of(customer), purpose, evidence, given, until)
    form.ask(tr("Save"), prepare)


def withdraw(parent: QWidget, session: Session, customer: Customer) -> None:
    evidence = field(tr("How they told you (optional)"))

    def prepare() -> Call:
        proof = evidence.text()
        return lambda by: session.workspace.consents.withdraw(by, customer.number, proof)

    about = tr(
        "Unsent replies to {name} stop at once, and none is drafted until they consent again. Nothing is erased.",
        name=pages.title_of(customer),
    )
    form = Form(parent, session, tr("Record withdrawal"), about, evidence)
    if not customer.contacts:
        form.problem.tell("warning", pages.unreachable())
    form.ask(tr("Record withdrawal"), prepare)


def pick(
    parent: QWidget,
    session: Session,
    words: tuple[str, str],
    besides: int | None,
    act: Callable[[Person, int], object],
    done: Callable[[object], object],
) -> None:
    """Chooses another customer by sight, since a mistyped number would be somebody else's. `words`: title, about."""
    box = field(tr("Search, then press Enter"), hint=tr("Name, email, phone or number"))
    found = LineList(tr("Customers"), 3)
    found.empty_text = tr("Nobody was found.")
    found.setMinimumHeight(240)
    form = Form(parent, session, *words, box, found)

    def show(matches: list[Match]) -> None:
        found.show_lines([line_of(m) for m in matches if m.customer and m.customer.number != besides], None)

    def search() -> None:
        text = box.text()
        session.ask(form, lambda by: session.workspace.customers.find(by, text), show, form.problem.fail)

    def prepare() -> Call:
        if not (key := found.key):
            raise InputError("Choose a customer from the list.")
        return lambda by: act(by, int(key))

    box.returnPressed.connect(search)
    search()
    form.ask(words[0], prepare, done)


def report_path(parent: QWidget, name: str) -> Path | None:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    chosen, _ = QFileDialog.getSaveFileName(parent, tr("Save the report"), str(Path(folder, name)), "HTML (*.html)")
    return Path(chosen) if chosen else None
