from datetime import UTC, date, datetime, timedelta

import pytest

from engine.base.errors import RefusedError
from engine.replies import overview


def add(workspace, day, state, minutes=0, editors="[]", data="{}"):
    at = datetime(2026, 1, day, 0, 30).astimezone(UTC)
    row = {"workflow": "reply", "state": state, "revision": 1, "priority": 0, "editors": editors, "data": data}
    row |= {"created_at": at.isoformat(), "updated_at": (at + timedelta(minutes=minutes)).isoformat()}
    with workspace.store.transaction() as db:
        db["cases"].insert(row | dict.fromkeys(("created_by", "title", "reasons", "spent", "key"), ""))


def test_cases_count_in_the_period_of_their_arrival(make_office, monkeypatch):
    office = make_office(None)
    workspace = office.workspace
    monkeypatch.setattr(overview, "today", lambda: date(2026, 1, 7))
    add(workspace, 4, "sent", 5000)
    add(workspace, 5, "sent", 10)
    add(workspace, 5, "sent", 20, '["drafter"]', '{"rejection":{"by":"approver"}}')
    add(workspace, 7, "sent", 600)
    add(workspace, 7, "ready", data=r'{"text":"\"rejection\":{","rejection":null}')
    days, weeks, months = (workspace.overview.periods(workspace.user, unit) for unit in ("day", "week", "month"))
    assert [each.received for each in days] == [0, 0, 0, 1, 2, 0, 2]
    assert weeks[-1] == overview.Period(date(2026, 1, 5), 4, 3, 2, 1, pytest.approx(20, abs=0.01))
    assert (months[0].first, months[0].minutes, months[-1].received) == (date(2025, 2, 1), None, 5)
    with pytest.raises(RefusedError):
        workspace.overview.periods(office.drafter, "day")


def test_a_real_rejection_is_counted(office):
    view = office.draft("What are your opening hours?")
    office.replies.reject(office.approver, view.id, "Too short")
    assert office.workspace.overview.periods(office.workspace.user, "month")[-1].rejected == 1
