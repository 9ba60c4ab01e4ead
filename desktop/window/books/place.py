"""What the side bar needs to know of Books. The screen loads when it is first opened."""

from desktop.window.session import Screen, Session
from engine.people.person import Person, Role
from engine.workspace import Workspace


def screen(session: Session) -> Screen:
    from desktop.window.books.screen import BooksScreen

    return BooksScreen(session)


def waiting(workspace: Workspace, by: Person) -> int:
    """Closes that this person could sign, and the gravest findings for those who can act on them."""
    acts = not by.roles.isdisjoint((Role.DRAFTER, Role.APPROVER))
    return len(workspace.closes.to_sign(by)) + (workspace.reviews.kept.count_open("high") if acts else 0)


def shown(workspace: Workspace, by: Person) -> bool:
    return workspace.reviews.in_use()
