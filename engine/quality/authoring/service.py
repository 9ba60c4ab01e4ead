"""The unpublished version is a set of edits over the live one, so a colleague's publication flows into it."""

import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from engine.base import ConflictError, InputError, Note, Person, RefusedError, today
from engine.core import Core, Service, layouts, needs
from engine.core.settings import is_gated
from engine.core.versions import EDITORS
from engine.formats.faq import loosely, read_faq
from engine.formats.llms_folder import read_folder
from engine.formats.tables.coverage import Coverage
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.knowledge.bases import Knowledge, doubts
from engine.policy.change import Change, open_change
from engine.quality.authoring.form import Form, digest
from engine.quality.changes.service import Changes
from engine.quality.evaluation.service import Progress
from engine.replies.data import Pins
from engine.replies.retrieving import Search
from engine.runtime import Runtime
from kb.content.base import MAX_ENTRIES, KnowledgeBase, check_size, from_entries, revised
from kb.content.entry import Entry
from kb.content.llms_txt import INDEX, parse_index
from kb.content.page import MAX_QUESTION
from kb.errors import KbError
from kb.search.index import Index

MAX_FORM = 500_000


@dataclass(frozen=True)
class WorkingEntry:
    id: str
    live: Entry | None
    entry: Entry | None  # as it would be published; None if removed or unfinished
    typed: Form | None = None
    state: str = ""  # added, changed or removed
    problem: Note | None = None
    clash: bool = False  # somebody published this entry after the edit began
    by: str = ""
    notes: tuple[Note, ...] = ()  # what lint says of this entry alone

    @property
    def form(self) -> Form:
        return self.typed or (Form.of(self.live) if self.live else Form(id=self.id))

    @property
    def title(self) -> str:
        named = self.entry or self.typed or self.live
        return named.title if named else ""

    @property
    def stamp(self) -> str:
        return digest((self.form, self.state == "removed"))


@dataclass(frozen=True)
class Heading:
    """As much of an entry as a list of thousands shows."""

    id: str
    title: str
    start: str  # of the answer
    state: str
    problem: Note | None
    clash: bool


@dataclass(frozen=True)
class Review:
    edits: list[WorkingEntry]
    notes: list[Note]  # those about edited entries first
    version: str  # with an unfinished entry as it is live
    titles: dict[str, str]  # of all its entries
    gated: bool
    waiting: Change | None  # the open change, which publishing another version withdraws
    stamp: str


@dataclass(frozen=True)
class Tried:
    sure: bool
    entries: list[Entry]  # if sure, those that a reply would quote; otherwise the nearest


@dataclass(frozen=True)
class Imported:
    entries: int
    edited: int
    remote: int  # links to the web, which are never fetched
    removed: int = 0  # published entries that the file lacks
    coverage: Coverage | None = None  # of a spreadsheet


@dataclass(frozen=True)
class Published:
    change: Change
    entries: int
    notes: list[Note]
    single: int  # entries with only one question
    coverage: Coverage | None


class Authoring(Service):
    def __init__(
        self, core: Core, knowledge: Knowledge, changes: Changes, runtime: Runtime, pins: Callable[[], Pins]
    ) -> None:
        super().__init__(core)
        self.knowledge, self.changes, self.runtime, self.pins = knowledge, changes, runtime, pins
        self._parsed = lru_cache(MAX_ENTRIES)(_parse)
        self._built: tuple[str, KnowledgeBase] | None = None
        self._searched: tuple[str, Index] | None = None

    def items(self) -> list[WorkingEntry]:
        """Edited ones first."""
        live, edits = self._state()
        rest = (WorkingEntry(key, entry, entry) for key, entry in live.entries.items() if key not in edits)
        return sorted((*edits.values(), *rest), key=lambda item: (not item.state, item.title.casefold()))

    @needs(*EDITORS)
    def headings(self, by: Person, words: str = "") -> list[Heading]:
        """With `words`, of the entries that have them all."""
        wanted = words.casefold().split()
        return [
            Heading(item.id, item.title, shown.answer[:120] if shown else "", item.state, item.problem, item.clash)
            for item in self.items()
            if not wanted or all(map(_text(item).__contains__, wanted))
            for shown in [item.typed or item.live]
        ]

    @needs(*EDITORS)
    def item(self, by: Person, key: str) -> WorkingEntry:
        live, edits = self._state(key)
        item = edits.get(key) or WorkingEntry(key, live.entries.get(key), live.entries.get(key))
        return replace(item, notes=tuple(doubts(from_entries("-", "", [item.entry])))) if item.entry else item

    @needs(*EDITORS)
    def add(self, by: Person, questions: tuple[str, ...] = ()) -> WorkingEntry:
        key, title = f"entry-{secrets.token_hex(4)}", next(iter(questions), "")
        return self.save(by, Form(id=key, title=title, questions="\n".join(questions)))

    @needs(*EDITORS, atomic=True)
    def save(self, by: Person, form: Form, seen: str | None = None) -> WorkingEntry:
        """`seen`, here and below, is the stamp of the entry that the person had open."""
        if len(typed := form.model_dump_json()) > MAX_FORM:
            raise InputError("The entry is longer than {limit} characters. Split it.", limit=MAX_FORM)
        self._put(by, form.id, typed, self._as_seen(by, form.id, seen).live)
        return self.item(by, form.id)

    @needs(*EDITORS, atomic=True)
    def remove(self, by: Person, key: str, seen: str | None = None) -> WorkingEntry:
        self._put(by, key, "", self._as_seen(by, key, seen).live)
        return self.item(by, key)

    @needs(*EDITORS, atomic=True)
    def revert(self, by: Person, key: str, seen: str | None = None) -> WorkingEntry:
        """Back to what is live."""
        self.store.db.execute("DELETE FROM kb_edits WHERE entry = ?", [self._as_seen(by, key, seen).id])
        return self.item(by, key)

    @needs(*EDITORS)
    def review(self, by: Person) -> Review:
        live, edits = self._state()
        base, waiting = self._build(live, edits), open_change(self.store, "kb")
        notes = sorted(doubts(base), key=lambda note: note.values.get("entry") not in edits)
        found = sorted(edits.values(), key=lambda item: not (item.problem or item.clash))
        titles = {key: entry.title for key, entry in base.entries.items()}
        stamp = digest((_stamp(live, edits), waiting))
        return Review(found, notes, base.sha256, titles, is_gated(self.store), waiting, stamp)

    @needs(*EDITORS, atomic=True)
    def revert_all(self, by: Person, seen: str) -> None:
        """`seen`, here and below, is the stamp of the review."""
        self._as_reviewed(seen)
        self.store.db.execute("DELETE FROM kb_edits")

    @needs(*EDITORS, atomic=True)
    def keep_mine(self, by: Person, key: str, seen: str) -> None:
        """Settles a clash with the published entry that the person has read, and with no later one."""
        live = self._as_reviewed(seen)[0].entries.get(key)
        self.store.db.execute("UPDATE kb_edits SET origin = ? WHERE entry = ?", [digest(live), key])

    @needs(*EDITORS)
    def publish(self, by: Person, seen: str, progress: Progress | None = None) -> Change:
        """The edits stay until they are live, so a withdrawn change loses none."""
        base = self._prepared(self._build(*self._publishable(seen)), progress)
        with self.store.transaction() as db:
            for item in self._publishable(seen)[1].values():
                db.execute("UPDATE kb_edits SET proposed = ? WHERE entry = ?", [digest(item.entry), item.id])
            change = self.changes.propose(by, "kb", base)
            if not change.open:
                db.execute("DELETE FROM kb_edits")
            return change

    @needs(*EDITORS)
    def publish_file(
        self, by: Person, path: Path, answers: Answers | None = None, progress: Progress | None = None
    ) -> Published:
        """An llms.txt folder or, with `answers`, a spreadsheet, in place of all that is live."""
        base, coverage = (read_folder(path), None) if answers is None else self._read_faq(path, answers)
        change = self.changes.propose(by, "kb", self._prepared(base, progress))
        single = sum(map(wants_questions, base.entries.values()))
        return Published(change, len(base.entries), doubts(base), single, coverage)

    @needs(*EDITORS)
    def try_question(self, by: Person, text: str, progress: Progress | None = None) -> Tried:
        """Nothing of the question is kept."""
        if not text.strip() or len(text) > MAX_QUESTION:
            raise InputError("Type a question of up to {limit} characters.", limit=MAX_QUESTION)
        index = self.index(progress)
        found = Search(index, today(), self.runtime.signs, self.pins().threshold).of_text(text)
        keys = found.entries if found.confident else [each.entry for each in found.candidates[:3]]
        return Tried(found.confident, [index.entries[key] for key in keys])

    def index(self, progress: Progress | None = None) -> Index:
        """Of the unpublished version."""
        base = self._build(*self._state())
        if not self._searched or self._searched[0] != base.sha256:
            self._searched = base.sha256, self.knowledge.prepare(base, progress)
        return self._searched[1]

    @needs(*EDITORS)
    def take_in(self, by: Person, path: Path, answers: Answers = NO_ANSWERS, *, replace: bool = False) -> Imported:
        """A spreadsheet or an llms.txt folder. With `replace`, the entries that it lacks are removed."""
        is_folder = path.is_dir() or path.name == INDEX
        new, coverage = (read_folder(path), None) if is_folder else self._read_faq(path, answers)
        remote = sum(link.remote for link in parse_index(new.files[INDEX]).links)
        if not new.entries:
            raise InputError(
                "This llms.txt links to no page in its folder. Its web links ({count}) are never fetched: "
                "save those pages in the folder and link to them.",
                count=remote,
            )
        with self.store.transaction():
            live, edits = self._state()
            known = dict.fromkeys((*live.entries, *edits), "")
            retyped = {loosely(key): key for key in known if key not in new.entries}
            forms = dict(known) if replace else {}
            for key, entry in new.entries.items():
                meant = key if key in known else retyped.pop(loosely(key), key)
                forms[meant] = Form.of(entry).but(id=meant).model_dump_json()
            for key, typed in forms.items():
                self._put(by, key, typed, live.entries.get(key))
            check_size(sum(item.state != "removed" for item in self.items()))
            edited = [item.state for key, item in self._state()[1].items() if key in forms]
            return Imported(len(new.entries), len(edited), remote, edited.count("removed"), coverage)

    @needs(*EDITORS)
    def export(self, by: Person, path: Path) -> None:
        """The unpublished version: a workbook if the name ends in .xlsx, otherwise a new folder."""
        live, edits = self._state()
        expect_finished(edits.values())
        self.knowledge.export(by, self._build(live, edits), path, sheet=path.suffix.lower() == ".xlsx")

    def _read_faq(self, path: Path, answers: Answers) -> tuple[KnowledgeBase, Coverage]:
        """The answers are remembered, once the file can be read with them."""
        faq = read_faq(path, self.settings.organisation or "FAQ", layouts.recall(self.store, answers))
        layouts.remember(self.store, faq.coverage)
        return faq.base, faq.coverage

    def _prepared(self, base: KnowledgeBase, progress: Progress | None) -> KnowledgeBase:
        """Unless somebody is watching and the models are there, the first search builds the index."""
        if progress and not self.runtime.missing(self.settings.model):
            self.knowledge.prepare(base, progress)
        return base

    def _state(self, key: str | None = None) -> tuple[KnowledgeBase, dict[str, WorkingEntry]]:
        live = self.knowledge.active() or from_entries(self.settings.organisation or "FAQ", "", [])
        query = "SELECT * FROM kb_edits WHERE entry = coalesce(?, entry) ORDER BY entry"
        edits, spent = {}, []
        for name, typed, origin, proposed, editor in self.store.db.execute(query, [key]).fetchall():
            (form, entry, problem), old = self._parsed(typed), live.entries.get(name)
            if entry == old and not problem:
                spent.append((name, typed))
                continue
            state = "removed" if not form else "changed" if old else "added"
            edits[name] = WorkingEntry(
                name, old, entry, form, state, problem, digest(old) not in (origin, proposed), editor
            )
        if spent:  # left in place, they would come back as edits at the next publication
            with self.store.transaction() as db:
                for values in spent:
                    db.execute("DELETE FROM kb_edits WHERE entry = ? AND form = ?", values)
        return live, edits

    def _put(self, by: Person, key: str, typed: str, live: Entry | None) -> None:
        self.store.db.execute(
            "INSERT INTO kb_edits VALUES (?, ?, ?, NULL, ?)"
            " ON CONFLICT (entry) DO UPDATE SET form = excluded.form, edited_by = excluded.edited_by",
            [key, typed, digest(live), by.name],
        )

    def _build(self, live: KnowledgeBase, edits: dict[str, WorkingEntry]) -> KnowledgeBase:
        stamp, built = _stamp(live, edits), self._built
        if not built or built[0] != stamp:
            finished = {key: item.entry for key, item in edits.items() if not item.problem}
            built = self._built = stamp, revised(live, finished) if finished else live
        return built[1]

    def _as_seen(self, by: Person, key: str, seen: str | None) -> WorkingEntry:
        item = self.item(by, key)
        if seen and seen != item.stamp:
            raise ConflictError("Somebody changed this entry while you were editing it.")
        return item

    def _as_reviewed(self, seen: str) -> tuple[KnowledgeBase, dict[str, WorkingEntry]]:
        live, edits = self._state()
        if seen != digest((_stamp(live, edits), open_change(self.store, "kb"))):
            raise ConflictError("The knowledge base changed after you reviewed it. Read the changes again.")
        return live, edits

    def _publishable(self, seen: str) -> tuple[KnowledgeBase, dict[str, WorkingEntry]]:
        live, edits = self._as_reviewed(seen)
        if not edits:
            raise RefusedError("There is nothing new to publish.")
        expect_finished(edits.values())
        if clash := next((item for item in edits.values() if item.clash), None):
            raise ConflictError("“{title}” was also changed by a colleague. Choose a version.", title=clash.title)
        return live, edits


def wants_questions(entry: Entry) -> bool:
    return len(set(entry.questions)) == 1 and (entry.valid_until or today()) >= today()


def _parse(typed: str) -> tuple[Form | None, Entry | None, Note | None]:
    form = Form.model_validate_json(typed) if typed else None
    try:
        return form, form.entry() if form else None, None
    except KbError as error:
        return form, None, Note.of(error)


def _stamp(live: KnowledgeBase, edits: dict[str, WorkingEntry]) -> str:
    return digest((live.sha256, [(key, item.typed) for key, item in edits.items()]))


def _text(item: WorkingEntry) -> str:
    form = item.form
    return f"{form.id} {form.title} {form.questions} {form.answer} {form.details}".casefold()


def expect_finished(items: Iterable[WorkingEntry]) -> None:
    if item := next((item for item in items if item.problem), None):
        raise InputError("Finish or remove “{title}” first. {cause}", title=item.title or "…", cause=item.problem)
