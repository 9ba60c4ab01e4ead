"""Corrections become example questions, once an admin has read them. Each stays tied to its case."""

import re
from datetime import datetime

from engine.base import ConflictError, InputError, Person, RefusedError, Role, Value, now
from engine.core import Service, needs
from engine.core.audit_log import keyed_hash
from engine.core.workflow import Case, Cases
from engine.language.personal_data.secrets import find_secrets
from engine.replies import analysis, intake, queries
from engine.replies.calibration import LATEST_CASES, sent_entries, usable
from engine.replies.context import Context
from engine.replies.data import Reply, State
from kb.content.base import KnowledgeBase
from kb.content.entry import Entry, language_of
from kb.messages.own_text import sentences

MAX_QUESTION = 300
MAX_EXAMPLES = 2000
_WORD = re.compile(r"\w+")


class Proposal(Value):
    case: str
    message: str  # as the drafting model would see it
    question: str  # the part of it that asks, for the admin to edit
    entry: str
    title: str
    answer: str
    instead_of: str  # the title of the entry that the search put first; empty if it was right but not sure


class Example(Value):
    case: str
    question: str
    entry: str
    title: str  # empty while the knowledge base has no such entry, and the example is unused
    by: str
    at: datetime


class Learning(Service):
    context: Context
    cases: Cases[Reply]

    @needs(Role.ADMIN)
    def proposals(self, by: Person) -> list[Proposal]:
        """Newest first."""
        base = self.context.knowledge.active()
        likely = queries.searched_and_sent(self.store, LATEST_CASES, corrected=True)
        return [self._proposal(case, entry) for case in usable(self.context, likely) if (entry := _lesson(case, base))]

    @needs(Role.ADMIN)
    def examples(self, by: Person) -> list[Example]:
        """Those in use, newest first."""
        base, prefix = self.context.knowledge.active(), self.cases.workflow.prefix
        titles = {entry.id: entry.title for entry in base.entries.values()} if base else {}
        rows = self.store.db.execute(
            "SELECT case_number, question, entry, reviewed_by, reviewed_at FROM learned_examples"
            " WHERE accepted AND retired IS NULL ORDER BY accepted DESC"
        ).fetchall()
        return [
            Example(case=f"{prefix}-{n}", question=question, entry=entry, title=titles.get(entry, ""), by=name, at=at)
            for n, question, entry, name, at in rows
        ]

    @needs(Role.ADMIN)
    def accept(self, by: Person, case_id: str, question: str | None = None) -> Example:
        """Uses the name and search models. With no `question`, the proposed one is taken."""
        case, entry = self._open(case_id)
        question = self._checked(case.data, entry, _asked(case.data) if question is None else question)
        vectors = self.context.knowledge.vectors(question)
        with self.store.transaction() as db:
            if self._open(case_id)[1].id != entry.id:  # it may have been erased or reviewed meanwhile
                raise ConflictError("Case {case} has just been changed by someone else. Read it again.", case=case.id)
            self._expect_new(by, question)
            seq = self._record(by, case, "accepted", entry.id, question)
            row = [case.number, entry.id, question, by.name, now().isoformat(), seq]
            db.execute("INSERT INTO learned_examples VALUES (?, ?, ?, ?, ?, ?, NULL)", row)
            for key, value in vectors.items():
                db.execute("INSERT INTO learned_vectors VALUES (?, ?, ?)", [case.number, key, value])
            return self.examples(by)[0]

    @needs(Role.ADMIN, atomic=True)
    def decline(self, by: Person, case_id: str) -> None:
        case, entry = self._open(case_id)
        self._record(by, case, "declined", entry.id)
        row = [case.number, entry.id, by.name, now().isoformat()]
        self.store.db.execute("INSERT INTO learned_examples VALUES (?, ?, NULL, ?, ?, NULL, NULL)", row)

    @needs(Role.ADMIN, atomic=True)
    def retire(self, by: Person, case_id: str) -> None:
        """New cases stop using the example. It is kept for the cases that pinned it, until its own is erased."""
        case = self.cases.get(case_id)
        if not (example := next((each for each in self.examples(by) if each.case == case.id), None)):
            raise InputError("No example from case {case} is in use.", case=case.id)
        seq = self._record(by, case, "retired", example.entry)
        self.store.db.execute("UPDATE learned_examples SET retired = ? WHERE case_number = ?", [seq, case.number])

    def _open(self, case_id: str) -> tuple[Case[Reply], Entry]:
        case = self.cases.get(case_id)
        if self.store.db.execute("SELECT 1 FROM learned_examples WHERE case_number = ?", [case.number]).fetchall():
            raise ConflictError("The correction in case {case} has already been reviewed.", case=case.id)
        entry = _lesson(case, self.context.knowledge.active())
        if not entry or self.context.obstacle(case):
            raise RefusedError("Case {case} holds no correction that may be learned from.", case=case.id)
        return case, entry

    def _proposal(self, case: Case[Reply], entry: Entry) -> Proposal:
        reply, base = case.data, self.context.base(case.data)
        first = reply.retrieval.candidates[0].entry
        return Proposal(
            case=case.id,
            message=analysis.model_text(reply) or "",
            question=_asked(reply),
            entry=entry.id,
            title=entry.title,
            answer=entry.answer,
            instead_of=base.entries[first].title if base and first != entry.id else "",
        )

    def _checked(self, reply: Reply, entry: Entry, question: str) -> str:
        if len(question) > MAX_QUESTION or intake.NOT_TEXT.search(question):
            raise InputError("An example question is plain text of up to {limit} characters.", limit=MAX_QUESTION)
        question, context = " ".join(intake.plain(question).split()), self.context
        if not any(letter.isalpha() for letter in question):
            raise InputError("Write the question as a customer would ask it.")
        if re.search(r"[\[\]{}]|[A-Z]_[0-9]", question):
            raise InputError("Take the tokens and brackets out of the question. It must read as plain words.")
        today = reply.but(pins=context.pins())
        if analysis.detect(context, today, question) or find_secrets(question) or _repeats_hidden(reply, question):
            raise InputError("The question holds personal data. Take out names, contacts and numbers.")
        told = context.runtime.assessor.assess(question)
        if told.health or told.advice or told.alarm or _repeats_withheld(reply, question):
            raise InputError("The question tells of someone's health. Keep only what is asked of the front desk.")
        if language_of(question) != entry.language:
            raise InputError("Write the question in the language of its entry.")
        return question

    def _expect_new(self, by: Person, question: str) -> None:
        base, learned = self.context.knowledge.active(), self.examples(by)
        if len(learned) >= MAX_EXAMPLES:
            raise RefusedError("Up to {limit} learned examples can be in use. Retire one first.", limit=MAX_EXAMPLES)
        known = [(text, entry.title) for entry in (base.entries.values() if base else ()) for text in entry.questions]
        words = _words(question)
        for text, title in (*known, *((each.question, each.title) for each in learned if each.title)):
            if _words(text) == words:
                raise InputError("“{title}” already has this question. Reword it, or decline.", title=title)

    def _record(self, by: Person, case: Case[Reply], verdict: str, entry: str, question: str = "") -> int:
        texts, audit_log = {"question": keyed_hash(case.key, question)} if question else {}, self.audit_log
        details = {"entry": entry}
        return audit_log.record(by.name, "example", verdict, case=case.id, texts=texts, details=details, signer=by).seq


def _lesson(case: Case[Reply], base: KnowledgeBase | None) -> Entry | None:
    """The entry that staff had to choose themselves, as it stands today."""
    reply, sent = case.data, sent_entries(case.data)
    if case.state != State.SENT or not (base and sent and reply.retrieval.candidates and analysis.model_text(reply)):
        return None
    if reply.retrieval.confident and reply.retrieval.candidates[0].entry in sent:
        return None
    entry = base.entries.get(sent[0])
    return entry if entry and entry.language == reply.language else None


def _asked(reply: Reply) -> str:
    found = sentences(analysis.model_text(reply) or "")
    text = " ".join(sentence.text for sentence in [each for each in found if each.asks] or found)
    return text if len(text) <= MAX_QUESTION else text[:MAX_QUESTION].rsplit(" ", 1)[0]


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.casefold()))} "


def _repeats_hidden(reply: Reply, question: str) -> bool:
    """A detector may miss in one line what it found in the whole message, and never knows what staff hid."""
    text, spans = reply.message.text, reply.redaction.spans if reply.redaction else ()
    hidden = [text[span.start : span.end] for span in spans]
    names = [w for s in spans if s.kind == "PERSON" for w in _WORD.findall(text[s.start : s.end]) if len(w) > 2]
    return any(_words(value) in _words(question) for value in (*hidden, *names))


def _repeats_withheld(reply: Reply, question: str) -> bool:
    return any(_words(reply.message.text[s.start : s.end]) in _words(question) for s in analysis.withheld(reply))
