"""A note that is worded for a colleague reaches the customer in words for the customer, or not at all."""

from threading import Event

import pytest

from engine.base.errors import InputError
from engine.policy.rules import parse_policy, starter_policy
from engine.replies import steps
from engine.replies.addressing import to_customer
from engine.replies.shorthand import clauses, sentence
from kb.content.entry import language_of
from models.catalogue import DEFAULT_DRAFT

POLICY = parse_policy(starter_policy())
UNKNOWN = "Do you buy old silver coins?"
REVIEW = "tell him its still under review and we will ring tomorrow"


def put(note, *case):
    return to_customer(note, language_of(note), *case)


@pytest.mark.parametrize(
    ("note", "words"),
    [
        ("let her know her card was posted and we will call her", "your card was posted and we will call you"),
        ("ask them to bring their passport", "please bring your passport"),
        ("tell him its with the underwriters", "it is with the underwriters"),
        ("tell her not to use it", "please do not use it"),
        ("pls tell her she doesnt need to come", "you don't need to come"),
        ("Tell him he's been approved and he still owes $20", "you have been approved and you still owe $20"),
        ("tell him the manager is away, she will call him", "the manager is away, she will call you"),
        ("tell him Dr Lee is away and he will ring him", "Dr Lee is away and he will ring you"),
        ("tell them the forms are ready and they should sign them", "the forms are ready and you should sign them"),
        ("if he can't come, tell him to ring us", "if you can't come, please ring us"),
        ("thank her for waiting and say we will reply", "thank you for waiting. we will reply"),
        ("ask him what time suits him", "please let us know what time suits you"),
        ("say we are sorry and that a colleague will phone her", "we are sorry and a colleague will phone you"),
        ("customer needs to sign", "you need to sign"),
        ("клиенту нужно прийти", "вам нужно прийти"),
        ("скажи что может занять три дня", "может занять три дня"),
        ("скажи ему что заявка одобрена, может приходить завтра", "заявка одобрена, вы можете приходить завтра"),
        ("we will check and tell him tomorrow", "we will check and tell you tomorrow"),
        ("скажи ему что заявка ещё на рассмотрении, позвоним завтра", "заявка ещё на рассмотрении, позвоним завтра"),
        ("пусть зайдёт и подпишет анкету", "пожалуйста, зайдите и подпишите анкету"),
        ("пусть подождёт, придёт письмо", "пожалуйста, подождите, придёт письмо"),
        ("скажи чтобы не пользовался картой", "пожалуйста, не пользуйтесь картой"),
        ("скажи ей что карта готова и она может её забрать", "карта готова и вы можете её забрать"),
        ("скажи ей что менеджер занят, он перезвонит ей", "менеджер занят, он перезвонит вам"),
        ("передай ему что срок его карты истёк", "срок вашей карты истёк"),
        ("передайте клиенту, что он записан и мы с ним свяжемся", "вы записаны и мы с вами свяжемся"),
        ("скажи что может прийти в среду", "вы можете прийти в среду"),
        ("попроси его прислать копию", "просим вас прислать копию"),
    ],
)
def test_the_frame_goes_and_the_customer_becomes_you(note, words):
    assert put(note) == words
    assert put(words) == words


@pytest.mark.parametrize(
    "note",
    [
        "please tell us your name",
        "see Dr Lee and tell him what happened",
        "at reception, tell them your name",
        "ask for details",
        "write to its@example.org",
        "the card and its PIN",
        "сообщите номер договора",
        "Скажите, что случилось?",
        "подойдите к администратору и скажите ему номер",
        "перенесли на ср, три дня",
    ],
)
def test_words_for_the_customer_stay(note):
    assert put(note) == note


@pytest.mark.parametrize(
    "note",
    [
        "tell him",
        "tell him about the fee",
        "don't tell him about the fee",
        "tell Maria to ring him",
        "call him back",
        "tell him you will ring",
        "tell him the doctor is away and he can come on Friday",
        "скажи ему",
        "не говори ему про комиссию",
        "скажи врачу что клиент опоздает",
        "Позвони ему",
        "пусть врач перезвонит",
        "скажи ей что карта готова, она в отделении",
    ],
)
def test_what_code_cannot_tell_is_refused(note):
    with pytest.raises(InputError, match="as you would say it to the customer"):
        put(note)


def test_please_is_no_clause_of_its_own():
    assert clauses.read(put("пусть возьмёт паспорт"), "ru").rest == ["пожалуйста, возьмите паспорт"]


def test_the_message_shows_who_else_may_be_meant():
    assert put("he is away", "Is the doctor in?") == "he is away"
    died = "My father died. What about his account?", ["bereavement"]
    assert put("tell her his account is closed", *died) == "his account is closed"
    assert put("tell him we will ring him about his father's account", *died).endswith(
        "you about your father's account"
    )
    assert put("скажи ему что мы ему позвоним", "Умер мой отец.", ["bereavement"]) == "мы вам позвоним"
    with pytest.raises(InputError):
        put("tell him his account is closed", *died)


@pytest.mark.parametrize(
    ("clause", "true", "false"),
    [
        ("we recieved your form", "We have received your form.", "We have reviewed your form."),
        ("card is unblockd", "Your card is unblocked.", "Your card is blocked."),
        ("it is under review", "It's under review.", "It was under review."),
        ("we won't charge you", "We will not charge you.", "We will charge you."),
        ("it takes fiften days", "It takes fiften days.", "It takes fifteen days."),
        ("form ready", "Your form is ready.", "Your form is ready?"),
        ("позвоним завтра", "Мы позвоним вам <A>.", "Позвоните <A>."),
        ("получили вашей заявленее", "Мы получили ваше заявление.", "Мы получим ваше заявление."),
        ("комиссию вернуть не можем", "Мы комиссию вернуть не можем.", "Комиссия вернуть не можем."),
        ("принести паспорт", "Пожалуйста, принесите паспорт.", "Мы принесли паспорт."),
    ],
)
def test_spelling_is_mended_and_nothing_else(clause, true, false):
    masked = sentence.mask(clause, [])
    assert sentence.objection(true, masked, POLICY) is None
    assert sentence.objection(false, masked, POLICY)


def test_with_the_model_or_without_it_the_frame_never_reaches_the_customer(make_office):
    office = make_office("clinic-en")
    case = office.draft(UNKNOWN).id
    office.model.answer = {"sentence": "It is still under review, and we will ring you <A>."}
    view = office.replies.from_note(office.drafter, case, REVIEW)
    assert "and we will ring you tomorrow." in view.text and "model_words" in view.reasons
    stored = office.replies.cases.get(case).data
    assert steps.drafted(office.replies.context, stored, Event()).parts == stored.parts
    office.model.answer = {"sentence": "Tell him it is still under review and we will ring <A>."}
    for polish in (True, False):
        view = office.replies.from_note(office.drafter, case, REVIEW, polish=polish)
        assert "\nIt is still under review and we will ring tomorrow.\n" in view.text
        assert (view.state, view.reasons[-1]) == ("awaiting_approval", "staff_promise")
    with pytest.raises(InputError):
        office.replies.from_note(office.drafter, case, "tell him about it")
    assert office.replies.view(office.drafter, case) == view


def test_on_a_case_for_a_person_the_model_reads_the_note_and_not_the_message(make_office):
    office = make_office("bank-ru")
    office.workspace.settings.use_model(office.admin, DEFAULT_DRAFT)
    view = office.draft("Прошу удалить все мои персональные данные.")
    assert "data_request" in view.reasons and view.may_polish
    office.model.requests.clear()
    office.model.answer = {"sentence": "Ваша заявка ещё на рассмотрении, мы позвоним вам <A>."}
    view = office.replies.from_note(
        office.drafter, view.id, "скажи ему что заявка ещё на рассмотрении, позвоним завтра"
    )
    assert [request.user for request in office.model.requests] == ["заявка ещё на рассмотрении, позвоним <A>"]
    assert "мы позвоним вам завтра." in view.text and view.state == "awaiting_approval"


def test_on_a_case_that_tells_of_health_code_alone_does_it(make_office):
    office = make_office("clinic-en")
    case = office.draft("I have had a fever for three days. Which antibiotic should I take?").id
    view = office.replies.from_note(office.admin, case, "ask her to come in today")
    assert "Please come in today." in view.text and office.model.requests == []
