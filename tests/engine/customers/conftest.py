from threading import Event

import pytest

from engine.formats.message import Message
from engine.replies import steps


@pytest.fixture
def write(office):
    """A message, taken as far as its link. Gives the case's id."""

    def written(sender="", text="What are your opening hours?", **fields):
        cases = office.replies.cases
        case = cases.get(
            office.replies.receive(office.drafter, Message(text=text, sender=sender, **fields), new=True).case
        )
        return cases.commit(case, "system", "redact", steps.redact(office.replies.context, case, Event())).id

    return written


@pytest.fixture
def whose(office):
    return lambda case: office.replies.cases.get(case).customer_id


@pytest.fixture
def stopped(office):
    return lambda case: office.replies.context.obstacle(office.replies.cases.get(case)) == "consent_withdrawn"


@pytest.fixture
def customers(office):
    return office.workspace.customers
