"""Choosing the books' currency, for the screens through which money comes into the books."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import field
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
