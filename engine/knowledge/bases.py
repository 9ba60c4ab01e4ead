"""The workspace's knowledge bases, and their search indexes with the examples learned from cases."""

import json
import threading
from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterator, MutableMapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from engine.base import Note, Person, RefusedError, Role, Value, today
from engine.core import Core, Service, needs
from engine.core.versions import EDITORS, Versions, expect_hash
from engine.formats.faq import workbook
from engine.formats.llms_folder import expect_empty, write_folder
from engine.store import Store
from engine.store.connection import AMONG
from engine.store.exports import check_outside, check_target
from engine.store.files import disk_errors, write_atomically
from kb.content.base import KnowledgeBase, from_files
from kb.content.lint import lint
from kb.search.index import ENCODERS, SEARCH_SHA256, Index
from kb.search.vectors import kept_vectors
from models.cache import ModelCache
from models.encoder import Encoder

KEPT_INDEXES = 2


class Learned(Value):
    """The learned examples that were in use at one audit record. Only erasure changes them, and `count` shows that."""

    as_of: int = 0
    count: int = 0


class Memo(MutableMapping[str, bytes]):
    """What the search has computed once, kept in the encrypted database."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def __getitem__(self, key: str) -> bytes:
        if (value := self.store.value("SELECT value FROM memo WHERE key = ?", key)) is None:
            raise KeyError(key)
        return bytes(value)

    def __setitem__(self, key: str, value: bytes) -> None:
        with self.store.transaction():
            self.store.db.execute("INSERT OR REPLACE INTO memo VALUES (?, ?)", [key, value])

    def __delitem__(self, key: str) -> None:
        with self.store.transaction():
            self.store.db.execute("DELETE FROM memo WHERE key = ?", [key])

    def __iter__(self) -> Iterator[str]:
        return iter([key for (key,) in self.store.db.execute("SELECT key FROM memo")])

    def __len__(self) -> int:
        return int(self.store.db["memo"].count)


def doubts(base: KnowledgeBase) -> list[Note]:
    return [*map(Note.of, lint(base, today()))]


class Knowledge(Service):
    def __init__(self, core: Core, versions: Versions, cache: ModelCache) -> None:
        super().__init__(core)
        self.versions, self.cache = versions, cache
        self.get = lru_cache(4)(self._read)
        self._plain = lru_cache(KEPT_INDEXES)(lambda sha256: self.prepare(self.get(sha256)))
        self._taught: dict[tuple[str, tuple[int, ...]], Index] = {}
        self._lock = threading.Lock()

    def active(self) -> KnowledgeBase | None:
        sha256 = self.versions.active()
        return self.get(sha256) if sha256 else None

    @needs(*EDITORS)
    def publish(self, by: Person, base: KnowledgeBase) -> None:
        self.versions.publish(by, base.sha256, dict(base.files))

    @needs(*Role)
    def version(self, by: Person, start: str | None = None) -> str:
        """The hash of the version in force, or of the one that begins with `start`."""
        if not (sha256 := self.versions.resolve(start) if start else self.versions.active()):
            raise RefusedError("No knowledge base has been published. Run `countersign kb import` first.")
        return sha256

    @needs(*Role)
    def lint(self, by: Person) -> list[Note]:
        return doubts(self.get(self.version(by)))

    @needs(*Role)
    def export_version(self, by: Person, version: str, folder: Path) -> None:
        self.export(by, self.get(version), folder)

    def export(self, by: Person, base: KnowledgeBase, path: Path, *, sheet: bool = False) -> None:
        """To a new or empty folder, or as a workbook. The record commits first, so that no export goes unrecorded."""
        (check_target if sheet else check_outside)(path, self.store.home)
        if not sheet:
            with disk_errors():
                expect_empty(path)
        # Not as a fingerprint: a bundle holds each version that those name, and this one may be unpublished.
        details = {"format": "xlsx" if sheet else "folder", "count": len(base.entries), "version": base.sha256}
        self.audit_log.record(by.name, "kb_export", "done", details=details, signer=by)
        if sheet:
            write_atomically(path.resolve(), workbook(base))
        else:
            write_folder(base, path)

    def prepare(self, base: KnowledgeBase, progress: Callable[[int, int], None] | None = None) -> Index:
        """An index of a version that need not be stored. What it computes is kept, for the first search."""
        return Index(base, self.cache, Memo(self.store), progress)

    def learned(self) -> Learned:
        """Those in use now."""
        as_of, count = self.store.db.execute(
            "SELECT max(coalesce(retired, accepted)), sum(retired IS NULL) FROM learned_examples WHERE accepted"
        ).fetchone()
        return Learned(as_of=as_of, count=count) if count else Learned()

    def teachers(self, learned: Learned) -> tuple[int, ...]:
        """The numbers of the cases that these examples came from, less the erased ones."""
        query = (
            "SELECT case_number FROM learned_examples WHERE accepted <= :seq AND (retired IS NULL OR retired > :seq)"
            " ORDER BY accepted"
        )
        return tuple(number for (number,) in self.store.db.execute(query, {"seq": learned.as_of}))

    def intact(self, learned: Learned) -> bool:
        """False once an erasure has taken one of them: a search that used it cannot be repeated."""
        return len(self.teachers(learned)) == learned.count

    def index(self, sha256: str, learned: Learned | None = None) -> Index:
        """With the pinned learned examples, or else today's."""
        self.forget_erased()
        teachers = self.teachers(self.learned() if learned is None else learned)
        if not teachers:
            return self._plain(sha256)
        index = self._taught.get((sha256, teachers)) or self._teach(sha256, teachers)
        with self._lock:
            self._taught.pop((sha256, teachers), None)
            self._taught = dict([*self._taught.items(), ((sha256, teachers), index)][-KEPT_INDEXES:])
        self.forget_erased()  # an erasure may have come while it was being built
        return index

    def forget_erased(self) -> None:
        """Drops each index that holds an erased case's example, whichever process erased it."""
        with self._lock:
            if self._taught:
                kept = {n for (n,) in self.store.db.execute("SELECT case_number FROM learned_examples")}
                self._taught = {key: index for key, index in self._taught.items() if kept.issuperset(key[1])}

    def vectors(self, question: str) -> dict[str, bytes]:
        """What a memo would hold for this question, to be kept with its case instead."""
        found: dict[str, bytes] = {}
        for name in ENCODERS:
            kept_vectors(Encoder.shared(self.cache, name), [question], found, lambda: None)
        return found

    def _teach(self, sha256: str, teachers: tuple[int, ...]) -> Index:
        store, base = self.store, self.get(sha256)
        memo, numbers = Memo(store), [json.dumps(teachers)]
        if (done := f"indexed/{SEARCH_SHA256[:16]}/{sha256}") not in memo:
            self.prepare(base)  # the knowledge base's own vectors do belong in the memo
            memo[done] = b"1"
        taught = defaultdict(list)
        query = f"SELECT entry, question FROM learned_examples WHERE case_number {AMONG} ORDER BY accepted"
        for entry, question in store.db.execute(query, numbers).fetchall():
            taught[entry].append(question)
        entries = {id: replace(each, questions=(*each.questions, *taught[id])) for id, each in base.entries.items()}
        private = dict(store.db.execute(f"SELECT key, value FROM learned_vectors WHERE case_number {AMONG}", numbers))
        # A ChainMap writes to its first map only, so nothing that this index computes reaches the shared memo.
        return Index(replace(base, entries=entries), self.cache, ChainMap(private, memo))

    def _read(self, sha256: str) -> KnowledgeBase:
        base = from_files(self.versions.content(sha256))
        expect_hash(base.sha256, sha256)
        return base
