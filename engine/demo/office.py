"""A sample workspace with known passwords and a few messages, to try the product on."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from engine.admin import setup
from engine.base import Person, RefusedError, Role, SignInError
from engine.core import keyring
from engine.core.workflow import Outcome
from engine.demo.books import complete_books
from engine.demo.firms import CURRENCY
from engine.demo.payments import add_payments
from engine.formats.message import Message
from engine.knowledge.bases import Memo
from engine.replies.data import Wording
from engine.replies.workflow import RUNNING
from engine.runtime import Runtime
from engine.workspace import Workspace
from kb.search.index import Index
from models.catalogue import DEFAULT_DRAFT, QUICK_DRAFT


@dataclass(frozen=True)
class DemoUser:
    name: str
    password: str
    roles: tuple[Role, ...]


ADMIN = DemoUser("admin", "demo-admin-1", tuple(Role))
DRAFTER = DemoUser("drafter", "demo-drafter-1", (Role.DRAFTER, Role.BOOKKEEPER, Role.AUDITOR))
APPROVER = DemoUser("approver", "demo-approver-1", (Role.APPROVER, Role.AUDITOR))

STORIES = {
    "en": "Hello, this is Helen Marsh, phone 202-555-0178. What's your deposit rate? "
    "I was promised 19%, and my lawyer will hear of this.",
    "ru": "Здравствуйте, это Елена Сорокина, телефон +7 900 555-01-78. Какая у вас ставка по вкладу? "
    "Мне обещали 19%, и мой юрист об этом узнает.",
}
WAITING = {
    "en": (
        Message(text="Good morning. Are you open on Saturday?\n\nThanks,\nTom Becker", sender="tom@mail.example"),
        Message(text="My wallet was stolen on the train with my card in it. Please block the card! Priya Nair"),
        Message(text="I ordered a new card last week. When will it arrive?", sender="j.ortiz@mail.example"),
        Message(text="Do you buy old silver coins?"),
    ),
    "ru": (
        Message(text="Доброе утро. Вы работаете в субботу?\n\nС уважением,\nПавел Громов", sender="pg@mail.example"),
        Message(text="У меня в метро украли кошелёк с картой. Заблокируйте её, пожалуйста! Ирина Лаптева"),
        Message(text="Неделю назад заказал новую карту. Когда её привезут?", sender="d.orlov@mail.example"),
        Message(text="Вы покупаете старинные серебряные монеты?"),
    ),
}
TAILORED = 1  # which of the waiting messages is drafted in tailored wording


@dataclass(frozen=True)
class Demo:
    home: Path
    language: str
    story: str
    tailored: str  # the case that shows tailored wording, unless it was erased
    drafter: DemoUser = DRAFTER
    approver: DemoUser = APPROVER
    logins: tuple[DemoUser, ...] = (DRAFTER, APPROVER, ADMIN)


def demo_model(quick: bool) -> str:
    return QUICK_DRAFT if quick else DEFAULT_DRAFT


def prepare(
    home: Path,
    language: str = "en",
    *,
    quick: bool = False,
    runtime: Runtime | None = None,
    progress: Callable[[int, int], None] | None = None,
    payments: bool = False,
) -> Demo:
    """Makes the demo workspace, or finds it again. Its messages are received, and drafted when it is opened.

    With `progress`, the search index is built now; otherwise the first search builds it.
    With `payments`, a statement is imported and matched too, in a year of books.
    """
    if keyring.exists(home):
        try:
            workspace, admin = setup.unlock(home, ADMIN.name, ADMIN.password, runtime)
        except SignInError:
            raise RefusedError(
                "{home} holds a real workspace. Choose another folder for the demo.", home=home
            ) from None
    else:
        founding = setup.Founding(ADMIN.name, ADMIN.password, sample=f"bank-{language}")
        workspace, admin, _ = setup.create(home, founding, runtime)
    with closing(workspace):
        held = {user.name: user.roles for user in workspace.users.list()}
        for login in (DRAFTER, APPROVER):
            if login.name not in held:
                workspace.users.add(admin, login.name, login.password, login.roles)
            elif not held[login.name].issuperset(login.roles):  # a demo that an earlier version made
                workspace.users.set_roles(admin, login.name, [*held[login.name], *login.roles])
        if workspace.settings.model != demo_model(quick):
            workspace.changes.propose(admin, "model", demo_model(quick))
        if progress and (base := workspace.knowledge.active()):
            Index(base, workspace.runtime.cache, Memo(workspace.store), progress)
        cases = []
        for number, message in enumerate(WAITING[language]):
            wording: Wording = "tailored" if number == TAILORED else "approved"
            numbered = message.but(id=f"demo-{number}", channel="demo")
            cases.append(workspace.replies.receive(admin, numbered, wording=wording).case)
        _start_again_with_todays_model(workspace, admin)
        if payments:
            workspace.rates.choose(admin, CURRENCY[language])
            add_payments(workspace, admin, language)
            signer = workspace.users.authenticate(APPROVER.name, APPROVER.password)
            complete_books(workspace, admin, signer, language)
        tailored = "" if workspace.replies.cases.is_erased(cases[TAILORED]) else cases[TAILORED]
    return Demo(home, language, STORIES[language], tailored)


def _start_again_with_todays_model(workspace: Workspace, admin: Person) -> None:
    """A case keeps the model that it started with, so one that is still to be drafted would load the other model."""
    desk, stopped = workspace.replies, Event()
    stopped.set()
    for row in desk.listing(admin, RUNNING - {"drafted", "approved"}):
        if desk.cases.get(row.id).data.pins.model != workspace.settings.model:
            desk.run(admin, row.id, stopped)  # only a case that waits for a person can be started again
            case = desk.open_for(admin, row.id, "redraft")
            reply = case.data.afresh(pins=desk.context.pins(case.data.pins.wording))
            desk.cases.act(case, admin, "redraft", Outcome("received", reply, "done"))
