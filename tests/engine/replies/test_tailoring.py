import re

import pytest

from engine.base.errors import ConflictError, RefusedError
from engine.formats.message import Message
from engine.policy.rules import parse_policy, starter_policy
from engine.replies import tailoring
from engine.replies.generated_sentence import objection
from models.errors import ModelFaultError

MESSAGE = "Hello, this is Helen Marsh, phone 202-555-0178. Are you open on Saturday?"
SENTENCE = "Thank you for asking whether we are open on Saturday."


ASKING = "Thank you for asking about the"


def tailored(office, text=MESSAGE):
    received = office.replies.receive(office.drafter, Message(text=text), new=True, wording="tailored")
    return office.replies.run(office.drafter, received.case)


def written(office):
    return [request for request in office.model.requests if request.schema]


def own(view):
    return [part.text for part in view.parts if part.source == "model"]


def details(office, view):
    return next(record.details for record in office.workspace.audit_log.records(case=view.id) if record.step == "draft")


def test_the_sentence_replaces_the_opening_and_needs_a_second_signature(office):
    plain = office.draft(MESSAGE)
    office.model.requests.clear()
    office.model.answer = {"sentence": SENTENCE}
    view = tailored(office)
    assert own(view) == [SENTENCE] and view.text == plain.text.replace("Thank you for your message.", SENTENCE)
    assert (plain.state, view.state, view.reasons, view.notice) == (
        "ready",
        "awaiting_approval",
        ("model_words",),
        None,
    )
    [request] = written(office)
    assert request.user == view.model_text and "Helen" not in request.user and not request.context
    assert details(office, view)["model_parts"] == 1
    with pytest.raises(RefusedError):
        office.replies.approve(office.drafter, view.id)
    assert office.replies.approve(office.approver, view.id).state == "sent"


def test_a_dropped_sentence_is_counted_and_kept_nowhere(office):
    office.model.answer = {"sentence": "Thank you for asking about your waived fee."}
    view = tailored(office)
    assert (view.state, view.notice, view.held, own(view)) == ("ready", "dropped_promise", False, [])
    assert view.text == office.draft(MESSAGE).text
    assert details(office, view)["dropped_promise"] == 1
    assert "waived" not in office.replies.cases.get(view.id).data.model_dump_json()


def test_an_opening_about_quoted_mail_is_dropped(office):
    office.model.answer = {"sentence": "Thank you for asking about your mortgage."}
    assert tailored(office, f"{MESSAGE}\n\n> Your mortgage papers are ready.").notice == "dropped_new_fact"
    assert "mortgage" not in written(office)[0].user


def test_a_held_draft_gets_no_words_of_the_models(office):
    office.model.answer = {"sentence": SENTENCE}
    view = tailored(office, f"{MESSAGE} Do you sell pet insurance?")
    assert (view.state, view.notice, own(view)) == ("needs_staff", "tailoring_held", [])


def test_a_language_that_the_model_does_not_write_stays_approved(make_office):
    office = make_office("bank-ru")
    view = tailored(office, "Вы работаете в субботу?")
    assert (view.state, view.notice, own(view)) == ("ready", "tailoring_language", [])
    assert written(office) == []


def test_a_model_that_writes_russian_is_asked_in_russian(make_office):
    office = make_office("bank-ru")
    office.workspace.settings.use_model(office.admin, "qwen3-4b")
    office.model.answer = {"sentence": "Спасибо за вопрос о работе в субботу."}
    assert own(tailored(office, "Вы работаете в субботу?")) == ["Спасибо за вопрос о работе в субботу."]


def test_a_policy_rule_asks_for_it(office):
    rule = "rules:\n  - {id: warm, when: {risk: fraud}, then: tailor}\n"
    office.workspace.policies.publish(office.admin, starter_policy().replace("\nrules:\n", f"\n{rule}"))
    sorry = "We are sorry to hear that your card was stolen."
    office.model.answer = {"sentence": sorry}
    view = office.draft("My card was stolen. Please block the card!")
    assert own(view) == [sorry] and details(office, view)["tailor_rules"] == ["warm"]
    pattern = office.model.requests[-1].schema["properties"]["sentence"]["pattern"]
    assert re.fullmatch(pattern, sorry) and not re.fullmatch(pattern, "Thank you for asking about your stolen card.")
    assert own(office.draft(MESSAGE)) == []


def test_rewording_keeps_the_chosen_entry_and_can_be_undone(office):
    view = office.draft("Do you buy old silver coins?")
    with pytest.raises(ConflictError):
        office.replies.reword(office.drafter, view.id, "tailored")
    plain = office.replies.choose_entry(office.drafter, view.id, "address")
    office.model.answer = {"sentence": "Thank you for asking about old silver coins."}
    view = office.replies.reword(office.admin, view.id, "tailored")
    assert (view.entry.id, view.wording, view.state) == ("address", "tailored", "awaiting_approval")
    with pytest.raises(RefusedError, match="another person"):
        office.replies.approve(office.admin, view.id)
    view = office.replies.reword(office.drafter, view.id, "approved")
    assert (view.text, view.state) == (plain.text, "ready")


def test_a_fault_leaves_the_approved_answer_with_a_person(office):
    office.model.fault = ModelFaultError("The model stopped unexpectedly ({cause}).", cause="test")
    view = tailored(office)
    assert (view.state, view.reasons, view.has_answer, own(view)) == ("needs_staff", ("model_fault",), True, [])


@pytest.mark.parametrize("language", tailoring.VOICES)
def test_the_examples_obey_the_rules_that_they_teach(language):
    pattern = tailoring.request("", language).schema["properties"]["sentence"]["pattern"]
    for message, sentence in tailoring.VOICES[language].examples:
        assert re.fullmatch(pattern, sentence)
        assert objection(sentence, message, parse_policy(starter_policy())) is None, sentence


def test_the_real_model_writes_the_same_opening_twice(make_office):
    office = make_office(real=True)
    first, second = tailored(office), tailored(office)
    assert first.text == second.text and first.generated_tokens and not first.fault
    assert bool(own(first)) != bool(first.notice)


def test_a_slip_of_wording_gets_one_more_try_in_the_customers_own_words(office):
    office.model.answer = {"sentence": "Thank you for asking about your mortgage."}
    office.model.requests.clear()
    view = tailored(office, "Hello, this is Helen Marsh. What is the deposit rate for two years?")
    assert details(office, view)["dropped_new_fact"] == 2
    pattern = written(office)[1].schema["properties"]["sentence"]["pattern"]
    fits = [
        word for word in ("deposit rate", "mortgage", "two", "helen", "my") if re.match(pattern, f"{ASKING} {word}.")
    ]
    assert fits == ["deposit rate"]
