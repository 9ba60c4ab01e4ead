"""Finding cases: by their words, by their customer, and by whom they wait for."""

import re
import unicodedata
from typing import Literal

from engine.base import STAFF, InputError, Person, Role
from engine.core import Service, needs
from engine.core.workflow import Cases, Row
from engine.customers.register import CustomerRegister
from engine.policy.rules import Policies
from engine.replies import queries
from engine.replies.data import Reply, State
from engine.replies.workflow import CLINICIAN, OPEN
from kb.text import fold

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
    cases: Cases[Reply]
    register: CustomerRegister
    policies: Policies

    @needs(*STAFF)
    def search(self, by: Person, query: str, limit: int = 200) -> list[Row]:
        """The case with this id, then the newest with every word in their sender, subject or text, in any state."""
        if len(query) > MAX_QUERY:
            raise InputError("Search for a few words, up to {limit} characters.", limit=MAX_QUERY)
        query = unicodedata.normalize("NFC", query).strip()
        named = [int(match[1])] if (match := _CASE_ID.fullmatch(query)) else []
        found: set[int] = set()
        # Only letters and digits get inside the quotes, so nothing typed is read as an operator.
        if words := [_ENDING.sub("", word) for word in _WORD.findall(fold(query, str.lower))]:
            matching = "SELECT rowid FROM case_words WHERE case_words MATCH ? ORDER BY rowid DESC LIMIT ?"
            found.update(self.store.column(matching, " ".join(f'"{word}"*' for word in words), limit))
        for customer_id in self.register.owners(query) if _PHONE.fullmatch(query) else ():
            found.update(queries.of_customer(self.store, customer_id, limit))
        rows = self.cases.numbered(list(dict.fromkeys([*named, *sorted(found, reverse=True)])))[:limit]
        self.audit_log.note_search(by, "case_search", [row.id for row in rows])
        return rows

    @needs(*STAFF)
    def related(self, by: Person, case_id: str) -> list[Row]:
        """The cases of this one's customer, newest first, if there is more than this one."""
        case = self.cases.get(case_id)
        numbers = queries.of_customer(self.store, case.customer_id, MAX_RELATED) if case.customer_id else []
        return self.cases.numbered(numbers) if len(numbers) > 1 else []

    @needs(*STAFF)
    def errands(self, by: Person) -> dict[Errand, set[str]]:
        """The cases that wait for this person: to sign, to answer as a clinician, or to write again."""
        cases, found = self.cases, dict[Errand, set[str]]()
        if Role.APPROVER in by.roles:
            found["sign"] = cases.ids({State.AWAITING_APPROVAL})
            own = cases.ids({State.AWAITING_APPROVAL}, author=by.name)
            if own and not self.policies.active().single_signer:
                found["sign"] -= own
        if Role.CLINICIAN in by.roles:
            found["clinician"] = cases.ids(OPEN - {State.AWAITING_APPROVAL}, queue=CLINICIAN)
        found["returned"] = cases.ids({State.REJECTED}, author=by.name)
        return found

    @needs(*STAFF)
    def sees_clinician_queue(self, by: Person) -> bool:
        if not self.policies.active().clinician_queue:  # what an earlier policy put there must still be found
            return self.cases.count(OPEN, CLINICIAN) > 0
        # A first user holds every role, so the role alone does not tell of a clinician.
        only_clinician = Role.CLINICIAN in by.roles and Role.DRAFTER not in by.roles
        return only_clinician or queries.any_in_queue(self.store, CLINICIAN)
