"""State tables, their runner, approvals and effects that happen once."""

from engine.core.workflow.cases import Cases, Row, case_number, no_such_case
from engine.core.workflow.definition import ERASED, Action, Case, Effort, Outcome, Step, Workflow, json_path
