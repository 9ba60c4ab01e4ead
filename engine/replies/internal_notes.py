"""What staff tell each other about a case. A note is no part of the reply: it is never sent, and no model reads it."""

from engine.base import InputError, Person, now
from engine.core.audit_log import keyed_hash
from engine.core.workflow import Cases
from engine.core.workflow.personal_data import InternalNote
from engine.language.personal_data.secrets import drop_secrets
from engine.replies import intake
from engine.replies.data import Reply
from engine.store import Store

MAX_TEXT = 4000
MAX_NOTES = 200


def of_case(store: Store, number: int) -> tuple[InternalNote, ...]:
    """Oldest first."""
    query = "SELECT author, written_at, text FROM internal_notes WHERE case_number = ? ORDER BY id"
    return tuple(InternalNote(by=by, at=at, text=text) for by, at, text in store.db.execute(query, [number]).fetchall())


def add(cases: Cases[Reply], by: Person, case_id: str, text: str) -> None:
    """The case itself stays as it is, so the writer may still be its second signer."""
    if len(text) > MAX_TEXT or intake.NOT_TEXT.search(text) or not intake.plain(text):
        raise InputError("An internal note is plain text of 1 to {limit} characters.", limit=MAX_TEXT)
    text = drop_secrets(intake.plain(text))
    with cases.store.transaction() as db:
        case = cases.get(case_id)  # under the lock, so that an erasure cannot come between
        if len(of_case(cases.store, case.number)) >= MAX_NOTES:
            raise InputError("A case takes up to {limit} internal notes.", limit=MAX_NOTES)
        db.execute(
            "INSERT INTO internal_notes (case_number, author, written_at, text) VALUES (?, ?, ?, ?)",
            [case.number, by.name, now().isoformat(), text],
        )
        hashes = {"internal_note": keyed_hash(case.key, text)}
        cases.audit_log.record(by.name, "internal_note", "done", case=case.id, texts=hashes, signer=by)
