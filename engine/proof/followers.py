"""Who may follow a case in the log: those who may open it, and those who oversee them."""

from engine.base.person import DRAFTERS, OVERSIGHT, Person, Role
from engine.core.users import Users
from engine.core.workflow.deciding import no_such_case
from engine.ledger.invoices import READERS

# By the prefix of a case's number: replies; then payments, batches, reviews and closes.
FOLLOWERS: dict[str, tuple[Role, ...]] = {
    "R": (*DRAFTERS, Role.APPROVER, Role.CLINICIAN, *OVERSIGHT),
    **dict.fromkeys("PBDC", READERS),
}
ANY_FOLLOWER = tuple(role for role in Role if any(role in roles for roles in FOLLOWERS.values()))


def followers(case_id: str) -> tuple[Role, ...]:
    return FOLLOWERS.get(case_id.partition("-")[0], OVERSIGHT)


def revealers(case_id: str) -> tuple[Role, ...]:
    """An admin runs the workspace and has no need of a case's words."""
    return tuple(role for role in followers(case_id) if role != Role.ADMIN)


def require_follower(users: Users, by: Person, case_id: str) -> None:
    """Before the case is looked up, so that a refusal does not tell whether it exists."""
    if case_id.partition("-")[0] not in FOLLOWERS and by.roles.isdisjoint(OVERSIGHT):
        raise no_such_case()
    users.require(by, *followers(case_id))
