import json
import os
import subprocess
import sys
from email.message import EmailMessage

import pytest

from audit.bag import file_sha256
from engine.base.errors import InputError
from engine.intake import inbox, originals
from engine.intake.batch import Batch
from engine.intake.inbox import Watch
from tests import ROOT
from tests.support.mail_files import docx, pdf

HOURS = "What are your opening hours?"
WITH_PICTURE = f"{HOURS}) Tj ET\nBI /W 2 /H 2 /CS /G /BPC 8 ID xxxx\nEI\nBT /F 12 Tf (Thanks"
PARAGRAPH = f"<w:p><w:r><w:t>{HOURS}</w:t></w:r></w:p>"


class Desk:
    """Looks into the folder as the window does."""

    def __init__(self, office, root):
        self.office, self.inbox, self.clock, self.results = office, office.workspace.inbox, 0, []
        self.folder, self.done = root / "in", root / "done"
        self.folder.mkdir()
        self.done.mkdir()

    def watch(self, **how):
        self.inbox.watch(self.office.admin, Watch(self.folder, **how))

    def look(self, *waits):
        for seconds in waits or (0, 5, 60):
            self.clock += seconds
            self.results += self.inbox.clear(self.office.drafter)
            self.take(Batch(self.office.replies, self.inbox.arrivals(self.office.drafter), self.inbox.stored))
        return sorted(path.name for path in self.folder.iterdir())

    def take(self, batch):
        while batch.left:
            self.results += batch.step(self.office.drafter)

    def put(self, files):
        for name, content in files.items():
            (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def named(self, result):
        return sorted(taken.file for taken in self.results if taken.result == result)


@pytest.fixture
def desk(office, tmp_path, monkeypatch):
    made = Desk(office, tmp_path)
    monkeypatch.setattr(inbox, "monotonic", lambda: made.clock)
    return made


def mail(text=HOURS, id=1, **attached):
    message = EmailMessage()
    message["From"], message["Message-ID"] = "tom@mail.example", f"<{id}@mail.example>"
    message.set_content(text)
    for kind, data in attached.items():
        message.add_attachment(data, "application", "octet-stream", filename=f"file.{kind}")
    return message.as_bytes()


def lines(*texts):
    return "\n".join(json.dumps({"text": text, "sender": "tom@mail.example", "id": id}) for id, text in texts)


def test_only_a_file_that_its_cases_hold_whole_is_deleted(desk):
    desk.watch(delete=True)
    whole = {"a.txt": HOURS, "b.eml": mail(), "b again.eml": mail(), "c.jsonl": lines((1, "One?"), (2, "Two?"))}
    whole |= {
        "d.pdf": pdf(HOURS),
        "e.docx": docx(PARAGRAPH, parts={"footnotes.xml": PARAGRAPH}),
        "f.eml": mail(id=2, txt=b"And on Sunday?"),
    }
    whole["one id.jsonl"] = lines((7, "Seven?"), (7, "Another?"), (8, "Eight?"))
    more = {"photo.eml": mail(id=3, jpg=b"\xff\xd8"), "signed.eml": mail(id=4, pdf=pdf("I agree."))}
    more |= {"blank.pdf": pdf(HOURS, ""), "picture.pdf": pdf(WITH_PICTURE), "cut.eml": mail(id=5, txt=b"And")[:-9]}
    refused = {"bad.pdf": "broken", "x.zip": "x"}
    desk.put(whole | more | refused)
    assert len(desk.look(0, 5, 30)) == len(whole | more | refused)
    assert desk.look(30, 60, 60) == sorted(more | refused)
    assert (desk.named("kept"), desk.named("refused")) == (sorted(more), sorted(refused))
    records = desk.office.workspace.audit_log.records(step="inbox_clear")
    assert sorted(record.details["count"] for record in records) == [1] * 6 + [2, 3]
    assert {key for record in records for key in record.details} == {"action", "count", "first"}

    desk.watch(move_to=desk.done)
    assert desk.look(60) == sorted(refused) and {p.name: p.read_bytes() for p in desk.done.iterdir()} == more


def test_an_erased_customers_mail_is_deleted_with_its_photo(desk):
    desk.watch(delete=True)
    desk.put({"a.eml": mail(jpg=b"\xff\xd8")})
    assert desk.look() == ["a.eml"]
    office = desk.office
    office.workspace.erasure.erase(office.admin, office.replies.run(office.drafter, "R-1").customer_id)
    os.utime(desk.folder / "a.eml", (0, 0))
    assert desk.look() == [] and desk.named("erased") == ["a.eml"]


def test_a_move_replaces_nothing_and_waits_for_a_lost_folder(desk):
    desk.watch(move_to=desk.done)
    for text in ("First?", "Second?", "Third?"):
        desk.put({"scan.txt": text})
        assert desk.look() == []
    moved = {"scan.txt": "First?", "scan (2).txt": "Second?", "scan (3).txt": "Third?"}
    assert {path.name: path.read_text() for path in desk.done.iterdir()} == moved

    away = desk.done.rename(desk.done.with_name("unplugged"))
    desk.put({"late.txt": HOURS})
    assert desk.look(0, 5, 60, 60) == desk.named("kept") == ["late.txt"] and not desk.done.exists()
    away.rename(desk.done)
    assert desk.look(60) == []


@pytest.mark.parametrize("moving", [False, True])
def test_a_file_that_changed_after_it_was_read_is_read_again_first(desk, moving):
    desk.watch(move_to=desk.done if moving else None, delete=not moving)
    desk.put({"a.txt": "Open on Monday?"})
    desk.look(0, 5)
    stat = (path := desk.folder / "a.txt").stat()
    path.write_text("Open on Friday?")
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert desk.look(60) == ["a.txt"] and not any(desk.done.iterdir())
    assert desk.look(2) == [] and desk.office.replies.view(desk.office.drafter, "R-2").message.text == "Open on Friday?"


def test_a_file_is_not_touched_before_its_last_message_is_stored(desk):
    desk.watch(delete=True)
    desk.put({"a.jsonl": lines((1, "One?"), (2, "Two?"))})
    desk.look(0)
    desk.clock += 600
    batch = Batch(desk.office.replies, desk.inbox.arrivals(desk.office.drafter), desk.inbox.stored)
    while batch.left:
        assert desk.look(600) == ["a.jsonl"]
        batch.step(desk.office.drafter)
    assert desk.look(0) == []


def test_files_from_elsewhere_and_links_are_never_touched(desk):
    desk.watch(delete=True)
    (own := desk.done / "mine.txt").write_text(HOURS)
    (desk.folder / "link.txt").symlink_to(own)
    desk.take(Batch(desk.office.replies, [own], desk.inbox.stored))
    assert desk.look() == ["link.txt"] and own.read_text() == HOURS


def test_a_folder_set_before_there_was_a_choice_is_left_until_the_admin_makes_it(desk):
    office = desk.office
    office.workspace.store.set_setting("inbox_folder", str(desk.folder))
    desk.put({"a.txt": HOURS})
    assert desk.look() == desk.named("new") == ["a.txt"]
    assert [len(list(desk.inbox.notices(by))) for by in (office.admin, office.drafter)] == [1, 0]
    desk.watch(delete=True)
    assert desk.look(2) == [] and list(desk.inbox.notices(office.admin)) == []


def test_the_choice_is_one_of_two_and_the_destination_is_elsewhere(desk, tmp_path):
    (tmp_path / "alias").symlink_to(desk.folder)
    places = desk.folder, tmp_path / "alias", desk.office.workspace.home, tmp_path / "missing"
    for how in ({}, {"move_to": desk.done, "delete": True}, *({"move_to": place} for place in places)):
        with pytest.raises(InputError):
            desk.watch(**how)
    assert desk.inbox.choice(desk.office.admin) is None


KILLED_MOVES = """
import os, sys
from itertools import count
from pathlib import Path
from audit.bag import file_sha256
from engine.intake import originals

def die_in_time(event, _):
    if (event == "open" or event.startswith("os.")) and next(made) == calls:
        os._exit(137)

for calls in range(100):
    folder, done = (Path(sys.argv[1], str(calls), name) for name in ("in", "done"))
    for each, text in ((folder, "The new one"), (done, "An earlier one")):
        each.mkdir(parents=True)
        (each / "a.txt").write_text(text)
    if not os.fork():
        path, expected, made = folder / "a.txt", file_sha256(folder / "a.txt"), count()
        sys.addaudithook(die_in_time)
        os._exit(not (originals.copy_into(done, path, expected) and originals.delete(path, expected)))
    if not os.wait()[1]:
        break
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="each kill is a forked process")
def test_a_kill_at_any_call_of_a_move_loses_nothing(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED_MOVES, tmp_path], cwd=ROOT, check=True)
    attempts = list(tmp_path.iterdir())
    assert 10 < len(attempts) < 100
    for folder, done in ((each / "in", each / "done") for each in attempts):
        originals.put_back(folder)
        for path in list(folder.iterdir()):
            expected = file_sha256(path)
            assert originals.copy_into(done, path, expected) and originals.delete(path, expected)
        assert sorted(filter(None, (path.read_text() for path in done.iterdir()))) == ["An earlier one", "The new one"]
