"""The audit log as a timeline in plain words, with filters and the verdict on its chain."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QSizePolicy, QWidget

from audit.record import Record
from desktop.window.screens.audit.chain import ChainBanner
from desktop.window.session import Screen, Session
from desktop.window.widgets import case_text
from desktop.window.widgets.controls import STRETCH, Banner, button, captioned, card, choice, column, field, label, row
from desktop.window.widgets.forms import typed_day
from desktop.window.widgets.lists import Line, LineList
from desktop.wording import N_, labels, tr
from desktop.wording.explanations import exactly_when
from desktop.wording.steps import STEPS
from engine.api import STAFF, InputError, Role, audit, today
from engine.api.audit import SYSTEM
from engine.api.cases import ANY_FOLLOWER, followers

PAGE = 100
HOMES = {  # for each kind of case: the place and the tab that show it, and the words of the link
    "R": ("inbox", "", N_("Open the case")),
    "P": ("payments", "review/", N_("Open in Payments")),
    "B": ("payments", "posting/", N_("Open in Payments")),
    "D": ("books", "findings/", N_("Open in Books")),
    "C": ("books", "close/", N_("Open in Books")),
}


class Filters(QWidget):
    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__()
        steps = {code: labels.step(code) for code in sorted(STEPS, key=labels.step)}
        self.person, self.step = choice(tr("Who"), {"": tr("Anyone")}), choice(tr("Step"), {"": tr("Any step")} | steps)
        hint = tr("such as {example}", example=today())
        self.since, self.until = field(tr("First day"), hint=hint), field(tr("Last day"), hint=hint)
        for box in (self.person, self.step):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(12)
            box.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)  # as tall as the fields
            box.activated.connect(lambda _: changed())
        for day in (self.since, self.until):
            day.editingFinished.connect(changed)
        self.setLayout(row(*map(captioned, (self.person, self.step, self.since, self.until)), shares=(1, 1, 1, 1)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def offer(self, people: list[str]) -> None:
        for name in people:
            if self.person.findData(name) < 0:
                self.person.addItem(tr("automatic") if name == SYSTEM else name, name)

    def wanted(self) -> dict[str, Any]:
        return {
            "actor": self.person.currentData() or None,
            "step": self.step.currentData() or None,
            "since": typed_day(self.since),
            "until": typed_day(self.until),
        }

    def reset(self) -> None:
        for box in (self.person, self.step):
            box.setCurrentIndex(0)
        for day in (self.since, self.until):
            day.clear()


def case_field(session: Session) -> QLineEdit:
    example = "R-17" if session.has_role(*followers("R")) else "P-17"
    return field(tr("Case number"), hint=tr("Case number, such as {example}", example=example))


def last_case(session: Session) -> str:
    """It may have been opened by whoever was signed in before."""
    return session.last_case if session.has_role(*followers(session.last_case)) else ""


def who(record: Record) -> str:
    if record.signature:
        return tr("signed by {name}", name=record.actor)
    return tr("automatic") if record.actor == SYSTEM else record.actor


def facts(record: Record) -> list[str]:
    found = [labels.verdict(record.verdict)] if record.verdict not in ("done", "ok") else []
    found += map(labels.reason, record.reasons if record.step not in ("retrieve", "draft", "send") else ())
    found += [f"{labels.kind(kind)} ×{count}" for kind, count in record.personal_data.items()]
    return found + [str(record.details[name]) for name in ("entry", "user", "model") if name in record.details]


def line_of(record: Record) -> Line:
    when = case_text.moment(datetime.fromisoformat(record.time), seconds=True)
    title = " · ".join(filter(None, (record.case, labels.step(record.step))))
    return Line(str(record.seq), title, when, " · ".join([who(record), *facts(record)]))


class Timeline(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._records: dict[str, Record] = {}
        self.case, self._home = "", ("inbox", "")
        self._pages: list[int | None] = [None]  # for each page turned to, the record that it comes before
        self.chain, self.problem = ChainBanner(session), Banner()
        self.filters = Filters(lambda: self._follow(self.case_box.text()))
        self._wanted: dict[str, Any] = {}
        self.case_box = case_field(session)
        self.case_box.returnPressed.connect(lambda: self._follow(self.case_box.text()))
        self.everything = button(tr("All records"), self._show_everything)
        self.everything.setVisible(session.has_role(Role.AUDITOR, Role.ADMIN))
        self.newer, self.older = button(tr("Newer"), self._newer), button(tr("Older"), self._older)
        self.list = LineList(tr("Audit records"), 2)
        self.list.picked.connect(self._describe)
        self._step, self.story = label(role="title"), label(selectable=True)
        self._go = button(tr("Open the case"), lambda: self._open(*self._home), "quiet")
        self._why = button(tr("Why did we say this?"), lambda: self._open("audit", "why/"))
        self.show_details, self.details = QCheckBox(tr("Show technical details")), QPlainTextEdit(readOnly=True)
        self.details.setAccessibleName(tr("Show technical details"))
        self.show_details.toggled.connect(self.details.setVisible)
        about = column(
            self._step, self.story, row(self._why, STRETCH, self._go), self.show_details, self.details, STRETCH, gap=12
        )
        about.setStretchFactor(self.details, 100)
        self._about = card(about, margin=16)
        self.details.hide()
        sides = row(card(self.list, margin=4), self._about, gap=12, shares=(3, 2))
        self.case_box.setMinimumWidth(self.fontMetrics().horizontalAdvance(self.case_box.placeholderText()) + 40)
        head = row(self.case_box, self.everything, STRETCH, self.newer, self.older)
        self.setLayout(column(self.chain, head, self.filters, self.problem, sides, gap=10, margin=16, grow=sides))
        for control in (self.case_box, self.newer, self.older, self.filters):
            control.setVisible(session.has_role(*ANY_FOLLOWER))

    def enter(self, place: str, case: str) -> None:
        if case:
            self.filters.reset()
        self._session.ask(self, audit.people(), self.filters.offer, self.problem.fail)
        self._follow(case or ("" if self._session.has_role(Role.AUDITOR, Role.ADMIN) else last_case(self._session)))
        self.chain.enter()

    def refresh(self) -> None:
        case, before, wanted = self.case, self._pages[-1], self._wanted
        self.list.empty_text = tr("No records. Type a case number above to see its history.")
        if not self._session.has_role(*ANY_FOLLOWER):
            self.list.empty_text = tr("Your role follows no cases. An auditor or an admin reads the log.")
        elif any(wanted.values()):
            self.list.empty_text = tr("No record matches these filters.")
        if not case and not self._session.has_role(Role.AUDITOR, Role.ADMIN):
            self._show([])
            return
        asked = audit.records(case=case or None, before=before, limit=PAGE + 1, **wanted)
        self._session.ask(self, asked, self._show, self._failed)

    def _failed(self, error: Exception) -> None:
        self._show([])
        self.problem.fail(error)

    def _show_everything(self) -> None:
        self.filters.reset()
        self._follow("")

    def _follow(self, case: str) -> None:
        try:
            self._wanted = self.filters.wanted()
        except InputError as error:
            self.problem.fail(error)
            return
        self.case, self._pages = case.strip(), [None]
        self.case_box.setText(self.case)
        self.problem.hide()
        self._turn()

    def _older(self) -> None:
        self._pages.append(min(record.seq for record in self._records.values()))
        self._turn()

    def _newer(self) -> None:
        self._pages.pop()
        self._turn()

    def _turn(self) -> None:
        self.newer.setEnabled(False)
        self.older.setEnabled(False)
        self.list.scrollToTop()
        self.refresh()

    def _show(self, found: list[Record]) -> None:
        self.older.setEnabled(len(found) > PAGE)
        self.newer.setEnabled(len(self._pages) > 1)
        records = found[:PAGE][::-1] if self.case else found[:PAGE]  # one case reads as a story, from its start
        self._records = {str(record.seq): record for record in records}
        key = self.list.key if self.list.key in self._records else next(iter(self._records), None)
        self.list.show_lines([line_of(record) for record in records], key)
        self._about.setVisible(key is not None)
        if key:
            self._describe(key)

    def _describe(self, key: str) -> None:
        record = self._records[key]
        self._step.setText(labels.step(record.step))
        hidden = ", ".join(f"{labels.kind(kind)} ×{count}" for kind, count in record.personal_data.items())
        lines = [
            tr("Record {number}, {time}", number=record.seq, time=exactly_when(record)),
            tr("Who: {who}", who=who(record)),
            tr("Result: {verdict}", verdict=labels.verdict(record.verdict)),
            case_text.why(record.reasons),
            hidden and tr("Hidden from the model: {kinds}", kinds=hidden),
        ]
        self.story.setText("\n".join(filter(None, lines)))
        prefix = (record.case or "R").partition("-")[0]
        place, tab, link = HOMES[prefix]
        self._home, is_reply = (place, tab), prefix == "R"
        self._why.setText(tr("Why did we say this?") if is_reply else tr("Why was it decided so?"))
        self._go.setText(tr(link))
        self._why.setVisible(bool(record.case))
        self._go.setVisible(bool(record.case) and self._session.has_role(*(STAFF if is_reply else followers(prefix))))
        details = f"SHA-256 {record.hash}\n\n{record.model_dump_json(indent=2)}"
        if details != self.details.toPlainText():
            self.details.setPlainText(details)

    def _open(self, place: str, tab: str) -> None:
        self._session.wanted.emit(place, f"{tab}{self._records[self.list.key or ''].case}")
