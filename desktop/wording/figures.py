"""Amounts, shares, days and times as the interface's language writes them."""

from datetime import date, datetime

from babel.dates import format_date
from babel.numbers import format_compact_decimal, format_decimal

from desktop.wording.catalog import current_language, translated
from engine.api import N_, to_decimal

SPACE = "\N{NO-BREAK SPACE}"
NOTHING = "—"
_DAY = {"en": f"d{SPACE}MMM{SPACE}y", "ru": "dd.MM.y"}  # English readers disagree on what 03/04 is


def number(value: float, decimals: int = 0, *, grouped: bool = True) -> str:
    """With at most so many decimals."""
    return format_decimal(value, f"#,##0.{'#' * decimals}".rstrip("."), current_language(), group_separator=grouped)


def percent(share: float) -> str:
    return f"{number(100 * share, 1)}%"


def figure(minor: int, currency: str, *, grouped: bool = True) -> str:
    """Without the currency: for a column whose heading names it, or, ungrouped, for a field."""
    amount = to_decimal(minor, currency)
    places = "0" * -int(amount.as_tuple().exponent)
    return format_decimal(amount, f"#,##0.{places}".rstrip("."), current_language(), group_separator=grouped)


def money(minor: int, currency: str) -> str:
    """With the ISO code, because a sign such as $ stands for several currencies."""
    return f"{figure(minor, currency)}{SPACE}{currency}".rstrip(SPACE)


def rounded(minor: int, currency: str) -> str:
    """For a chart's axis, whose steps are round already."""
    return format_compact_decimal(to_decimal(minor, currency), locale=current_language(), fraction_digits=3)


def day(when: date) -> str:
    when = when.astimezone() if isinstance(when, datetime) else when
    return format_date(when, _DAY[current_language()], current_language())


def day_span(*days: date | None) -> str:
    """From the first to the last. A single day is named once."""
    return " – ".join(dict.fromkeys(day(each) for each in days if each))


def moment(when: datetime) -> str:
    """On this computer's clock."""
    return f"{day(when)} {when.astimezone():%H:%M}"


def month_in_sentence(when: date) -> str:
    return format_date(when, f"LLLL{SPACE}y", current_language())


def month_name(when: date) -> str:
    return month_in_sentence(when).capitalize()


def month_short(when: date) -> str:
    return format_date(when, "LLLL", current_language())[:3]


def duration(minutes: float) -> str:
    hours, rest = divmod(round(minutes), 60)
    template = N_("{hours} h {minutes} min") if hours else N_("{minutes} min")
    return translated(template).format(hours=hours, minutes=rest)
