"""The values and pure functions that belong to no one area."""

from engine.base.money import places, to_decimal, to_minor
from engine.base.notes import N_, Day, Moment, Money, Month, Note, is_ours, parts_of
from engine.base.person import DRAFTERS, RELEASERS, STAFF, Role
from engine.base.values import now, today
from engine.core.jobs import News
from engine.core.users import User
from engine.core.workers import Lane
from engine.core.workflow.approvals import rejection_reason
from engine.core.workflow.deciding import case_number
from engine.customers.consent import FRONT_DESK
from engine.formats.amounts import parse_amount
from engine.formats.days import read_day
