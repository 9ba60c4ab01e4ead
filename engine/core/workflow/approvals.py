"""Who may sign what. A signature is the signer's own, over a keyed hash of the exact content."""

import hmac
import re
from dataclasses import replace

from engine.base import ConflictError, InputError, Person, RefusedError
from engine.core.audit_log import keyed_hash
from engine.core.workflow.cases import Cases
from engine.core.workflow.definition import Case, D, Outcome

MAX_REASON = 2000


def digest(case: Case[D], content: str) -> str:
    return keyed_hash(case.key, content)


def is_author(case: Case[D], person: Person) -> bool:
    return person.name in (case.created_by, *case.editors)


def second_signature(case: Case[D], person: Person, single_signer: bool) -> str:
    """What this person's signature would mean on a case that needs a second one."""
    if not is_author(case, person):
        return "approved"
    if single_signer:
        return "self_signed"
    raise RefusedError("You created or edited case {case}, so another person must sign it.", case=case.id)


def rejection_reason(text: str) -> str:
    if not 0 < len(text.strip()) <= MAX_REASON or re.search("[\x00-\x08\x0e-\x1f\ud800-\udfff]", text):
        raise InputError("Give a reason of up to {limit} characters.", limit=MAX_REASON)
    return text.strip()


def expect_read(case: Case[D], content: str, seen: str | None) -> None:
    if seen is not None and not hmac.compare_digest(seen.encode(), digest(case, content).encode()):
        raise ConflictError("Case {case} was edited after you read it. Read it again, then decide.", case=case.id)


def sign(
    cases: Cases[D], case: Case[D], by: Person, action: str, outcome: Outcome[D], content: str, seen: str | None
) -> Case[D]:
    """`seen` is the digest of what the signer read; without one, they sign the content as it stands."""
    expect_read(case, content, seen)
    return cases.act(case, by, action, replace(outcome, texts={**outcome.texts, "content": content}), signed=True)
