"""What the tabs share: the ways to an entry, and the words for it."""

from collections.abc import Mapping

from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import button, row
from desktop.window.widgets.page import Page
from desktop.wording import N_, tr
from engine.api import Note
from engine.api.knowledge import Heading, WorkingEntry

ENTRY = "entry:"
STATES = {
    "added": (N_("New entry"), "good"),
    "changed": (N_("Edited entry"), "info"),
    "removed": (N_("To be removed"), "plain"),
}


class KnowledgePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.runner.counting = N_("Read {done} of {count} text…", "Read {done} of {count} texts…")

    def open_entry(self, key: str) -> None:
        self.session.wanted.emit("knowledge", ENTRY + key)

    def to_review(self) -> QPushButton:
        return button(tr("Review and publish"), lambda: self.session.wanted.emit("knowledge", "publish"))

    def linked(self, words: QLabel, key: str, *beside: QWidget) -> QHBoxLayout:
        link = button(tr("Open the entry"), lambda: self.open_entry(key), "quiet")
        link.setAccessibleDescription(words.text())
        return row(words, *beside, link, wide_first=True)


def title_of(item: WorkingEntry | Heading) -> str:
    return item.title or tr("Untitled entry")


def tags(item: WorkingEntry | Heading) -> tuple[tuple[str, str], ...]:
    found = [STATES[item.state]] if item.state else []
    found += [(N_("Unfinished"), "warning")] * bool(item.problem)
    found += [(N_("Also changed by a colleague"), "error")] * item.clash
    return tuple((tr(words), tone) for words, tone in found)


def warning(note: Note, titles: Mapping[str, str]) -> str:
    """An owner knows entries by their titles, not their ids. A colon follows, so a question loses its mark."""
    named = {
        name: titles.get(str(value), str(value)).rstrip("?") if name in ("entry", "other") else value
        for name, value in note.values.items()
    }
    return tr(note.template, **named)
