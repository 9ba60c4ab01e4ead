"""The model proposes example questions for an entry, code sifts them, and a person accepts. It writes no answer."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import Event

from rapidfuzz import fuzz

from engine.base import ConflictError, InputError, Person, RefusedError, today
from engine.core import Service, needs
from engine.core.versions import EDITORS
from engine.policy.phrases import fold
from engine.quality.authoring.service import Authoring, WorkingEntry, expect_finished, wants_questions
from engine.replies.estimates.numerals import in_digits
from engine.runtime import Runtime
from kb.content.blanks import BLANK
from kb.content.entry import Entry, language_of
from kb.content.figures import numbers
from kb.search.index import Index
from kb.text import one_line
from kb.words import stems, words_of
from models.catalogue import CATALOGUE
from models.errors import CancelledError, TokenBudgetError
from models.forms import form
from models.gateway import Request

ASKED = 4
LONGEST = 90
SHOWN_CHARACTERS = 200  # of the answer, and of the questions: reading takes time, and the start gives the subject
ALIKE = 90  # per cent of letters in common, at which two questions are one
SYSTEM = {
    "en": "Write four short messages from different customers who need this FAQ answer. "
    "Use everyday words, different in each. Answer in JSON.",
    "ru": "Напиши четыре коротких сообщения от разных клиентов, которым нужен этот ответ. "
    "Простыми словами, каждое по-своему. Ответь в JSON.",
}
EXAMPLES = {
    "en": (
        "How do I renew a library book?\nRenew it online or at the desk, unless somebody has reserved it.",
        ["Can I keep a book for longer?", "I haven't finished reading and it is due back soon.",
         "Is there a way to extend my loan online?", "What if I need more time with it?"],
    ),
    "ru": (
        "Как продлить книгу в библиотеке?\nПродлите её на сайте или у стойки, если на неё нет очереди.",
        ["Можно оставить книгу подольше?", "Не успеваю дочитать, а уже пора сдавать.",
         "Срок возврата переносится через сайт?", "Что делать, если нужно ещё время на чтение?"],
    ),
}  # fmt: skip
_CAPITALS = {"en": "A-Z", "ru": "А-ЯЁ"}


@dataclass(frozen=True)
class Suggestion:
    entry: Entry
    questions: tuple[str, ...]
    dropped: int


class Suggestions(Service):
    authoring: Authoring
    runtime: Runtime

    def entries(self, by: Person, keys: Sequence[str] = ()) -> list[Entry]:
        """Those named, or else all with one question that are still in force and in a language of the model."""
        model = self.settings.model
        if keys:
            found = [_finished(self.authoring.item(by, key)) for key in dict.fromkeys(keys)]
        else:
            found = [item.entry for item in self.authoring.items() if item.entry and wants_questions(item.entry)]
        written = [entry for entry in found if entry.language in CATALOGUE[model].languages]
        if len(written) < len(found) and (keys or not written):
            title = next(entry.title for entry in found if entry not in written)
            raise RefusedError("The model {model} does not write the language of “{title}”.", model=model, title=title)
        return written

    @needs(*EDITORS)
    def suggest(
        self,
        by: Person,
        keys: tuple[str, ...] = (),
        skip: tuple[str, ...] = (),
        progress: Callable[[int, int, Suggestion | None], None] | None = None,
        cancel: Event | None = None,
    ) -> int:
        """How many entries want questions. `progress` gets each suggestion, so a stopped run keeps what it has."""

        def report(done: int, count: int, found: Suggestion | None = None) -> None:
            if progress:
                progress(done, count, found)
            if cancel and cancel.is_set():
                raise CancelledError("The draft was cancelled.")

        wanting = self.entries(by, keys)
        if entries := [entry for entry in wanting if keys or entry.id not in skip]:
            index = self.authoring.index(lambda *_: report(0, 0))
            taken = [question for entry in index.entries.values() for question in entry.questions]
            report(0, len(entries))
            for done, entry in enumerate(entries, 1):
                report(done, len(entries), self._for(entry, taken, index, cancel))
        return len(wanting)

    @needs(*EDITORS, atomic=True)
    def accept(self, by: Person, key: str, questions: list[str]) -> WorkingEntry:
        """Adds them to the entry as it now stands in the unpublished version."""
        item = self.authoring.item(by, key)
        if item.state == "removed" or not (item.live or item.typed):
            raise ConflictError("The entry {entry} has been removed meanwhile.", entry=item.title or key)
        # Where none is typed, the title is the entry's question, and must stay one.
        had = [line for line in item.form.questions.splitlines() if line.strip()] or [item.form.title]
        lines = dict.fromkeys(filter(None, map(one_line, (*had, *questions))))
        return self.authoring.save(by, item.form.but(questions="\n".join(lines)))

    @needs(*EDITORS)
    def accept_all(self, by: Person, ticked: dict[str, list[str]]) -> int:
        """How many questions were added. An entry that has been removed meanwhile is passed over."""
        present = [item.id for item in self.authoring.items() if item.state != "removed" and ticked.get(item.id)]
        for key in present:
            self.accept(by, key, ticked[key])
        return sum(len(ticked[key]) for key in present)

    def _for(self, entry: Entry, taken: list[str], index: Index, cancel: Event | None) -> Suggestion:
        try:
            written = self.runtime.gateway(self.settings.model).generate(request(entry), cancel).value["questions"]
        except TokenBudgetError:  # of this entry alone, so the others go on
            written = []
        before = len(taken)
        for question in map(one_line, written):
            if not objection(question, entry, taken, index):
                taken.append(question)
        return Suggestion(entry, kept := tuple(taken[before:]), len(written) - len(kept))


def request(entry: Entry) -> Request:
    asked, answer = " ".join(entry.questions), BLANK.sub("…", one_line(entry.answer))
    question = {"type": "string", "pattern": f'^[{_CAPITALS[entry.language]}][^"\\\\\\n?.]{{6,{LONGEST}}}[?.]$'}
    schema = form({"questions": {"type": "array", "items": question, "minItems": ASKED, "maxItems": ASKED}})
    shown, written = EXAMPLES[entry.language]
    example = shown, json.dumps({"questions": written}, ensure_ascii=False, separators=(",", ":"))
    user = f"{_start(asked)}\n{_start(answer)}"
    return Request(SYSTEM[entry.language], user, schema, examples=(example,), max_tokens=ASKED * 60, timeout_s=180)


def objection(question: str, entry: Entry, taken: Sequence[str], index: Index) -> str | None:
    """Why a proposal is dropped. `taken` are the questions that any entry has, or has been proposed."""
    plain, text = _plain(question), "\n".join((entry.title, *entry.questions, entry.answer, *entry.details))
    if not plain or language_of(question) != entry.language:
        return "language"
    # A customer may state a trouble. A statement in the answer's words is the model answering.
    if not question.endswith("?") and 2 * len(stems(question) & stems(entry.answer)) >= len(stems(question)):
        return "answer"
    if any(fuzz.token_sort_ratio(plain, _plain(other)) >= ALIKE for other in taken):
        return "repeat"
    # "One" is seldom a figure: "Can I get a new one?"
    if not (numbers(question) | numbers(in_digits(fold(question))) - {1}) <= numbers(f"{text} {in_digits(fold(text))}"):
        return "figure"
    day = today() if entry.valid_on(today()) else entry.valid_from or entry.valid_until or today()
    return None if [hit.entry for hit in index.search(question, day, 1)] == [entry.id] else "other_entry"


def _finished(item: WorkingEntry) -> Entry:
    expect_finished([item])
    if not item.entry:
        raise InputError("The knowledge base has no entry {entry}.", entry=item.id[:100])
    return item.entry


def _plain(text: str) -> str:
    return " ".join(words_of(text))


def _start(text: str) -> str:
    return text if len(text) <= SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS].rsplit(" ", 1)[0] + "…"
