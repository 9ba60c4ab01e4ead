"""What the side bar needs to know of Payments. The screen and its file readers load when it is first opened."""

from desktop.window.session import Screen, Session
from engine.payments.data import OPEN
from engine.people.person import Person, Role
from engine.workspace import Workspace


def screen(session: Session) -> Screen:
    from desktop.window.payments.screen import PaymentsScreen

    return PaymentsScreen(session)


def waiting(workspace: Workspace, by: Person) -> int:
    """Lines for a drafter to review, and batches that this person could sign."""
    lines = workspace.payments.cases.count(OPEN) if Role.DRAFTER in by.roles else 0
    return lines + len(workspace.batches.to_sign(by))


def shown(workspace: Workspace, by: Person) -> bool:
    return workspace.payments.in_use()
