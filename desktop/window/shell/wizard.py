"""The first run's steps after the workspace exists. Each can be skipped, and done later under Admin or Audit."""

from collections.abc import Callable

from PySide6.QtWidgets import QRadioButton, QStackedWidget

from desktop.window.screens.admin.users import add_user
from desktop.window.session import Session
from desktop.window.shell.sign_in import Page
from desktop.window.widgets.controls import STRETCH, Banner, button, captioned, column, label, row
from desktop.window.widgets.forms import PathBox
from desktop.window.widgets.installing import Installer
from desktop.wording import labels, tr
from engine.api import admin, quality


class Colleagues(Page):
    def __init__(self, session: Session, done: Callable[[], object]) -> None:
        super().__init__()
        self._session, self._done = session, done
        self.together, self.alone = QRadioButton(tr("I work with colleagues")), QRadioButton(tr("I work alone"))
        self.together.setChecked(True)
        self.people, add = label(), button(tr("Add a user"), lambda: add_user(self, session))
        self.advice = Banner()
        self.together.toggled.connect(add.setEnabled)
        self.together.toggled.connect(self._list)
        self.lay_out(
            tr("Colleagues"),
            tr("A risky reply needs a second person's signature. If you work alone, you give it yourself, on record."),
            column(self.together, self.alone, gap=4),
            self.people,
            self.advice,
            row(add, STRETCH),
            self.problem,
            button(tr("Next step"), self._next, "primary"),
            step=3,
        )
        self.setFocusProxy(self.together)
        session.changed.connect(self._list)
        self._list()

    def _list(self) -> None:
        def show(team: admin.Team) -> None:
            self.people.setText("\n".join(f"{each.name}: {labels.roles(each.roles)}" for each in team.users))
            lacking = self.together.isChecked() and team.without_signer
            self.advice.tell("info", tr("Add at least one colleague who is an approver.") if lacking else "")

        self._session.ask(self, admin.team(), show, self.refused)

    def _next(self) -> None:
        if not self.alone.isChecked():
            self._done()
            return
        self.wait()
        alone = quality.publish_policy_fields([(("single_signer",), True)], seen=None)
        self._session.ask(self, alone, lambda _: self._done(), self.refused)


class Folders(Page):
    def __init__(self, session: Session, done: Callable[[], object]) -> None:
        super().__init__()
        self._session, self._done = session, done
        self.checkpoints = PathBox(tr("Folder for checkpoints"), folder=True, hint=tr("Empty: choose later"))
        self.backups = PathBox(tr("Folder for backups"), folder=True, hint=tr("Empty: inside the workspace"))
        self.lay_out(
            tr("Safe copies"),
            tr("Checkpoints show if the audit log was cut short. Backups save your work. Put both on another disk."),
            captioned(self.checkpoints),
            captioned(self.backups),
            self.problem,
            button(tr("Next step"), self._next, "primary"),
            step=4,
        )
        self.setFocusProxy(self.checkpoints)

    def _next(self) -> None:
        self.wait()
        request = admin.choose_first_folders(self.checkpoints.path(), self.backups.path())
        self._session.ask(self, request, lambda _: self._done(), self.refused)


class Models(Page):
    def __init__(self, session: Session, done: Callable[[], object]) -> None:
        super().__init__()
        self._installation, self.ready = session.installation, label(tr("All the models are installed."), "strong")
        go_on = button(tr("Open the desk"), done, "primary")
        self.installer = Installer(self, session.installation, narrow=True)
        about = tr("Drafting needs them. You can open the desk while they are being installed.")
        self.lay_out(tr("Models"), about, self.installer, self.ready, self.problem, go_on, step=5)
        self.setFocusProxy(go_on)
        session.installation.changed.connect(self._render)
        session.ask(self, admin.model_choice(), session.installation.need, self.refused)

    def _render(self) -> None:
        self.ready.setVisible(not self._installation.missing)


class Wizard(QStackedWidget):
    def __init__(self, session: Session, done: Callable[[], object]) -> None:
        super().__init__()
        self._pages = Colleagues(session, self._next), Folders(session, self._next), Models(session, done)
        for page in self._pages:
            self.addWidget(page)
        self.setFocusProxy(self._pages[0])

    def _next(self) -> None:
        self.setCurrentIndex(self.currentIndex() + 1)
        self._pages[self.currentIndex()].setFocus()
