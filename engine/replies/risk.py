"""How soon a case needs a person.

Its place in the queue has people meet the risky replies while their attention is fresh. A complaint or a request about
personal data also has a day by which it must be answered.
"""

from collections.abc import Iterable
from datetime import date, timedelta

from engine.policy.rules import Policy
from engine.replies.data import Reply

# A risk score stays below URGENT, so no pile of small risks outranks an urgent case, nor that an alarm.
URGENT, ALARM = 100, 200

# The weights are a judgement of the harm that a careless signature would do. They are fitted to nothing.
WEIGHTS = {
    **dict.fromkeys(("other_persons_data", "forbidden_promise", "unsourced_figure", "unknown_token"), 30),
    **dict.fromkeys(("legal_threat", "fraud", "third_party", "bereavement", "vulnerability"), 25),
    **dict.fromkeys(("medical", "was_medical", "delivery_unknown"), 25),
    **dict.fromkeys(("large_amount", "claimed_promise", "was_rejected"), 20),
    **dict.fromkeys(("staff_money", "staff_promise", "conditions_cut"), 20),
    **dict.fromkeys(("complaint", "data_request", "model_words", "new_personal_data"), 15),
    **dict.fromkeys(("staff_figure", "model_escalated"), 10),
}
OWN_RULE = 15  # an escalating rule of the organisation's own
MOST_FOR_WORDS = 20
WORDS_A_POINT = {"model": 2, "staff": 5}
# The stricter of 152-FZ and the GDPR: to show what is held, to erase it, and to stop marketing.
ACCESS_WORKING_DAYS, ERASURE_DAYS = 10, 30


def score(reply: Reply, reasons: Iterable[str]) -> int:
    escalating = reply.screening.escalate if reply.screening else ()
    found = sum(WEIGHTS.get(code, OWN_RULE if code in escalating else 0) for code in {*reasons, *escalating})
    words = sum(len(p.text.split()) / WORDS_A_POINT[p.source] for p in reply.parts if p.source in WORDS_A_POINT)
    return min(URGENT - 1, found + min(MOST_FOR_WORDS, int(words)))


def priority(reply: Reply, reasons: Iterable[str]) -> int:
    """Among alarms only the time waited counts."""
    if reply.alarm:
        return ALARM
    return (URGENT if reply.screening and reply.screening.urgent else 0) + score(reply, reasons)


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
