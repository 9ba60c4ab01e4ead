"""Who may follow a case in the log: those who may open it, and those who oversee them."""

from engine.books.documents import READERS
from engine.errors import InputError
from engine.people.accounts import Accounts
from engine.people.person import DRAFTERS, Person, Role

WHOLE_LOG = (Role.AUDITOR, Role.ADMIN)
# By the prefix of a case's number: replies; then payments, batches, reviews and closes.
FOLLOWERS: dict[str, tuple[Role, ...]] = {
    "R": (*DRAFTERS, Role.APPROVER, Role.CLINICIAN, *WHOLE_LOG),
    **dict.fromkeys("PBDC", READERS),
}
ANY_FOLLOWER = tuple(role for role in Role if any(role in roles for roles in FOLLOWERS.values()))


def followers(case_id: str) -> tuple[Role, ...]:
    return FOLLOWERS.get(case_id.partition("-")[0], WHOLE_LOG)


def revealers(case_id: str) -> tuple[Role, ...]:
    """An admin runs the workspace and has no need of a case's words."""
    return tuple(role for role in followers(case_id) if role != Role.ADMIN)


def require_follower(accounts: Accounts, by: Person, case_id: str) -> None:
    """Before the case is looked up, so that a refusal does not tell whether it exists."""
    if case_id.partition("-")[0] not in FOLLOWERS and by.roles.isdisjoint(WHOLE_LOG):
        raise no_such_case()
    accounts.require(by, *followers(case_id))


def no_such_case() -> InputError:
    return InputError("There is no such case. A case number looks like {example}.", example="R-17")
