"""When one record becomes two, nobody can tell whom a withdrawal or a hold was for, so both get it."""

from engine.base.person import Person
from engine.base.values import today
from engine.core.audit_log import AuditLog
from engine.core.workflow.runner import SYSTEM
from engine.customers.consent import Consents


def record(
    audit_log: AuditLog, by: Person | None, step: str, verdict: str = "done", case: str | None = None, **details: object
) -> None:
    """Signed by the person, or else the program's own act."""
    audit_log.record(by.name if by else SYSTEM, step, verdict, case=case, details=details, signer=by)


def is_withdrawn(consents: Consents, subject: int) -> bool:
    return consents.obstacle(subject, "", today()) == "consent_withdrawn"


def lifted_by_a_merge(consents: Consents, subject: int) -> bool:
    """Whether all that ended this record's withdrawal is a consent that was given on another record."""
    lines = consents.lines(subject)
    last = max((at for at, line in enumerate(lines) if line.kind == "withdrawn"), default=len(lines))
    first_on = {each.details["line"]: each.details["customer"] for each in consents.audit_log.records(step="consent")}
    withdrew, *later = [first_on.get(line.id) for line in lines[last:]] or [None]
    return bool(later) and withdrew not in later


def is_held(consents: Consents, subject: int) -> bool:
    return bool(consents.store.db.execute("SELECT 1 FROM legal_holds WHERE subject = ?", [subject]).fetchone())


def protect(consents: Consents, by: Person | None, source: int, target: int) -> None:
    if is_withdrawn(consents, source) and not is_withdrawn(consents, target):
        copy_withdrawal(consents, by, source, target)
    copy_holds(consents, by, source, target)


def copy_withdrawal(consents: Consents, by: Person | None, source: int, target: int) -> None:
    """The latest, without its evidence: that may name the other person, and the access report prints it."""
    for line in [line for line in consents.lines(source) if line.kind == "withdrawn"][-1:]:
        added = consents.store.db.execute(
            "INSERT INTO consents (subject, kind, purpose, evidence, day, recorded_by, recorded_at)"
            " SELECT ?, kind, '', '', day, recorded_by, recorded_at FROM consents WHERE id = ?",
            [target, line.id],
        ).lastrowid
        record(consents.audit_log, by, "consent", "withdrawn", customer=target, line=added)


def move_lines(consents: Consents, by: Person, source: int, target: int, kind: str) -> None:
    for line in consents.lines(source):
        if line.kind == kind:
            consents.store.db.execute("UPDATE consents SET subject = ? WHERE id = ?", [target, line.id])
            record(consents.audit_log, by, "consent", kind, customer=target, line=line.id, other=source)


def copy_holds(consents: Consents, by: Person | None, source: int, target: int) -> None:
    added = consents.store.db.execute(
        "INSERT INTO legal_holds (subject, reason, placed_by, placed_at)"
        " SELECT ?2, reason, placed_by, placed_at FROM legal_holds WHERE subject = ?1"
        " AND (reason, placed_at) NOT IN (SELECT reason, placed_at FROM legal_holds WHERE subject = ?2) RETURNING id",
        [source, target],
    ).fetchall()
    for (hold,) in added:
        record(consents.audit_log, by, "legal_hold", "placed", customer=target, hold=hold)


def lift_holds(consents: Consents, by: Person, subject: int) -> None:
    lifted = consents.store.db.execute("DELETE FROM legal_holds WHERE subject = ? RETURNING id", [subject]).fetchall()
    for (hold,) in lifted:
        record(consents.audit_log, by, "legal_hold", "lifted", customer=subject, hold=hold)
