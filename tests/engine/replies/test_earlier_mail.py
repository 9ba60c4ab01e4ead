"""A quotation with no marks hides nothing serious, and the office's own words in it raise no alarm."""

import pytest

from engine.base.errors import InputError
from engine.formats.message import Message
from engine.intake.message_files import read_file
from engine.policy.rules import parse_policy, starter_policy

HOURS = "What are your opening hours?"
HEADING = "From: Bank <desk@bank.example>\nSent: Monday\nSubject: Cards"
EMERGENCY = "Grandad has chest pain and cannot breathe."


def quoting(letter, below="", above=HOURS):
    return f"{above}\n\n{HEADING}\n\n{letter}\n\nKind regards,\nThe Bank\n\n{below}"


def triage(office, text, sender=""):
    return office.workspace.message_reader.triage(office.drafter, Message(text=text, sender=sender), quick=True)


def test_what_is_serious_counts_in_and_under_an_unmarked_quotation(office):
    assert "emergency" in triage(office, quoting("We open at nine.", f"P.S. {EMERGENCY}")).risks
    assert "emergency" in triage(office, quoting(f"We open at nine. {EMERGENCY}")).risks
    found = triage(office, quoting("We open at nine. Somebody has stolen the card and taken money."))
    assert "fraud" in found.risks and "stolen" not in (found.model_text or "")


def test_the_offices_own_words_are_no_risk_wherever_they_stand(office):
    ours = []
    for language in ("en", "ru"):
        wording = parse_policy(starter_policy()).templates(language)
        alarming = (wording.emergency, wording.self_harm, wording.serious.scam, wording.serious.bereavement)
        ours += [each.replace("{number}", wording.emergency_number) for each in alarming]
    advice = ["If you have chest pain or cannot breathe, call 999.", "При боли в груди и одышке звоните 103."]
    for words in (*ours, *advice):
        found = triage(office, quoting(words, f"P.S. {words}"))
        assert (found.risks, found.model_text) == ((), HOURS), words


def test_a_message_that_the_office_has_read_raises_no_second_alarm(office):
    office.draft(EMERGENCY, sender="ann@mail.example")
    assert triage(office, quoting(EMERGENCY), "ann@mail.example").risks == ()
    assert "emergency" in triage(office, quoting(EMERGENCY), "tom@mail.example").risks


def test_a_folder_is_refused_with_the_ways_to_take_it_in(tmp_path):
    with pytest.raises(InputError, match="watched folder"):
        read_file(tmp_path)
