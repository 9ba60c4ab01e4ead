"""Booking rules and habits, and confirming at once the proposals that leave no doubt."""

from engine.api.calls import command, query
from engine.payments.booking.service import MAX_TEXT, BookingRules, RuleRow, Taken, Trial
from engine.payments.booking.terms import Rule, Terms
from engine.payments.confirming import Confirmations, Confirmed, SureLine, totals

rules = query.slow(BookingRules.listing)
accounts = query(BookingRules.choices)
rule = query(BookingRules.rule)
rule_like = query(BookingRules.like)
try_rule = query.slow(BookingRules.trial)
add_rule = command(BookingRules.add)
change_rule = command(BookingRules.change)
remove_rule = command(BookingRules.remove)

sure = query.slow(Confirmations.sure)
confirm = command.slow(Confirmations.confirm)
undo = command.slow(Confirmations.undo)
