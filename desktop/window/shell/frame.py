"""The frame around the screens: navigation, the signed-in person, and the way in for a new message."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from desktop.window.screens.desk.passages import TemplateDialog
from desktop.window.session import Screen, Session
from desktop.window.shell.alerts import Alerts
from desktop.window.shell.compose import ComposeDialog
from desktop.window.shell.importing import ImportStrip
from desktop.window.shell.locking import Lock
from desktop.window.shell.notices import CheckpointWatch, NoticeStrip
from desktop.window.shell.places import PLACES
from desktop.window.widgets.controls import Banner, button, column, explain, frame, label, row, shortcut
from desktop.window.widgets.folders import FOLDERS
from desktop.window.widgets.installing import Installer
from desktop.window.widgets.lists import Line, LineList
from desktop.wording import labels, tr
from engine.api import DRAFTERS, Role, admin, replies, sessions
from engine.api.replies import Message, Received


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
        self.new = button(tr("New message"), self.compose.ask, "primary", tip="Ctrl+N")
        self.switch = button(tr("Switch user"), lambda: self.settle(self.leaving.emit))
        self.lock = Lock(self, session)
        self.alarm, self.notices = CheckpointWatch(session), NoticeStrip(session)
        self.alerts = Alerts(session, lambda: (self.place, self.screen_shown.case))
        for strip in (self.alerts, self.alarm, self.demo, self.notice, self.installer, self.importing):
            strip.setProperty("role", "strip")
        strips = self.alarm, self.notices, self.demo, self.notice, self.installer, self.importing
        main = column(*strips, self._stack, self.alerts, gap=0, grow=self._stack)
        self.setLayout(row(self._side(preferences), main, gap=0))
        if session.has_role(*DRAFTERS):
            shortcut(self, ["Ctrl+V", "Shift+Ins"], self._paste)
            shortcut(self, ["Ctrl+N"], self.compose.ask)
            shortcut(self, ["Ctrl+Shift+N"], self.template.ask)
        shortcut(self, ["Ctrl+G"], self.navigation.setFocus)
        self._show_demo()
        session.changed.connect(self.refresh)
        session.failed.connect(self._warn)
        session.wanted.connect(self.go)
        self._show_counts({})
        own = {Role.DRAFTER: "inbox", Role.TRAINEE: "inbox", Role.CLINICIAN: "clinician", Role.APPROVER: "sign"}
        own[Role.BOOKKEEPER] = "payments"
        first = next(key for key, each in self._places.items() if not each.optional)
        home = next((own[role] for role in own if session.has_role(role)), first)
        self._landing = not place and home == "clinician"
        self._enter(place or home, case)
        session.ask(self, admin.model_choice(), session.installation.need, self._warn)

    def _side(self, preferences: QWidget) -> QFrame:
        person = self._session.user
        roles = labels.roles(person.roles)
        self.new.setVisible(False)
        who = column(label(person.name, "strong"), label(roles, "small"), gap=0, margin=(6, 4, 6, 4))
        self._organisation.setContentsMargins(6, 4, 6, 4)
        top = self._organisation, self.new, self.importing.opener, self.navigation
        side = frame(column(*top, who, self.switch, self.lock.buttons, preferences, gap=10, margin=10), "side")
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
        folders = {key: (frozenset(each.states), each.queue) for key, each in FOLDERS.items() if each.counted}
        self._session.ask(self, sessions.side_bar(folders), self._show_side_bar, self._warn)

    def _show_side_bar(self, found: sessions.SideBar) -> None:
        self._organisation.setText(found.organisation or "Countersign")
        self.lock.minutes = found.idle_minutes
        self._show_counts(found.counts)
        self.alerts.compare(found.errands)
        landing, self._landing = self._landing, False
        if landing and self.place == "clinician" and found.counts["clinician"] is None:
            self.go("sign" if self._session.has_role(Role.APPROVER) else "inbox")

    def _show_counts(self, counts: Mapping[str, int | None]) -> None:
        """A place that is switched off stays only while it is open."""
        lines: list[Line] = []
        for key, place in self._places.items():
            if not place.optional or counts.get(key) is not None or key == self.place:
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
        elif received.certain:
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
