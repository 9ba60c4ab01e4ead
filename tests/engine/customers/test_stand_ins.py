import pytest

from engine.base.errors import RefusedError

HOURS, OWNER = "What are your opening hours?", "Ruth Dale <ruth@mail.example>"


@pytest.mark.parametrize(
    "text",
    [
        "Hi, it's Ruth's son. I need more of my inhalers.",
        "Sorry, writing from my wife's account. My results please?",
        "I'm on her phone as mine is broken. Is my scan booked?",
        "Пишу с маминой почты. Когда будут мои анализы?",
        "Добрый день, пишу вам с адреса мужа. Нужна запись к врачу.",
        "Это её сын. Мне нужен рецепт.",
        'Had this from Carl Innes: "I think the stitches are infected"',
        "Пациентка пишет: у меня после операции температура.",
        "Client name: Omar Faruk\nService: vasectomy consultation",
        "ФИО пациента: Гусев Артём\nУслуга: приём нарколога",
    ],
)
def test_a_message_that_is_somebody_elses_stays_off_the_owners_record(write, whose, text):
    first, theirs, later = write(OWNER), write(OWNER, text), write(OWNER, "Is there parking?")
    assert whose(first) == whose(later) != whose(theirs)


@pytest.mark.parametrize(
    "text",
    [
        "Can I pay using my phone? My husband's card was declined.",
        "I got your number from Dr Hall. This is my new email.",
        "Patient: Ruth Dale\nCan I move my visit?",
        "Пишу с телефона, извините за опечатки. Муж тоже придёт.",
        "Is there parking?\n\nKind regards,\nDale Plumbing",
        "Is there parking?\n\nThanks,\nMrs Dale",
    ],
)
def test_the_owners_own_words_stay_on_it(write, whose, text):
    assert whose(write(OWNER)) == whose(write(OWNER, text)) == whose(write(OWNER))


@pytest.mark.parametrize(
    ("sender", "one", "other"),
    [
        ("Bookwell <hi.there@bookwell.example>", "Al Marsh has booked.", "Fay Nash has booked."),
        ("Joe & Amy Vance <home77@mail.example>", "My back again.", "My pill, please."),
        ("Оля <olya_i_dima@mail.example>", "Я записывалась на УЗИ.", "Я сдавал кровь."),
        ("shahs@mail.example", f"{HOURS}\n\nRegards,\nMr K Shah", f"{HOURS}\n\nRegards,\nMrs K Shah"),
    ],
)
def test_two_people_behind_one_address(office, customers, write, whose, sender, one, other):
    first, second = write(sender, one), write(sender, other)
    assert whose(first) != whose(second)
    for found in office.workspace.contacts.suggested(office.drafter, whose(second)):
        with pytest.raises(RefusedError, match="Several people"):
            office.workspace.contacts.confirm(office.drafter, whose(second), found.contact)


def test_the_owner_is_still_known_by_their_signature_after_somebody_else_has_signed(write, whose):
    first, other = write(OWNER), write(OWNER, f"{HOURS}\n\nRegards,\nPeter Dale")
    signed, unsigned = write(OWNER, f"{HOURS}\n\nRegards,\nRuth"), write(OWNER)
    assert whose(first) == whose(signed) and len({whose(case) for case in (first, other, unsigned)}) == 3


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"sender": OWNER}, {"sender": OWNER, "text": f"{HOURS}\n\nKind regards,\nHarper Collins"}),
        ({"sender": "ruth.dale@gmail.com"}, {"sender": "RuthDale+clinic@googlemail.com"}),
        ({"sender": "Ruth Dale <hello@dale.example>"}, {"sender": "Ruth Dale <hello@dale.example>"}),
        ({"sender": "Ruth Dale <r@work.example>", "origin": OWNER}, {"sender": OWNER}),
    ],
)
def test_a_withdrawal_covers_the_same_persons_next_message(office, write, whose, stopped, before, after):
    office.workspace.consents.withdraw(office.drafter, whose(write(**before)))
    assert stopped(write(**after)) and not stopped(write("Sam Cole <hello@dale.example>"))


def test_words_in_quotes_are_not_the_customers_own(office, write, whose):
    case = write(OWNER, 'My sister Ann Dale told me "I have HIV and take tablets for it." I have asthma.')
    held = office.workspace.access.report(office.drafter, whose(case))
    assert "HIV" not in held.cases[0].message.text and "asthma" in held.cases[0].message.text


def test_a_login_and_a_pet_name_are_nobody_else(write, whose):
    assert whose(write("Ned Ray <nr51@mail.example>")) == whose(write("nr51 <nr51@mail.example>"))
    sender = "Галина Юдина <yudina@mail.example>"
    assert whose(write(sender)) == whose(write(sender, "Есть парковка?\n\nСпасибо,\nГаля"))


def test_a_sentence_that_names_another_goes_whole(office, write, whose):
    case = write(OWNER, "We approve a session for Carl Innes. Do you take cards?")
    held = office.workspace.access.report(office.drafter, whose(case))
    assert held.cases[0].message.text == "[…] Do you take cards?"
