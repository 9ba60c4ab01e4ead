"""Corrections that wait for review, and the example questions already learned from others."""

from typing import Any

from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, button, captioned, card, column, field, frame, label, row
from desktop.window.widgets.lists import Line, LineList
from desktop.window.widgets.page import Page
from desktop.wording import tr
from engine.api import quality
from engine.api.calls import Request
from engine.api.quality import Example, Proposal

SHOWN_CHARACTERS = 3000


class ExamplesTab(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._items: dict[str, Proposal | Example] = {}
        self._typed: dict[str, str] = {}  # by case, so that an edit outlasts a look at another line
        self.list = LineList(tr("Example questions"), 3)
        self.list.empty_text = tr("When staff choose an entry themselves and release the reply, the case appears here.")
        self.list.picked.connect(self._picked)
        self.message, self.entry, self.answer = label(selectable=True), label(role="strong"), label()
        self._origin, self._learned, self._reviewer = label(role="small"), label(role="strong"), label(role="muted")
        self.question = field(tr("The question to learn"))
        self.question.textEdited.connect(lambda text: self._typed.update({self.case: text}))
        rule = tr("Keep only the question: no names, contacts or health details. It is erased with its case.")
        accept = button(tr("Learn this question"), self._accept, "primary")
        asked = card(label(tr("The message, with personal data hidden"), "heading"), self.message)
        chosen = card(label(tr("The entry that staff chose"), "heading"), self.entry, self.answer, self._origin)
        buttons = row(accept, button(tr("Decline"), self._decline), STRETCH)
        self._review = frame(column(asked, chosen, captioned(self.question), label(rule, "small"), buttons, gap=10))
        self._known = card(self._learned, self._reviewer, row(button(tr("Stop using it"), self._retire), STRETCH))
        about = tr("Teach the search your customers' words. An example helps to find its entry, and is never sent.")
        self.lay_out(label(about, "muted"), self._review, self._known, listing=self.list)
        self._open("")

    def refresh(self) -> None:
        self.session.ask(self, quality.lessons(), self._show, self.notice.fail)

    def _show(self, items: list[Proposal | Example]) -> None:
        self._items = {item.case: item for item in items}
        self._typed = {case: text for case, text in self._typed.items() if case in self._items}
        self._open(self.case if self.case in self._items else next(iter(self._items), ""))
        self.list.show_lines([_line(item) for item in items], self.case)

    def _picked(self, case: str) -> None:
        self.notice.hide()
        self._open(case)

    def _open(self, case: str) -> None:
        self.case, item = case, self._items.get(case)
        self._review.setVisible(isinstance(item, Proposal))
        self._known.setVisible(isinstance(item, Example))
        for words in (self.message, self._learned):  # an erased case's words must not linger in a hidden label
            words.clear()
        question = self._typed.get(case, item.question) if isinstance(item, Proposal) else ""
        if question != self.question.text():
            self.question.setText(question)
            self.question.setCursorPosition(0)
        if isinstance(item, Proposal):
            self.message.setText(item.message[:SHOWN_CHARACTERS] + "…" * (len(item.message) > SHOWN_CHARACTERS))
            self.entry.setText(item.title)
            self.answer.setText(item.answer)
            wrong = tr("The search had put “{title}” first.", title=item.instead_of)
            self._origin.setText(wrong if item.instead_of else tr("The search had put it first, but was not sure."))
        elif item:
            self._learned.setText(item.question)
            told = {"title": item.title or item.entry, "name": item.by, "day": item.at.astimezone().date()}
            self._reviewer.setText(tr("Leads to “{title}”. Accepted by {name} on {day}.", **told))

    def _accept(self) -> None:
        done = tr("Learned. New messages are searched with this question too.")
        self._act(quality.learn(self.case, self.question.text()), done)

    def _decline(self) -> None:
        self._act(quality.decline(self.case), tr("Nothing is learned from case {case}.", case=self.case))

    def _retire(self) -> None:
        self._act(quality.retire(self.case), tr("The example from case {case} is no longer used.", case=self.case))

    def _act(self, request: Request[Any], done: str) -> None:
        def ended(outcome: object) -> None:
            self.setEnabled(True)
            self.list.setFocus()
            if isinstance(outcome, Exception):
                self.notice.fail(outcome)
                self.question.setFocus()
                self.refresh()
            else:
                self.case = ""  # on to the next that waits
                self.notice.tell("good", done)

        self.setEnabled(False)
        self.session.ask(self, request, ended, ended)


def _line(item: Proposal | Example) -> Line:
    if isinstance(item, Proposal):
        tag = tr("To review"), "warning"
    else:
        tag = (tr("In use"), "good") if item.title else (tr("Its entry is gone"), "plain")
    return Line(item.case, item.question, item.case, item.title or item.entry, (tag,))
