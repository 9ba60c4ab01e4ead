"""The policy, changes and their trials, golden sets, second looks, and how sure the search must be."""

from engine.api.calls import command, query
from engine.core.calibration.curve import Point, Threshold
from engine.core.calibration.thresholds import DEFAULT, Choice, Measurement
from engine.policy.change import STAGES, Change, State
from engine.quality.changes.policy_form import Place, PolicyFields, PolicyForm, check
from engine.quality.evaluation.golden import GoldenItem, GoldenSet
from engine.quality.evaluation.results import GRADES, ChangedItem, Grade, Result, Verdict, tally
from engine.replies.calibration import ENOUGH_CASES, Evidence, SearchCalibration, Standing

policy_fields = query(PolicyForm.read)
publish_policy_fields = command(PolicyForm.publish)

level_in_force = query(SearchCalibration.standing)
