"""Promise 2, the answers. The encoders are real; the scripted model says what a test sets."""

from dataclasses import replace

import numpy as np
import pytest

from engine.formats.message import Message
from engine.language.judge import CROWDED_MOST, Judge, judge_of, weights_file
from engine.replies.judge import examples, fit
from engine.replies.judge.examples import Example
from engine.replies.questions import questions_in, shortened
from kb.content.base import from_entries
from kb.samples import load_sample
from kb.search.index import Index
from models.cache import ModelCache
from models.catalogue import DEFAULT_DRAFT, QUICK_DRAFT
from models.gateway import Generation, Request
from tests.support.office import SCRIPTED_JUDGE, VECTORS

HOURS = "What are your opening hours?"


def outcomes(view):
    return [(each.entry.id if each.entry else None, each.doubt) for each in view.asked]


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        ("I forgot my PIN. Can you help?", [("I forgot my PIN. Can you help?", "")]),
        ("I am moving. How do I close my account?", [("I am moving. How do I close my account?", "")]),
        (
            "Sending money to Spain. How much does it cost and how long will it take?",
            [
                ("Sending money to Spain. How much does it cost", ""),
                ("Sending money to Spain. how long will it take?", ""),
            ],
        ),
        (
            "What is the deposit rate? Is it insured?",
            [("What is the deposit rate?", ""), ("Is it insured?", "What is the deposit rate?")],
        ),
        ("Пришлите выписку. Вы работаете в субботу?", [("Пришлите выписку.", ""), ("Вы работаете в субботу?", "")]),
    ],
)
def test_each_question_keeps_what_it_leans_on(text, questions):
    assert [(each.whole, each.earlier) for each in questions_in(text, text)] == questions


def test_a_long_story_keeps_its_question():
    story = " ".join(f"On day {number} it rained again." for number in range(60))
    kept = shortened(f"{story} {HOURS} {story}")
    assert HOURS in kept and len(kept) < 500


def test_the_models_no_takes_the_entry_away(office):
    office.model.answers = -30
    view = office.draft(HOURS)
    assert (view.state, view.entries, view.unanswered) == ("needs_staff", (), (HOURS,))
    [request] = office.model.requests
    assert HOURS in request.user and view.candidates[0].answer in request.context


def test_a_doubt_quotes_the_entry_for_a_person_to_check(office):
    office.workspace.runtime.judge = lambda name: replace(SCRIPTED_JUDGE, sure=99)
    view = office.draft(HOURS)
    assert (view.state, view.reasons, outcomes(view)) == (
        "needs_staff",
        ("check_answer",),
        [("opening-hours", "unsure")],
    )
    assert not office.workspace.message_reader.triage(office.drafter, Message(text=HOURS)).confident
    assert office.replies.edit(office.drafter, view.id, view.text).state == "ready"


@pytest.mark.parametrize(("said", "state"), [(3, "ready"), (-3, "needs_staff")])
def test_a_close_call_is_settled_beside_the_entrys_nearest_example(office, said, state):
    scale = np.zeros(3)
    office.workspace.runtime.judge = lambda name: replace(SCRIPTED_JUDGE, answer_scale=scale, alike_weight=1)
    office.model.alike = said
    view = office.draft("Is the branch open on a Saturday?")
    first, second = office.model.requests
    assert view.state == state and first.context
    example, question = second.user.splitlines()[:2]
    assert "are you open on saturday" in example and "Is the branch open on a Saturday?" in question


@pytest.mark.parametrize("said", [30, -30])
def test_a_clear_call_is_not_asked_twice(office, said):
    office.workspace.runtime.judge = lambda name: replace(SCRIPTED_JUDGE, alike_weight=1)
    office.model.answers, office.model.alike = said, -said
    assert (office.draft(HOURS).state == "ready", len(office.model.requests)) == (said > 0, 1)


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Please don't block my card, I found it in my coat!", "negated"),
        ("Has my loan been approved?", "own_case"),
    ],
)
def test_even_the_models_yes_does_not_answer_these(office, text, doubt):
    office.model.answers = 30
    view = office.draft(text)
    assert (view.state, view.entries, outcomes(view)) == ("needs_staff", (), [(None, doubt)])


@pytest.mark.parametrize(
    "text", ["Thanks!", "Great, thank you very much.\n\n> We open at 9:00.", "Спасибо, всё понятно"]
)
def test_bare_thanks_get_no_draft(office, text):
    view = office.draft(text)
    assert (view.state, view.reasons, view.has_answer, view.asked) == ("needs_staff", ("only_thanks",), False, ())


def test_a_plain_command_is_not_taken_for_its_opposite(office):
    assert outcomes(office.draft("Please block the card!")) == [("lost-card", "")]


def test_quick_triage_asks_no_model(office):
    found = office.workspace.message_reader.triage(office.drafter, Message(text=f"{HOURS} Helen Marsh"), quick=True)
    assert (found.candidates[0], len(found.hidden), office.model.requests) == ("opening-hours", 1, [])


def test_a_model_that_cannot_judge_is_not_asked_and_the_search_is_more_cautious(office):
    assert judge_of(QUICK_DRAFT) is None
    office.workspace.runtime.judge = judge_of
    assert office.draft(HOURS).state == "ready"
    assert office.draft("What is the mortgage rate?").state == "needs_staff"
    assert office.model.requests == []


def test_reading_ahead_shows_the_model_each_entry_as_a_case_will(office):
    assert not all(office.workspace.message_reader.read_ahead(office.drafter, place) for place in range(99))
    ahead = {request.context for request in office.model.requests}
    office.draft(HOURS)
    assert office.model.requests[-1].context in ahead


def test_the_default_models_weights_are_for_these_prompts():
    with np.load(weights_file(DEFAULT_DRAFT)) as stored:
        assert str(stored["prompts"]) == examples.fingerprint()
    assert judge_of(DEFAULT_DRAFT).sure > judge_of(DEFAULT_DRAFT).likely


def test_a_fit_finds_what_the_model_knows_and_scores_as_it_was_measured():
    draws, truth = np.random.default_rng(0), [number % 2 == 0 for number in range(200)]
    leanings = draws.normal(5, 1, (200, 8)) + np.outer(truth, [4, 0, 0, 0, 0, 0, 0, 0])
    asked = [Example(Request("", str(number)), each, (draws.random(),)) for number, each in enumerate(truth)]
    answers = [Generation({"Same": 0.0}, 1, "", row) for row in leanings]
    found = fit.fitted(asked, lambda request: answers[int(request.user)])
    assert fit.auc(found.odds, found.truth) > 0.95 > 0.65 > fit.auc(found.alone, found.truth)
    judge = Judge(found.probe, found.scale, found.probe, found.scale, 0, 0)
    live = [judge.answered(answer, *each.beside, 0) for answer, each in zip(answers, asked, strict=True)]
    assert np.abs(live - found.odds).mean() < 0.5


def test_entries_that_differ_by_a_detail_raise_the_bar_for_green():
    def crowding(*subjects):
        wordings = ("How do I {}?", "I want to {}", "Help me {} please")
        some = load_sample("bank-en").entries["opening-hours"]
        entries = [
            replace(some, id=f"entry{place}", title=each, questions=tuple(text.format(each) for text in wordings))
            for place, each in enumerate(subjects)
        ]
        return Index(from_entries("Bank", "", entries), ModelCache(), VECTORS).crowding["en"]

    apart = crowding("find the branch", "change my password", "borrow for a car")
    close = crowding("top up by card", "top up by cash", "top up by transfer")
    assert SCRIPTED_JUDGE.among(apart).sure == SCRIPTED_JUDGE.sure < SCRIPTED_JUDGE.among(close).sure
    assert SCRIPTED_JUDGE.among(1.0).sure == SCRIPTED_JUDGE.sure + CROWDED_MOST
