"""The one way into the engine: a module for each area, with its calls and the values that they take and give.

What belongs to no one area is here.
"""

from engine.api.errors import (
    CODES,
    CancelledError,
    ConflictError,
    EngineError,
    Failure,
    InputError,
    NoTombstonesError,
    QuestionError,
    RefusedError,
    SignInError,
    cause_of,
    disk_errors,
)
from engine.base import DRAFTERS, N_, STAFF, Day, Moment, Money, Month, Note, Role, is_ours, now, parts_of, today
from engine.base.money import places, to_decimal, to_minor
from engine.core.jobs import News
from engine.core.users import User
from engine.core.workers import Lane
from engine.core.workflow import case_number
from engine.core.workflow.approvals import rejection_reason
from engine.customers.consent import FRONT_DESK
from engine.formats.amounts import parse_amount
from engine.formats.days import read_day
