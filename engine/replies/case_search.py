"""Finding cases: by their words, by their customer, and by whom they wait for."""

import re
import unicodedata
from typing import Literal

from engine.base.errors import InputError
from engine.base.person import STAFF, Person, Role
from engine.core.roles import needs
from engine.core.service import Core, Service
from engine.replies.context import Context
from engine.replies.views import Row
from engine.replies.workflow import CLINICIAN, OPEN

Errand = Literal["sign", "clinician", "returned", "payments", "books"]
MAX_QUERY = 500
MAX_RELATED = 50

_WORD = re.compile(r"[^\W_]+")
# "к" is the R key on a Russian layout, and "р" is how the letter sounds.
_CASE_ID = re.compile(r"(?:[rрк]\s*-?\s*|[#№]\s*)?([0-9]{1,15})", re.IGNORECASE)
_PHONE = re.compile(r"[+\d\s().-]+")
_ENDING = re.compile(
    r"(?<=[а-я]{3})(?:[ая]ми|[ое]го|[ое]му|[аяоеиы][мхв]|[аяоеиыуюйь]{1,2})$|(?<=[a-z]{4})(?:ing|e[ds]|s)$"
)


class CaseSearch(Service):
    def __init__(self, core: Core, context: Context) -> None:
        super().__init__(core)
        self._cases, self._register = context.cases, context.register
        self._policies = context.policies

    @needs(*STAFF)
    def search(self, by: Person, query: str, limit: int = 200) -> list[Row]:
        """The case with this id, then the newest with every word in their sender, subject or text, in any state."""
        if len(query) > MAX_QUERY:
            raise InputError("Search for a few words, up to {limit} characters.", limit=MAX_QUERY)
        query = unicodedata.normalize("NFC", query).strip()
        named = [int(match[1])] if (match := _CASE_ID.fullmatch(query)) else []
        found: set[int] = set()
        # Only letters and digits get inside the quotes, so nothing typed is read as an operator.
        if words := [_ENDING.sub("", word) for word in _WORD.findall(query.lower().replace("ё", "е"))]:
            matching = "SELECT rowid FROM case_words WHERE case_words MATCH ? ORDER BY rowid DESC LIMIT ?"
            found.update(self._numbers(matching, " ".join(f'"{word}"*' for word in words), limit))
        for subject in self._register.owners(query) if _PHONE.fullmatch(query) else ():
            found.update(self._about(subject, limit))
        rows = self._cases.numbered(list(dict.fromkeys([*named, *sorted(found, reverse=True)])))[:limit]
        self.audit_log.note_search(by, "case_search", [row.id for row in rows])
        return rows

    @needs(*STAFF)
    def related(self, by: Person, case_id: str) -> list[Row]:
        """The cases of this one's customer, newest first, if there is more than this one."""
        case = self._cases.get(case_id)
        numbers = self._about(case.customer_id, MAX_RELATED) if case.customer_id else []
        return self._cases.numbered(numbers) if len(numbers) > 1 else []

    @needs(*STAFF)
    def errands(self, by: Person) -> dict[Errand, set[str]]:
        """The cases that wait for this person: to sign, to answer as a clinician, or to write again."""
        cases, found = self._cases, dict[Errand, set[str]]()
        if Role.APPROVER in by.roles:
            found["sign"] = cases.ids({"awaiting_approval"})
            own = cases.ids({"awaiting_approval"}, author=by.name)
            if own and not self._policies.active().single_signer:
                found["sign"] -= own
        if Role.CLINICIAN in by.roles:
            found["clinician"] = cases.ids(OPEN - {"awaiting_approval"}, queue=CLINICIAN)
        found["returned"] = cases.ids({"rejected"}, author=by.name)
        return found

    @needs(*STAFF)
    def has_medical(self, by: Person) -> bool:
        """Whether any medical question is on file."""
        query = "SELECT number FROM cases WHERE workflow = ? AND queue = ? LIMIT 1"
        return bool(self._numbers(query, self._cases.workflow.name, CLINICIAN))

    def _about(self, subject: int, limit: int) -> list[int]:
        query = "SELECT number FROM cases WHERE subject = ? ORDER BY number DESC LIMIT ?"
        return self._numbers(query, subject, limit)

    def _numbers(self, query: str, *values: object) -> list[int]:
        return [number for (number,) in self.store.db.execute(query, values)]
