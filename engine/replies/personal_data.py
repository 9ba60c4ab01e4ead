"""What reply cases hold on a customer."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from engine.base import Person
from engine.core.workflow import Case, Cases, json_path
from engine.core.workflow.personal_data import CustomerData, Erasable, Held, HeldCase, Searchable, category
from engine.knowledge.bases import Knowledge
from engine.replies import internal_notes
from engine.replies.data import Reply
from engine.replies.outbox.service import Outbox
from engine.replies.service import Replies
from engine.replies.workflow import ENDED, is_closed_as_automatic, is_released

TEXTS = [json_path(Reply, each) for each in ("message", "parts", "rejection.reason", "note.text")]
TRACES = [json_path(Reply, each) for each in ("pins.day", "message.sender", "redaction.tokens")]
HEALTH = [json_path(Reply, "screening", each) for each in ("health", "alarm", "intent")]


@dataclass
class ReplyData(CustomerData[Reply]):
    cases: Cases[Reply]
    replies: Replies
    outbox: Outbox
    knowledge: Knowledge
    ended = ENDED

    def held(self, case: Case[Reply]) -> Held:
        reply, store = case.data, self.cases.store
        health = reply.for_clinician or (reply.screening and reply.screening.health)
        shown = HeldCase(
            id=case.id,
            state=case.state,
            received=case.created_at,
            basis=reply.basis if reply.screening else None,  # the policy step decides it
            message=reply.message,
            reply=reply.text if reply.has_answer else "",
            released=is_released(case),
            undelivered=reply.undelivered.at if reply.undelivered else None,
            automatic=is_closed_as_automatic(case),
            holding=reply.sent_holding.text if reply.sent_holding else "",
            rejection=reply.rejection.reason if reply.rejection else "",
            second_look=store.value("SELECT note FROM second_looks WHERE case_number = ?", case.number) or "",
            example=store.value("SELECT question FROM learned_examples WHERE case_number = ?", case.number) or "",
            internal_notes=internal_notes.of_case(store, case.number),
            kinds=(reply.redaction.counts() if reply.redaction else {}) | ({"HEALTH": 1} if health else {}),
        )
        return Held(shown, reply.redaction)

    def searchable(self) -> Iterator[Searchable]:
        remarks = defaultdict(list)
        for number, text in self.cases.store.db.execute("SELECT case_number, text FROM internal_notes"):
            remarks[number].append(text)
        for number, customer_id, (message, parts, reason, jotted) in self.cases.extract(TEXTS):
            reply = "".join(part["text"] for part in parts)
            files = *message["attachments"], *message.get("enclosed", ())
            headers = message.get("origin", ""), message["subject"]
            texts = (*headers, message["text"], *files, reply, reason or "", jotted or "", *remarks.get(number, ()))
            yield Searchable(number, customer_id, message["sender"], texts)

    def erasable(self, numbers: Collection[int]) -> Iterator[Erasable]:
        for number, _, (day, sender, tokens, health, alarm, intent) in self.cases.extract(TRACES + HEALTH, numbers):
            found = ["letters", *(category(token[1 : token.rindex("_")]) for token in tokens or ())]
            found += ["contacts"] if sender else []
            found += ["health"] if health or alarm or intent == "medical_advice" else []
            yield Erasable(number, found, day or "")

    def forget(self, numbers: Collection[int]) -> None:
        self.knowledge.forget_erased()

    def stop(self, by: Person, customer_id: int) -> None:
        self.replies.block(by, customer_id)
        self.cases.store.after_commit("outbox", self.outbox.tidy)
