"""The manual's links lead somewhere, and so do the pages that the source names."""

import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])
SOURCE = ["audit", "desktop", "engine", "kb", "models", "packaging", "tests"]
MARKDOWN = MarkdownIt("commonmark").enable("table")


def links(text: str) -> list[str]:
    inline = [child for token in MARKDOWN.parse(text) for child in token.children or []]
    return [str(target) for child in inline if (target := child.attrGet("href") or child.attrGet("src"))]


def anchors(text: str) -> set[str]:
    """As GitHub spells them, which numbers a heading that comes again."""
    found: set[str] = set()
    tokens = MARKDOWN.parse(text)
    for opening, heading in pairwise(tokens):
        if opening.type == "heading_open":
            words = "".join(child.content for child in heading.children or [])
            anchor = first = re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")
            repeats = 0
            while anchor in found:
                repeats += 1
                anchor = f"{first}-{repeats}"
            found.add(anchor)
    return found


def leads_somewhere(page: Path, link: str) -> bool:
    url = urlsplit(link)
    if url.scheme:
        return True
    target = page.parent / unquote(url.path) if url.path else page
    return target.exists() and (not url.fragment or unquote(url.fragment) in anchors(target.read_text("utf-8")))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere(page):
    assert [link for link in links(page.read_text("utf-8")) if not leads_somewhere(page, link)] == []


def test_a_link_to_a_missing_page_picture_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    text = "# Ключ, `key`\n\n[a](#ключ-key) [b](page.md#lock) ![c](gone.png) `[d](code.md)`\n\n|x|\n|-|\n|[e](gone.md)|"
    page.write_text(text, "utf-8")
    assert [link for link in links(text) if not leads_somewhere(page, link)] == ["page.md#lock", "gone.png", "gone.md"]


def test_every_page_that_the_source_names_exists():
    modules = [module for package in SOURCE for module in (ROOT / package).rglob("*.py")]
    named = {name for module in modules for name in re.findall(r"\bdocs/[\w/-]+\.md", module.read_text("utf-8"))}
    assert named
    assert [name for name in sorted(named) if not (ROOT / name).is_file()] == []
