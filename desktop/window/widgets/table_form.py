"""How a file is read: what each column is, the rows left out, and the question that stopped it, if one did."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from desktop.window.widgets import controls
from desktop.window.widgets.controls import STRETCH, Banner, button, card, column, explain, label, row, shortcut
from desktop.window.widgets.forms import Dialog
from desktop.wording import tables as words
from desktop.wording import tr
from engine.api.tables import ENCODINGS, UNREMEMBERED, Answers, Coverage, QuestionError

_JOINED = "reference"  # the one field that can have several columns


class _Box(QComboBox):
    def __init__(self, name: str, options: dict[str, str], chosen: str | None) -> None:
        """With None chosen it waits for an answer."""
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(tr("Choose…"))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(16)
        for code, text in options.items():
            self.addItem(text, code)
        self.setCurrentIndex(-1 if chosen is None else self.findData(chosen))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the form must not change an answer


class TableForm(QWidget):
    """`given` holds the answers so far, since a file may raise one question after another."""

    changed = Signal()

    def __init__(self, given: Answers, coverage: Coverage | None, asked: QuestionError | None = None) -> None:
        super().__init__()
        self._given, self._coverage = given, coverage
        self._topic: str = asked.topic if asked else ""
        self._subjects = asked.subjects if asked else {}
        self.asked: dict[str, _Box] = {}  # by word or row
        self.columns: dict[str, _Box] = {}  # by heading
        self.settings: dict[str, _Box] = {}
        body = column(gap=12)
        if asked and self._topic in ("words", "rows", "kind", "sheet"):
            body.addWidget(self._question(asked))
        body.addLayout(self._options())
        if coverage:
            body.addWidget(self._columns(coverage))
            if rows := words.rows_left(coverage):
                body.addWidget(card(label("\n".join(rows), selectable=True)))
        body.addStretch(1)
        page = column(controls.scrolling(body), gap=6)
        if coverage and coverage.kind not in UNREMEMBERED:
            page.addWidget(label(tr("Answers about columns and words are remembered for this layout."), "small"))
        self.setLayout(page)
        for box in self._boxes():
            box.currentIndexChanged.connect(self.changed)
        self.setFocusProxy(next((box for box in self._boxes() if box.currentIndex() < 0), self._boxes()[0]))

    @property
    def is_complete(self) -> bool:
        return all(box.currentIndex() >= 0 for box in self._boxes())

    def answers(self) -> Answers:
        given, chosen = self._given, {name: box.currentData() for name, box in self.settings.items()}
        said = {subject: box.currentData() for subject, box in self.asked.items()}
        match self._topic:
            case "words":
                given = given.but(words=given.words | said)
            case "rows":
                given = given.but(rows=given.rows | {int(number): meant for number, meant in said.items()})
            case "kind":
                given = given.but(right_kind=True)
            case "sheet":
                given = given.but(sheet=said[""])
        if "day_first" in chosen:
            chosen["day_first"] = {"day": True, "month": False}.get(chosen["day_first"])
        return self._placed(given.but(**chosen))

    def _placed(self, given: Answers) -> Answers:
        """Only what was changed or asked is named, so that the rest is still told from each file's own values."""
        uses = self._coverage.columns if self._coverage else ()
        now = {heading: box.currentData() for heading, box in self.columns.items()}
        moved = [use for use in uses if now[use.heading] != use.field or self._is_asked(use.heading, use.field)]
        fields = {field for use in moved for field in (use.field, now[use.heading]) if field}
        placed = {field: "\n".join(heading for heading, each in now.items() if each == field) for field in fields}
        ignored = [heading for heading in given.ignored if not now.get(heading)]
        ignored += [use.heading for use in moved if not now[use.heading]]
        return given.but(columns=given.columns | placed, ignored=tuple(dict.fromkeys(ignored)))

    def _is_asked(self, heading: str, field: str) -> bool:
        return {"unread": heading, "columns": field}.get(self._topic) in self._subjects

    def _boxes(self) -> list[_Box]:
        return [*self.asked.values(), *self.settings.values(), *self.columns.values()]

    def _question(self, asked: QuestionError) -> QWidget:
        options, lines = {each: tr(words.MEANINGS[each]) for each in asked.options}, []
        if self._topic == "sheet":
            lines, options = [("", tr("Sheet"), "")], {name: name for name in self._subjects}
        elif self._topic == "kind":
            lines, options = [("", tr("Is it the right kind of file?"), "")], {"yes": tr("Yes, read it as I chose")}
        for subject, sample in self._subjects.items() if not lines else ():
            if self._topic == "rows":
                lines.append((subject, tr("Row {row}", row=subject), sample))
            else:
                lines.append((subject, subject or tr("(empty cell)"), tr("in rows: {rows}", rows=sample)))
        self.asked = {subject: _Box(name, options, None) for subject, name, _ in lines}
        return _grid([(name, sample, self.asked[subject]) for subject, name, sample in lines])

    def _options(self) -> QGridLayout:
        coverage, unsaid = self._coverage, tr("As the file shows")
        said = coverage.layout if coverage else self._given
        offered = {}
        if self._topic == "day_first" or (coverage and {"date", "valid_until"} & set(coverage.fields)):
            orders = {"day": tr("Day first: 31/12"), "month": tr("Month first: 12/31")}
            offered["day_first"] = tr("Dates"), orders, {None: "", True: "day", False: "month"}[said.day_first]
        if coverage and "amount" in coverage.fields:
            marks = {".": tr("Point: 1,234.50"), ",": tr("Comma: 1.234,50")}
            offered["decimal_mark"] = tr("Decimal mark"), marks, said.decimal_mark
        if coverage and ("balance" in coverage.fields or said.signs or self._topic == "signs"):
            signs = {each: tr(words.MEANINGS[each]) for each in ("as-written", "reversed")}
            offered["signs"] = tr("Signs of the amounts"), signs, said.signs
        if not (coverage and coverage.sheet) and self._topic != "sheet":
            offered["encoding"] = tr("Text encoding"), {each: each for each in ENCODINGS}, self._given.encoding
        grid = QGridLayout()
        grid.setSpacing(10)
        for at, (name, (title, options, chosen)) in enumerate(offered.items()):
            box = _Box(title, options, None) if name == self._topic else _Box(title, {"": unsaid} | options, chosen)
            self.settings[name] = box
            grid.addLayout(controls.captioned(box), 0, at)
            grid.setColumnStretch(at, 3 if name == "signs" else 2)
        return grid

    def _columns(self, coverage: Coverage) -> QWidget:
        fields = {field: words.field_name(coverage.kind, field) for field in coverage.fields}
        doubted = self._subjects if self._topic == "unread" else {}
        for use in coverage.columns:
            why = None if use.heading in doubted else use.why
            left = tr("Left out: {why}", why=why) if why else tr("Leave the column out")
            box = _Box(use.heading, {"": left} | fields, None if use.heading in doubted else use.field)
            box.currentIndexChanged.connect(partial(self._make_only, box))
            self.columns[use.heading] = box
        uses = sorted(coverage.columns, key=lambda use: use.heading not in doubted)
        return _grid([(use.heading, "  ·  ".join(use.sample), self.columns[use.heading]) for use in uses])

    def _make_only(self, box: _Box, _: int) -> None:
        field = box.currentData()
        for other in self.columns.values():
            if other is not box and other.currentData() == field and field not in ("", _JOINED):
                other.setCurrentIndex(0)


def _grid(lines: list[tuple[str, str, _Box]]) -> QWidget:
    grid = QGridLayout()
    grid.setHorizontalSpacing(14)
    for at, (name, sample, box) in enumerate(lines):
        for place, (widget, share) in enumerate(((label(name, "strong"), 2), (label(sample, "muted"), 5), (box, 3))):
            grid.addWidget(widget, at, place)
            grid.setColumnStretch(place, share)
    return card(grid)


def question(asked: QuestionError) -> str:
    """The engine's own words name fields as the command line does."""
    if asked.topic == "columns" and asked.coverage:
        names = ", ".join(words.field_name(asked.coverage.kind, field) for field in asked.subjects)
        return tr("Say which column is which. These are needed: {fields}.", fields=names)
    return explain(asked)


class TableDialog(Dialog):
    """The form by itself, for an import that has no preview of its own. `again` reads the file with the answers."""

    def __init__(
        self,
        parent: QWidget,
        file: str,
        given: Answers,
        shown: Coverage | QuestionError | None,
        again: Callable[[Answers], object],
    ) -> None:
        super().__init__(parent, tr("Columns and rows"))
        self.notice = Banner()
        if isinstance(shown, QuestionError):
            self.form = TableForm(given, shown.coverage, shown)
            self.notice.tell("warning", question(shown))
        else:
            self.form = TableForm(given, shown)
        self.confirm = button(tr("Read the file so"), self.accept, "primary")
        self.accepted.connect(lambda: again(self.form.answers()))
        self.form.changed.connect(self._arm)
        foot = row(STRETCH, label("Ctrl+Enter", "small"), button(tr("Cancel"), self.reject), self.confirm)
        self.setLayout(column(label(file, "title"), self.notice, self.form, foot, gap=10, margin=18, grow=self.form))
        self.resize(980, 620)
        shortcut(self, ["Ctrl+Return", "Ctrl+Enter"], self.confirm.click)
        self._arm()
        self.form.setFocus()

    def _arm(self) -> None:
        self.confirm.setEnabled(self.form.is_complete)
