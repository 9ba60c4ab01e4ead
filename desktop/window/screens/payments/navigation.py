"""What the side bar needs to know of Payments. The screen and its file readers load when it is first opened."""

from desktop.window.session import Screen, Session
from engine.base.person import Person, Role, only_keeps_books
from engine.payments.data import OPEN
from engine.workspace import Workspace


def screen(session: Session) -> Screen:
    from desktop.window.screens.payments.screen import PaymentsScreen

    return PaymentsScreen(session)


def waiting(workspace: Workspace, by: Person) -> int:
    """Lines for a bookkeeper to review, and batches that this person could sign."""
    lines = workspace.payments.counts(by) if Role.BOOKKEEPER in by.roles else {}
    return sum(lines.get(state, 0) for state in OPEN) + len(workspace.batches.to_sign(by))


def shown(workspace: Workspace, by: Person) -> bool:
    return only_keeps_books(by) or workspace.payments.in_use()
