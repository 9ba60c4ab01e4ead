"""Who is who, on a customer's record: suggested contacts, whose messages it holds, and addresses that many share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from desktop.reports import privacy as pages
from desktop.window.screens.customers.forms import report_path
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, button, card, clear, column, field, label, row, scrolling
from desktop.window.widgets.forms import Call, Form
from desktop.wording.i18n import tr
from engine.base.errors import InputError
from engine.base.person import Person
from engine.customers.contacts import MERGERS, Shared, Suggestion
from engine.privacy.access import Dossier
from engine.privacy.sources import Source

SHOWN = 30
SHARED = {"no_reply", "form", "office", "team", "marked", "names", "split"}


def _line(text: str, small: str, *buttons: QPushButton, role: str = "small") -> QHBoxLayout:
    for each in buttons:
        each.setAccessibleName(f"{each.text()}: {text}")
    words = column(label(text, selectable=True), *([label(small, role)] if small else []), gap=0)
    made = row(words, *buttons)
    made.setStretch(0, 1)
    return made


def suggested(
    held: Dossier, confirm: Callable[[Suggestion], object], decline: Callable[[Suggestion], object]
) -> QWidget:
    about = tr("Found in messages. Confirm a contact only if it is this customer's own.")
    lines = [
        _line(
            each.contact,
            pages.suggestion_words(each),
            button(tr("It is theirs"), partial(confirm, each), "quiet"),
            button(tr("Not theirs"), partial(decline, each), "quiet"),
        )
        for each in held.suggestions[:SHOWN]
    ]
    return card(label(tr("Suggested contacts"), "heading"), label(about, "muted"), *lines, gap=4)


def writers(parent: QWidget, session: Session, held: Dossier) -> QWidget:
    def marker(source: Source) -> list[QPushButton]:
        if not source.address:
            return []
        if SHARED.isdisjoint(source.doubts):
            return [button(tr("Shared address…"), partial(mark_shared, parent, session, source.address), "quiet")]
        personal = partial(mark_personal, parent, session, source.address)
        return [button(tr("One person's…"), personal, "quiet")] if session.has_role(*MERGERS) else []

    lines = [_line(*pages.source_words(each), *marker(each)) for each in held.sources[-SHOWN:]]
    return card(label(tr("Who wrote the messages"), "heading"), *lines, gap=4)


def mark_shared(parent: QWidget, session: Session, address: str = "") -> None:
    box = field(tr("Email address or phone number"))
    box.setText(address)

    def prepare() -> Call:
        typed = box.text()
        return lambda by: session.workspace.customers.contacts.mark_shared(by, typed)

    about = tr(
        "Many people write through this address, so it identifies nobody. Each of its cases gets a record of its own, "
        "which keeps any withdrawal or legal hold. A case that staff attached stays where it is."
    )
    Form(parent, session, tr("Mark as shared"), about, box).ask(tr("Mark as shared"), prepare)


def mark_personal(parent: QWidget, session: Session, address: str) -> None:
    about = tr(
        "Only one person writes from {address}. Its cases will be joined on one record and exported together.",
        address=address,
    )
    form = Form(parent, session, tr("Mark as personal"), about)
    form.ask(tr("Mark as personal"), lambda: lambda by: session.workspace.customers.contacts.mark_personal(by, address))


def export(parent: QWidget, session: Session, held: Dossier, done: Callable[[str], object]) -> None:
    """Shows whose messages the report will hold, and only then asks where to write it."""
    number = held.customer.number
    doubtful_first = sorted(held.sources, key=lambda source: not source.doubts)
    lines = [_line(*pages.source_words(each), role="strong") for each in doubtful_first]
    nothing = [] if lines else [label(tr("None on record"), "muted")]
    listing = scrolling(column(*lines, *nothing, STRETCH))
    listing.setAccessibleName(tr("Who wrote the messages"))
    listing.setMinimumHeight(min(80 + 50 * len(lines), 280))
    title = tr("Personal data held on {name}", name=pages.title_of(held.customer))
    form = Form(parent, session, title, pages.left_out(held), listing)
    form.setMinimumWidth(640)
    if any(source.doubts for source in held.sources):
        form.problem.tell("warning", tr("If a message is another person's, cancel and split the record first."))

    def prepare() -> Call:
        if not (path := report_path(form, f"customer-{number}.html")):
            raise InputError("Choose a file for the report.")

        def write(by: Person) -> Path:
            session.workspace.access.export(by, number, path, pages.access_page, seen=held)
            return path

        return write

    def written(path: object) -> None:
        done(tr("Written to {path}. The file is not encrypted: hand it over, then delete it.", path=path))

    form.ask(tr("Save the report"), prepare, written, slow=True)


class SharedCard(QWidget):
    """The addresses that identify nobody."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._lines, self.notice = session, column(gap=4), Banner()
        self._shown: list[Shared] = []
        about = tr("A web form, a no-reply box or a colleague's address links no message to a customer.")
        add = button(tr("Mark an address…"), lambda: mark_shared(self, session))
        top = label(tr("Shared addresses"), "strong"), label(about, "muted")
        self.setLayout(column(card(*top, self._lines, row(add, STRETCH), self.notice)))

    def refresh(self) -> None:
        self._session.ask(self, self._session.workspace.customers.contacts.shared, self._show, self.notice.fail)

    def _show(self, found: list[Shared]) -> None:
        if found == self._shown:
            return
        self._shown = found
        clear(self._lines)
        for each in found[:SHOWN]:
            personal = partial(mark_personal, self, self._session, each.address)
            buttons = [button(tr("One person's…"), personal, "quiet")] if self._session.has_role(*MERGERS) else []
            about = f"{tr('Cases: {count}', count=each.cases)} · {pages.doubt(each.why)}"
            self._lines.addLayout(_line(each.address, about, *buttons))
