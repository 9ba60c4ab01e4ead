"""The index file, as llmstxt.org describes it: a title, a summary, and sections of links."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from urllib.parse import quote, unquote

from kb.content.markdown import block_of
from kb.errors import KbError
from kb.text import one_line

INDEX = "llms.txt"
# Wider than CommonMark's link: people write a page's path with spaces, or with Windows's backslashes.
_LINK = re.compile(r"\[((?:\\.|[^\\])*?)\]\((<[^>]*>|(?:[^()]|\([^()]*\))*)\)")
_REMOTE = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Link:
    title: str
    target: str  # an address if remote, else a path inside the folder
    remote: bool = False


@dataclass(frozen=True)
class Contents:
    title: str
    summary: str
    links: tuple[Link, ...]

    @property
    def pages(self) -> dict[str, str]:
        """Each local page's path and title. A page may be listed in several sections."""
        return {link.target: link.title for link in self.links if not link.remote}


def parse_index(text: str) -> Contents:
    title, summary, links, in_sections = "", [], [], False
    for line in _COMMENT.sub("", text).split("\n"):
        block, words = block_of(line)
        if block == "title" and not title:
            title = _unescape(words)
        elif block == "section":
            in_sections = True
        elif block == "quote" and not in_sections:
            summary.append(words)
        elif block == "item" and (match := _listed(line, words)):
            links.append(_link(_unescape(match[1]), match[2]))
    if not title:
        raise KbError("llms.txt has no title. Begin it with “# ” and the name of the organisation.")
    return Contents(title, _unescape(one_line(" ".join(summary))), tuple(links))


def write_index(title: str, summary: str, links: Iterable[Link]) -> str:
    items = "\n".join(map(_item, links))
    blocks = (f"# {_escape(title)}", summary.strip() and f"> {_escape(summary)}", "## Answers", items)
    return "\n\n".join(filter(None, blocks)) + "\n"


def relinked(text: str, titles: Mapping[str, str | None], added: Iterable[Link]) -> str:
    """The same index, with the pages in `titles` renamed or (for None) unlinked, and new links at its end."""
    lines = []
    for line in text.rstrip("\n").split("\n"):
        block, words = block_of(line)
        if block == "item" and (match := _listed(line, words)) and (target := _target(match[2])) in titles:
            if (title := titles[target]) is None:
                continue
            line = line[: match.start(1)] + _escape(title) + line[match.end(1) :]
        lines.append(line)
    if items := list(map(_item, added)):
        headings = [line for line in lines if line.startswith("##")]
        lines += items if headings[-1:] == ["## Answers"] else ["", "## Answers", "", *items]
    return "\n".join(lines) + "\n"


def _listed(line: str, words: str) -> re.Match[str] | None:
    return _LINK.match(line, line.index("[")) if words.startswith("[") else None


def _item(link: Link) -> str:
    return f"- [{_escape(link.title)}]({quote(link.target)})"


def _target(written: str) -> str:
    try:
        return unicodedata.normalize("NFC", _link("", written).target)
    except KbError:  # in a comment, where it is no link
        return ""


def _link(title: str, written: str) -> Link:
    target = re.sub(r'\s"[^"]*"$', "", written.strip()).strip("<> ")
    if _REMOTE.match(target):
        return Link(title, target, remote=True)
    path = posixpath.normpath(unquote(target.partition("#")[0]).replace("\\", "/"))
    if not is_inside(path):
        raise KbError("llms.txt links to {link}, which is outside its folder. Move the page in.", link=target)
    return Link(title, path)


def is_inside(path: str) -> bool:
    return not re.search(r"[:\\\0]", path) and not {"", ".", ".."} & set(path.split("/"))


def _escape(text: str) -> str:
    return re.sub(r"[\\\[\]]|(?<=<)!", r"\\\g<0>", one_line(text))


def _unescape(text: str) -> str:
    return re.sub(r"\\([\\\[\]!])", r"\1", text)
