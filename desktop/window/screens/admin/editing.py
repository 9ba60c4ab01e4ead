"""A tab that is one long form: it knows what was changed, and never lets that be lost unasked."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from PySide6.QtCore import QEvent, QLocale, QObject, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import STRETCH, Banner, button, clear, column, frame, label, row, scrolling
from desktop.wording import current_language, tr
from engine.api.calls import Request
from engine.api.quality import Change


def announce(notice: Banner, session: Session, change: Change) -> None:
    if change.open:
        text = tr("Proposed as {change}. It takes effect once you have tried it on the golden set.", change=change.id)
        notice.tell("info", text, button(tr("Open Changes"), lambda: session.wanted.emit("quality", "changes")))
    else:
        notice.tell("good", tr("In force for new messages."))


def narrow(control: QWidget) -> QVBoxLayout:
    """A small control under a caption that stays on one line."""
    return column(label(control.accessibleName(), "heading", wrap=False), control, gap=4)


class FormTab(Screen):
    """A subclass reads values by key, lays out a control for each, and stores those that changed."""

    def __init__(self, session: Session, verb: str) -> None:
        super().__init__()
        self.session = session
        self.controls: dict[Any, QWidget] = {}
        self._readers: dict[Any, Callable[[], Any]] = {}
        self._before: dict[Any, Any] = {}
        self.values: Mapping[Any, Any] = {}
        self.seen: Any = None  # what `read` gave, when the controls were last untouched
        self.notice, self.body, self._state = Banner(), column(gap=12), label(role="muted")
        self.save, self.undo = button(verb, self._save, "primary"), button(tr("Discard changes"), self._discard)
        self.page = scrolling(column(self.body, STRETCH, margin=20))
        foot = row(self._state, self.undo, self.save, wide_first=True)
        self.setLayout(column(self.page, frame(column(self.notice, foot, margin=12), "bar"), gap=0))
        self._arm()

    def read(self) -> Request[Any]:
        raise NotImplementedError

    def fields(self, form: Any) -> Mapping[Any, Any]:
        """The values by key, of what `read` gave."""
        raise NotImplementedError

    def lay_out(self) -> None:
        raise NotImplementedError

    def store(self, changed: dict[Any, Any]) -> None:
        """Ends in `submit`, unless something typed is wrong."""
        raise NotImplementedError

    def refresh(self) -> None:
        self.session.ask(self, self.read(), self._show, self.notice.fail)

    def settle(self, then: Callable[[], object]) -> None:
        def leave() -> None:
            self._discard()
            then()

        if self.changed():
            self.notice.tell("warning", tr("Your changes here are not saved."), button(tr("Discard and go on"), leave))
        else:
            then()

    def changed(self) -> dict[Any, Any]:
        return {key: value for key, read in self._readers.items() if (value := read()) != self._before[key]}

    def submit(self, call: Request[Any], done: Callable[[Any], object]) -> None:
        def ended(outcome: object) -> None:
            self.setEnabled(True)
            if isinstance(outcome, Exception):
                self.notice.fail(outcome)
            else:
                self._before |= self.changed()
                self._arm()
                done(outcome)

        self.setEnabled(False)
        self.session.ask(self, call, ended, ended)

    def switch(self, key: Any, name: str) -> QCheckBox:
        box = QCheckBox(name)
        box.setChecked(self.values[key])
        box.toggled.connect(self._arm)
        self._keep(key, name, box, box.isChecked)
        return box

    def number(self, key: Any, name: str, least: int, most: int, zero: str = "") -> QWidget:
        box = QSpinBox(minimum=least, maximum=most, value=self.values[key])
        box.setSpecialValueText(zero)
        box.valueChanged.connect(self._arm)
        return self._keep(key, name, box, box.value)

    def amount(self, key: Any, name: str) -> QWidget:
        box = QDoubleSpinBox(decimals=0, minimum=0, maximum=1e12, singleStep=1000)
        box.setLocale(QLocale(current_language()))  # "20,000" is twenty in Russian
        box.setGroupSeparatorShown(True)
        box.setValue(float(self.values[key]))
        box.valueChanged.connect(self._arm)
        return self._keep(key, name, box, lambda: Decimal(round(box.value())))

    def line(self, key: Any, name: str) -> QWidget:
        box = QLineEdit(self.values[key])
        box.setCursorPosition(0)
        box.textChanged.connect(self._arm)
        return self._keep(key, name, box, lambda: box.text().strip())

    def text(self, key: Any, name: str) -> QWidget:
        box = self._text_box(self.values[key])
        return self._keep(key, name, box, lambda: box.toPlainText().strip())

    def phrases(self, key: Any, name: str) -> QWidget:
        """Typed with commas or on separate lines; shown on lines only if a phrase holds a comma itself."""
        by_line = any("," in phrase for phrase in self.values[key])
        box = self._text_box(("\n" if by_line else ", ").join(self.values[key]))

        def read() -> list[str]:
            text = box.toPlainText() if by_line else box.toPlainText().replace(",", "\n").replace(";", "\n")
            return list(filter(None, map(str.strip, text.splitlines())))

        return self._keep(key, name, box, read)

    def pick(self, key: Any, box: QComboBox) -> QWidget:
        box.setCurrentIndex(box.findData(self.values[key]))
        box.currentIndexChanged.connect(self._arm)
        return self._keep(key, box.accessibleName(), box, box.currentData)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling the form must not turn a number that passes under the pointer."""
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False

    def _text_box(self, text: str) -> QPlainTextEdit:
        box = QPlainTextEdit(text, tabChangesFocus=True)
        box.setFixedHeight(4 * box.fontMetrics().lineSpacing() + 20)
        box.textChanged.connect(self._arm)
        return box

    def _keep(self, key: Any, name: str, control: QWidget, read: Callable[[], Any]) -> QWidget:
        control.setAccessibleName(name)
        if isinstance(control, QSpinBox | QDoubleSpinBox | QComboBox):
            control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            control.installEventFilter(self)
        self.controls[key], self._readers[key], self._before[key] = control, read, read()
        return control

    def _show(self, form: Any) -> None:
        if form != self.seen and not self.changed():
            self.fill(form)

    def fill(self, form: Any) -> None:
        self.seen, self.values = form, self.fields(form)
        self.controls, self._readers, self._before = {}, {}, {}
        clear(self.body)
        self.lay_out()
        self._arm()

    def _arm(self) -> None:
        count = len(self.changed())
        self._state.setText(tr("{count} field changed", "{count} fields changed", count=count) if count else "")
        for each in (self.save, self.undo):
            each.setEnabled(bool(count))

    def _discard(self) -> None:
        self.notice.hide()
        self.fill(self.seen)
        self.refresh()

    def _save(self) -> None:
        self.notice.hide()
        self.store(self.changed())
