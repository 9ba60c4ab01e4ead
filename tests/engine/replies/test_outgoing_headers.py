from email import message_from_bytes, policy
from email.header import decode_header, make_header
from random import Random

from engine.base.values import today
from engine.formats.mail.readers import read
from engine.formats.message import Message
from engine.intake.message_files import read_messages
from engine.replies.data import Pins, Reply
from engine.replies.outbox import file
from tests import ROOT

PINS = Pins(day=today(), policy="", kb=None, model="", organisation="Bank")
RUSSIAN = ["не", "на", "счёт", "Константинопольская", "Екатерина", "ООО", "«Ромашка»,", "№", "😊", "щ" * 40]
ENGLISH = ["a", "card", "Lee,", "(accounts)", "O'Neil", "Dr.", "50%", "a_b", "x;y", '"Ltd"', "w" * 80]


def sent(message):
    return file.render(Reply(message=message, pins=PINS, language="ru"))


def test_a_subject_keeps_its_spaces():
    (message,) = read_messages(ROOT / "tests/fixtures/inputs/subject-loses-a-space.eml")
    assert message_from_bytes(sent(message), policy=policy.default)["Subject"] == "Re: Отправил деньги не на тот счёт."


def test_any_subject_and_name_come_out_as_they_went_in():
    for seed in range(200):
        random = Random(seed)
        words = random.choice((RUSSIAN, ENGLISH, RUSSIAN + ENGLISH))
        subject, name = (" ".join(random.choices(words, k=random.randint(1, most))) for most in (40, 8))
        quoted = name.replace('"', '\\"')
        data = sent(Message(text="Hello", sender=f'"{quoted}" <a@mail.example>', subject=subject))
        mail, ours = message_from_bytes(data, policy=policy.default), read(data, "m.eml")
        older = str(make_header(decode_header(message_from_bytes(data)["Subject"].replace("\r\n", ""))))
        assert mail["Subject"] == ours.subject == older == f"Re: {subject}", seed
        assert [(each.display_name, each.addr_spec) for each in mail["To"].addresses] == [(name, "a@mail.example")]
        assert ours.to in (f'"{quoted}" <a@mail.example>', f"{name} <a@mail.example>") and data.isascii()
