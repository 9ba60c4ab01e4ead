"""A question as a `Query`. Every word and number must be accounted for, so that no qualifier is silently dropped."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date

from engine.base import InputError
from engine.base.money import to_minor
from engine.books.questions import spans
from engine.books.questions.naming import ACCOUNT, PARTY, Named, Names, is_legal_form, plain, several
from engine.books.questions.records import CannotTell, Period, Query
from engine.books.questions.routing import OUTSIDE, vocabulary
from engine.books.questions.tools import TOOLS, Tool
from engine.ledger.financial_statements import month_start
from engine.ledger.records import Account, Party
from kb.content.figures import AMOUNT, amount_of

SUM, COMPARE, NUMBER = "_sum_", "_compare_", "_number_"
MAX_LISTED = 20
DAYS_AHEAD = 30
_RANK = r"biggest|largest|best|main|top|сам\w+|крупн\w+|лучш\w+|главн\w+|основн\w+"
_TOP = re.compile(rf"\b(top|топ)[ -]?({spans.COUNT})\b|\b({spans.COUNT}) (?=(?:{_RANK})\b)")
_DAYS = re.compile(
    r"\b(?:by |на )?(?:more than|over|больше|более|дольше|свыше)(?: чем)?(?: на)? (\d{1,4}) (?:days?|дн\w+)"
)
_YEAR_AGO = re.compile(
    r"\b(?:(?:the )?same (?:month|quarter|period|time) (?:of )?last year|a year (?:ago|earlier)|year (?:on|over) year"
    r"|год(?:ом)? (?:назад|ранее)|год к году|(?:тем же|аналогичным) \w+ прошлого года)\b"
)
_THE_ONE_BEFORE = re.compile(
    r"\b(?:the (?:one|month|quarter|year|period) before(?: that| it)?|the previous (?:one|period)"
    r"|с (?:предыдущим|прошлым)(?: периодом)?(?! \w))"
)
_AGAINST = re.compile(
    rf"\b(?:(?:up|down) on|with|to|than|against|versus|vs|from|с|со|чем|против)(?: (?:the|in|в|за))? {spans.MARK}"
)
_UP_TO = re.compile(rf"\b(?:by|until|to|до|по|к)(?: the end of| конца| концу)? {spans.MARK}")
_NUMBER = re.compile(
    r"(?<![\w-])(?!q[1-4]\b|top|топ)[^\W\d_]{1,6}[-/]?\d[\w/-]*"
    r"|(?:\b(?:invoice|bill|счет[ау]?|number|номер|no\.?) |# ?)(?P<bare>\d[\w/-]*)"
)
# What a stated sum would buy changes nothing, unless the words make it recur or set a condition.
_THING = (
    r"(?:(?!(?:each|every|per|if|not|with\w*|and|or|\w*(?:day|week|month|year|annual|quarter)\w*|two|three"
    r"|hir\w+|leas\w+|loans?|найм|нанять|лизинг|кредит\w*"
    r"|если|не|без|и|или|по|кажд\w+|еже\w+|день|недел\w+|месяц\w*|год\w*|дв[ае]|три)\b)[^\W\d_]+\b ?){1,4}"
)
_PURCHASE = re.compile(
    rf"\b(afford|buy|купить|покупку|потянем|себе) {_THING}(?:for|costing|за) (?= ?{SUM})"
    rf"|({SUM}) +(?:on|for|на) {_THING}"
)
Rank = Callable[[str, Sequence[str]], str]


@dataclass(frozen=True)
class Known:
    """What the books hold that a question can name."""

    parties: Sequence[Party]
    accounts: Sequence[Account]
    currency: str
    today: date


@dataclass
class _Parts:
    text: str = ""  # with a mark in the place of each part
    words: list[str] = field(default_factory=list)
    named: list[list[Named]] = field(default_factory=list)
    periods: list[Period] = field(default_factory=list)
    sums: list[int] = field(default_factory=list)
    number: str = ""
    count: int | None = None
    days: int | None = None
    comparing: bool = False
    year_ago: bool = False
    one_before: bool = False


def read(question: str, known: Known, rank: Rank) -> Query:
    """Raises `CannotTell`, with the most telling reason that any tool gave."""
    text = plain(unicodedata.normalize("NFKC", question.replace("№", "#"))).replace("_", " ").replace("p&l", "pnl")
    text = "".join(letter for letter in text if letter.isprintable())
    opening = re.findall(r"\w+", vocabulary().courtesy.sub("", text))[:1]
    if any(word in vocabulary().orders for word in opening) and not (opening == ["invoice"] and _NUMBER.search(text)):
        raise CannotTell("order")
    capitals = {plain(word) for word in re.findall(r"(?<=\w )[«\"“]?[A-ZА-ЯЁ]\w+", question)}
    names = Names(known.parties, known.accounts, vocabulary().ordinary.__contains__, capitals)
    readings: dict[tuple[bool, bool], _Parts] = {}
    queries: dict[str, Query] = {}
    refusals: list[tuple[int, CannotTell]] = []
    for name, tool in TOOLS.items():
        way, wording = (tool.looks == "ahead", tool.takes_number), vocabulary().tools[name]
        parts = readings[way] = readings.get(way) or _parts(text, known, names, *way)
        if not wording.is_cued(parts.words):
            continue
        strange = [word for word in parts.words if not _is_known(word, name, parts)]
        try:
            if typed := [word for word in dict.fromkeys(strange) if word in text]:
                raise CannotTell("unknown_words", words=" ".join(typed)[:60])
            if strange:
                raise CannotTell("no_tool")
            queries[name] = _query(name, tool, parts, known.today)
        except CannotTell as refusal:
            refusals.append((len(strange), refusal))
    if not queries:
        raise min(refusals, key=lambda each: each[0])[1] if refusals else CannotTell("no_tool")
    exact = [name for name in queries if not any(name in TOOLS[other].narrows for other in queries)]
    best = rank(names.take_whole(text).replace(PARTY, "X").replace(ACCOUNT, "Y"), exact)
    if best == OUTSIDE:
        raise CannotTell("no_tool")
    return queries[best]


def _parts(text: str, known: Known, names: Names, ahead: bool, numbered: bool) -> _Parts:
    parts, words = _Parts(), vocabulary()
    text = " ".join(words.courtesy.sub(" ", names.take_whole(text)).split()).lstrip(",.!: ")
    if numbered and (match := _NUMBER.search(text)):
        parts.number, text = (match["bare"] or match[0]).upper(), text.replace(match[0], f" {NUMBER} ", 1)
    text = re.sub(r"\w+", lambda word: _calendar_word(word[0], names), text)
    if match := _DAYS.search(text):
        parts.days, text = int(match[1]), text.replace(match[0], " ", 1)
    if match := _TOP.search(text):
        parts.count, text = spans.count_of(match[2] or match[3]), text.replace(match[0], f"{match[1] or ''} ", 1)
    text, years = _YEAR_AGO.subn(" ", text)
    text, earlier = _THE_ONE_BEFORE.subn(" ", text)
    parts.year_ago, parts.one_before = bool(years), bool(earlier)
    parts.comparing = not ahead and any(word in words.compare for word in re.findall(r"\w+", words.joined(text)))
    text, parts.periods = spans.read_periods(text, known.today, ahead=ahead, comparing=parts.comparing)
    if (years or earlier) and not parts.comparing:  # "revenue a year ago" asks for no comparison
        text += " ago"
    parts.sums = [_minor(match, known.currency) for match in AMOUNT.finditer(text)]
    text = names.take_parts(words.joined(AMOUNT.sub(f" {SUM} ", text)))
    text = words.joined(
        re.sub(r"\w+", lambda word: word[0] if names.is_capital(word[0]) else words.mended(word[0]), text)
    )
    parts.text = _PURCHASE.sub(r"\1\2 ", text) if ahead else text
    parts.words = re.findall(r"\w+|[%$€£₽<>=+]", parts.text)
    parts.named = names.found
    if parts.comparing and parts.periods:
        parts.words.append(COMPARE)
    return parts


def _calendar_word(word: str, names: Names) -> str:
    mended = vocabulary().calendar.respelt(word)
    return word if mended == word or word in vocabulary().ordinary or names.holds(word) else mended


def _minor(match: re.Match[str], currency: str) -> int:
    amount = amount_of(match)
    dollars = match["before"] == "$" and currency in ("CAD", "AUD", "NZD", "SGD", "HKD")
    if amount.currency not in ("", currency) and not dollars:
        raise CannotTell("other_currency", currency=currency)
    try:
        return to_minor(amount.value, currency)
    except InputError:
        raise CannotTell("odd_number") from None


def _is_known(word: str, tool: str, parts: _Parts) -> bool:
    words = vocabulary()
    if word in (PARTY, ACCOUNT, SUM, COMPARE, NUMBER, spans.MARK) or word in words.tools[tool].known:
        return True
    return (parts.comparing and word in words.with_compare) or (bool(parts.named) and is_legal_form(word))


def _query(name: str, tool: Tool, parts: _Parts, today: date) -> Query:
    party, accounts = _subject(tool, parts)
    if len(parts.sums) > tool.takes_sum or (parts.sums and accounts) or 0 in parts.sums:
        raise CannotTell("odd_number")
    if (parts.days is not None and not tool.takes_days) or (parts.count is not None and not tool.lists):
        raise CannotTell("odd_number")
    if parts.count is not None and not 0 < parts.count <= MAX_LISTED:
        raise CannotTell("long_list", limit=MAX_LISTED)
    period, against = _periods(tool, parts, today)
    amount = parts.sums[0] if parts.sums else None
    query = Query(tool=name, period=period, against=against, party=party, accounts=accounts, amount=amount)
    return query.but(count=parts.count, days=parts.days, number=parts.number)


def _subject(tool: Tool, parts: _Parts) -> tuple[Party | None, tuple[Account, ...]]:
    parties: list[Party] = []
    accounts: list[Account] = []
    for named in parts.named:
        fitting = [each for each in named if (each.kind if isinstance(each, Party) else each.type) in tool.about]
        if not fitting:
            raise CannotTell("wrong_name", name=named[0].name) if named else CannotTell("no_tool")
        if len(fitting) > 1 and any(isinstance(each, Party) for each in fitting):
            raise several(fitting)
        parties += [each for each in fitting if isinstance(each, Party) and each not in parties]
        accounts += [each for each in fitting if isinstance(each, Account) and each not in accounts]
    listed = len(re.findall(rf"{ACCOUNT} ?(?:,|and\b|и\b)", parts.text))
    if len(parties) > 1 or parts.text.count(ACCOUNT) > listed + 1:
        raise several([*parties, *accounts])
    if parties and accounts and re.search(r"\b(?:and|и)\b", parts.text):
        raise several([*parties, *accounts])
    return (parties[0] if parties else None), tuple(accounts)


def _periods(tool: Tool, parts: _Parts, today: date) -> tuple[Period | None, Period | None]:
    periods, now = list(parts.periods), spans.whole("days", today)
    if (parts.comparing or len(periods) > 1) and not tool.compares:
        raise CannotTell("no_comparison")
    if len(periods) + parts.year_ago + parts.one_before > 2 or any(each.since > each.until for each in periods):
        raise CannotTell("odd_period")
    if tool.looks == "ahead":
        period = periods[0] if periods else Period(since=today, until=today + DAYS_AHEAD * spans.DAY)
        if period.until < today:
            raise CannotTell("past")
        return (Period(since=today, until=period.until) if _UP_TO.search(parts.text) else period), None
    if any(each.since > today for each in periods):
        raise CannotTell("future")
    if tool.looks == "now":
        if any(each.until < today for each in periods):
            raise CannotTell("only_now")
        return now, None
    if tool.looks == "months":
        return (periods[0] if periods else None), None
    periods = [each.but(until=min(each.until, today)) for each in periods]
    if tool.looks == "day":
        return (periods[0] if periods else now), None
    if periods and not parts.comparing and _UP_TO.search(parts.text) and periods[0].since == periods[0].until:
        raise CannotTell("odd_period")  # "sales to 15 March" is not that day's
    if len(periods) == 2:
        later, earlier = sorted(periods, key=lambda each: each.since, reverse=True)
        if earlier.until >= later.since and not parts.comparing:  # "March of this quarter" is one period, not two
            raise CannotTell("odd_period")
        return later, earlier
    if periods and parts.comparing and not (parts.year_ago or parts.one_before) and _AGAINST.search(parts.text):
        current = spans.whole(periods[0].unit, today).but(until=today)  # "compared with last month"
        if periods[0].unit in ("days", "months") or periods[0].since == current.since:
            raise CannotTell("odd_period")
        return current, spans.before(current) if periods[0].until + spans.DAY == current.since else periods[0]
    usual = Period(since=month_start(today, -11), until=today, unit="months")
    period = periods[0] if periods else usual if tool.lists else spans.whole("month", today).but(until=today)
    return period, spans.before(period, year=parts.year_ago) if parts.comparing else None
