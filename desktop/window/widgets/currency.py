"""The books' currency and a file's, for the screens through which money comes into the books."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, field, frame, label, row
from desktop.window.widgets.forms import Form
from desktop.wording import tr
from engine.api import vat


def choose_currency(
    parent: QWidget, session: Session, found: vat.BooksCurrency, then: Callable[[], object] | None = None
) -> None:
    box = field(tr("Currency"), found.currency, hint=tr("A code, such as EUR"))
    about = tr("Totals and reports are in this currency. It can be changed until a month is closed or a rate is used.")
    seen = found.currency if found.chosen else ""
    form = Form(parent, session, tr("The books' currency"), about, box)
    form.ask(tr("Keep the books in it"), lambda: vat.choose_currency(box.text(), seen))
    if then:
        form.accepted.connect(then)


def with_currency(parent: QWidget, session: Session, then: Callable[[], object]) -> None:
    """Asks for the books' currency first, if nobody has chosen it."""

    def read(found: vat.BooksCurrency) -> None:
        if found.chosen:
            then()
        else:
            choose_currency(parent, session, found, then)

    session.ask(parent, vat.currency(), read, session.failed.emit)


def file_currency() -> tuple[QLineEdit, QWidget]:
    """The box for the currency of a file that names none, and its row."""
    box = field(tr("Currency"), hint=tr("The books' own"))
    box.setMaxLength(3)
    box.setMaximumWidth(box.fontMetrics().horizontalAdvance(box.placeholderText()) * 2)
    return box, frame(row(label(tr("Sums that name no currency are in:"), "muted", wrap=False), box, STRETCH))
