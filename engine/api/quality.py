"""The policy, changes and their trials, golden sets, second looks, and how sure the search must be."""

from dataclasses import dataclass
from pathlib import Path

from engine.admin import shipped_sets
from engine.api.calls import command, query
from engine.api.host import Host
from engine.base import Person, Role
from engine.core import needs
from engine.core.calibration.curve import Point, Threshold
from engine.core.calibration.thresholds import DEFAULT, Choice, Measurement
from engine.policy.change import STAGES, Change, State
from engine.quality.changes.policy_form import Place, PolicyFields, PolicyForm, check
from engine.quality.changes.service import Changes, ChangeView, Difference, Trial, changed_lines
from engine.quality.evaluation.golden import GoldenItem, GoldenSet, shipped
from engine.quality.evaluation.results import GRADES, ChangedItem, Grade, Result, Verdict, tally
from engine.quality.evaluation.service import READERS, Evaluation, Preview, Progress
from engine.replies.calibration import ENOUGH_CASES, Evidence, LevelInForce, SearchCalibration
from engine.replies.data import Wording
from engine.replies.learning import Example, Learning, Proposal
from engine.replies.rollout import Side
from engine.replies.second_look import OVERSEERS, Look, LookState, SecondLooks, Tally, total
from engine.replies.views import ReplyView
from engine.store import exports
from engine.workspace import Workspace
from kb.samples import SAMPLES
from models.catalogue import DEFAULT_DRAFT, find

LISTED = 200

policy_text, publish_policy = query(PolicyForm.text), command(Changes.propose_policy)
policy_fields, publish_policy_fields = query(PolicyForm.read), command(PolicyForm.publish)

changes, change, try_change = query(Changes.listing), query(Changes.view), command.backlog(Changes.try_out)
accept_regressions, advance, roll_back = command(Changes.accept), command(Changes.advance), command(Changes.roll_back)

read_set, preview_set = query.slow(Evaluation.read), query.backlog(Evaluation.preview)
adopt_file, adopt_sample = command.model(Evaluation.adopt_file), command(Evaluation.adopt_sample)
try_set = query.backlog(Evaluation.try_live)
export_set, save_report = command(Evaluation.export), command(Evaluation.save_report)

looks, problems = query(SecondLooks.waiting), query(SecondLooks.problems)
strata, decide = query(SecondLooks.strata), command(SecondLooks.decide)

level_in_force, level_choices = query(SearchCalibration.in_force), query(SearchCalibration.choices)
measure, choose_level = query.backlog(SearchCalibration.evidence), command.model(SearchCalibration.choose)

corrections, examples = query(Learning.proposals), query(Learning.examples)
learn, decline, retire = command.model(Learning.accept), command(Learning.decline), command(Learning.retire)


@dataclass(frozen=True)
class ChangesPage:
    changes: list[Change]
    golden: GoldenSet | None
    view: ChangeView | None
    sample: bool  # there is no golden set, and a shipped one fits


@query
@needs(*READERS)
def changes_page(workspace: Workspace, by: Person, wanted: str | None) -> ChangesPage:
    """With a view of the `wanted` change: of none if that is empty, and of the first open one if it is None."""
    listed, golden = workspace.changes.listing(by, LISTED), workspace.evaluation.golden(by)
    wanted = next((each.id for each in listed if each.open), "") if wanted is None else wanted
    view = workspace.changes.view(by, wanted) if wanted else None
    return ChangesPage(listed, golden, view, not golden and bool(workspace.evaluation.sample_name()))


@dataclass(frozen=True)
class Sample:
    looks: list[Look]  # only for an approver
    strata: list[Tally]
    look: Look | None
    view: ReplyView | None


@query
@needs(*OVERSEERS)
def sample(workspace: Workspace, by: Person, wanted: str) -> Sample:
    """With the reply of the `wanted` case, or else of the first that waits."""
    second, judges = workspace.second_looks, Role.APPROVER in by.roles
    waiting, wrong = (second.waiting(by, LISTED), second.problems(by, LISTED)) if judges else ([], [])
    look = next((each for each in waiting + wrong if each.case == wanted), next(iter(waiting), None))
    return Sample(waiting + wrong, second.strata(by), look, workspace.replies.view(by, look.case) if look else None)


@query
@needs(Role.ADMIN)
def lessons(workspace: Workspace, by: Person) -> list[Proposal | Example]:
    return [*workspace.learning.proposals(by), *workspace.learning.examples(by)]


@query.public
def shipped_set(host: Host, name: str) -> GoldenSet:
    return shipped(name)


@query.backlog.public
def try_shipped(host: Host, name: str, wording: Wording, model: str | None, progress: Progress | None = None) -> Result:
    return shipped_sets.run_shipped(name, find(model or DEFAULT_DRAFT, "draft").name, host.runtime, wording, progress)


@command.public
def save_shipped_report(host: Host, path: Path, html: str) -> None:
    exports.save(path, html, host.home)
