"""What the side bar needs to know of Books. The screen loads when it is first opened."""

from desktop.window.session import Screen, Session
from engine.base.person import Person, Role, only_keeps_books
from engine.workspace import Workspace


def screen(session: Session) -> Screen:
    from desktop.window.screens.books.screen import BooksScreen

    return BooksScreen(session)


def waiting(workspace: Workspace, by: Person) -> int:
    """Closes that this person could sign; for those who can act, also the gravest findings and a review cut short."""
    if by.roles.isdisjoint((Role.BOOKKEEPER, Role.APPROVER)):
        return 0
    review = workspace.reviews.latest(by)
    cut_short = bool(review and review.status != "complete")
    return len(workspace.closes.to_sign(by)) + workspace.reviews.count_grave(by) + cut_short


def shown(workspace: Workspace, by: Person) -> bool:
    return only_keeps_books(by) or workspace.reviews.in_use()
