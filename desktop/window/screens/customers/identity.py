"""Who is who, on a customer's record: suggested contacts, whose messages it holds, and addresses that many share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QPushButton, QWidget

from desktop.reports.privacy import access_page
from desktop.window.screens.customers.forms import line
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, button, card, clear, column, field, label, row, scrolling
from desktop.window.widgets.forms import Form
from desktop.window.widgets.saving import save_path
from desktop.wording import customers as words
from desktop.wording import tr
from engine.api import InputError, customers
from engine.api.calls import Request
from engine.api.customers import Dossier, Shared, Source, Suggestion

SHOWN = 30


def suggested(
    held: Dossier, confirm: Callable[[Suggestion], object], decline: Callable[[Suggestion], object]
) -> QWidget:
    about = tr("Found in messages. Confirm a contact only if it is this customer's own.")
    lines = [
        line(
            each.contact,
            words.suggestion_words(each),
            button(tr("It is theirs"), partial(confirm, each), "quiet"),
            button(tr("Not theirs"), partial(decline, each), "quiet"),
        )
        for each in held.suggestions[:SHOWN]
    ]
    return card(label(tr("Suggested contacts"), "heading"), label(about, "muted"), *lines, gap=4)


def writers(parent: QWidget, session: Session, held: Dossier) -> QWidget:
    def marker(source: Source) -> list[QPushButton]:
        if source.is_shared:
            return _personal(parent, session, source.address)
        return [button(tr("Shared address…"), partial(mark_shared, parent, session, source.address), "quiet")]

    lines = [line(*words.source_words(each), *(marker(each) if each.address else ())) for each in held.sources[-SHOWN:]]
    return card(label(tr("Who wrote the messages"), "heading"), *lines, gap=4)


def mark_shared(parent: QWidget, session: Session, address: str = "") -> None:
    box = field(tr("Email address or phone number"), address)
    about = tr(
        "Many people write through this address, so it identifies nobody. Each of its cases gets a record of its own, "
        "which keeps any withdrawal or legal hold. A case that staff attached stays where it is."
    )
    form = Form(parent, session, tr("Mark as shared"), about, box)
    form.ask(tr("Mark as shared"), lambda: customers.mark_shared(box.text()))


def mark_personal(parent: QWidget, session: Session, address: str) -> None:
    about = tr(
        "Only one person writes from {address}. Its cases will be joined on one record and exported together.",
        address=address,
    )
    form = Form(parent, session, tr("Mark as personal"), about)
    form.ask(tr("Mark as personal"), lambda: customers.mark_personal(address))


def _personal(parent: QWidget, session: Session, address: str) -> list[QPushButton]:
    mark = partial(mark_personal, parent, session, address)
    return [button(tr("One person's…"), mark, "quiet")] if session.may(customers.mark_personal) else []


def export(parent: QWidget, session: Session, held: Dossier, notice: Banner) -> None:
    """Shows whose messages the report will hold, and only then asks where to write it."""
    number, path = held.customer.number, Path()
    doubtful_first = sorted(held.sources, key=lambda source: not source.doubts)
    lines = [line(*words.source_words(each), role="strong") for each in doubtful_first]
    nothing = [] if lines else [label(tr("None on record"), "muted")]
    listing = scrolling(column(*lines, *nothing, STRETCH))
    listing.setAccessibleName(tr("Who wrote the messages"))
    listing.setMinimumHeight(min(80 + 50 * len(lines), 280))
    title = tr("Personal data held on {name}", name=words.title_of(held.customer))
    form = Form(parent, session, title, words.left_out(held), listing)
    form.setMinimumWidth(640)
    if any(source.doubts for source in held.sources):
        form.problem.tell("warning", tr("If a message is another person's, cancel and split the record first."))

    def prepare() -> Request[Any]:
        nonlocal path
        if not (chosen := save_path(form, tr("Save the report"), f"customer-{number}.html", ["html"])):
            raise InputError("Choose a file for the report.")
        path = chosen
        return customers.access_report(number, seen=held)

    def write(report: Any) -> None:
        done = tr("Written to {path}. The file is not encrypted: hand it over, then delete it.", path=path)
        save = customers.save_access_report(path, access_page(report), seen=report)
        session.ask(parent, save, lambda _: notice.tell("good", done), notice.fail)

    form.ask(tr("Save the report"), prepare, write)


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
        self._session.ask(self, customers.shared_addresses(), self._show, self.notice.fail)

    def _show(self, found: list[Shared]) -> None:
        if found == self._shown:
            return
        self._shown = found
        clear(self._lines)
        for each in found[:SHOWN]:
            personal = _personal(self, self._session, each.address)
            self._lines.addLayout(line(each.address, words.shared_words(each), *personal))
