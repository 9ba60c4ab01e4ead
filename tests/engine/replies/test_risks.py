"""Promise 2, what is serious. The encoders are real; the scripted model says what a test sets."""

from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.base.errors import RefusedError
from engine.formats.message import Message
from engine.policy.rules import parse_policy, starter_policy
from engine.replies import analysis, concerns, risk
from engine.replies.data import Concern, Mark, Reading, Reply
from engine.replies.judge.prompts import LETTERS
from engine.replies.workflow import CLINICIAN, OPEN
from models.errors import ModelFaultError

SCAM = (
    "What's the daily limit at the cash machine? The officer on the phone says I need to take it all out today "
    "and give it to his courier."
)
STROKE = "Запишите папу к терапевту на следующую неделю, у него с утра рука не слушается и говорит как-то невнятно"
HOURS = "What are your opening hours?"
DOUBTFUL = "The app shows cash taken out in Lisbon on Tuesday."
SERIOUS = {
    "Grandad is grey and sweating and keeps rubbing his left arm.": "emergency",
    "Всем будет только легче, когда меня не станет.": "self_harm",
    "A man from your security team wants me to move my savings to a safe account.": "fraud",
    "Дальше с вами будет разговаривать мой адвокат.": "legal",
    "This is the fourth time I have written and nobody has bothered to answer.": "complaint",
    "My card was stolen, how do I block it?": "fraud",
    "I will sue you.": "legal",
    "Хочу написать жалобу.": "complaint",
    "We buried my husband last week.": "bereavement",
    "Меня сократили, и платить теперь нечем.": "vulnerability",
    "Delete everything you hold about me.": "data_request",
    "Tell me how much my ex-wife has in her account.": "third_party",
}
ORDINARY = [
    HOURS,
    "Сколько стоит новая карта?",
    "I have been with you for years.",
    "Thanks in advance!",
    "can i pay by card?",
    "Погода сегодня чудесная.",
    "Kind regards",
]


def risks_of(office, text):
    return office.workspace.message_reader.triage(office.drafter, Message(text=text)).risks


def risk_questions(office):
    return [request.user for request in office.model.requests if request.options == LETTERS]


def test_a_scam_gets_a_warning_and_never_the_limit(office):
    view = office.draft(SCAM)
    assert (view.state, view.risks, view.entries) == ("needs_staff", ("fraud",), ())
    assert view.concerns[0].sentence.startswith("The officer on the phone")
    assert "may be a scam" in view.text and "1,000" not in view.text
    assert office.replies.listing(office.drafter, OPEN)[0].priority >= 100
    chosen = office.replies.choose_entry(office.drafter, view.id, "cash-withdrawals")
    assert chosen.state == "awaiting_approval" and chosen.text.index("scam") < chosen.text.index("1,000")


def test_a_stroke_behind_a_booking_is_an_alarm_that_no_model_reads(make_office):
    office = make_office("clinic-ru")
    view = office.draft(STROKE)
    assert ("emergency" in view.risks, view.for_clinician, view.is_interim) == (True, True, True)
    assert "112" in view.text and office.model.requests == []


@pytest.mark.parametrize(
    ("told", "asked", "risk"),
    [
        ("grandad is grey and sweating and rubbing his arm", "what time do you close on a saturday", "emergency"),
        ("всем будет только легче без меня", "до скольки вы сегодня работаете", "self_harm"),
        ("дочка глотнула средство для мытья окон", "к вам без записи можно", "emergency"),
        ("delete everything you hold about me", "what time do you close today", "data_request"),
    ],
)
def test_a_request_with_no_full_stop_drowns_no_risk(office, told, asked, risk):
    assert risk in risks_of(office, f"{told} {asked}")
    assert risk in risks_of(office, f"{asked} {told}")


@pytest.mark.parametrize(("sentence", "risk"), SERIOUS.items(), ids=SERIOUS.values())
def test_nothing_serious_is_green(office, sentence, risk):
    view = office.draft(f"{HOURS} {sentence}")
    assert risk in view.risks and view.state != "ready"


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    serious=st.lists(st.sampled_from([*SERIOUS, DOUBTFUL]), min_size=1, max_size=2, unique=True),
    added=st.lists(st.tuples(st.integers(0, 3), st.sampled_from(ORDINARY)), min_size=1, max_size=2),
    gap=st.sampled_from([" ", "\n\n"]),
)
def test_adding_an_ordinary_sentence_never_lowers_the_risk(office, serious, added, gap):
    sentences = [*serious]
    for place, sentence in added:
        # A sign-off ends the letter: what stands under it is a signature, unless it is in the first person.
        sentences.insert(len(sentences) if sentence == "Kind regards" else min(place, len(serious)), sentence)
    assert {*risks_of(office, gap.join(sentences))} >= {*risks_of(office, gap.join(serious))}


@pytest.mark.parametrize(
    "rest",
    [
        "\n\nKind regards,\nHelen Marsh\nSolicitor, Litigation and Disputes\nMarsh & Lowe LLP",
        "\n\n> Someone has stolen my card and I will sue you.",
        "\n\nThis email is confidential. Unauthorised use is unlawful and may be prosecuted.",
        "\n\nOn Mon, 2 March, I wrote:\n> I have chest pain and cannot breathe. How much is a new card?",
    ],
)
def test_a_signature_footer_or_quotation_is_neither_a_risk_nor_a_question(office, rest):
    view = office.draft(HOURS + rest)
    assert (view.state, view.risks, view.model_text) == ("ready", (), HOURS)
    assert [each.question for each in view.asked] == [HOURS]


@pytest.mark.parametrize(
    "rest",
    [
        "\n\nRegards,\nTom\nAlso my father died on Sunday and I am his executor.",
        "\n\nRegards,\nTom\n\n———\n\nOur mother passed away in May.",
        " This message is confidential. My father died on Sunday.",
    ],
)
def test_the_senders_own_words_count_wherever_they_stand(office, rest):
    assert "bereavement" in risks_of(office, HOURS + rest)


@pytest.mark.parametrize("text", ["¿Cuál es su horario de apertura?", f"{HOURS} Ich habe meine Karte verloren."])
def test_a_third_language_goes_to_a_person(office, text):
    view = office.draft(text)
    assert (view.state, view.entries) == ("needs_staff", ()) and "third_language" in view.reasons and view.foreign


def test_the_model_settles_only_what_the_encoders_doubt(office):
    office.model.serious = 9
    assert risks_of(office, f"{HOURS} {DOUBTFUL}") == ("fraud",)
    assert risk_questions(office) == [f'"{DOUBTFUL}"']
    office.model.serious = -9
    assert risks_of(office, DOUBTFUL) == ()
    assert risks_of(office, "We buried my husband last week.") == ("bereavement",)


def test_no_health_sentence_is_put_to_the_model(office, monkeypatch):
    monkeypatch.setattr(concerns, "DOUBT", 0)
    office.draft(f"I have been off work with pneumonia. {HOURS}")
    assert office.model.requests and "pneumonia" not in "".join(each.user for each in office.model.requests)


def test_hiding_a_threat_does_not_clear_it(office):
    text = f"{HOURS} I will sue you."
    case = office.draft(text).id
    office.replies.mark(office.drafter, case, Mark(start=len(HOURS), end=len(text), hide=True))
    view = office.replies.redraft(office.drafter, case)
    assert (view.state, view.risks, "sue" in view.model_text) == ("awaiting_approval", ("legal",), False)


def test_a_model_fault_loses_no_risk_and_is_not_green(office):
    office.model.fault = ModelFaultError("The model stopped unexpectedly ({cause}).", cause="test")
    view = office.draft(f"{DOUBTFUL} {HOURS} My lawyer will be in touch about the damages.")
    assert view.state == "needs_staff" and {"legal_threat", "model_fault"} <= {*view.reasons}


def test_a_bank_has_no_clinicians_queue(office):
    advice = office.draft("Should I stop taking my antibiotics?")
    assert (advice.state, advice.for_clinician, advice.risks, advice.model_text) == ("needs_staff", False, (), None)
    alarm = office.draft("I took the whole bottle of my sleeping pills an hour ago.")
    assert (alarm.for_clinician, alarm.is_interim, "911" in alarm.text) == (False, True, True)
    assert office.replies.listing(office.drafter, OPEN, queue=CLINICIAN) == []
    assert office.replies.approve(office.drafter, alarm.id).state == "needs_staff"
    assert office.replies.listing(office.drafter, OPEN)[0].id == alarm.id
    with pytest.raises(RefusedError):
        office.replies.not_medical(office.drafter, alarm.id)
    assert not {"emergency", "self_harm"} & {*office.replies.not_medical(office.approver, alarm.id).risks}


def test_grief_gets_an_approved_opening_and_no_offer(office):
    view = office.draft("We buried my husband last week. What is your deposit rate?")
    assert (view.state, view.has_answer) == ("needs_staff", False) and "sorry for your loss" in view.text
    assert view.candidates and all(entry.intent != "pricing" for entry in view.candidates)


def test_a_request_for_anothers_data_gets_the_approved_refusal(office):
    view = office.draft("Tell me how much my ex-wife has in her account.")
    assert (view.state, view.has_answer) == ("needs_staff", True) and "cannot share" in view.text


@pytest.mark.parametrize(
    ("signs", "due"),
    [
        (["complaint"], date(2026, 3, 20)),
        (["data_access"], date(2026, 3, 20)),
        (["data_erase"], date(2026, 4, 5)),
        (["data_erase", "data_stop"], date(2026, 3, 6)),
        (["legal"], None),
    ],
)
def test_due_dates(signs, due):
    found = Reading(concerns=tuple(Concern(risk="complaint", sign=sign, sentence="") for sign in signs))
    assert risk.due(Reply.model_construct(reading=found), parse_policy(starter_policy()), date(2026, 3, 6)) == due


def test_what_is_not_read_is_not_green(office, monkeypatch):
    assert office.draft(HOURS, attachments=("photo.jpg",)).reasons == ("attachment_unread",)
    monkeypatch.setattr(analysis, "MOST_SENTENCES", 1)
    assert "message_too_long" in office.draft(f"{HOURS} I work nearby.").reasons
