"""The fields of one entry."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from desktop.window.screens.knowledge.calculator import Calculator
from desktop.window.widgets.controls import STRETCH, button, captioned, choice, column, field, label, row
from desktop.window.widgets.texts import MarkedText
from desktop.wording import LANGUAGES, N_, tr
from engine.api.knowledge import BLANK, Form

INTENTS = {
    "faq": N_("A general question"),
    "pricing": N_("Prices and rates"),
    "payment": N_("A payment"),
    "medical_advice": N_("A medical question"),
    "other": N_("Another subject"),
}
BLANKS = {
    "date": N_("A date"),
    "time": N_("A time of day"),
    "money": N_("A sum of money"),
    "number": N_("A number"),
    "text": N_("Any text"),
}
FIELDS = {
    "title": N_("Title of the entry"),
    "questions": N_("Example questions, one a line"),
    "answer": N_("Answer, always sent whole"),
    "details": N_("Details, sent when asked about. An empty line separates them"),
    "intent": N_("What it is about"),
    "language": N_("Language"),
    "valid_from": N_("First day"),
    "valid_until": N_("Last day"),
}


class EntryForm(QWidget):
    edited = Signal()
    questions_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._id = ""
        self.title = field(tr(FIELDS["title"]))
        self.questions, self.answer, self.details = (self._text(name) for name in ("questions", "answer", "details"))
        self.intent = choice(tr(FIELDS["intent"]), {code: tr(words) for code, words in INTENTS.items()})
        self.language = choice(tr(FIELDS["language"]), {"": tr("As the text"), **LANGUAGES})
        self.first, self.last = (
            field(tr(FIELDS[name]), hint=tr("Any, or like 2027-12-31")) for name in ("valid_from", "valid_until")
        )
        self.calculator = Calculator()
        self.calculator.edited.connect(self.edited)
        for line in (self.title, self.first, self.last):
            line.textEdited.connect(self.edited)
        for box in (self.intent, self.language):
            box.activated.connect(self.edited)
            box.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)  # as tall as the dates
        blank, menu = button(tr("Insert a blank"), lambda: None, "quiet"), QMenu(self)
        for kind, words in BLANKS.items():
            menu.addAction(tr(words), partial(self.insert_blank, kind))
        blank.setMenu(menu)
        self._writing = self.answer
        for text in (self.answer, self.details):
            text.cursorPositionChanged.connect(partial(setattr, self, "_writing", text))
        hint = label(tr("Staff fill a blank for each customer."), "small", wrap=False)
        more = row(button(tr("Propose more questions"), self.questions_wanted.emit, "quiet"), STRETCH)
        texts = (*map(captioned, (self.title, self.questions)), more, *map(captioned, (self.answer, self.details)))
        facts = row(*map(captioned, (self.intent, self.language, self.first, self.last)))
        self.setLayout(column(*texts, row(blank, hint, STRETCH), facts, self.calculator, gap=10))

    def value(self) -> Form:
        return Form(
            id=self._id,
            title=self.title.text(),
            questions=self.questions.text(),
            answer=self.answer.text(),
            details=self.details.text(),
            intent=self.intent.currentData(),
            language=self.language.currentData() or None,
            valid_from=self.first.text(),
            valid_until=self.last.text(),
            tool=self.calculator.value(),
        )

    def show_form(self, form: Form) -> None:
        self._id = form.id
        for line, words in ((self.title, form.title), (self.first, form.valid_from), (self.last, form.valid_until)):
            line.setText(words)
        for text, words in ((self.questions, form.questions), (self.details, form.details), (self.answer, form.answer)):
            text.show_text(words)
        self._writing = self.answer
        self.intent.setCurrentIndex(self.intent.findData(form.intent))
        self.language.setCurrentIndex(self.language.findData(form.language or ""))
        self.calculator.show_tool(form.tool)

    def insert_blank(self, kind: str) -> None:
        """Under a name of its own, since blanks of one name are filled alike."""
        taken = {match[1] for match in BLANK.finditer(self.answer.text() + self.details.text())}
        name = next(name for name in (kind, *(f"{kind}{n + 2}" for n in range(len(taken)))) if name not in taken)
        self._writing.insertPlainText(f"{{{name}}}" if name == kind else f"{{{name}:{kind}}}")
        self._writing.setFocus()

    def _text(self, name: str) -> MarkedText:
        made = MarkedText(tr(FIELDS[name]), shortest=56, tallest=130 if name == "questions" else 400, role="")
        made.setReadOnly(False)
        made.edited.connect(self.edited)
        return made
