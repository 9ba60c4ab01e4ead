"""Printable HTML pages that stand alone: no script, and nothing fetched.

Every `str` is escaped; only the `Html` that these functions return passes as markup. Wording is the caller's.
"""

from collections.abc import Iterable, Sequence
from html import escape

STYLE = """
body { font: 14px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 820px;
  margin: 32px auto; padding: 0 16px; }
h1 { font-size: 28px; } h2 { font-size: 20px; margin-top: 28px; } h3 { font-size: 14px; margin: 20px 0 6px; }
h2, h3 { break-after: avoid; }
table { border-collapse: collapse; width: 100%; margin: 8px 0; }
th, td { border: 1px solid #d9dee5; padding: 5px 9px; text-align: left; vertical-align: top; }
th { background: #f6f7f9; font-weight: 600; } th[scope=row] { width: 30%; }
p, td { white-space: pre-wrap; overflow-wrap: anywhere; }
.note { color: #5b6675; font-size: 12px; }
@media print { body { margin: 0; max-width: none; } }
"""


class Html(str):
    __slots__ = ()


def _markup(value: object) -> str:
    return value if isinstance(value, Html) else escape("" if value is None else str(value))


def heading(text: str, level: int = 2) -> Html:
    return Html(f"<h{level}>{_markup(text)}</h{level}>")


def paragraph(text: str) -> Html:
    return Html(f"<p>{_markup(text)}</p>")


def note(text: str) -> Html:
    """Small print."""
    return Html(f'<p class="note">{_markup(text)}</p>')


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Html:
    head = "".join(f'<th scope="col">{_markup(cell)}</th>' for cell in header)
    body = "\n".join("<tr>" + "".join(f"<td>{_markup(cell)}</td>" for cell in row) + "</tr>" for row in rows)
    return Html(f"<table><thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody></table>")


def facts(pairs: Iterable[tuple[str, object]]) -> Html:
    """A name and its value on each line."""
    body = "\n".join(f'<tr><th scope="row">{_markup(name)}</th><td>{_markup(value)}</td></tr>' for name, value in pairs)
    return Html(f"<table>\n{body}\n</table>")


def page(title: str, *blocks: Html, language: str = "en") -> str:
    body = "\n".join(map(_markup, (heading(title, 1), *blocks)))
    return (
        f'<!DOCTYPE html>\n<html lang="{escape(language)}"><head><meta charset="utf-8">\n'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">\n"""
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title><style>{STYLE}</style></head>\n<body>\n{body}\n</body></html>\n"
    )
