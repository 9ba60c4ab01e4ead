"""What markdown-it sees in a line or a text. The words stay as written, since replies quote them as plain text."""

from functools import cache
from typing import TYPE_CHECKING, Literal

from kb.text import one_line

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Block = Literal["title", "section", "quote", "item", "text"]
_BLOCKS: dict[str, Block] = {"h1": "title", "blockquote": "quote", "ul": "item", "ol": "item", "p": "text"}
_MARKUP = {"heading_open", "fence", "html_block", "html_inline", "strong_open", "code_inline", "image", "link_open"}


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import

    # An indented line, and a line above dashes, look right in a plain reply.
    return MarkdownIt().disable(["code", "lheading", "hr", "autolink"])


def block_of(line: str) -> tuple[Block, str]:
    """The block that a line opens, and what follows its mark. The lines around it change neither."""
    line = one_line(line)
    tokens = _parser().parse(line[:40])
    if not tokens or tokens[0].nesting != 1:
        return "text", line
    mark = tokens[1].info + tokens[1].markup if tokens[0].tag in {"ul", "ol"} else tokens[0].markup
    return _BLOCKS.get(tokens[0].tag, "section"), line.removeprefix(mark).strip()


def has_markup(text: str) -> bool:
    tokens = _parser().parse(text)
    return any(each.type in _MARKUP for token in tokens for each in (token, *(token.children or ())))
