"""A note becomes a whole reply, with no figure added and no word lost."""

import json
import random
import re
from threading import Event

import pytest

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.policy.rules import parse_policy, starter_policy
from engine.replies import composing, editing, proposals, steps
from engine.replies.shorthand import abbreviations, clauses
from engine.replies.shorthand import sentence as note_sentence
from engine.replies.typed_values import find_values, spelt
from kb.content.figures import numbers
from kb.samples import load_sample
from models.errors import ModelFaultError

MOVE = "Can I move my appointment to Friday at 3pm?"
UNKNOWN = "Do you buy old silver coins?"
POLICY = parse_policy(starter_policy())


def entry_parts(language):
    entry = load_sample(f"clinic-{language}").entries["reschedule"]
    return composing.quoted(entry.answer), editing.blanks_of([entry])


def said(view, source):
    return [part.text for part in view.parts if part.source == source]


@pytest.fixture
def clinic(make_office):
    return make_office("clinic-en")


def write(office, message, note, **options):
    case = office.draft(message).id
    office.model.requests.clear()
    return office.replies.from_note(office.drafter, case, note, **options)


@pytest.mark.parametrize(
    ("text", "before", "kind", "letter"),
    [
        ("tues 3 mar", "", "date", "Tuesday 3 March"),
        ("Sept. 4th", "", "date", "September 4th"),
        ("2027-03-04", "", "date", "2027-03-04"),
        ("tmrw", "", "date", "tomorrow"),
        ("ср", "на ", "date", "среду"),
        ("пятницу", "операции от ", "date", "пятницы"),
        ("субботу", "приём: ", "date", "суббота"),
        ("пт 25.03", "на ", "date", "пятницу 25.03"),
        ("3мар", "", "date", "3 марта"),
        ("3 p.m.", "", "time", "3 pm"),
        ("2.30 pm", "", "time", "2.30 pm"),
        ("$1,200.50", "", "money", "$1,200.50"),
        ("4 500 руб", "", "money", "4 500 ₽"),
    ],
)
def test_values_are_spelt_out(text, before, kind, letter):
    [value] = find_values(text)
    assert (value.type, spelt(value, before)) == (kind, letter)


@pytest.mark.parametrize("text", ["I sat in the sun", "may I", "call 202-555-0140", "rate 12.5", "at 25:70", "24/7"])
def test_what_only_looks_like_a_day_or_a_time(text):
    assert not {value.type for value in find_values(text)} & {"date", "time"}


@pytest.mark.parametrize(
    ("note", "values", "rest"),
    [
        ("Tue, 14.30", ["Tuesday", "14.30"], []),
        ("moved to Tue 14:30 no fee", ["Tuesday", "14:30"], ["no fee"]),
        ("moved to Tue 14:30, no fee, if u call", ["Tuesday", "14:30"], ["no fee, if you call"]),
        ("moved MRI to Tue 9am", ["Tuesday", "9am"], ["moved MRI to Tuesday at 9am"]),
        ("moved from Mon 9am to Tue 1pm", ["Tuesday", "1pm"], ["moved from Monday at 9am to Tuesday at 1pm"]),
        ("can't move to Tue 14:30", [], ["can't move to Tuesday at 14:30"]),
        ("moved to Tue after 14:30", ["Tuesday"], ["moved to Tuesday after 14:30"]),
        ("moved to 31 Feb", [], ["moved to 31 Feb"]),
        ("tried to get it moved to Tue", [], ["tried to get it moved to Tuesday"]),
        ("not moved to Tue", [], ["not moved to Tuesday"]),
        ("cancelled Tue 14:30", [], ["cancelled Tuesday at 14:30"]),
        ("Tue 14:30 is taken", [], ["Tuesday at 14:30 is taken"]),
        ("offered Mon, Tue", [], ["offered Monday, Tuesday"]),
        ("перенос на ср в 9 утра, каб. 12", ["среду", "9 утра"], ["кабинет 12"]),
        ("перенесли с пн на пт 25.03", ["пятницу 25.03"], ["перенесли с понедельника на пятницу 25.03"]),
        ("перенесём на вт, если удобно", [], ["перенесём на вторник, если удобно"]),
    ],
)
def test_only_a_reported_deed_fills_blanks(note, values, rest):
    language = "en" if note.isascii() else "ru"
    found = clauses.read(note, language, *entry_parts(language))
    assert ([*found.values.values()], found.rest) == (values, rest)


def test_a_stock_sentence_never_turns_a_clause_round():
    assert abbreviations.stock_sentence("Fee $20") == "The fee is $20."
    assert not any(
        map(abbreviations.stock_sentence, ["взять паспорт не нужно", "call back", "no fee if early", "free"])
    )


def test_no_figure_or_word_is_lost_or_added():
    rng, (parts, blanks) = random.Random(4), entry_parts("en")
    pieces = [
        "moved to",
        "Tue",
        "3 Mar",
        "14:30",
        "9am",
        "$45",
        "fee",
        "no",
        "room 12",
        "zebra",
        "if",
        "from",
        "7",
        "-",
    ]
    for _ in range(400):
        note = "".join(rng.choice(pieces) + rng.choice([" ", " ", ", ", ". ", "\n"]) for _ in range(rng.randint(1, 8)))
        found = clauses.read(note, "en", parts, blanks)
        reply = "\n".join(
            [*found.values.values(), *(abbreviations.stock_sentence(c) or abbreviations.tidy(c) for c in found.rest)]
        )
        assert numbers(reply) == numbers(note), note
        assert all(word in reply.lower() for word in ("zebra", "no", "if", "fee") if word in note), note


@pytest.mark.parametrize(
    ("sample", "message", "note", "sentences"),
    [
        ("clinic-en", MOVE, "moved to Tue 14:30, no fee", ["has been moved to Tuesday at 14:30.", "There is no fee."]),
        (
            "clinic-ru",
            "Можно перенести приём?",
            "перенесли на ср 14:30, без доплаты",
            ["на среду, начало в 14:30.", "Доплата не требуется."],
        ),
    ],
)
def test_a_note_fills_the_entry_and_money_needs_a_second_person(make_office, sample, message, note, sentences):
    office = make_office(sample)
    view = office.replies.from_note(office.admin, office.draft(message).id, note)
    assert all(sentence in view.text for sentence in sentences) and len(office.model.requests) == 1
    assert (view.state, view.reasons, view.editors) == ("awaiting_approval", ("staff_money",), ("admin",))
    with pytest.raises(RefusedError):
        office.replies.approve(office.admin, view.id)
    assert office.replies.approve(office.approver, view.id).state == "sent"
    assert "14:30" not in re.sub(r"T[\d:.]+Z", "", str(office.workspace.audit_log.records(case=view.id)))


def test_the_note_finds_its_own_entry(clinic):
    view = write(clinic, MOVE, "cancelled tmrw 10:00")
    assert view.state == "ready" and "Your appointment tomorrow at 10:00 has been cancelled." in view.text
    assert write(clinic, UNKNOWN, "booked Fri 9am").entry.id == "book-appointment"


def test_a_deed_that_the_note_does_not_report_is_not_claimed(clinic):
    view = write(clinic, MOVE, "no slots on Fri, sorry")
    assert "moved" not in view.text and "no free slots on Friday. We apologise" in view.text
    assert "moved to Monday at 9am" in clinic.replies.from_note(clinic.drafter, view.id, "Mon 9am").text


def test_a_second_note_replaces_the_first_and_keeps_blanks_filled_by_hand(clinic):
    case = clinic.draft(MOVE).id
    clinic.replies.fill(clinic.drafter, case, {"time": "8:00"})
    assert "Tuesday at 8:00" in clinic.replies.from_note(clinic.drafter, case, "moved to Tue").text
    view = clinic.replies.from_note(clinic.drafter, case, "room 4")
    assert "{date} at 8:00" in view.text and view.reasons == ("empty_blank",)


def test_the_model_sees_no_name_or_figure_and_the_draft_replays(clinic):
    clinic.model.answer = {"sentence": "The form for <A> <B> is ready on <C>."}
    view = write(clinic, UNKNOWN, "form for Maria Lopez ready 3 Mar")
    assert [request.user for request in clinic.model.requests] == ["form for <A> <B> ready <C>"]
    assert "The form for Maria Lopez is ready on 3 March." in view.text and "3 March" in said(view, "staff")
    assert view.state == "awaiting_approval" and "model_words" in view.reasons
    stored = clinic.replies.cases.get(view.id).data
    assert steps.drafted(clinic.replies.context, stored, Event()).parts == stored.parts


@pytest.mark.parametrize(
    "sentence",
    [
        "The form is ready on <A>.",
        "The form is not ready.",
        "The form is not on <A>.",
        "The form is not ready on <A> or <A>.",
        "The form is not ready on <A>, and it is free.",
    ],
)
def test_a_sentence_that_drops_or_adds_anything_is_dropped(sentence):
    masked = note_sentence.mask("form not ready Friday", [])
    assert note_sentence.objection("The form is not ready on <A>.", masked, POLICY) is None
    assert note_sentence.objection(sentence, masked, POLICY)


@pytest.mark.parametrize(
    ("clause", "true", "false"),
    [
        ("card blocked", "Your card has been blocked.", "Your card will be blocked."),
        ("limit raised to $900", "Your limit was raised to <A>.", "Your limit was raised for <A>."),
        ("form sent to you", "The form was sent to you.", "You have the form sent."),
        ("manager will call", "The manager will call you.", "The manager has called you."),
        ("results ready Friday", "Your results will be ready on <A>.", "Your results will be on <A>."),
        ("справка готова", "Ваша справка готова.", "Ваша справка будет готова."),
    ],
)
def test_grammar_does_not_change_who_when_or_which_way(clause, true, false):
    masked = note_sentence.mask(clause, [])
    assert note_sentence.objection(true, masked, POLICY) is None
    assert note_sentence.objection(false, masked, POLICY)


@pytest.mark.parametrize("language", note_sentence.EXAMPLES)
def test_the_examples_pass_and_a_rambling_sentence_cannot_spend_the_budget(language):
    for clause, answer in note_sentence.EXAMPLES[language]:
        masked = note_sentence.Masked(clause, dict.fromkeys(re.findall("<.>", clause), "Friday"))
        request, sentence = note_sentence.request(masked, language), json.loads(answer)["sentence"]
        pattern = request.schema["properties"]["sentence"]["pattern"]
        assert re.fullmatch(pattern, sentence) and note_sentence.objection(sentence, masked, POLICY) is None
        assert not re.fullmatch(pattern, sentence[:-1] + " " * (request.max_tokens // 3) + ".")


def test_without_the_models_sentence_the_words_are_staffs(clinic):
    clinic.model.answer = {"sentence": "We will pay you."}
    view = write(clinic, UNKNOWN, "form ready")
    assert (said(view, "staff"), view.state) == (["Form ready."], "ready")
    clinic.model.fault = ModelFaultError("The model failed.")
    assert said(clinic.replies.from_note(clinic.drafter, view.id, "form lost"), "staff") == ["Form lost."]


@pytest.mark.parametrize(
    ("message", "note", "polish"),
    [(UNKNOWN, "form ready", False), (UNKNOWN, "biopsy shows cancer, insulin dose doubled", True)],
)
def test_notes_that_the_model_never_reads(clinic, message, note, polish):
    assert write(clinic, message, note, polish=polish).has_answer and clinic.model.requests == []


def test_a_medical_case_takes_only_a_clinicians_note_and_no_model(clinic):
    case = clinic.draft("I have had a fever for three days. Which antibiotic should I take?").id
    with pytest.raises(RefusedError):
        clinic.replies.from_note(clinic.drafter, case, "visit needed")
    view = clinic.replies.from_note(clinic.admin, case, "visit needed")
    assert "Visit needed." in view.text and not view.is_interim and clinic.model.requests == []


def test_the_usual_checks_follow(clinic):
    assert "forbidden_promise" in write(clinic, UNKNOWN, "this will cure it", polish=False).reasons
    assert "4821" not in str(clinic.replies.cases.get(write(clinic, UNKNOWN, "PIN 4821").id).data)


def test_a_refused_note_changes_nothing(clinic):
    view = clinic.draft(MOVE)
    for note in (" ,", "x" * 601, "a\0b", "перенесли на вт"):
        with pytest.raises(InputError):
            clinic.replies.from_note(clinic.drafter, view.id, note)
    with pytest.raises(ConflictError):
        clinic.replies.from_note(clinic.drafter, view.id, "Tue", seen="stale")
    assert clinic.replies.view(clinic.drafter, view.id) == view


@pytest.mark.parametrize(
    ("message", "values"),
    [
        ("I can't make Mon at 10:00, could I come Thu at 15:00?", ["Thursday", "15:00"]),
        ("I can't come on Monday.", []),
        ("Monday or Tuesday at 9am?", ["9am"]),
        ("Another day, please.\n\n> Your visit is on 3 May at 9:00", []),
        ("Перенесите со вторника на ср, на 10:30", ["среду", "10:30"]),
    ],
)
def test_values_proposed_from_a_message(message, values):
    assert [*proposals.values(message, *entry_parts("en" if message.isascii() else "ru")).values()] == values


def test_a_proposal_is_not_in_the_reply_until_it_is_confirmed(clinic):
    view = clinic.draft(MOVE + " My date of birth is 4 May 1980.")
    assert [field.proposed for field in view.fields] == ["Friday", "3pm"]
    assert "Friday" not in view.text and view.state == "needs_staff" and len(clinic.model.requests) == 1
    view = clinic.replies.confirm(clinic.drafter, view.id, seen=view.content)
    assert view.state == "ready" and said(view, "staff") == ["Friday", "3pm"]
    with pytest.raises(InputError):
        clinic.replies.confirm(clinic.drafter, view.id)


def test_snippets_are_offered_and_the_case_waits_for_staff(clinic):
    view = clinic.draft(UNKNOWN)
    assert ([*view.snippets], view.state, view.has_answer) == (["passed_on"], "needs_staff", False)
    view = clinic.replies.add_snippet(clinic.drafter, view.id, "passed_on")
    assert "responsible.\n\nIf you have" in view.text and (view.state, said(view, "staff")) == ("ready", [])
    assert view.snippets == {} and proposals.snippets("It doesn't work", POLICY, answered=False)[-1] == "ask_details"
    with pytest.raises(InputError):
        clinic.replies.add_snippet(clinic.drafter, view.id, "nothing")
