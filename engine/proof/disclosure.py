"""Showing an auditor the texts of a case, with the key that ties them to the log."""

import secrets
from collections.abc import Iterable
from itertools import chain, zip_longest

from audit.contents import Disclosure, Text, keyed_hash
from engine.base import InputError, Person
from engine.core.workflow import no_such_case
from engine.core.workflow.module import Member, Workflows

MAX_SAMPLE = 1000


def sample(workflows: Workflows, among: Iterable[str], count: int) -> list[str]:
    """Drawn by the system's randomness, so whoever exports cannot steer it; each draw is in the log."""
    if not 0 < count <= MAX_SAMPLE:
        raise InputError("A sample has 1 to {limit} cases.", limit=MAX_SAMPLE)
    prefixes = {each.workflow.prefix: each.cases for each in workflows if each.disclosed}
    drawn = [case for case in among if case.partition("-")[0] in prefixes]
    secrets.SystemRandom().shuffle(drawn)
    # The workflows take turns, or a statement's thousands of payments would crowd out every reply.
    piles = [[case for case in drawn if case.partition("-")[0] == prefix] for prefix in prefixes]
    secrets.SystemRandom().shuffle(piles)
    chosen: list[str] = []
    for case in filter(None, chain.from_iterable(zip_longest(*piles))):
        if len(chosen) < count and not prefixes[case.partition("-")[0]].is_erased(case):
            chosen.append(case)
    if not chosen:
        raise InputError("There is no case to draw a sample from.")
    return chosen


def disclose(member: Member | None, by: Person, case_id: str, reason: str, how: str) -> Disclosure:
    """The request is in the case's own history. Its reason is free text, so the log has only the keyed hash."""
    if not (member and member.disclosed):
        raise no_such_case()
    case, audit_log = member.cases.get(case_id), member.core.audit_log
    asked = {"reason": keyed_hash(case.key, reason)}
    audit_log.record(by.name, "audit_disclose", "done", case=case.id, texts=asked, details={"chosen": how}, signer=by)
    known = {keyed_hash(case.key, text): text for text in (reason, *member.disclosed(case))}
    texts = [
        Text(seq=record.seq, label=label, text=known.get(digest))
        for record in reversed(audit_log.records(case=case.id))
        for label, digest in record.texts.items()
    ]
    return Disclosure(case=case.id, key=case.key.hex(), texts=texts)
