"""Replies as a member of the workspace's workflows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from threading import Event

from audit.record import Record
from engine.base import DRAFTERS, OVERSIGHT, Person, Role
from engine.core.workflow import Case
from engine.core.workflow.module import Done, Replay, WorkflowModule
from engine.knowledge.bases import Knowledge
from engine.replies import explaining, internal_notes, steps
from engine.replies.context import Context
from engine.replies.data import Reply
from engine.replies.explaining import ReplyFacts, ReplyTexts
from engine.replies.outbox.service import Outbox
from engine.replies.personal_data import ReplyData
from engine.replies.replay import replay
from engine.replies.service import Replies
from engine.replies.views import ReplyView
from engine.replies.workflow import REPLIES


@dataclass(frozen=True)
class ReplyModule(WorkflowModule[Reply, ReplyView, ReplyFacts, ReplyTexts]):
    context: Context
    replies: Replies
    outbox: Outbox
    knowledge: Knowledge

    workflow = REPLIES
    followers = (*DRAFTERS, Role.APPROVER, Role.CLINICIAN, *OVERSIGHT)
    tombstones = ("handed_over",)

    @property
    def decider(self) -> Replies:
        return self.replies

    @cached_property
    def customer_data(self) -> ReplyData:
        return ReplyData(self.cases, self.replies, self.outbox, self.knowledge)

    def facts(self, case: Case[Reply] | None, records: Sequence[Record]) -> ReplyFacts:
        return explaining.facts(self.context, case, records)

    def texts(self, case: Case[Reply]) -> ReplyTexts:
        return explaining.texts(case)

    def replay(self, case: Case[Reply], records: Sequence[Record], cancel: Event) -> Replay:
        return replay(self.context, case, records, cancel)

    def disclosed(self, case: Case[Reply]) -> Iterator[str]:
        reply, message = case.data, case.data.message
        yield from (message.text, reply.text, reply.content)
        yield from (message.text[mark.start : mark.end].strip() for mark in reply.marks)
        if reply.redaction:
            yield reply.redaction.text
        if reply.draft:
            drafted = reply.but(parts=reply.draft.parts)
            yield from (drafted.text, drafted.content)
        if reply.note:
            yield reply.note.text
        if reply.rejection:
            yield reply.rejection.reason
        if held := reply.sent_holding:
            yield from (held.text, f"{message.sender}\n{message.subject}\n{held.text}")
        yield from (note.text for note in internal_notes.of_case(self.core.store, case.number))

    def after_restore(self, by: Person, done: Done) -> Iterator[str]:
        """Stops each case whose reply was handed over later. A message with no case is stopped if it comes again."""
        for case_id, stone in done:
            if not case_id:
                self.core.store.db.execute("INSERT OR IGNORE INTO answered VALUES (?)", [stone.message])
                continue
            case = None if self.cases.is_erased(case_id) else self.cases.get(case_id)
            if case and (outcome := steps.after_restore(case, stone.effect)):
                yield self.cases.commit(case, by.name, "restore_hold", outcome).id

    def resume(self) -> None:
        """Drafting needs the model, so `Replies.resume` takes these up for the staff who sign in."""
