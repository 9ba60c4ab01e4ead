import json

import pytest

from engine.customers import names
from engine.customers.register import exact_key, same_contact
from engine.customers.senders import address_of, box_of, is_forwarded, office_in
from engine.formats.message import Message
from engine.intake.message_files import read_messages

OFFICE = office_in(
    "Write to info@willow.example or to dr.lee@gmail.com, call 020 7946 0000, see https://www.oak.example."
)


@pytest.mark.parametrize(
    ("header", "key", "name"),
    [
        ("Ann Lee <Ann@Mail.example>", "ann@mail.example", "Ann Lee"),
        ("Lee, Ann <ann@mail.example>", "ann@mail.example", "Lee Ann"),
        ('"ann@mail.example" <ann@mail.example>', "ann@mail.example", ""),
        ('"ann@mail.example" <tom@mail.example>', "", ""),
        ("ann@mail.example, tom@mail.example", "", ""),
        ("8 (916) 123-45-67", "+79161234567", ""),
        ("Анна <+7 916 123 45 67>", "+79161234567", "Анна"),
        ("Ann 07700 900456", "7700900456", "Ann"),
        ("@Ann_Lee", "@ann_lee", ""),
        ("Web form 20260314", "", "Web form 20260314"),
        ("ООО Ромашка ИНН 7701234567", "", "ООО Ромашка ИНН 7701234567"),
        ("2026-03-14", "", "2026-03-14"),
        ("900", "", "900"),
    ],
)
def test_a_sender_is_one_address_or_none(header, key, name):
    assert (address_of(header).key, address_of(header).name) == (key, name)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("07700 900456", "+44 7700 900456", True),
        ("0151 12345678", "+49 151 12345678", True),
        ("0151 12345678", "+1 511 234 5678", False),
        ("916 123 45 67", "8 916 123 45 67", True),
        ("+1 916 123 4567", "+7 916 123 4567", False),
        ("61234567", "+7 916 123 45 67", False),
        ("700 900456", "+44 7700 900456", False),
        ("5550178", "+1 202 555 0178", False),
    ],
)
def test_a_number_without_its_country_must_be_whole(one, other, same):
    keys = exact_key(one), exact_key(other)
    assert same_contact(*keys) is same_contact(*reversed(keys)) is same
    assert tuple(map(exact_key, keys)) == keys


def test_the_spelling_of_an_address_shows_a_box():
    boxes = {
        "no_reply": "noreply no-reply No_Reply2 donotreply do-not-reply clinic.noreply notifications robot ne-otvechat",
        "form": "webform contact-form forms wordpress www-data site zayavka zayavki forma feedback scanner",
        "team": "info reception front.desk registratura priemnaya buh zakaz support hale.family",
        None: "nora.formby abbot robert.sitemore infante anna+forms tom.hale o.saitova helen.mailey",
    }
    for box, locals in boxes.items():
        assert {local: box_of(f"{local.lower()}@x.example") for local in locals.split()} == dict.fromkeys(
            locals.split(), box
        )


def test_the_knowledge_base_gives_the_offices_own_addresses():
    ours = ["nurse@willow.example", "ann@oak.example", "dr.lee@gmail.com", "+442079460000"]
    assert [key for key in (*ours, "ann@gmail.com", "+442079460001") if OFFICE.has(key)] == ours


@pytest.mark.parametrize(
    ("subject", "text", "forwarded"),
    [
        *(
            (subject, "Hi", True)
            for subject in ("Fwd: a", "FW: a", "Re: Fw: a", "[EXT] FW: a", "Пересл.: а", "a (fwd)")
        ),
        *((subject, "Hi", False) for subject in ("Re: a", "Forward contracts", "Перевод: вопрос", "Пересылка карты")),
        ("", "See below\n---------- Forwarded message ---------\nFrom: Tom <t@x.example>\n\nHi", True),
        ("", "Begin forwarded message:\n\n> From: Tom\n> Hi", True),
        ("", "-------- Пересылаемое сообщение --------\n01.03.2026, 10:15, Иван <i@x.example>:\nДа", True),
        ("", "Начало переадресованного сообщения:\n\nОт: Иван\nДа", True),
        ("", "FYI\n\nОт: Иван <i@x.example>\nОтправлено: 1 марта\nКому: Ольга\n\nДа", True),
        ("Re: a", "Yes\n\nFrom: Clinic\nSent: Monday\nTo: Ann\n\nHello", False),
        ("", "Yes\n\nFrom: Nurse <nurse@willow.example>\nSent: Monday\n\nHello", False),
        ("", "I forwarded the message to my doctor.\nFrom: Monday I am away.", False),
    ],
)
def test_forwarded_mail_is_recognised(subject, text, forwarded):
    assert is_forwarded(Message(text=text, subject=subject, sender="ann@x.example"), OFFICE) is forwarded


@pytest.mark.parametrize(
    ("one", "other", "differ"),
    [
        ("Anna Lee", "LEE, Anna", False),
        ("A. Lee", "Mrs Anna Lee", False),
        ("Thomas Hale", "Tom", False),
        ("Юлия Петрова", "Julia Petrova", False),
        ("Петрова Анна Сергеевна", "Аня", False),
        ("Anna Lee", "", False),
        ("Tom Hale", "Mary Hale", True),
        ("Anna Lee", "Anna Smith", True),
        ("Александр Иванов", "Александра Иванова", True),
    ],
)
def test_two_names_of_one_person(one, other, differ):
    assert names.differ(one, other) is names.differ(other, one) is differ


def test_a_mail_keeps_where_it_came_from(tmp_path):
    def read(headers):
        (tmp_path / "m.eml").write_text(f"{headers}\n\nHello")
        (message,) = read_messages(tmp_path / "m.eml")
        return message.sender, message.origin

    assert read("From: a@x.example\nReply-To: b@x.example") == ("b@x.example", "a@x.example")
    assert read("From: a@x.example\nReply-To: Ann <A@x.example>") == ("Ann <A@x.example>", "")
    assert read("From: a@x.example\nTo: a@x.example") == ("a@x.example", "a@x.example")


def test_a_telegram_post_with_no_account_or_passed_on_identifies_nobody(tmp_path):
    post = {"type": "message", "date": "2026-03-01T10:00:00", "text": "Hello"}
    posts = [post | {"id": 1, "from": "Anna"}, post | {"id": 2, "from_id": "user7", "forwarded_from": "Tom"}]
    (tmp_path / "t.json").write_text(json.dumps({"id": 5, "type": "private_group", "messages": posts}))
    nameless, passed_on = read_messages(tmp_path / "t.json")
    assert (address_of(nameless.sender).key, nameless.forwarded, passed_on.forwarded) == ("", False, True)
