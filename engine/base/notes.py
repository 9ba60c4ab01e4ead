"""What the engine tells a person: an English template and its values, which the desktop translates and then fills."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any

from engine.base.values import Value

CONTEXT, PLURAL = "\x04", "\x1e"


def N_(text: str, plural: str = "", /, *, context: str = "") -> str:
    """A template, translated when it is shown. Its `count` chooses the plural; a context tells equal texts apart."""
    return (context and context + CONTEXT) + text + (plural and PLURAL + plural)


def parts_of(template: str) -> tuple[str, str, str]:
    """The context, the text and the plural."""
    context, _, forms = template.rpartition(CONTEXT)
    text, _, plural = forms.partition(PLURAL)
    return context, text, plural


class Day(Value):
    day: date

    def __str__(self) -> str:
        return self.day.isoformat()


class Month(Value):
    month: date  # any day of it

    def __str__(self) -> str:
        return self.month.isoformat()[:7]


class Moment(Value):
    at: datetime

    def __str__(self) -> str:
        return str(self.at)


class Money(Value):
    amount: Decimal
    currency: str

    def __str__(self) -> str:
        return f"{self.amount:f} {self.currency}".strip()


class Note(Value):
    """`Note("{count} row", "{count} rows", count=2)`. Days, money and other notes keep their kind, for the wording."""

    template: str
    values: "dict[str, str | int | float | Day | Month | Moment | Money | Note]"

    def __init__(self, text: str | None = None, plural: str = "", /, **values: Any) -> None:
        if text is not None:
            own = {
                name: values.pop(name)
                for name in values.keys() & type(self).model_fields.keys() - {"template", "values"}
            }
            values = own | {"template": N_(text, plural), "values": {k: _filling(v) for k, v in values.items()}}
        super().__init__(**values)

    @classmethod
    def of(cls, error: Exception) -> "Note":
        """Only our own errors are told in full: another library's may quote a customer."""
        if is_ours(error):
            return Note(vars(error)["template"], **vars(error)["values"])
        return Note("{cause}", cause=type(error).__name__)

    def __str__(self) -> str:
        _, text, plural = parts_of(self.template)
        return (plural if plural and self.values["count"] != 1 else text).format(**self.values)


def is_ours(error: BaseException) -> bool:
    """The errors of `kb`, `models` and `audit` cannot know `Note`, and carry the same two attributes."""
    return {"template", "values"} <= vars(error).keys()


def _filling(value: object) -> object:
    if isinstance(value, Exception) and is_ours(value):
        return Note.of(value)
    if isinstance(value, date):
        return Moment(at=value) if isinstance(value, datetime) else Day(day=value)
    return (
        value if type(value) in (int, float) or isinstance(value, Day | Month | Moment | Money | Note) else str(value)
    )
