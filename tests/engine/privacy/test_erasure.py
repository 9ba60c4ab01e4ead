import threading
from datetime import timedelta

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from engine.base import StorageError
from engine.base.errors import ConflictError, InputError, RefusedError
from engine.base.values import now, today
from engine.formats.message import Message
from engine.replies import internal_notes
from engine.replies.outbox import file
from engine.replies.workflow import ENDED, OPEN, RUNNING
from tests.support.office import PASSWORD
from tests.support.reports import write_act
from tests.support.workspaces import unlock_workspace

ANNA, BORIS = "zanna.quorrel@example.org", "boris.vexley@example.org"
QUESTION = "What are your opening hours? Call me on +44 7700 900123."
PAGE, RESERVE = 4096, 80


def sent(office, sender, text="What are your opening hours?", **fields):
    view = office.draft(text, sender=sender, **fields)
    if not view.has_answer:
        view = office.replies.edit(office.drafter, view.id, "Thank you for writing.")
    view = office.replies.approve(office.approver, view.id)
    assert view.state == "sent"
    return view


def decrypted(workspace):
    """Every page of the file and every frame of its log, in use or not."""
    main, log = ((workspace.home / name).read_bytes() for name in ("workspace.db", "workspace.db-wal"))
    pages = [main[at : at + PAGE] for at in range(0, len(main), PAGE)]
    pages += [log[at : at + PAGE] for at in range(32 + 24, len(log), 24 + PAGE)]
    # In CBC the first page's salt spoils only the block after it.
    ciphers = ((Cipher(algorithms.AES(workspace.store.db.key), modes.CBC(p[-RESERVE:][:16])), p) for p in pages)
    return b"".join(cipher.decryptor().update(page[:-RESERVE]) for cipher, page in ciphers)


def later(monkeypatch, days):
    monkeypatch.setattr("engine.privacy.retention.now", lambda: now() + timedelta(days=days))
    monkeypatch.setattr("engine.privacy.retention.today", lambda: today() + timedelta(days=days))


def test_nothing_of_the_person_is_left_in_any_page_or_file(office):
    workspace, db = office.workspace, office.workspace.store.db
    anna, boris = sent(office, ANNA, QUESTION, id="<1@x>"), sent(office, BORIS)
    workspace.consents.record(office.admin, anna.customer_id, "replies", "form wibblefrotz")
    db.executescript(
        """CREATE TABLE later_notes (id INTEGER PRIMARY KEY, case_number INTEGER REFERENCES cases, body TEXT);
        CREATE VIRTUAL TABLE outer_index USING fts5(body, content='later_notes', content_rowid='id');
        CREATE VIRTUAL TABLE plain_index USING fts5(case_number UNINDEXED, body);
        CREATE TABLE later_mail (subject TEXT);
        INSERT INTO later_mail VALUES ('1');
        INSERT INTO later_notes VALUES (1, 1, 'xylographer'), (2, 2, 'kept');
        INSERT INTO outer_index (outer_index) VALUES ('rebuild');
        INSERT INTO plain_index VALUES (1, 'quagmirist'), (2, 'kept');
        UPDATE plain_index SET body = 'zugzwanger' WHERE case_number = 1;"""
    )
    for name in (".R-1.part", "R-1-holding.txt", ".R-1-holding.part", ".abc.partial", "R-10.txt"):
        (workspace.settings.outbox / name).write_text("text")
    traces = [b"quorrel", b"900123", b"wibblefrotz", b"xylographer", b"quagmirist", b"zugzwanger"]
    traces.append(office.replies.cases.get(anna.id).key)
    before, heard = decrypted(workspace), []
    assert all(trace in before for trace in traces)
    workspace.workflows.find("R-1").customer_data.forget = heard.append

    erased = workspace.erasure.erase(office.admin, anna.customer_id)

    after = decrypted(workspace)
    assert [trace for trace in traces if trace in after] == [] and b"vexley" in after
    assert (erased.finished, erased.cases, erased.files, heard) == (True, ("R-1",), 4, [[1]])
    assert [path.name for path in office.outbox()] == ["R-10.txt", "R-2.eml"]
    for index in ("outer_index", "plain_index"):
        assert db.execute(f"SELECT rowid FROM {index}('kept')").fetchall() == [(2,)]
    assert db["later_mail"].count == 1
    assert workspace.audit_log.verify().ok
    (record,) = workspace.audit_log.records(step="erasure")
    assert record.signature and record.hash == erased.record_hash
    assert record.details == {"erasure": 1, "customers": 1, "cases": 1, "rows": 7, "files": 4, "ground": "request"}
    assert [row.id for row in office.replies.listing(office.admin, OPEN | ENDED | RUNNING)] == [boris.id]
    assert office.replies.cases.counts() == {"erased": 1, "sent": 1}
    assert office.steps(anna.id)[-1] == ("erase", "erased")
    again = office.replies.receive(office.drafter, Message(text=QUESTION, sender=ANNA, id="<1@x>"))
    assert (again.case, again.erased) == (anna.id, True) and b"quorrel" not in decrypted(workspace)


def test_a_kill_after_the_commit_is_finished_at_the_next_open(office):
    workspace, anna = office.workspace, sent(office, ANNA)
    workspace.erasure.destroy(office.admin, "request", [1], [anna.customer_id])
    assert office.outbox() and b"quorrel" in decrypted(workspace)
    reopened = unlock_workspace(workspace.home, "drafter", PASSWORD, workspace.runtime)
    assert not office.outbox() and b"quorrel" not in decrypted(reopened)
    reopened.close()
    assert workspace.erasure.history(office.admin)[0].finished


def test_a_reader_that_keeps_the_log_leaves_the_erasure_unfinished_and_without_an_act(office, tmp_path):
    workspace, anna = office.workspace, sent(office, ANNA)
    reader = unlock_workspace(workspace.home, "drafter", PASSWORD, workspace.runtime)
    reader.store.db.execute("BEGIN")
    reader.store.db.execute("SELECT * FROM cases").fetchall()
    workspace.store.db.execute("PRAGMA busy_timeout = 10")
    assert not workspace.erasure.erase(office.admin, anna.customer_id).finished
    with pytest.raises(StorageError):
        write_act(workspace, office.admin, 1, tmp_path / "acts")
    reader.close()
    assert write_act(workspace, office.admin, 1, tmp_path / "acts")
    assert b"quorrel" not in decrypted(workspace)


def test_cases_being_drafted_or_still_queued_do_not_come_back(office):
    workspace, anna = office.workspace, sent(office, ANNA)
    queued = office.replies.receive(office.drafter, Message(text="And on Sunday?", sender=ANNA)).case
    generate = office.model.generate
    office.model.generate = lambda *args: workspace.erasure.erase(office.admin, anna.customer_id) and generate(*args)
    with pytest.raises(RefusedError, match="R-3 has been erased"):
        office.draft("What are your opening hours?", sender=ANNA)
    with pytest.raises(RefusedError, match="R-2 has been erased"):
        office.replies.run(office.drafter, queued)
    assert b"quorrel" not in decrypted(workspace)


def test_a_reply_on_its_way_to_the_outbox_is_caught(office, monkeypatch):
    workspace, render, results = office.workspace, file.render, []
    committed = threading.Event()
    workspace.workflows.find("R-1").customer_data.forget = lambda numbers: committed.set()
    eraser = threading.Thread(target=lambda: results.append(workspace.erasure.erase(office.admin, 1)))
    monkeypatch.setattr(file, "render", lambda reply: eraser.start() or (committed.wait(30) and render(reply)))
    with pytest.raises(RefusedError, match="erased"):
        sent(office, ANNA)
    eraser.join()
    assert results[0].finished and office.outbox() == []


def test_a_mention_in_an_internal_note_is_found(office):
    anna, other = office.draft(QUESTION, sender=ANNA), office.draft(QUESTION, sender=BORIS)
    internal_notes.add(office.workspace.replies.cases, office.admin, other.id, f"His sister is {ANNA}")
    assert office.workspace.erasure.preview(office.admin, anna.customer_id).mentions == (other.id,)


def test_mentions_are_listed_and_go_only_when_asked(office):
    erasure, anna = office.workspace.erasure, office.draft(QUESTION, sender=ANNA)
    office.workspace.contacts.confirm(office.admin, anna.customer_id, "+44 7700 900123")
    by_phone = office.draft("Ring my wife on 07700 900 123, or me on 07700 900999.", sender=BORIS)
    by_mail = office.draft(f"Copy to:\n{ANNA.upper()}. Or to a@example.org.", sender="c@example.org")
    office.draft(f"Write to su{ANNA} or b@example.org.", sender="d@example.org")
    seen = erasure.preview(office.admin, anna.customer_id)
    assert (seen.cases, seen.unanswered, seen.mentions) == ((anna.id,), (anna.id,), (by_phone.id, by_mail.id))
    hold = office.workspace.holds.place(office.admin, by_phone.customer_id, "claim 7")
    with pytest.raises(RefusedError, match="legal hold"):
        erasure.erase(office.admin, anna.customer_id, mentions=True)
    office.workspace.holds.release(office.admin, hold.id)
    office.draft("One more thing.", sender=ANNA)
    with pytest.raises(ConflictError):
        erasure.erase(office.admin, anna.customer_id, seen=seen)
    assert erasure.erase(office.admin, anna.customer_id, mentions=True).cases == ("R-1", "R-2", "R-3", "R-5")
    assert office.workspace.register.find(BORIS) == by_phone.customer_id


def test_only_an_admin_erases_holds_or_sweeps(office, tmp_path):
    workspace, subject = office.workspace, office.workspace.register.identify([ANNA])
    for call in (
        lambda by: workspace.erasure.preview(by, subject),
        lambda by: workspace.erasure.erase(by, subject),
        lambda by: write_act(workspace, by, 1, tmp_path),
        lambda by: workspace.holds.place(by, subject, "claim"),
        lambda by: workspace.holds.release(by, 1),
        workspace.retention.sweep,
    ):
        with pytest.raises(RefusedError, match="role"):
            call(office.approver)


def test_a_hold_follows_a_customer_who_is_merged(office):
    workspace = office.workspace
    one, other = (workspace.register.identify([contact]) for contact in (ANNA, BORIS))
    workspace.holds.place(office.admin, one, "claim")
    workspace.customers.merge(office.admin, one, other)
    with pytest.raises(RefusedError, match="legal hold"):
        workspace.erasure.erase(office.admin, other)


def test_the_sweep_takes_old_ended_cases_and_skips_holds(office, monkeypatch):
    workspace, admin = office.workspace, office.admin
    anna, held, busy, consenting = (sent(office, who) for who in (ANNA, BORIS, "c@example.org", "d@example.org"))
    office.draft("Still waiting.", sender="c@example.org")
    workspace.holds.place(admin, held.customer_id, "claim 7")
    workspace.consents.record(admin, consenting.customer_id, "replies", "form 1")
    days = workspace.retention.due(admin).days
    later(monkeypatch, days - 1)
    early = workspace.retention.due(admin)
    assert workspace.retention.sweep(admin) is None
    later(monkeypatch, days + 1)
    due, ids = workspace.retention.due(admin), ("R-1", "R-3", "R-4")
    assert (due.cases, due.customers, due.held, len(office.outbox())) == (ids, (anna.customer_id,), ("R-2",), 4)
    with pytest.raises(ConflictError):
        workspace.retention.sweep(admin, seen=early)
    assert workspace.retention.sweep(admin, seen=due).cases == (anna.id, busy.id, consenting.id)
    assert [path.name for path in office.outbox()] == ["R-2.eml"] and b"quorrel" not in decrypted(workspace)
    assert workspace.retention.sweep(admin) is None


@pytest.mark.parametrize(("days", "due"), [(30, False), (31, True)])
def test_a_withdrawal_falls_due_after_thirty_days(office, monkeypatch, days, due):
    subject = office.workspace.register.identify([ANNA])
    office.workspace.consents.withdraw(office.admin, subject)
    later(monkeypatch, days)
    (found,) = office.workspace.retention.due(office.admin).withdrawn
    assert (found.customer_id, found.due) == (subject, due)


def test_the_act_names_the_person_outside_the_workspace_only(office, tmp_path):
    workspace, erasure = office.workspace, office.workspace.erasure
    erased = erasure.erase(office.admin, office.draft(QUESTION, sender=ANNA).customer_id, "consent_withdrawn")
    with pytest.raises(InputError, match="another folder"):
        write_act(workspace, office.admin, 1, workspace.home / "outbox" / ".." / "acts")
    paths = write_act(workspace, office.admin, 1, tmp_path / "acts", language="ru", person="Иванова <b>Анна")
    act, extract = (path.read_text("utf-8") for path in paths)
    for words in ("Иванова &lt;b&gt;Анна", "контактные данные", "Отзыв согласия", "admin", workspace.store.tenant):
        assert words in act and words in extract
    assert "Способ уничтожения" in act and erased.record_hash in extract and "здоровья" not in act
    assert "Иванова".encode() not in decrypted(workspace)
    second = write_act(workspace, office.admin, 1, tmp_path / "acts", language="en")
    assert second[0].name == "erasure-1-act-2.html" and "Consent was withdrawn" in second[0].read_text("utf-8")
