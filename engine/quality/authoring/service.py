"""The unpublished version is a set of edits over the live one, so a colleague's publication flows into it."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.base.notes import Note
from engine.base.person import Person
from engine.base.values import today
from engine.core import layouts
from engine.core.service import Core, Service
from engine.core.settings import is_gated
from engine.core.versions import EDITORS
from engine.formats.faq import Faq, loosely, read_faq
from engine.formats.llms_folder import read_folder
from engine.formats.tables.coverage import Coverage
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.knowledge.bases import Memo
from engine.policy.change import Change
from engine.quality.authoring.form import Form, digest
from engine.quality.changes.service import Changes
from engine.quality.evaluation.service import Progress
from engine.replies.retrieving import Search
from kb.content.base import MAX_ENTRIES, KnowledgeBase, check_size, from_entries, revised
from kb.content.entry import Entry
from kb.content.lint import lint
from kb.content.llms_txt import INDEX, parse_index
from kb.content.page import MAX_QUESTION
from kb.errors import KbError
from kb.search.index import Index

MAX_FORM = 500_000


@dataclass(frozen=True)
class Item:
    id: str
    live: Entry | None
    entry: Entry | None  # as it would be published; None if removed or unfinished
    typed: Form | None = None
    state: str = ""  # added, changed or removed
    problem: KbError | None = None
    clash: bool = False  # somebody published this entry after the edit began
    by: str = ""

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
class Review:
    edits: list[Item]
    notes: list[Note]  # those about edited entries first
    base: KnowledgeBase  # with an unfinished entry as it is live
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


class Authoring(Service):
    def __init__(self, core: Core, changes: Changes) -> None:
        super().__init__(core)
        self.changes, self.context = changes, changes.context
        self._parsed = lru_cache(MAX_ENTRIES)(_parse)
        self._built: tuple[str, KnowledgeBase] | None = None
        self._searched: tuple[str, Index] | None = None

    def items(self, by: Person, words: str = "") -> list[Item]:
        """Edited ones first. With `words`, those that have them all."""
        live, edits = self._state(by)
        rest = (Item(key, entry, entry) for key, entry in live.entries.items() if key not in edits)
        found = sorted((*edits.values(), *rest), key=lambda item: (not item.state, item.title.casefold()))
        wanted = words.casefold().split()
        return [item for item in found if not wanted or all(map(_text(item).__contains__, wanted))]

    def item(self, by: Person, key: str) -> Item:
        live, edits = self._state(by, key)
        return edits.get(key) or Item(key, live.entries.get(key), live.entries.get(key))

    def notes(self, item: Item) -> list[Note]:
        """What lint says of this entry alone."""
        return [*map(Note.of, lint(from_entries("-", "", [item.entry]), today()))] if item.entry else []

    def add(self, by: Person, questions: Sequence[str] = ()) -> Item:
        key, title = f"entry-{secrets.token_hex(4)}", next(iter(questions), "")
        return self.save(by, Form(id=key, title=title, questions="\n".join(questions)))

    def save(self, by: Person, form: Form, seen: str | None = None) -> Item:
        """`seen` is the stamp of the item that the person was editing."""
        self.users.require(by, *EDITORS)
        if len(typed := form.model_dump_json()) > MAX_FORM:
            raise InputError("The entry is longer than {limit} characters. Split it.", limit=MAX_FORM)
        with self.store.transaction():
            before = self.item(by, form.id)
            if seen and seen != before.stamp:
                raise ConflictError("Somebody changed this entry while you were editing it.")
            self._put(by, form.id, typed, before.live)
            return self.item(by, form.id)

    def remove(self, by: Person, key: str) -> Item:
        with self.store.transaction():
            self._put(by, key, "", self.item(by, key).live)
            return self.item(by, key)

    def revert(self, by: Person, key: str | None = None) -> None:
        """Back to what is live: one entry, or all."""
        with self.store.transaction() as db:
            self.users.require(by, *EDITORS)
            db.execute("DELETE FROM kb_edits WHERE entry = coalesce(?, entry)", [key])

    def keep_mine(self, by: Person, seen: Item) -> None:
        """Settles a clash with the published entry that the person has read, and with no later one."""
        with self.store.transaction() as db:
            self.users.require(by, *EDITORS)
            db.execute("UPDATE kb_edits SET origin = ? WHERE entry = ?", [digest(seen.live), seen.id])

    def review(self, by: Person) -> Review:
        live, edits = self._state(by)
        base, waiting = self._build(live, edits), self._waiting(by)
        notes = sorted([*map(Note.of, lint(base, today()))], key=lambda note: note.values.get("entry") not in edits)
        found = sorted(edits.values(), key=lambda item: not (item.problem or item.clash))
        return Review(found, notes, base, is_gated(self.store), waiting, digest((_stamp(live, edits), waiting)))

    def publish(self, by: Person, seen: str, progress: Progress | None = None) -> Change:
        """`seen` is the stamp of the review. The edits stay until they are live, so a withdrawn change loses none."""
        base = self._build(*self._publishable(by, seen))
        if progress:
            self.context.knowledge.prepare(base, progress)
        with self.store.transaction() as db:
            _, edits = self._publishable(by, seen)
            for item in edits.values():
                db.execute("UPDATE kb_edits SET proposed = ? WHERE entry = ?", [digest(item.entry), item.id])
            change = self.changes.propose(by, "kb", base)
            if not change.open:
                self.revert(by)
            return change

    def try_question(self, by: Person, text: str, progress: Progress | None = None) -> Tried:
        """Nothing of the question is kept."""
        self.users.require(by, *EDITORS)
        if not text.strip() or len(text) > MAX_QUESTION:
            raise InputError("Type a question of up to {limit} characters.", limit=MAX_QUESTION)
        index = self.index(by, progress)
        found = Search(index, today(), self.context.runtime.signs, self.context.pins().threshold).of_text(text)
        keys = found.entries if found.confident else [each.entry for each in found.candidates[:3]]
        return Tried(found.confident, [index.entries[key] for key in keys])

    def index(self, by: Person, progress: Progress | None = None) -> Index:
        """Of the unpublished version."""
        base = self._build(*self._state(by))
        if not self._searched or self._searched[0] != base.sha256:
            self._searched = base.sha256, Index(base, self.context.knowledge.cache, Memo(self.store), progress)
        return self._searched[1]

    def read_faq(self, by: Person, path: Path, answers: Answers = NO_ANSWERS) -> Faq:
        """The answers are remembered, once the file can be read with them."""
        self.users.require(by, *EDITORS)
        title = self.settings.organisation or "FAQ"
        faq = read_faq(path, title, layouts.recall(self.store, answers))
        layouts.remember(self.store, faq.coverage)
        return faq

    def take_in(self, by: Person, path: Path, answers: Answers = NO_ANSWERS, *, replace: bool = False) -> Imported:
        """A spreadsheet or an llms.txt folder. With `replace`, the entries that it lacks are removed."""
        self.users.require(by, *EDITORS)
        faq = None if path.is_dir() or path.name == INDEX else self.read_faq(by, path, answers)
        new = faq.base if faq else read_folder(path)
        remote = sum(link.remote for link in parse_index(new.files[INDEX]).links)
        if not new.entries:
            raise InputError(
                "This llms.txt links to no page in its folder. Its web links ({count}) are never fetched: "
                "save those pages in the folder and link to them.",
                count=remote,
            )
        with self.store.transaction():
            live, edits = self._state(by)
            known = dict.fromkeys((*live.entries, *edits), "")
            retyped = {loosely(key): key for key in known if key not in new.entries}
            forms = dict(known) if replace else {}
            for key, entry in new.entries.items():
                meant = key if key in known else retyped.pop(loosely(key), key)
                forms[meant] = Form.of(entry).but(id=meant).model_dump_json()
            for key, typed in forms.items():
                self._put(by, key, typed, live.entries.get(key))
            check_size(sum(item.state != "removed" for item in self.items(by)))
            edited = [item.state for key, item in self._state(by)[1].items() if key in forms]
            return Imported(
                len(new.entries), len(edited), remote, edited.count("removed"), faq.coverage if faq else None
            )

    def export(self, by: Person, path: Path) -> None:
        """The unpublished version: a workbook if the name ends in .xlsx, otherwise a new folder."""
        live, edits = self._state(by)
        _expect_finished(edits)
        self.context.knowledge.export(by, self._build(live, edits), path, sheet=path.suffix.lower() == ".xlsx")

    def _state(self, by: Person, key: str | None = None) -> tuple[KnowledgeBase, dict[str, Item]]:
        self.users.require(by, *EDITORS)
        live = self.context.knowledge.active() or from_entries(self.settings.organisation or "FAQ", "", [])
        query = "SELECT * FROM kb_edits WHERE entry = coalesce(?, entry) ORDER BY entry"
        edits, spent = {}, []
        for name, typed, origin, proposed, editor in self.store.db.execute(query, [key]).fetchall():
            (form, entry, problem), old = self._parsed(typed), live.entries.get(name)
            if entry == old and not problem:
                spent.append((name, typed))
                continue
            state = "removed" if not form else "changed" if old else "added"
            edits[name] = Item(name, old, entry, form, state, problem, digest(old) not in (origin, proposed), editor)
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

    def _build(self, live: KnowledgeBase, edits: dict[str, Item]) -> KnowledgeBase:
        stamp, built = _stamp(live, edits), self._built
        if not built or built[0] != stamp:
            finished = {key: item.entry for key, item in edits.items() if not item.problem}
            built = self._built = stamp, revised(live, finished) if finished else live
        return built[1]

    def _waiting(self, by: Person) -> Change | None:
        return next((change for change in self.changes.listing(by) if change.open and change.kind == "kb"), None)

    def _publishable(self, by: Person, seen: str) -> tuple[KnowledgeBase, dict[str, Item]]:
        live, edits = self._state(by)
        if seen != digest((_stamp(live, edits), self._waiting(by))):
            raise ConflictError("The knowledge base changed after you reviewed it. Read the changes again.")
        if not edits:
            raise RefusedError("There is nothing new to publish.")
        _expect_finished(edits)
        if clash := next((item for item in edits.values() if item.clash), None):
            raise ConflictError("“{title}” was also changed by a colleague. Choose a version.", title=clash.title)
        return live, edits


def _parse(typed: str) -> tuple[Form | None, Entry | None, KbError | None]:
    form = Form.model_validate_json(typed) if typed else None
    try:
        return form, form.entry() if form else None, None
    except KbError as error:
        return form, None, error


def _stamp(live: KnowledgeBase, edits: dict[str, Item]) -> str:
    return digest((live.sha256, [(key, item.typed) for key, item in edits.items()]))


def _text(item: Item) -> str:
    form = item.form
    return f"{form.id} {form.title} {form.questions} {form.answer} {form.details}".casefold()


def _expect_finished(edits: dict[str, Item]) -> None:
    if item := next((item for item in edits.values() if item.problem), None):
        raise InputError("Finish or remove “{title}” first. {cause}", title=item.title or "…", cause=item.problem)
