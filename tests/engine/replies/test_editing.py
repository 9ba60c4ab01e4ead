import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.base.errors import ConflictError, InputError
from engine.replies.data import Mark, Part, Reply
from engine.replies.editing import rewrite
from engine.runtime import Runtime
from models.catalogue import CATALOGUE, DEFAULT_DRAFT, QUICK_DRAFT

RATE = "What is your deposit rate?"
CLOSING = "If you have any other"


def own_words(view):
    return [part.text for part in view.parts if part.source == "staff"]


def adding(office, view, words):
    return office.replies.edit(office.drafter, view.id, view.text.replace(CLOSING, f"{words}\n\n{CLOSING}"))


@pytest.mark.parametrize(
    ("words", "state", "reason"),
    [
        ("Do come and see us at desk 4.", "ready", None),
        ("For you it is 19%.", "awaiting_approval", "staff_money"),
        ("Для вас — без комиссии.", "awaiting_approval", "staff_money"),
        ("We will call you tomorrow.", "awaiting_approval", "staff_promise"),
        ("This is risk-free.", "needs_staff", "forbidden_promise"),
        ("This is risk free.", "needs_staff", "forbidden_promise"),
        ("Ask [PERSON_7] about it.", "needs_staff", "unknown_token"),
        ("Pay to card 4111 1111 1111 1111.", "needs_staff", "other_persons_data"),
        ("Write to someone@mail.example about it.", "awaiting_approval", "new_personal_data"),
        ("More words. " * 700, "needs_staff", "reply_too_long"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_staff_words_are_marked_and_checked(office, words, state, reason):
    view = adding(office, office.draft(RATE), words)
    assert (view.state, view.reasons) == (state, (reason,) if reason else ())
    assert own_words(view) == [words.strip()]


def test_another_customers_phone_stops_the_reply_and_their_own_does_not(office):
    office.draft(RATE, sender="202-555-0199")
    view = office.draft(RATE + " Call me on (202) 555-0166.")
    assert adding(office, view, "Is 202-555-0166 still your number?").state == "ready"
    assert adding(office, view, "Is 202-555-0199 still your number?").reasons == ("other_persons_data",)


def test_changing_a_figure_makes_its_sentence_staffs_and_undoing_restores_it(office):
    view = office.draft(RATE)
    edited = office.replies.edit(office.drafter, view.id, view.text.replace("4.5%", "5%"))
    assert edited.state == "awaiting_approval" and "5% a year for 12 months" in own_words(edited)[0]
    undone = office.replies.edit(office.drafter, view.id, view.text)
    assert (undone.state, own_words(undone)) == ("ready", [])


def test_a_rate_without_its_conditions_needs_a_second_signature(office):
    view = office.draft(RATE)
    cut = office.replies.edit(office.drafter, view.id, view.text.replace(" The minimum amount is $500.", ""))
    assert (cut.state, cut.reasons) == ("awaiting_approval", ("conditions_cut",))


def test_deleting_a_word_leaves_no_approved_sentence():
    known = [[Part(source="kb", text="Interest is not paid. Call us.")]]
    assert rewrite("Interest is paid. Call us.", known)[0] == Part(source="staff", text="Interest is paid.")


@given(st.text("ab A.!\n{}1%", max_size=60), st.text("ab A.!\n{}1%", max_size=60))
def test_parts_add_up_to_the_edited_text(approved, edited):
    parts = rewrite(edited.strip(), [[Part(source="kb", text=approved)]])
    assert "".join(part.text for part in parts) == edited.strip()
    assert all(not part.text.strip() for part in parts if part.source == "template")


def test_an_edit_over_a_colleagues_edit_is_refused(office):
    view = office.draft(RATE)
    adding(office, view, "Do call in.")
    with pytest.raises(ConflictError):
        office.replies.edit(office.admin, view.id, "Something else.", seen=view.content)


def test_blanks_hold_the_reply_until_they_are_filled(make_office):
    office = make_office("clinic-ru")
    view = office.draft("Можно перенести мою запись на другой день?")
    assert (view.state, view.reasons) == ("needs_staff", ("empty_blank",))
    with pytest.raises(InputError, match="needs a time"):
        office.replies.fill(office.drafter, view.id, {"время": "25:99"})
    view = office.replies.fill(office.drafter, view.id, {"дата": "14 марта"})
    view = office.replies.edit(office.drafter, view.id, view.text + "\nХорошего дня!")
    view = office.replies.fill(office.drafter, view.id, {"время": "14:30"})
    assert view.state == "ready" and own_words(view) == ["14 марта", "14:30", "Хорошего дня!"]


def test_a_money_blank_needs_a_second_signature(office):
    view = office.replies.choose_entry(office.drafter, office.draft(RATE).id, "disputed-charge")
    values = {field.name: "40" if field.type == "money" else "3 May" for field in view.fields}
    assert office.replies.fill(office.drafter, view.id, values).reasons == ("staff_money",)


def test_with_no_sure_answer_a_person_writes_one(office):
    view = office.draft("Do you buy old silver coins?")
    assert (view.state, view.has_answer) == ("needs_staff", False)
    assert office.replies.edit(office.drafter, view.id, view.text).reasons == ("no_answer",)
    assert adding(office, view, "We do not deal in coins.").state == "ready"


def test_an_approved_snippet_alone_is_an_answer(office):
    view = office.draft("Do you buy old silver coins?")
    view = adding(office, view, "Could you tell us a little more, so that we can look into it?")
    assert (view.state, own_words(view)) == ("ready", [])
    assert office.replies.approve(office.drafter, view.id).state == "sent"


def test_a_bare_number_typed_over_a_sum_needs_a_second_signature(office):
    view = office.replies.choose_entry(office.drafter, office.draft(RATE).id, "disputed-charge")
    typed = view.text.format_map({field.name: "400" if field.type == "money" else "3 May" for field in view.fields})
    assert office.replies.edit(office.drafter, view.id, typed).reasons == ("staff_money",)
    view = office.draft(RATE)
    typed = view.text.replace(view.entry.answer, "The Saver deposit pays 19 a year.")
    assert office.replies.edit(office.drafter, view.id, typed).reasons == ("staff_money",)


def test_a_second_entry_is_quoted_after_the_first_and_keeps_its_conditions(office):
    view = office.draft("What is your deposit rate?")
    view = office.replies.choose_entry(office.drafter, view.id, "personal-loan", add=True)
    assert ([entry.id for entry in view.entries], view.state) == (["deposit-rate", "personal-loan"], "ready")
    assert view.text.index("4.5%") < view.text.index("11.9%")
    cut = view.text.replace(" Every application is subject to a credit assessment.", "")
    assert office.replies.edit(office.drafter, view.id, cut).reasons == ("conditions_cut",)


def test_a_stale_screen_drops_no_edit(office):
    replies, by, read = office.replies, office.admin, office.draft(RATE)
    edited = adding(office, read, "Do come and see us.")
    for change, *values in (
        (replies.choose_entry, read.entry.id),
        (replies.reword, "tailored"),
        (replies.mark, Mark(start=0, end=4, hide=True)),
        (replies.from_note, "done"),
        (office.workspace.manual_drafting.insert, "snippet:en:apologise"),
        (replies.redraft,),
        (replies.dismiss,),
    ):
        with pytest.raises(ConflictError, match="changed by someone else"):
            change(by, read.id, *values, seen=read.content)
    assert replies.view(by, read.id).text == edited.text

    first, second = (office.workspace.customers.add(by, name).number for name in ("Ann Lee", "Tom Berg"))
    replies.assign(by, read.id, first, seen=read.customer_id or 0)
    with pytest.raises(ConflictError, match="changed by someone else"):
        replies.assign(by, read.id, second, seen=read.customer_id or 0)
    assert replies.dismiss(by, read.id, seen=edited.content).customer_id == first


def test_a_case_outlasts_its_model(office, monkeypatch):
    replies, by, runtime = office.replies, office.drafter, office.workspace.runtime
    edited, chosen = office.draft(RATE), office.draft(RATE)
    office.workspace.settings.use_model(office.admin, DEFAULT_DRAFT)
    monkeypatch.delitem(CATALOGUE, QUICK_DRAFT)
    scripted, real = runtime.gateway, Runtime().gateway
    runtime.gateway = lambda name: (real if name == QUICK_DRAFT else scripted)(name)

    assert replies.approve(by, adding(office, edited, "Do come and see us.").id).state == "sent"
    held = replies.choose_entry(by, chosen.id, chosen.entry.id)
    assert (held.state, held.reasons, held.text) == ("needs_staff", ("model_fault",), chosen.text)
    assert replies.redraft(by, chosen.id).state == "ready"


def test_renamed_fields_are_stored_under_their_old_names(office):
    reply = office.replies.cases.get(office.draft(RATE).id).data.but(review_reasons=("unsure",), is_interim=True)
    stored = json.loads(reply.model_dump_json())
    assert (stored["holds"], stored["holding"]) == (["unsure"], True) and Reply.model_validate(stored) == reply
