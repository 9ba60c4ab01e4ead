"""The model proposes example questions, and only a person puts them into the knowledge base."""

from threading import Event

import pytest

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.quality.authoring.form import Form
from kb.content.base import from_entries
from models.errors import CancelledError, TokenBudgetError

HOURS = Form(id="hours", questions="When are you open?", answer="We open at 9 and close at six, Monday to Friday.")
PARKING = Form(id="parking", questions="Is there parking?", answer="Park your car behind the building.")
RUSSIAN = Form(id="ru", questions="Где вы находитесь?", answer="Мы находимся у вокзала.")


@pytest.fixture
def shop(make_office):
    office = make_office(None)
    entries = [form.entry() for form in (HOURS, PARKING, RUSSIAN)]
    office.workspace.knowledge.publish(office.admin, from_entries("Shop", "", entries))
    return office, office.workspace.suggestions


def test_code_sifts_and_a_person_accepts_into_the_unpublished_version(shop):
    office, suggestions = shop
    good = ("What time do you close?", "Are you open until 6?")
    bad = ["When are you open", "What time do you close.", "Are you open at 7?", "Are you open until eleven?"]
    bad += ["Когда вы открыты?", "Where do I park my car?", "We open at 9 and close at six."]
    office.model.answer = {"questions": [*good, *bad]}
    told = []
    suggestions.suggest(office.admin, ("hours",), progress=lambda done, count, found: told.append(found))
    [found] = filter(None, told)
    authoring = office.workspace.authoring
    assert (found.questions, found.dropped, authoring.review(office.admin).edits) == (good, len(bad), [])
    for _ in range(2):
        entry = suggestions.accept(office.admin, "hours", good).entry
    assert (entry.questions, entry.answer) == ((HOURS.questions, *good), HOURS.answer)
    assert len(office.workspace.knowledge.active().entries["hours"].questions) == 1
    assert [entry.id for entry in suggestions.entries(office.admin)] == ["parking"]


def test_a_run_outlives_a_rambling_answer_and_stops_between_entries(shop):
    office, suggestions = shop
    office.model.fault, cancel = TokenBudgetError("Too long."), Event()
    told = []

    def progress(done, count, found):
        if found:
            told.append(found.questions)
            cancel.set()

    with pytest.raises(CancelledError):
        suggestions.suggest(office.admin, progress=progress, cancel=cancel)
    assert told == [()]


def test_refusals(shop):
    office, suggestions = shop
    for error, by, key in (
        (RefusedError, "drafter", "hours"),
        (RefusedError, "admin", "ru"),
        (InputError, "admin", "x"),
    ):
        with pytest.raises(error):
            suggestions.suggest(getattr(office, by), (key,))
    office.workspace.authoring.remove(office.admin, "hours")
    with pytest.raises(ConflictError):
        suggestions.accept(office.admin, "hours", ["What time do you close?"])
