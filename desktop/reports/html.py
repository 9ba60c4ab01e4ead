"""Printable pages that stand alone: no script, and nothing fetched. Every `str` is escaped, and `Markup` is not."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files

from markupsafe import Markup

from desktop.wording import current_language


@cache
def _macros() -> dict[str, Callable[..., Markup]]:
    from jinja2 import Environment  # most commands write no page

    environment = Environment(autoescape=True, finalize=lambda value: "" if value is None else value)
    return vars(environment.from_string((files(__package__) / "templates/page.html").read_text("utf-8")).module)


def _macro(name: str) -> Callable[..., Markup]:
    return lambda *values: _macros()[name](*values)


heading, paragraph, note, table, facts = map(_macro, ("heading", "paragraph", "note", "table", "facts"))
stacked_bars = _macro("stacked_bars")


def page(title: str, *blocks: Markup) -> str:
    return str(_macro("page")(title, blocks, current_language()))
