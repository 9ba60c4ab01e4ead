"""The one voice that the owner hears."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from threading import Event

from engine.base import InputError, Person, Value
from engine.books.close.data import Close, CloseState
from engine.books.questions import brief, topics
from engine.books.questions.brief import KEPT, Brief
from engine.books.questions.lexicon import is_russian
from engine.books.questions.offers import nearest
from engine.books.questions.query import draft, read
from engine.books.questions.records import MAX_QUESTION, Answer, CannotTell, Query
from engine.books.questions.snapshot import Snapshot
from engine.books.questions.subjects import Closeness
from engine.books.questions.tools import TOOLS, consult
from engine.books.review.service import Reviews, day_or_today
from engine.core import Core, Service, needs
from engine.core.audit_log import keyed_hash
from engine.core.workflow import Cases
from engine.knowledge.bases import Memo
from engine.ledger.financial_statements import FinancialStatements
from engine.ledger.invoices import READERS
from engine.runtime import Runtime
from models.catalogue import CATALOGUE
from models.encoder import Encoder
from models.errors import ModelError

FOLLOWED_FOR = 15 * 60  # seconds


class _Asked(Value):
    at: float
    day: date
    query: Query | None


def _answer(view: Snapshot, question: str, after: Query | None = None, closeness: Closeness | None = None) -> Answer:
    query = None
    try:
        if not view.currency:
            raise CannotTell("empty")
        return consult(view, query := read(question, view.known, after, closeness))
    except CannotTell as refusal:
        return Answer(query, refusal.reason)


def _nearest(view: Snapshot, question: str, meant: Query) -> str:
    for tool, offer in nearest(meant, is_russian(question), TOOLS[meant.tool].looks == "back"):
        if len(offer) <= MAX_QUESTION and offer != question:
            answer = _answer(view, offer)
            if not answer.refusal and answer.query and answer.query.tool == tool:
                return offer
    return ""


class BooksAssistant(Service):
    def __init__(self, core: Core, reviews: Reviews, closes: Cases[Close], runtime: Runtime) -> None:
        super().__init__(core)
        self.reviews, self.closes, self.runtime = reviews, closes, runtime

    @needs(*READERS)
    def brief(self, by: Person, as_of: date | None = None) -> Brief:
        """Needs no model, and runs no review."""
        with self._view(by, as_of) as view:
            return brief.compose(view)

    @needs(*READERS)
    def refine(self, by: Person, as_of: date | None = None, cancel: Event | None = None) -> Brief:
        """Asks the model once for each review. If it is missing or fails, code's brief stands."""
        with self._view(by, as_of) as view:
            plain, model = brief.compose(view), self.settings.model
        found = plain.groups
        if not plain.refinable:
            return plain
        try:
            gateway = self.runtime.gateway(model)
            choice = topics.refined(gateway, brief.topics(found), brief.PLACES, brief.openings(found), cancel)
        except ModelError:
            return plain
        kept = brief.kept_of(plain.review, found, choice)
        with self.store.transaction():
            self.store.set_setting(KEPT, kept.model_dump())
            marks = {"model": CATALOGUE[model].sha256, "prompt": choice.prompt_sha256}
            details = {"review": kept.review, "opening": kept.opening, "offered": len(found)}
            self.audit_log.record(by.name, "books_brief", "done", fingerprints=marks, details=details)
        return self.brief(by, as_of)

    @needs(*READERS)
    def ask(self, by: Person, question: str, as_of: date | None = None, after: Query | None = None) -> Answer:
        """`after` is what the question before was taken for. Only a follow-up takes anything from it.

        The question reaches no drafting model, and the audit log keeps only its keyed hash.
        """
        with self._view(by, as_of) as view:
            if not question.strip():
                raise InputError("Type a question about the books.")
            if len(question) > MAX_QUESTION:
                raise InputError("A question can have up to {limit} characters. Shorten it.", limit=MAX_QUESTION)
            answer = _answer(view, question, after, self._closeness)
            if answer.refusal and answer.refusal.code != "empty":
                meant = answer.query or draft(question, view.known)
                if meant and answer.refusal.code == "untraced":
                    meant = meant.but(tool="costs" if meant.tool == "paid" else "revenue", banks=())
                answer.suggestion = (
                    _nearest(view, question, meant) if meant and answer.refusal.code != "unused_account" else ""
                )
            ledger, query, answer.currency = view.financials.ledger, answer.query, view.currency
            marks = {"books": ledger.fingerprint(), "question": keyed_hash(self.store.derived_key("asked"), question)}
        details = {"tool": query.tool, "owner": TOOLS[query.tool].owner} if query else {}
        self.audit_log.record(
            by.name,
            "books_question",
            "refused" if answer.refusal else "done",
            fingerprints=marks,
            details=details | ({"refusal": answer.refusal.code} if answer.refusal else {}),
        )
        return answer

    @needs(*READERS)
    def converse(self, by: Person, question: str, as_of: date | None = None) -> Answer:
        """For a client that remembers nothing: it follows this person's last question, if that was a moment ago."""
        memo, key, day = Memo(self.store), f"asked:{by.name}", day_or_today(as_of)
        last = _Asked.model_validate_json(memo[key]) if key in memo else None
        is_recent = last and last.day == day and 0 <= time.time() - last.at < FOLLOWED_FOR
        answer = self.ask(by, question, day, last.query if last and is_recent else None)
        memo[key] = _Asked(at=time.time(), day=day, query=answer.query).model_dump_json().encode()
        return answer

    def _closeness(self, word: str, names: Sequence[str]) -> list[float]:
        """The names' vectors are kept, and nothing of a question. Without the encoder, nothing is close."""
        from kb.search.vectors import kept_vectors

        try:
            encoder = Encoder.shared(self.runtime.cache)
            vectors = kept_vectors(encoder, names, Memo(self.store), lambda: None)
            return [float(each) for each in vectors @ encoder.embed([word])[0]]
        except ModelError:
            return []

    @contextmanager
    def _view(self, by: Person, as_of: date | None) -> Iterator[Snapshot]:
        day, review = day_or_today(as_of), self.reviews.latest(by)
        closing = [row.title for row in self.closes.rows({CloseState.WAITING})]
        with self.store.frozen() as snapshot:
            yield Snapshot(FinancialStatements.of(self.core, snapshot), day, review, closing)
