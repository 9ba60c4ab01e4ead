"""A case of any workflow: reading it, deciding on it, and asking why it came out as it did."""

from dataclasses import dataclass
from typing import Annotated, Any, Union, get_args

from pydantic import BeforeValidator, Discriminator, GetCoreSchemaHandler, Tag, WrapSerializer

from engine.api.calls import command, query
from engine.base import OVERSIGHT, InputError, Person, Role
from engine.core import needs
from engine.core.versions import Version
from engine.core.workflow import case_number
from engine.core.workflow.module import Replay
from engine.policy.rules import Rule
from engine.proof import explaining
from engine.proof.explaining import PURPOSES, Explanations
from engine.replies.explaining import ReplyFacts, ReplyTexts
from engine.workspace import WORKFLOWS, Workspace

FOLLOWERS = {each.workflow.prefix: each.followers for each in WORKFLOWS}
ANY_FOLLOWER = tuple(role for role in Role if any(role in roles for roles in FOLLOWERS.values()))


@dataclass(frozen=True)
class OneOf:
    """The types that the workflows give for one parameter of `WorkflowModule`. Each crosses as its kind and value."""

    place: int

    def kinds(self) -> dict[str, type]:
        given = (get_args(vars(each)["__orig_bases__"][0])[self.place] for each in WORKFLOWS)
        return {kind.__name__: kind for each in (*given, type(None)) for kind in get_args(each) or [each]}

    def __get_pydantic_core_schema__(self, source: object, handler: GetCoreSchemaHandler) -> Any:
        unwrapped = BeforeValidator(lambda crossed: crossed["value"])
        members = tuple(Annotated[kind, unwrapped, Tag(name)] for name, kind in self.kinds().items())
        chosen = Discriminator(lambda each: each["kind"] if isinstance(each, dict) else type(each).__name__)
        wrapped = WrapSerializer(lambda each, dump: {"kind": type(each).__name__, "value": dump(each)})
        return handler.generate_schema(Annotated[Union[members], chosen, wrapped])  # noqa: UP007


CaseView = Annotated[object, OneOf(1)]
Explanation = explaining.Explanation[Annotated[object, OneOf(2)], Annotated[object, OneOf(3)]]


def followers(case_id: str) -> tuple[Role, ...]:
    return FOLLOWERS.get(case_id.partition("-")[0], OVERSIGHT)


# Who may make these calls depends on the case, so its workflow checks the roles.


@query
@needs(*Role)
def view(workspace: Workspace, by: Person, case_id: str) -> CaseView:
    return workspace.workflows.decider(case_id).view(by, case_id)


@command.slow
@needs(*Role)
def approve(workspace: Workspace, by: Person, case_id: str, seen: str | None, reason: str = "") -> CaseView:
    """Only a month's close, or its reopening, keeps a `reason` with its signature."""
    if (decider := workspace.workflows.decider(case_id)) is workspace.closes:
        return workspace.closes.approve(by, case_id, seen, reason)
    if reason:
        raise InputError(
            "{case} is not signed, because only a month's close takes a reason. Leave it out.", case=case_id
        )
    return decider.approve(by, case_id, seen=seen)


@command
@needs(*Role)
def reject(workspace: Workspace, by: Person, case_id: str, reason: str, seen: str | None) -> CaseView:
    return workspace.workflows.decider(case_id).reject(by, case_id, reason, seen=seen)


@query
@needs(*Role)
def explain(workspace: Workspace, by: Person, case_id: str, reveal_for: str | None = None) -> Explanation:
    """With one of `PURPOSES`, the case's texts too."""
    if reveal_for is None:
        return workspace.explanations.explain(by, case_id)
    return workspace.explanations.reveal(by, case_id, reveal_for)


replay = query.model(Explanations.replay)
