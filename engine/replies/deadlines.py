"""The day by which a complaint or a request about personal data must be answered."""

from datetime import date, timedelta

from engine.policy.rules import Policy
from engine.replies.data import Reply

# The stricter of 152-FZ and the GDPR: to show what is held, to erase it, and to stop marketing.
ACCESS_WORKING_DAYS, ERASURE_DAYS = 10, 30


def due(reply: Reply, policy: Policy, received: date) -> date | None:
    days = {
        "complaint": _working_days_after(received, policy.complaint_days),
        "data_access": _working_days_after(received, ACCESS_WORKING_DAYS),
        "data_erase": received + timedelta(ERASURE_DAYS),
        "data_stop": received,
    }
    return min((day for sign, day in days.items() if reply.reading and reply.reading.shows(sign)), default=None)


def _working_days_after(day: date, count: int) -> date:
    """Public holidays count as working days, which can only make the date early."""
    while count:
        day += timedelta(1)
        count -= day.weekday() < 5
    return day
