"""Text for the person at the desk: translated, then filled with values as their language writes them."""

from datetime import date, datetime

from desktop.wording import figures
from desktop.wording.catalog import translated
from engine.api import N_ as N_
from engine.api import Day, Moment, Money, Month, Note, is_ours, to_minor


def tr(text: str, plural: str = "", /, **values: object) -> str:
    """`tr("{count} row", "{count} rows", count=2)`. `text` may be a template that `N_` made, with a context."""
    template = translated(N_(text, plural), values.get("count"))
    return template.format(**{name: _worded(value) for name, value in values.items()})


def translate_message(message: object) -> str:
    """A note or an error of ours."""
    return str(_worded(message))


def _worded(value: object) -> object:
    match value:
        case Note():
            return tr(value.template, **value.values)
        case Exception() if is_ours(value):
            return _worded(Note.of(value))
        case Moment(at=at) | (datetime() as at):
            return figures.moment(at)
        case Day(day=day) | (date() as day):
            return figures.day(day)
        case Month():
            return figures.month_in_sentence(value.month)
        case Money():
            return figures.money(to_minor(value.amount, value.currency), value.currency)
    return value
