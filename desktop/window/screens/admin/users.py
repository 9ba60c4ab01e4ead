"""Who may sign in, and with which roles."""

from collections.abc import Collection
from functools import partial
from itertools import permutations

from PySide6.QtWidgets import QCheckBox, QFrame, QWidget

from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import (
    STRETCH,
    Banner,
    button,
    card,
    chip,
    column,
    field,
    label,
    refill,
    row,
    scrolling,
)
from desktop.window.widgets.forms import Form, NewPassword
from desktop.wording import N_, labels, tr
from engine.api import DRAFTERS, Role, User, admin

DUTIES = {
    Role.DRAFTER: N_("reads messages, edits and releases replies"),
    Role.TRAINEE: N_("edits replies, but may not release them"),
    Role.APPROVER: N_("gives the second signature, reads the books"),
    Role.CLINICIAN: N_("answers medical questions"),
    Role.BOOKKEEPER: N_("imports and matches payments, keeps the books"),
    Role.EDITOR: N_("edits and publishes the knowledge base"),
    Role.AUDITOR: N_("reads and exports the audit log, reads the books"),
    Role.ADMIN: N_("manages users, the knowledge base and the policy"),
}


class RoleBoxes(QWidget):
    def __init__(self, held: Collection[Role]) -> None:
        super().__init__()
        self.setAccessibleName(tr("Roles"))
        self.boxes = {role: QCheckBox(f"{labels.role(role)}: {tr(duty)}") for role, duty in DUTIES.items()}
        for role, box in self.boxes.items():
            box.setChecked(role in held)
        for one, other in permutations(DRAFTERS):  # a trainee who is also a drafter could release after all
            self.boxes[one].toggled.connect(partial(self._untick, other))
        self.setLayout(column(*self.boxes.values(), gap=6))
        self.setFocusProxy(self.boxes[Role.DRAFTER])

    def _untick(self, role: Role, ticked: bool) -> None:
        if ticked:
            self.boxes[role].setChecked(False)

    def chosen(self) -> list[Role]:
        return [role for role, box in self.boxes.items() if box.isChecked()]


def add_user(parent: QWidget, session: Session) -> None:
    name, password, roles = field(tr("Name")), NewPassword(), RoleBoxes([Role.DRAFTER])
    about = tr("Let them type the password, or ask them to change it at once: it guards their signature.")
    form = Form(parent, session, tr("New user"), about, name, *password.boxes, roles)
    form.ask(tr("Add the user"), lambda: admin.add_user(name.text(), password.typed(), roles.chosen()))


class UsersTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.users: list[User] = []
        self.cards: dict[str, QFrame] = {}
        self.notice, self.advice, self._listing = Banner(), Banner(), column()
        about = label(
            tr("A leaver is disabled, never deleted, so that their signatures can still be checked."), "muted"
        )
        self.add = button(tr("Add a user"), lambda: add_user(self, session), "primary")
        top = row(about, self.add, gap=16, wide_first=True)
        page = column(self.notice, top, self.advice, self._listing, STRETCH, gap=12, margin=20)
        self.setLayout(column(scrolling(page)))

    def refresh(self) -> None:
        self._session.ask(self, admin.team(), self._show, self.notice.fail)

    def _show(self, team: admin.Team) -> None:
        if names := ", ".join(team.without_releaser):
            text = tr(
                "Nobody can release the replies of {names}. Make a colleague a drafter or an approver.", names=names
            )
        elif names := ", ".join(team.without_signer):
            text = tr("Nobody can give the second signature for {names}. Make a colleague an approver.", names=names)
        else:
            text = ""
        self.advice.tell("warning", text)
        if (users := team.users) != self.users:
            self.users = users
            self.cards = {each.name: self._card(each) for each in sorted(users, key=lambda each: not each.active)}
            refill(self._listing, self.cards.values())

    def _card(self, user: User) -> QFrame:
        line = row(column(label(user.name, "strong"), label(labels.roles(user.roles), "muted"), gap=2), wide_first=True)
        if not user.active:
            line.addWidget(chip(tr("Account disabled"), "plain"))
            return card(line, margin=12)
        for title, act in ((tr("Change roles"), self._change_roles), (tr("Disable"), self._disable)):
            line.addWidget(made := button(title, partial(act, user)))
            made.setAccessibleName(f"{title}: {user.name}")
        return card(line, margin=12)

    def _change_roles(self, user: User) -> None:
        roles = RoleBoxes(user.roles)
        about = tr("A role that you take away ends at once. New screens appear at their next sign-in.")
        form = Form(self, self._session, user.name, about, roles)
        form.ask(tr("Save"), lambda: admin.set_roles(user.name, roles.chosen(), user.roles))

    def _disable(self, user: User) -> None:
        about = tr("They can no longer sign in or sign. Their past work stays. This cannot be undone.")
        form = Form(self, self._session, tr("Disable {name}?", name=user.name), about)
        form.ask(tr("Disable"), lambda: admin.disable_user(user.name))
