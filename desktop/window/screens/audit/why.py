"""Why a case came out as it did, with its texts on request, and its draft run again."""

from collections.abc import Callable
from dataclasses import replace
from threading import Event

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from desktop.window.screens.audit.timeline import case_field, last_case
from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import STRETCH, Banner, button, card, choice, column, label, refill, row, scrolling
from desktop.window.widgets.forms import Form
from desktop.window.widgets.texts import MarkedText
from desktop.wording import explanations as words
from desktop.wording import tr
from engine.api import cases
from engine.api.cases import Explanation, Replay, ReplyFacts

TONES = {"identical": "good", "different": "error", "unavailable": "warning"}


class Why(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.found: Explanation | None = None
        self.sections: list[words.Section] = []
        self._cancel = Event()
        self.case_box = case_field(session)
        self.case_box.setMinimumWidth(self.fontMetrics().horizontalAdvance(self.case_box.placeholderText()) + 40)
        self.case_box.returnPressed.connect(self._asked)
        self.reveal = button(tr("Show the customer's text"), self._reveal)
        self.replay = button(tr("Replay"), self._replay)
        self.replay.setToolTip(tr("Runs the machine's work again from what was stored. The case does not change."))
        self.title, self.problem, self.result = label(role="title"), Banner(), Banner()
        self._cards = column(gap=10)
        head = row(self.case_box, button(tr("Explain"), self._asked, "primary"), STRETCH, self.reveal, self.replay)
        body = scrolling(column(self.title, self._cards, STRETCH, gap=10))
        self.setLayout(column(head, self.problem, self.result, body, gap=10, margin=16, grow=body))

    def enter(self, place: str, case: str) -> None:
        self._follow(case or self.case or last_case(self._session))
        self.case_box.setFocus()

    def refresh(self) -> None:
        if case := self.case:
            self._session.ask(self, cases.explain(case), self._arrived(case), self._failed)

    def hideEvent(self, event: QHideEvent) -> None:
        """One record covers one reading."""
        if not event.spontaneous() and self.found and self.found.texts:
            self._show(replace(self.found, texts=None))
        super().hideEvent(event)

    def _asked(self) -> None:
        self._follow(self.case_box.text())

    def _follow(self, case: str) -> None:
        if case.strip() != self.case:
            self._cancel.set()
            self.result.hide()
        self.case = case.strip()
        self.case_box.setText(self.case)
        self.problem.hide()
        self._show(None)
        self.refresh()

    def _arrived(self, case: str) -> Callable[[Explanation], None]:
        def show(found: Explanation) -> None:
            if case == self.case:
                same = self.found and not found.texts and self.found.revision == found.revision
                self._show(replace(found, texts=self.found.texts) if self.found and same else found)

        return show

    def _failed(self, error: Exception) -> None:
        self._show(None)
        self.problem.fail(error)

    def _show(self, found: Explanation | None) -> None:
        self.found, sections = found, words.sections(found) if found else []
        self.title.setText(words.headline(found) if found else tr("Type a case number to see why we said what we did."))
        self.reveal.setText(tr("Show the customer's text") if self._is_reply() else tr("Show names and amounts"))
        self.replay.setVisible(bool(found and found.facts and found.replayable))
        self.reveal.setVisible(bool(found and found.revealable and not found.texts))
        if sections != self.sections:  # a refresh must not move the page under its reader
            self.sections = sections
            refill(self._cards, map(_card, sections))

    def _is_reply(self) -> bool:
        return not self.found or isinstance(self.found.facts, ReplyFacts)

    def _reveal(self) -> None:
        case, show = self.case, self._arrived(self.case)
        purpose = choice(tr("Why do you need it?"), {code: tr(text) for code, text in words.PURPOSES.items()})
        about = tr("The audit log will record, under your signature, that you read this case and why.")
        form = Form(self, self._session, self.reveal.text(), about, purpose)
        form.ask(tr("Record and show"), lambda: cases.explain(case, purpose.currentData()), show)

    def _replay(self) -> None:
        case = self.case

        def ended(outcome: Replay | Exception) -> None:
            self.replay.setEnabled(True)
            if case != self.case:
                return
            if isinstance(outcome, Exception):
                self.result.fail(outcome)
            else:
                self.result.tell(TONES[outcome.result], words.replayed(outcome))
                self.refresh()

        self._cancel = cancel = self._session.ask(self, cases.replay(case), ended, ended)
        self.replay.setEnabled(False)
        self.result.tell("plain", tr("Running it again…"), button(tr("Cancel"), cancel.set, "quiet"))


def _card(section: words.Section) -> QWidget:
    text = MarkedText(section.title)
    text.show_text("\n".join(section.lines), [])
    return card(label(section.title, "strong"), text, gap=4, margin=12)
