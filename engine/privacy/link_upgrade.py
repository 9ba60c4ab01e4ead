"""Undoes, once, the links of earlier versions, which took a contact in a message's text for its writer's own.

Those versions kept no note of where a contact came from. The audit log gives the order in which cases were linked and
staff added details, and a record's contacts lie in the order of their arrival.
"""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from engine.core.workflow.runner import SYSTEM
from engine.customers import names, senders
from engine.customers.links import NOBODYS, Links, Sent, Unlinked
from engine.customers.register import exact_key, spellings
from engine.replies.data import Reply

PENDING, RESULT = "links_pending", "links_upgraded"


@dataclass
class Filed:
    """A case, as far as its link is concerned."""

    number: int
    seq: int
    sender: str
    name: str
    mentioned: list[str]
    passed_on: bool
    by_hand: bool


@dataclass
class Past:
    """What is known of one record, with those that staff merged into it."""

    cases: list[Filed] = field(default_factory=list)
    changes: list[tuple[int, int]] = field(default_factory=list)  # the record's place in the log, and its contacts
    merged: bool = False


def upgrade(links: Links) -> None:
    """Call at every start, and after a restore."""
    store = links.store
    if not store.setting(PENDING):
        return
    with store.bulk() as db:
        if not store.setting(PENDING):  # another process held the lock to do it
            return
        before = dict(db.execute("SELECT number, subject FROM cases WHERE subject IS NOT NULL"))
        (last,) = db.execute("SELECT coalesce(max(id), 0) FROM subjects").fetchone()
        pasts = _pasts(links)
        mentioned = {key for past in pasts.values() for case in past.cases for key in case.mentioned}
        contacts = sum(_sort_out(links, customer_id, past, mentioned) for customer_id, past in pasts.items())
        for (key,) in db.execute("SELECT DISTINCT contact FROM case_senders WHERE link = 'address'").fetchall():
            written = (each.name for each in links.sent_from(key) if each.link == "address")
            if links.marked(key) is None and names.several(written):
                links.part_by_names(key)
        after = dict(db.execute("SELECT number, subject FROM cases WHERE subject IS NOT NULL"))
        protected = (
            "SELECT subject FROM consents WHERE subject > ?1 UNION SELECT subject FROM legal_holds WHERE subject > ?1"
        )
        result = {
            "contacts": contacts,
            "cases": sum(after[number] != customer_id for number, customer_id in before.items()),
            "protected": len(db.execute(protected, [last]).fetchall()),
        }
        store.set_setting(RESULT, result)
        store.set_setting(PENDING, False)


def _pasts(links: Links) -> dict[int, Past]:
    db, office = links.store.db, links.office()
    pasts = {each: Past() for (each,) in db.execute("SELECT id FROM subjects ORDER BY id").fetchall()}
    heirs: dict[int, int] = {}
    steps = (
        "SELECT seq, step, json_extract(line, '$.details') FROM audit_log"
        " WHERE step IN ('customer_add', 'customer_change', 'customer_merge') AND actor != ? ORDER BY seq DESC"
    )
    for seq, step, text in db.execute(steps, [SYSTEM]).fetchall():
        details = json.loads(text)
        heir = heirs.get(details["customer"], details["customer"])
        past = pasts.get(heir, Past())
        if step == "customer_merge":
            heirs[details["duplicate"]], past.merged = heir, True
        else:
            past.changes.append((seq, details.get("contacts", 0)))
    linked = dict(db.execute("SELECT case_id, min(seq) FROM audit_log WHERE step = 'redact' GROUP BY 1"))
    query = "SELECT number FROM cases WHERE workflow = ? AND subject IS NOT NULL ORDER BY number"
    for (number,) in db.execute(query, [links.cases.workflow.name]).fetchall():
        case = links.cases.get(links.case_id(number))
        reply, message = case.data, case.data.message
        forwarded = senders.is_forwarded(message, office)
        why: Unlinked | None = "forwarded" if forwarded else "relayed" if senders.is_relayed(message) else None
        links.note_sender(number, reply, why)
        links.suggest(number, reply)
        filed = Filed(
            number=number,
            seq=linked.get(case.id, 0),
            sender=senders.address_of(message.sender).key,
            name=senders.name_of(reply),
            mentioned=_mentioned(reply),
            passed_on=bool(why),
            by_hand=links.by_hand(number),
        )
        pasts[case.customer_id or 0].cases.append(filed)
    return pasts


def _mentioned(reply: Reply) -> list[str]:
    """Also what was once read out of a sender that is no address, such as "Form 20260314"."""
    text, spans = reply.message.text, reply.redaction.spans if reply.redaction else ()
    found = [text[span.start : span.end] for span in spans if span.kind in ("EMAIL", "PHONE")]
    found += [] if senders.address_of(reply.message.sender).key else [reply.message.sender]
    return [key for each in found if (key := exact_key(each))]


def _added_by_staff(past: Past, held: list[str], mentioned: set[str]) -> list[str]:
    added, net = sum(max(count, 0) for _, count in past.changes), sum(count for _, count in past.changes)
    written = [case.sender for case in past.cases]
    unexplained = [key for key in held if key not in mentioned and key not in written]
    if len(unexplained) > added:  # some came with cases that have been erased since, and nothing tells which
        unexplained = []
    found: list[str] = []
    seen: list[str] = []
    events: list[tuple[int, int, list[str]]] = [(seq, count, []) for seq, count in past.changes]
    events += [(case.seq, 0, [case.sender, *case.mentioned]) for case in past.cases if not case.by_hand]
    for _, count, keys in sorted(events):
        fresh = [key for key in held if key not in seen][: max(count, 0)]
        found += fresh
        seen += [*fresh, *keys]
    explained = [key for key in found if key in mentioned or key in written]
    return unexplained + explained[: max(net - len(unexplained), 0)]


def _founders(past: Past, staffs: list[str]) -> list[Filed]:
    """The cases that no earlier contact of this record can have drawn to it."""
    found, seen = [], list(staffs)
    for case in sorted((case for case in past.cases if not case.by_hand), key=lambda case: case.seq):
        if not any(spellings(key, seen) for key in ([case.sender] if case.sender else case.mentioned)):
            found.append(case)
        seen += filter(None, [case.sender, *case.mentioned])
    return found


def _sort_out(links: Links, customer_id: int, past: Past, mentioned: set[str]) -> int:
    """Leaves on the record what is surely one person's, and counts the contacts that left it."""
    db, query = links.store.db, "SELECT contact FROM contacts WHERE subject = ? ORDER BY rowid"
    held = [key for (key,) in db.execute(query, [customer_id])]
    staffs = _added_by_staff(past, held, mentioned)
    for key in staffs:
        if links.box(key) == "team":
            links.set_shared(None, key, shared=False)
    founders, loose = _founders(past, staffs), [case for case in past.cases if not case.by_hand]
    direct = [case for case in loose if case.sender and not case.passed_on and not links.box(case.sender)]
    own = _own_contacts(links, past, held, staffs, founders, direct)

    groups = defaultdict[str, list[Filed]](list)
    uses = Counter(case.sender for case in loose)
    for case in loose:
        merged = past.merged and case in founders and (not case.sender or uses[case.sender] == 1)
        if case in direct and not spellings(case.sender, own):
            groups[case.sender].append(case)
        elif case not in direct and not merged:
            groups[""].append(case)
        elif case not in direct:
            links.relabel(case.number, "apart")

    withdrawn, on_hold = links.consents.is_withdrawn(customer_id), customer_id in links.holds.held()
    # A withdrawal goes on covering a team's mailbox, though the mailbox links no case.
    wrong = [key for key in held if not spellings(key, own) and not (withdrawn and links.box(key) == "team")]
    for key in wrong:
        links.drop_contact(None, customer_id, key)
    for key, cases in groups.items():
        for case in cases if key else ():
            owner = links.register.find(key) or _record_for(links, customer_id, key)
            if owner != customer_id:
                links.protect(None, customer_id, owner)
                links.move(None, case.number, owner, "upgrade")
    links.release(None, customer_id, [Sent(case.number, customer_id, case.name, "address") for case in groups[""]])
    for key in wrong:
        if links.box(key) in NOBODYS:
            continue
        if (withdrawn or on_hold) and not links.register.owners(key):
            _record_for(links, customer_id, key)  # whoever writes from it was protected, and stays so
        if not any(key in case.mentioned or key == case.sender for case in past.cases):
            db.execute("INSERT INTO suggested_contacts (subject, contact) VALUES (?, ?)", [customer_id, key])
    return len(wrong)


def _own_contacts(
    links: Links, past: Past, held: list[str], staffs: list[str], founders: list[Filed], direct: list[Filed]
) -> list[str]:
    own = list(staffs)
    pruned = any(count < 0 for _, count in past.changes)
    for case in founders:
        # Staff merged its record into this one, or took its address off as outdated.
        if case in direct and (past.merged or (pruned and not spellings(case.sender, held))):
            own.append(case.sender)
    # A record began with its first case's sender, though that case may have been erased or moved since.
    explained = [key for case in past.cases for key in case.mentioned]
    passed_on = [case.sender for case in past.cases if case.passed_on]
    for key in held[:1]:
        if any(case.sender == key for case in direct) or key not in (*explained, *passed_on):
            own.append(key)
    own = [key for key in own if not links.box(key)]
    return own or [case.sender for case in direct[:1] if not past.merged]


def _record_for(links: Links, source: int, key: str) -> int:
    other = links.branch(None, source)
    links.add_contact(None, other, key)
    return other
