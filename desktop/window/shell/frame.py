"""The frame around the screens: navigation, the signed-in person, and the way in for a new message."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from desktop.window.screens.admin.screen import ADMINS, AdminScreen
from desktop.window.screens.audit.screen import AuditScreen
from desktop.window.screens.books import navigation as books
from desktop.window.screens.books.daily import Reviewing
from desktop.window.screens.customers.screen import CustomersScreen
from desktop.window.screens.desk.passages import TemplateDialog
from desktop.window.screens.desk.screen import Desk
from desktop.window.screens.knowledge.screen import KnowledgeScreen
from desktop.window.screens.payments import navigation as payments
from desktop.window.screens.quality.screen import QUALITY_ROLES, QualityScreen
from desktop.window.session import Screen, Session
from desktop.window.shell.alerts import Alerts
from desktop.window.shell.checkpoint_watch import CheckpointWatch
from desktop.window.shell.compose import ComposeDialog
from desktop.window.shell.importing import ImportStrip
from desktop.window.shell.locking import Lock
from desktop.window.shell.notices import NoticeStrip
from desktop.window.widgets.controls import Banner, button, column, explain, frame, label, row, shortcut
from desktop.window.widgets.folders import FOLDERS, Folder
from desktop.window.widgets.installing import Installer
from desktop.window.widgets.lists import Line, LineList
from desktop.wording import labels
from desktop.wording.i18n import N_, tr
from engine.api import admin, replies
from engine.api.knowledge import EDITORS
from engine.api.replies import Message, Received
from engine.base.person import DRAFTERS, STAFF, Person, Role
from engine.customers.consent import FRONT_DESK
from engine.customers.senders import address_of, box_of
from engine.ledger.invoices import READERS
from engine.workspace import Workspace


class Group(IntEnum):
    MAIL = 0
    WORK = 1
    OVERSIGHT = 2


@dataclass(frozen=True)
class Place:
    """A line of the navigation. Places with the same `screen` share one."""

    title: str
    screen: Callable[[Session], Screen]
    roles: tuple[Role, ...]
    count: Callable[[Workspace, Person], int] | None = None  # the number beside the title
    group: Group = Group.WORK
    shown: Callable[[Workspace, Person], bool] | None = None  # for a place that can be off; asked after each change


def _sees_medical(workspace: Workspace, by: Person) -> bool:
    return workspace.case_search.sees_clinician_queue(by)


def _waiting_in(folder: Folder, workspace: Workspace, by: Person) -> int:
    return workspace.replies.count(by, folder.states, folder.queue)


PLACES = {
    **{
        key: Place(
            folder.title,
            Desk,
            STAFF,
            partial(_waiting_in, folder) if folder.counted else None,
            Group.MAIL,
            _sees_medical if folder.queue else None,
        )
        for key, folder in FOLDERS.items()
    },
    "customers": Place(N_("Customers"), CustomersScreen, FRONT_DESK),
    "payments": Place(
        N_("Payments"),
        payments.screen,
        READERS,
        lambda at, by: at.payments.waiting(by) or 0,
        shown=lambda at, by: at.payments.waiting(by) is not None,
    ),
    "books": Place(
        N_("Books"),
        books.screen,
        READERS,
        lambda at, by: at.books.waiting(by) or 0,
        shown=lambda at, by: at.books.waiting(by) is not None,
    ),
    "knowledge": Place(N_("Knowledge base"), KnowledgeScreen, EDITORS, group=Group.OVERSIGHT),
    "audit": Place(N_("Audit"), AuditScreen, tuple(Role), group=Group.OVERSIGHT),
    "quality": Place(
        N_("Quality"), QualityScreen, QUALITY_ROLES, lambda at, by: at.second_looks.count(by), Group.OVERSIGHT
    ),
    "admin": Place(N_("Administration"), AdminScreen, ADMINS, group=Group.OVERSIGHT),
}


class Shell(QWidget):
    leaving = Signal()

    def __init__(self, session: Session, preferences: QWidget, place: str = "", case: str = "") -> None:
        super().__init__()
        self._session = session
        grouped = sorted(PLACES.items(), key=lambda pair: pair[1].group)
        self._places = {key: each for key, each in grouped if session.has_role(*each.roles)}
        self._screens: dict[object, Screen] = {}
        self._stack = QStackedWidget()
        self.place = ""
        self.installer = Installer(self, session.installation)
        self.importing = ImportStrip(self, session, partial(self.go, "inbox"))
        self.notice, self.demo = Banner(), Banner()
        self.compose, self.template = ComposeDialog(self, self._composed), TemplateDialog(self, session)
        self.compose.outgoing.connect(self.template.ask)
        self.navigation = LineList(tr("Sections"), 1)
        self.navigation.picked.connect(self.go)
        self._organisation = label("Countersign", "strong")
        self.new = button(tr("New message"), self.compose.ask, "primary")
        self.switch = button(tr("Switch user"), lambda: self.settle(self.leaving.emit))
        self.lock = Lock(self, session, self.settle, self.leaving.emit)
        self.alarm, self.notices = CheckpointWatch(session), NoticeStrip(session)
        self.alerts = Alerts(session, lambda: (self.place, self.screen_shown.case))
        for strip in (self.alerts, self.alarm, self.demo, self.notice, self.installer, self.importing):
            strip.setProperty("role", "strip")
        strips = self.alarm, self.notices, self.demo, self.notice, self.installer, self.importing
        main = column(*strips, self._stack, self.alerts, gap=0)
        main.setStretchFactor(self._stack, 1)
        self.setLayout(row(self._side(preferences), main, gap=0))
        if session.has_role(*DRAFTERS):
            shortcut(self, ["Ctrl+V", "Shift+Ins"], self._paste)
            shortcut(self, ["Ctrl+N"], self.compose.ask)
            shortcut(self, ["Ctrl+Shift+N"], self.template.ask)
        shortcut(self, ["Ctrl+G"], self.navigation.setFocus)
        self._show_demo()
        session.changed.connect(self.refresh)
        session.changed.connect(self._review)
        session.failed.connect(self._warn)
        session.wanted.connect(self.go)
        self._show_counts({key: 0 for key, each in self._places.items() if not each.shown})
        own = {Role.DRAFTER: "inbox", Role.TRAINEE: "inbox", Role.CLINICIAN: "clinician", Role.APPROVER: "sign"}
        own[Role.BOOKKEEPER] = "payments"
        first = next(key for key, each in self._places.items() if not each.shown)
        home = next((own[role] for role in own if session.has_role(role)), first)
        self._enter(place or home, case)
        if not place and home == "clinician":
            session.ask(self, replies.sees_clinician_queue(), self._land, self._warn)
        self._name_organisation()
        session.ask(self, admin.model_choice(), session.installation.need, self._warn)

    def _side(self, preferences: QWidget) -> QFrame:
        person = self._session.person
        roles = labels.roles(person.roles)
        self.new.setVisible(False)
        self.new.setToolTip("Ctrl+N")
        who = column(label(person.name, "strong"), label(roles, "small"), gap=0)
        for inset in (self._organisation, who):
            inset.setContentsMargins(6, 4, 6, 4)
        lines = column(self._organisation, self.new, self.navigation, who, self.switch, preferences, gap=10, margin=10)
        lines.insertWidget(lines.indexOf(self.new) + 1, self.importing.opener)
        lines.insertWidget(lines.indexOf(preferences), self.lock.buttons)
        side = frame(lines, "side")
        side.setMaximumWidth(max(200, side.minimumSizeHint().width()))
        self.new.setVisible(self._session.has_role(*DRAFTERS))
        return side

    @property
    def screen_shown(self) -> Screen:
        return self._screens[self._places[self.place].screen]

    def go(self, place: str, case: str = "") -> None:
        self.navigation.select(self.place)  # where it stays if an edit cannot be saved
        self.settle(lambda: self._enter(place, case))

    def settle(self, then: Callable[[], object]) -> None:
        self.screen_shown.settle(then)

    def refresh(self) -> None:
        self._count()
        self.screen_shown.refresh()
        self._name_organisation()

    def _land(self, queue: bool) -> None:
        if not queue and self.place == "clinician":
            self.go("sign" if self._session.has_role(Role.APPROVER) else "inbox")

    def _review(self) -> None:
        """The session's clock counts as a change, so a new day is noticed within a minute."""
        Reviewing.of(self._session).when_idle()

    def _name_organisation(self) -> None:
        settings = self._session.workspace.settings
        self._session.tasks.quick(
            self, lambda: settings.organisation or "Countersign", self._organisation.setText, self._warn
        )

    def _enter(self, place: str, case: str) -> None:
        self.place, make = place, self._places[place].screen
        if make not in self._screens:
            self._screens[make] = make(self._session)
            self._stack.addWidget(self._screens[make])
        self._stack.setCurrentWidget(self.screen_shown)
        self.navigation.select(place)
        self.screen_shown.enter(place, case)
        self._count()

    def _count(self) -> None:
        def counts(by: Person) -> dict[str, int]:
            workspace = self._session.workspace
            shown = {key: each for key, each in self._places.items() if not each.shown or each.shown(workspace, by)}
            return {key: place.count(workspace, by) if place.count else 0 for key, place in shown.items()}

        self._session.ask(self, counts, self._show_counts, self._warn)
        self.alerts.refresh()

    def _show_counts(self, counts: dict[str, int]) -> None:
        """A place that has no count is switched off, and stays only while it is open."""
        lines: list[Line] = []
        for key, place in self._places.items():
            if key in counts or key == self.place:
                apart = bool(lines) and self._places[lines[-1].key].group != place.group
                lines.append(Line(key, tr(place.title), str(counts.get(key) or ""), apart=apart))
        self.navigation.show_lines(lines, self.place)

    def _show_demo(self) -> None:
        if demo := self._session.demo:
            logins = "  ·  ".join(f"{login.name}: {login.password}" for login in demo.logins)
            self.story = button(tr("Paste the sample message"), partial(self._paste_story, demo.story), "quiet")
            buttons = [self.story] if self._session.has_role(*DRAFTERS) else []
            self.demo.tell("info", tr("Demo passwords. {logins}", logins=logins), *buttons)

    def _paste_story(self, story: str) -> None:
        QGuiApplication.clipboard().setText(story)
        self._paste()

    def _paste(self) -> None:
        self._receive(Message(text=QGuiApplication.clipboard().text()))

    def _composed(self, message: Message) -> None:
        def stored(received: Received) -> None:
            self.compose.taken()
            self._received(message, received)

        self._session.ask(self, replies.receive(message), stored, self.compose.refused)

    def _receive(self, message: Message, *, new: bool = False) -> None:
        self.notice.hide()
        self._session.ask(self, replies.receive(message, new=new), partial(self._received, message), self._warn)

    def _received(self, message: Message, received: Received) -> None:
        self.notice.hide()
        if received.erased:
            text = tr("This message was case {case}, which was erased. It is not stored again.", case=received.case)
            anew = button(tr("Take it as a new message"), lambda: self._receive(message, new=True))
            self.notice.tell("warning", text, button(tr("Close"), self.notice.hide), anew)
            return
        if not received.repeat:
            self._session.run(received.case)
        elif (key := address_of(message.sender).key) and not box_of(key):
            self._tell("info", tr("This message is already here, as {case}.", case=received.case))
        else:
            self.notice.tell(
                "warning",
                tr("The same words came in today as {case}. Whose message is this?", case=received.case),
                button(tr("The same message"), self.notice.hide),
                button(tr("Another customer's"), lambda: self._receive(message, new=True)),
            )
        self.go("inbox", received.case)

    def _warn(self, error: Exception) -> None:
        self._tell("error", explain(error))

    def _tell(self, tone: str, text: str) -> None:
        self.notice.tell(tone, text, button(tr("Close"), self.notice.hide, "quiet"))
