"""Approved wording by hand: putting a passage into a reply, and starting a message from one."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from desktop.window.screens.desk.entry_choice import Choice, ChoiceDialog, Finder, choice_of
from desktop.window.session import Session
from desktop.window.widgets.case_text import readable, sentence
from desktop.window.widgets.controls import Banner, button, captioned, column, field, label, row, shortcut
from desktop.wording import LANGUAGES, N_, current_language, tr
from engine.api import replies
from engine.api.replies import Passage

SNIPPETS = {
    "apologise": N_("Apologise"),
    "ask_details": N_("Ask for details"),
    "passed_on": N_("Say it is passed on"),
}


def snippet_title(name: str) -> str:
    return tr(SNIPPETS[name]) if name in SNIPPETS else sentence(name.replace("_", " "))


def _choice(passage: Passage) -> Choice:
    if passage.entry:
        return choice_of(passage.entry, passage.key)
    corner = tr("Snippet, {language}", language=LANGUAGES[passage.language])
    return Choice(passage.key, snippet_title(passage.snippet), passage.text, corner=corner)


class InsertDialog(ChoiceDialog):
    def __init__(self, parent: QWidget, passages: Sequence[Passage], insert: Callable[[str, bool], object]) -> None:
        words = tr("Insert approved wording"), tr("Search the entries and snippets"), tr("Insert")
        super().__init__(parent, *words, lambda key: insert(key, self.details.isChecked()))
        self._details, self.details = {each.key: each.entry.details for each in passages if each.entry}, QCheckBox()
        self._buttons.insertWidget(0, self.details)
        self.finder.moved.connect(self._preview)
        self.details.toggled.connect(self._preview)
        self.finder.offer([_choice(each) for each in passages])

    def _preview(self) -> None:
        more = self._details.get(self.finder.key, ())
        words = tr("With {count} further paragraph", "With {count} further paragraphs", count=len(more))
        self.details.setText(words if more else tr("No further paragraphs"))
        self.details.setEnabled(bool(more))
        self.finder.preview([readable(text) for text in more] if self.details.isChecked() else ())


class TemplateDialog(QDialog):
    """Closing it keeps what was typed. The blanks are filled afterwards, in the case."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Write to a customer"))
        self._session, self._starting = session, False
        self._titles: dict[str, str] = {}
        self.recipient = field(tr("Recipient"), hint=tr("Email address or phone number"))
        self.subject, self.problem = field(tr("Subject line")), Banner()
        self.finder = Finder(tr("Search the entries and snippets"))
        self.start = button(tr("Start the message"), self._start, "primary", tip="Ctrl+Enter")
        self.finder.moved.connect(self._picked)
        self.finder.taken.connect(self._start)
        self.recipient.returnPressed.connect(self.finder.search.setFocus)
        self.subject.returnPressed.connect(self._start)
        shortcut(self, ["Ctrl+Return", "Ctrl+Enter"], self._start)
        hint = label(tr("Nothing is sent yet: you fill in the blanks and read it next."), "small")
        buttons = row(hint, button(tr("Close"), self.reject), self.start, wide_first=True)
        top, foot = (label(self.windowTitle(), "title"), captioned(self.recipient)), (self.problem, buttons)
        self.setLayout(column(*top, self.finder, captioned(self.subject), *foot, gap=10, margin=20, grow=self.finder))
        self.resize(680, 620)

    def ask(self) -> None:
        self.problem.hide()
        self.open()
        self.recipient.setFocus()
        self._session.ask(self, replies.passages(), self._offer, self.problem.fail)

    def _offer(self, passages: list[Passage]) -> None:
        self._titles = {each.key: each.entry.title for each in passages if each.entry}
        # What has blanks was written to be sent first, so it leads.
        ranks = {each.key: (readable(each.text) == each.text, each.language != current_language()) for each in passages}
        self.finder.offer(sorted(map(_choice, passages), key=lambda each: (ranks[each.key], each.title)), ordered=True)

    def _picked(self) -> None:
        self.start.setEnabled(bool(self.finder.key))
        if not (self.subject.isModified() and self.subject.text()):
            self.subject.setText(self._titles.get(self.finder.key, ""))

    def _start(self) -> None:
        if self.finder.key and not self._starting:
            self._starting = True
            request = replies.start(self.recipient.text(), self.subject.text(), self.finder.key)
            self._session.ask(self, request, self._started, self._refused)

    def _started(self, case: str) -> None:
        self._starting = False
        self.recipient.clear()
        self.subject.setText("")
        self.finder.search.clear()
        self.accept()
        self._session.run(case)
        self._session.wanted.emit("inbox", case)

    def _refused(self, error: Exception) -> None:
        self._starting = False
        self.problem.fail(error)
