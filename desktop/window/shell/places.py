"""The lines of the navigation, and the screen behind each."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from desktop.window.screens.admin.screen import ADMINS, AdminScreen
from desktop.window.screens.audit.screen import AuditScreen
from desktop.window.screens.customers.screen import CustomersScreen
from desktop.window.screens.desk.screen import Desk
from desktop.window.screens.knowledge.screen import KnowledgeScreen
from desktop.window.screens.quality.screen import QUALITY_ROLES, QualityScreen
from desktop.window.session import Screen, Session
from desktop.window.widgets.folders import FOLDERS
from desktop.wording import N_
from engine.api import FRONT_DESK, STAFF, Role
from engine.api.books import READERS
from engine.api.knowledge import EDITORS


class Group(IntEnum):
    MAIL = 0
    WORK = 1
    OVERSIGHT = 2


@dataclass(frozen=True)
class Place:
    """Places with the same `screen` share one. The number beside a title comes from `sessions.side_bar`."""

    title: str
    screen: Callable[[Session], Screen]
    roles: tuple[Role, ...]
    group: Group = Group.WORK
    optional: bool = False  # out of sight until the engine gives it a count


def _payments(session: Session) -> Screen:
    from desktop.window.screens.payments.screen import PaymentsScreen  # slow to load, and many offices never open it

    return PaymentsScreen(session)


def _books(session: Session) -> Screen:
    from desktop.window.screens.books.screen import BooksScreen

    return BooksScreen(session)


PLACES = {
    **{key: Place(folder.title, Desk, STAFF, Group.MAIL, bool(folder.queue)) for key, folder in FOLDERS.items()},
    "customers": Place(N_("Customers"), CustomersScreen, FRONT_DESK),
    "payments": Place(N_("Payments"), _payments, READERS, optional=True),
    "books": Place(N_("Books"), _books, READERS, optional=True),
    "knowledge": Place(N_("Knowledge base"), KnowledgeScreen, EDITORS, Group.OVERSIGHT),
    "audit": Place(N_("Audit"), AuditScreen, tuple(Role), Group.OVERSIGHT),
    "quality": Place(N_("Quality"), QualityScreen, QUALITY_ROLES, Group.OVERSIGHT),
    "admin": Place(N_("Administration"), AdminScreen, ADMINS, Group.OVERSIGHT),
}
