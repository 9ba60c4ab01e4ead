"""On the samples and the real encoders."""

from dataclasses import replace
from datetime import date
from functools import cache

import pytest

from engine.core.calibration.curve import NEVER
from engine.replies.retrieving import CAUTIOUS, LADDER, Search, default_threshold, own_trials
from kb.content.base import from_entries
from kb.samples import load_sample
from kb.search.index import Index
from models.cache import ModelCache
from tests.support.office import VECTORS, real_runtime

DAY = date(2026, 12, 1)


@cache
def index_of(sample):
    return Index(load_sample(sample), ModelCache(), VECTORS)


def found_in(index, text, threshold=None):
    return Search(index, DAY, real_runtime().signs, threshold).of_text(text)


@pytest.mark.parametrize(
    ("sample", "text", "entries"),
    [
        ("bank-en", "What's your deposit rate and are you open on Saturday?", "deposit-rate opening-hours"),
        ("bank-en", "Are you open on Saturday? What's your deposit rate?", "opening-hours deposit-rate"),
        ("bank-en", "I forgot my PIN. Also, what is the daily limit at cash machines?", "pin-reset cash-withdrawals"),
        ("bank-ru", "Какая ставка по вкладу и работаете ли вы в субботу?", "deposit-rate opening-hours"),
        ("bank-en", "What time do you close, and can I use the ATM at night?", "opening-hours"),
        ("bank-ru", "До скольки вы работаете и доступен ли ночью банкомат?", "opening-hours"),
        ("bank-en", "When do you open on Saturday? What are your weekend hours?", "opening-hours"),
        ("bank-en", "I can't remember my PIN. Can you help? What should I do?", "pin-reset"),
        ("bank-en", "My card snapped in half. How do I get a new one?", "card-replacement"),
    ],
)
def test_each_question_gets_one_answer(sample, text, entries):
    found = found_in(index_of(sample), text)
    assert ([*found.entries], found.candidates[0].entry, found.unanswered) == (entries.split(), found.entries[0], ())


@pytest.mark.parametrize(
    ("sample", "answered", "left"),
    [
        ("bank-en", "Are you open on Saturday?", "Do you sell pet insurance?"),
        ("bank-en", "What is the deposit rate?", "Is it insured?"),
        ("bank-en", "What is the deposit rate?", "Do I pay tax on the interest?"),
        ("bank-ru", "Вы работаете в субботу?", "Есть ли у вас страховка для собак?"),
    ],
)
def test_a_question_with_no_answer_is_pointed_out(sample, answered, left):
    found = found_in(index_of(sample), f"{answered} {left}")
    assert (found.confident, len(found.entries), found.unanswered) == (False, 1, (left,))


def test_a_detail_named_to_the_letter_is_quoted():
    index = index_of("bank-ru")
    assert index.details(index.entries["personal-loan"], "Какая ставка по кредиту и какие документы нужны для заявки?")


def test_the_threshold_decides_for_two_questions_too():
    found = found_in(index_of("bank-en"), "When are you open? How much is a new card?", NEVER)
    assert (found.confident, found.entries, len(found.unanswered)) == (False, (), 2)
    assert {each.entry for each in found.candidates[:3]} >= {"opening-hours", "card-replacement"}


def test_own_trials_never_see_the_question_that_they_hold_out():
    index = index_of("bank-en")
    trials = own_trials(index)
    assert sum(right is not None for right, _ in index.held_out) == sum(
        len(e.questions) for e in index.entries.values()
    )
    assert sum(right is None for right, _ in index.held_out) == pytest.approx(len(trials) / 3, abs=1)
    assert 0.45 < sum(trial.right for trial in trials) / len(trials) < 0.62


def test_the_default_is_cautious_until_entries_have_enough_questions():
    entries = [replace(entry, questions=entry.questions[:4]) for entry in load_sample("bank-en").entries.values()]
    assert default_threshold(Index(from_entries("Bank", "", entries), ModelCache(), VECTORS)) == CAUTIOUS
    assert default_threshold(index_of("bank-en")) in LADDER[:-1]


def test_a_foreign_disclaimer_does_not_change_the_replys_language(office):
    view = office.draft("When are you open?\n\nЭто сообщение конфиденциально и предназначено только адресату.")
    assert (view.language, view.state) == ("en", "ready")


def test_two_answers_reach_the_reply_and_an_open_question_holds_it(office):
    both = office.draft("What's your deposit rate and are you open on Saturday?")
    assert "4.5%" in both.text
    assert "14:00" in both.text
    held = office.draft("Are you open on Saturday? Do you sell pet insurance?")
    assert (held.state, held.reasons) == ("needs_staff", ("question_unanswered",))


def test_a_question_stays_pointed_out_until_staff_choose_an_entry_for_it(office):
    case = office.draft("What's your deposit rate? Are you open on Saturday?").id
    one = office.replies.choose_entry(office.drafter, case, "deposit-rate")
    assert (one.state, one.unanswered) == ("needs_staff", ("Are you open on Saturday?",))
    both = office.replies.choose_entry(office.drafter, case, "opening-hours", add=True)
    assert (both.state, both.unanswered) == ("ready", ())

    case = office.draft("Are you open on Saturday? Do you sell pet insurance?").id
    assert office.replies.choose_entry(office.drafter, case, "personal-loan", add=True).unanswered == ()


@pytest.mark.parametrize(
    ("subject", "text", "entry"),
    [
        ("Deposit rate", "Hello, how much is it?", "deposit-rate"),
        ("Are you open on Saturday?", "Thanks", "opening-hours"),
        ("Deposit rate", "Are you open on Saturday?", "opening-hours"),
        ("Re: Deposit rate", "Thanks!\n\nOn Mon, I wrote:\n> What is the deposit rate?", None),
    ],
)
def test_the_subject_line_counts_where_the_message_names_no_subject(office, subject, text, entry):
    view = office.draft(text, subject=subject)
    assert [each.id for each in view.entries] == [entry] * bool(entry)
