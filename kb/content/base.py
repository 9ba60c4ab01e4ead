"""A knowledge base is a set of text files under one hash."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from kb.content.entry import Entry
from kb.content.llms_txt import INDEX, Link, is_inside, parse_index, relinked, write_index
from kb.content.page import parse_page, write_page
from kb.errors import KbError
from kb.text import plain_lines

MAX_ENTRIES = 10_000
_PLAIN_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)$)\w[\w-]{0,79}", re.IGNORECASE)


@dataclass(frozen=True)
class KnowledgeBase:
    title: str
    summary: str
    entries: dict[str, Entry] = field(repr=False)
    files: dict[str, str] = field(repr=False)
    sha256: str


def from_files(files: Mapping[str, str]) -> KnowledgeBase:
    """`files` maps paths such as `pages/saver.md` to their text."""
    texts = dict(sorted((_composed(name), plain_lines(text)) for name, text in files.items()))
    if INDEX not in texts:
        raise KbError("There is no llms.txt here. Choose the folder that holds it.")
    for name in texts:
        if not is_inside(name):
            raise KbError("{file} is outside the folder of the knowledge base.", file=name)
    contents = parse_index(texts[INDEX])
    check_size(len(contents.pages))
    entries: dict[str, Entry] = {}
    for name, title in {_composed(name): title for name, title in contents.pages.items()}.items():
        if name not in texts:
            raise KbError("llms.txt links to {file}, which is missing. Add the page or remove the link.", file=name)
        try:
            entry = parse_page(name, texts[name], title)
        except KbError as error:
            raise KbError("{file}: {cause}", file=name, cause=error) from None
        if entry.id in entries:
            raise KbError("{file} has the id {id}, and so does another page. Rename one.", file=name, id=entry.id)
        entries[entry.id] = entry
    canonical = json.dumps(texts, ensure_ascii=True, separators=(",", ":"))
    return KnowledgeBase(contents.title, contents.summary, entries, texts, _sha256(canonical))


def from_entries(title: str, summary: str, entries: Iterable[Entry]) -> KnowledgeBase:
    files: dict[str, str] = {}
    links = _add_pages(files, entries)
    return from_files(files | {INDEX: write_index(title, summary, links)})


def revised(kb: KnowledgeBase, edits: Mapping[str, Entry | None]) -> KnowledgeBase:
    """None removes an entry. Every other page stays to the letter, and so does the rest of llms.txt."""
    files = dict(kb.files)
    pages = dict(zip(kb.entries, dict.fromkeys(map(_composed, parse_index(files[INDEX]).pages)), strict=True))
    titles: dict[str, str | None] = {}
    for key in edits.keys() & pages.keys():
        name, entry = pages[key], edits[key]
        titles[name] = entry.title if entry else None
        if entry:
            files[name] = write_page(name, entry)
        else:
            del files[name]
    links = _add_pages(files, (entry for key, entry in edits.items() if entry and key not in pages))
    return from_files(files | {INDEX: relinked(files[INDEX], titles, links)})


def _add_pages(files: dict[str, str], entries: Iterable[Entry]) -> list[Link]:
    links, taken = [], {name.casefold() for name in files}
    for entry in entries:
        # Where Windows or macOS could not hold the id as a file name, the page states it.
        name = f"pages/{entry.id}.md"
        if not _PLAIN_NAME.fullmatch(entry.id) or _composed(name) != name or name.casefold() in taken:
            name = f"pages/entry.{_sha256(entry.id)[:12]}.{len(files)}.md"
        taken.add(name.casefold())
        files[name] = write_page(name, entry)
        links.append(Link(entry.title, name))
    return links


def check_size(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise KbError("A knowledge base may have {limit} entries at most. Remove some.", limit=MAX_ENTRIES)


def _composed(name: str) -> str:
    """macOS may list "й" as two characters."""
    return unicodedata.normalize("NFC", name)


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
