"""Promise 2, personal data stays put: no network, nothing readable left behind, nobody singled out."""

import base64
import json
import logging
import os
import pickle
import quopri
import re
import socket
import subprocess
import sys
import tempfile
import traceback
from itertools import product
from typing import NamedTuple

import pytest

from engine.base.errors import EngineError
from engine.formats.message import Message
from engine.intake.message_files import read_messages
from engine.replies.data import Mark
from engine.replies.intake import MAX_HEADER, MAX_MESSAGE
from tests import ROOT
from tests.support.office import VECTORS

# An audit hook hears Python's sockets only, so child processes, which it could not follow, are refused as well.
OFFLINE_FLOW = """
import json, pickle, sys

attempts = []

def refuse(event, arguments):
    if event.startswith("socket.") or event in {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn"}:
        attempts.append(event)
        raise PermissionError(event)

sys.addaudithook(refuse)

import socket
from pathlib import Path

import desktop.cli.main
import engine.knowledge.bases
from engine.demo.office import STORIES
from engine.base.person import Role
from engine.replies.data import Message
from tests.support.workspaces import create_workspace
from models.catalogue import QUICK_DRAFT
from tests.support.office import PASSWORD, VECTORS

VECTORS.update(pickle.load(sys.stdin.buffer))
engine.knowledge.bases.Memo = lambda store: VECTORS
workspace, _ = create_workspace(Path(sys.argv[1]), "admin", PASSWORD, sample="bank-en", model=QUICK_DRAFT)
admin, replies = workspace.user, workspace.replies
workspace.users.add(admin, "approver", PASSWORD, [Role.APPROVER])
text = STORIES["en"] + " Write to helen@mail.example. Елена Сорокина."
case = replies.receive(admin, Message(text=text, sender="helen@mail.example")).case
replies.run(admin, case)
replies.choose_entry(admin, case, "deposit-rate")
view = replies.reword(admin, case, "tailored")
replies.edit(admin, view.id, view.text + "\\nSee you soon.")
sent = replies.approve(workspace.users.authenticate("approver", PASSWORD), view.id)
result = {"tokens": view.generated_tokens, "state": sent.state, "verified": workspace.audit_log.verify().ok}
result["attempts"] = attempts.copy()
workspace.close()

attempts.clear()
try:
    socket.socket().connect(("127.0.0.1", int(sys.argv[2])))
except PermissionError:
    result["control"] = attempts
print(json.dumps(result))
"""


def test_the_whole_flow_tries_no_socket(office, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        child = subprocess.run(
            [sys.executable, "-X", "utf8", "-c", OFFLINE_FLOW, tmp_path / "offline", str(listener.getsockname()[1])],
            input=pickle.dumps(dict(VECTORS)),  # `office` has encoded the sample already
            capture_output=True,
            cwd=ROOT,
            timeout=300,
        )
        assert child.returncode == 0, child.stderr.decode()
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    result = json.loads(child.stdout)
    assert result.pop("tokens") > 0
    assert result == {"state": "sent", "verified": True, "attempts": [], "control": ["socket.__new__"]}


class Planted(NamedTuple):
    message: Message
    health: str
    edit: str
    reason: str
    needles: tuple[str, ...]


PLANTED = {
    "en": Planted(
        Message(
            text="Hello, this is Rosalind Quennell, born 14 March 1961, of 27 Larkspur Road, Leeds LS6 2QT. "
            "Phone 202-555-0143, card 4111 1111 1111 1111, SSN 219-09-9999. How much is a replacement card?",
            sender="Rosalind Thackeray <rq.thackeray@mail.example>",
            subject="For Ignatius Pemberton",
            id="<wrenfield-77@mail.example>",
            attachments=("Scan of Hawksworth.pdf",),
        ),
        "I am Cordelia Ashgrove. I have had a rash for three days. Should I stop taking amoxicillin?",
        "Please ask for Barnaby Fothergill.",
        "This belongs to Ottoline Marchbanks, 202-555-0199.",
        (
            *("Rosalind", "Quennell", "14 March 1961", "Larkspur", "LS6 2QT", "555-0143", "2025550143"),
            *("4111 1111", "219-09-9999", "Thackeray", "Pemberton", "wrenfield", "Hawksworth", "Ashgrove"),
            *("amoxicillin", "Fothergill", "Marchbanks", "555-0199"),
        ),
    ),
    "ru": Planted(
        Message(
            text="здравствуйте, это аглая тихомирова, дата рождения 14.03.1961, ул. Рябиновая, д. 27, кв. 4. "
            "Телефон +7 900 555-01-43, СНИЛС 112-233-445 95, паспорт 4509 123456. Сколько стоит перевыпуск карты?",
            sender="Аглая Верещагина <a.vereschagina@mail.example>",
            subject="Для Игната Белозерцева",
            id="<ryabina-77@mail.example>",
            attachments=("Скан Лопухиной.pdf",),
        ),
        "Меня зовут Варвара Оболенская. Третий день сыпь и температура. Мне перестать пить амоксициллин?",
        "Спросите Тимофея Заболоцкого.",
        "Это клиент Евдокия Мещерякова, +7 900 555-01-99.",
        (
            *("аглая", "тихомирова", "14.03.1961", "Рябиновая", "555-01-43", "9005550143", "112-233-445"),
            *("4509 123456", "Верещагина", "vereschagina", "Белозерцев", "ryabina", "Лопухин", "Оболенская"),
            *("амоксициллин", "Заболоцк", "Мещерякова", "555-01-99"),
        ),
    ),
}


def spellings(needle):
    for text in {needle, needle.lower(), needle.title(), needle.upper()}:
        yield from (text.encode(name) for name in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "cp1251", "koi8-r"))
        raw = text.encode()
        yield from (json.dumps(text)[1:-1].encode(), repr(raw)[2:-1].encode(), raw.hex().encode())
        yield quopri.encodestring(raw)
        # Base64 spells a text in three ways, by its offset; the ends depend on its neighbours.
        yield from (base64.b64encode(raw[skip:][: (len(raw) - skip) // 3 * 3]) for skip in range(3))


def found(needles, places):
    return sorted(
        (name, needle)
        for needle in needles
        for name, content in places.items()
        if any(spelling in content for spelling in spellings(needle))
    )


def files_under(folder):
    """A file's name counts as its content."""
    return {str(p): os.fsencode(p.name) + (p.read_bytes() if p.is_file() else b"") for p in folder.rglob("*")}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1251"])
def test_the_search_finds_what_is_there(encoding):
    text = "Это Аглая Тихомирова."
    places = {
        "plain": text.encode(encoding),
        "json": json.dumps(text).encode(),
        "mail": base64.b64encode(text.encode()),
    }
    assert found(["тихомирова", "Оболенская"], places) == [(name, "тихомирова") for name in sorted(places)]


@pytest.mark.parametrize("language", PLANTED)
def test_planted_identifiers_lie_nowhere_but_in_the_outbox(language, make_office, tmp_path, monkeypatch, caplog, capfd):
    office, (message, health, edit, reason, needles) = make_office(f"bank-{language}"), PLANTED[language]
    replies, drafter, approver, errors = office.replies, office.drafter, office.approver, []
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    for name in ("TMPDIR", "TEMP", "TMP", "SQLITE_TMPDIR"):
        monkeypatch.setenv(name, str(temporary))
    caplog.set_level(logging.DEBUG)

    def refused(call, *arguments, **options):
        with pytest.raises(EngineError) as caught:
            call(*arguments, **options)
        errors.extend([*traceback.format_exception(caught.value), repr(caught.value.values)])

    case = replies.run(drafter, replies.receive(drafter, message).case).id
    entry = replies.view(drafter, case).candidates[0].id
    office.model.fault = ValueError(message.text)  # another library's error may quote its input
    errors.append(repr(fault := replies.redraft(drafter, case).fault))
    assert fault
    office.model.fault = None
    replies.redraft(drafter, case)
    replies.mark(drafter, case, Mark(start=0, end=5, hide=True))
    view = replies.choose_entry(drafter, case, entry)
    view = replies.edit(drafter, case, f"{view.text}\n{edit}")
    replies.reject(approver, case, reason)
    replies.edit(drafter, case, view.text)

    refused(replies.approve, drafter, case)
    refused(replies.approve, approver, case, seen=reason)
    refused(replies.edit, drafter, case, edit + "\0")
    refused(replies.reject, approver, case, reason * 100)
    refused(replies.view, drafter, message.sender)
    refused(replies.receive, drafter, message.but(text=message.text + "\0"))
    refused(replies.receive, drafter, message.but(text=message.text.ljust(MAX_MESSAGE + 1)))
    refused(replies.receive, drafter, message.but(subject=message.subject * MAX_HEADER))
    refused(office.workspace.users.authenticate, message.sender, reason)
    for line in (f'{{"text": "{message.text}', json.dumps({"text": [message.text]})):
        (broken := tmp_path / "broken.jsonl").write_text(line, "utf-8")
        refused(read_messages, broken)

    sent = replies.approve(approver, case)
    unwell = replies.choose_entry(drafter, office.draft(health).id, "address")
    replies.approve(drafter, replies.edit(drafter, unwell.id, unwell.text).id, via="clipboard")
    office.workspace.message_reader.triage(drafter, message)
    office.workspace.consents.record(drafter, sent.customer_id, edit, reason)
    office.workspace.consents.withdraw(drafter, unwell.customer_id, reason)

    assert len(office.model.requests) >= 2 and office.outbox() == [sent.file]
    places = {
        "prompts": repr(office.model.requests).encode(),
        "audit": b"".join(record.line() for record in office.workspace.audit_log.records()),
        "errors": "".join(errors).encode(),
        "logs": (caplog.text + "".join(capfd.readouterr())).encode(),
    }
    places |= {f"{name}, open": content for name, content in files_under(office.workspace.home).items()}
    office.workspace.close()
    places |= files_under(office.workspace.home) | files_under(temporary)
    assert {name for name, _ in found(needles, places)} == {str(sent.file), f"{sent.file}, open"}


class Patient(NamedTuple):
    """What the searcher knows. A Russian word is its stem, which finds it in any case."""

    first: str
    last: str
    year: str
    age: str
    place: str
    employer: str
    phone: str


def register(firsts, lasts, places, employers):
    """Sixteen people. Three others share each detail but the phone, and any two details are one person's alone."""
    times_two = (0, 2, 3, 1)  # in the field of four elements, which makes the columns orthogonal
    for number, (a, b) in enumerate(product(range(4), repeat=2)):
        year = (1957, 1968, 1979, 1987)[a ^ b]
        details = places[a ^ times_two[b]], employers[a ^ b ^ times_two[b]], f"555-01{number + 20}"
        yield Patient(firsts[a], lasts[b], str(year), str(2026 - year), *details)


REGISTERS = {
    "en": (
        ("Miriam", "Gordon", "Tessa", "Rajesh"),
        ("Okafor", "Lindqvist", "Whitlock", "Baker"),
        ("Harrogate", "Duluth", "Kendal", "Tacoma"),
        ("Northwind", "Brightwell", "Corvex", "Halden"),
    ),
    "ru": (
        ("Марин", "Ольг", "Тамар", "Зинаид"),
        ("Лебедев", "Шубин", "Корнилов", "Ершов"),
        ("Костром", "Калуг", "Вологд", "Самар"),
        ("Северлес", "Агромаш", "Техносвет", "Волгатекс"),
    ),
}
WAYS_TO_WRITE = {
    "en": (
        "Hello, this is {first} {last}, born in {year}, from {place}. How much is an MRI?",
        "I am {age} years old, live in {place} and work at {employer}. How much is an MRI?",
        "Patient from {place}, born {year}. When are you open?",
        "I work for {employer} and I'm {age}. Are you open on Saturday?",
        "How much is an MRI? Call me on 202-{phone}.\n\nThanks,\n{first} {last}",
    ),
    "ru": (
        "Здравствуйте, это {first}а {last}а, {year} г.р., г. {place}а. Сколько стоит МРТ?",
        "Мне {age} лет, живу в {place}е, работаю в ООО «{employer}». Сколько стоит МРТ?",
        "Пациентка, {year} года рождения, город {place}а. Когда вы работаете?",
        "Работаю на заводе {employer}, мне {age}. Вы открыты в субботу?",
        "Сколько стоит МРТ? Мой телефон 8 900 {phone}.\n\nС уважением,\n{first}а {last}а",
    ),
}


def suspects(people, text):
    """Those of whom the text shows the most details."""
    shown = {p: sum(bool(re.search(rf"\b{re.escape(detail)}", text, re.IGNORECASE)) for detail in p) for p in people}
    return [person for person in people if shown[person] == max(shown.values())]


@pytest.mark.parametrize("language", REGISTERS)
def test_a_register_singles_out_nobody_from_redacted_messages(make_office, language):
    office = make_office(None)
    people, ways = list(register(*REGISTERS[language])), WAYS_TO_WRITE[language]
    narrowed = {}
    for number, person in enumerate(people):
        for case in (str, str.lower):
            text = case(ways[number % len(ways)].format(**person._asdict()))
            assert suspects(people, text) == [person]
            seen = office.workspace.message_reader.triage(office.drafter, Message(text=text)).model_text
            if len(suspects(people, seen)) < len(people):
                narrowed[text] = seen
    assert narrowed == {}
