"""What the side bar needs to know of Books. The screen loads when it is first opened."""

from desktop.window.session import Screen, Session
from engine.people.person import Person, Role
from engine.workspace import Workspace


def screen(session: Session) -> Screen:
    from desktop.window.books.screen import BooksScreen

    return BooksScreen(session)


def waiting(workspace: Workspace, by: Person) -> int:
    """Closes that this person could sign; for those who can act, also the gravest findings and a review cut short."""
    if by.roles.isdisjoint((Role.DRAFTER, Role.APPROVER)):
        return 0
    review = workspace.reviews.latest(by)
    cut_short = bool(review and review.status != "complete")
    return len(workspace.closes.to_sign(by)) + workspace.reviews.kept.count_open("high") + cut_short


def shown(workspace: Workspace, by: Person) -> bool:
    return workspace.reviews.in_use()
