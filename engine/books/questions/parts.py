"""A question taken apart: its names, periods and numbers, and the role of each word that is left."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import pairwise

from engine.base import InputError
from engine.base.money import to_minor
from engine.books.questions import spans
from engine.books.questions.lexicon import is_everyday, is_grammar, is_russian, lexicon
from engine.books.questions.naming import PARTY, Names, Payee, is_legal_form, is_office, plain
from engine.books.questions.records import CannotTell, Known, Office, Period
from engine.books.questions.subjects import ACCOUNT, Closeness, Subject, Subjects
from kb.content.figures import AMOUNT, CURRENCIES, amount_of

_RANK = (
    r"biggest|largest|best|main|top|highest|lowest|smallest|worst|most|oldest|latest|last|major"
    r"|сам\w+|крупн\w+|лучш\w+|худш\w+|главн\w+|основн\w+|наибол\w+|последн\w+"
)
_STRETCH = r"days?|weeks?|months?|quarters?|years?|дн\w+|недел\w+|месяц\w*|квартал\w*|год\w*|лет"
_TOP = re.compile(
    rf"\b(?P<rank>top|bottom|топ)[ -]?(?P<a>{spans.COUNT})\b|\b(?P<b>{spans.COUNT}) (?:наших )?(?=(?:{_RANK})\b)"
    rf"|\b(?P<word>{_RANK}) (?P<c>{spans.COUNT})\b(?! (?:{_STRETCH})\b|[.,]\d)"
    rf"|\b(?<=which )(?P<d>{spans.COUNT})\b"
)
_MORE = (
    r"more than|over|above|exceeding|(?:greater|bigger|larger|older|longer)"
    r" than|>|больше|более|дольше|свыше|выше|дороже|крупнее|старше"
)
_LESS = r"less than|under|below|smaller than|<|меньше|менее|ниже|дешевле"
_DAYS = re.compile(
    rf"(?:\b(?:by|на) )?(?<!\w)(?:{_MORE})(?: чем)?(?: на)? (?:(?P<count>\d{{1,4}}|{spans.COUNT}|a) )?"
    r"(?P<unit>days?|дн\w+|months?|месяц\w*|weeks?|недел\w+)(?: old)?\b|\b(?P<plus>\d{1,4})\+ ?(?:days?|дн\w+)"
)
_LIMIT = re.compile(
    rf"(?<!\w)(?:(?P<over>{_MORE})|(?P<least>at least|не (?:менее|меньше))|(?P<under>{_LESS}))(?: чем)?(?: на)? ?"
    rf"(?!20[1-3]\d\b(?! ?[$€£₽]| eur| usd| руб))(?:{AMOUNT.pattern})(?! ?(?:%|(?:{_STRETCH})\b))"
)
_YEAR_AGO = re.compile(
    r"\b(?:(?:the )?same (?:month|quarter|period|time|days|point) (?:of |in )?(?:last year|a year (?:ago|earlier))"
    r"|this time last year|same (?:for |but |in )?last year|то же(?: самое)? за прошлый год|a year (?:ago|earlier"
    r"|before)|year[ -](?:on|over)[ -]year|yoy|год(?:ом)? (?:назад|ранее)(?<!года назад)"
    r"|год к году|(?:т(?:ем|от|ом) же|аналогичн\w+) \w+ прошлого года)\b"
)
_THE_ONE_BEFORE = re.compile(
    r"\b(?:the (?:one|(?P<a>month|quarter|year|week)|period) before(?! last)(?: that| it)?|before that"
    r"|(?:the )?(?:previous|prior|preceding) (?:one|period|(?P<b>month"
    r"|quarter|year|week))|month[ -](?:on|over)[ -]month"
    r"|предыдущ\w+(?: период\w*| (?P<c>месяц|квартал|год|недел)\w*|(?! \w))"
    r"|(?P<d>месяц|квартал)\w* (?:ранее|раньше)|до этого)\b"
)
_NUMBER = re.compile(
    r"(?<![\w-])(?![qh][1-4]\b|top|топ|fy)[a-zа-я]{1,6}[-/]?\d[\w/-]*"
    r"|(?:(?<=invoice )|(?<=bill )|(?<=счет )|(?<=счет[ау] )|(?<=number )|(?<=номер )|\bno\.?"
    rf" |# ?)(?P<bare>\d[\w/-]*+)(?! (?:of )?(?:{spans.MONTH})\b|[.,]\d)"
)
_ACCOUNT_NUMBER = re.compile(r"\b(?:account|(?<=по )счету|(?<=на )счете) (\d[\d.]*\d)\b")
_AHEAD = re.compile(
    r"\b(?:afford|enough|cover|due|upcoming|coming up|will|(?:can|could|may)"
    r" (?:we|i)|able|(?:have|need|needs) to (?:pay|be paid)"
    r"|хват\w+|с?мож\w+|с?могу|потян\w+|достаточно|получится|предсто\w+"
    r"|к оплате|(?:нужно|надо|придется)\b.*платить|ждут)\b"
)
_LAST_YEAR = re.compile(r"(?<!of )(?<!for )(?<!all )last year|в прошлом году")
_OVERALL = re.compile(r"\b(?:so far|to date|in (?:total|all)|altogether|overall|(?<!ше )всего|в общей сложности)\b")
_JOINED = re.compile(r"\w-@|@-\w")
_CURRENCY = {code: re.compile(rf"(?<!\w)(?:{words})(?!\w)") for code, words in CURRENCIES.items()}
_UNITS = {
    "m": "month",
    "м": "month",
    "q": "quarter",
    "к": "quarter",
    "y": "year",
    "г": "year",
    "w": "week",
    "н": "week",
}


@dataclass
class Parts:
    """A reader `take`s each role that it has a use for. What is `left` has not been accounted for."""

    russian: bool
    roles: list[str] = field(default_factory=list)  # in order; a name's carries its number
    said: dict[str, str] = field(default_factory=dict)  # the words that had each role
    unknown: list[str] = field(default_factory=list)
    payees: list[Payee] = field(default_factory=list)
    subjects: list[Subject] = field(default_factory=list)
    periods: list[Period] = field(default_factory=list)
    edge: str = ""
    text: str = ""
    sums: list[int] = field(default_factory=list)
    over: int | None = None
    under: int | None = None
    number: str = ""
    count: int | None = None
    days: int | None = None
    is_last_year: bool = False  # said so, and not as "all of last year"
    is_overall: bool = False  # "so far", or "in all"
    office: Office = ""
    step_back: str = ""  # the unit of "the month before"
    _taken: set[str] = field(default_factory=set)

    @property
    def shape(self) -> str:
        return re.sub(r"\d", "", " ".join(self.roles))

    def has(self, roles: str) -> bool:
        return not set(roles.split()).isdisjoint(self.shape.split())

    def follows(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.shape))

    def take(self, roles: str) -> bool:
        self._taken.update(roles.split())
        return self.has(roles)

    def left(self) -> list[str]:
        return [*dict.fromkeys(self.said.get(role, "") for role in self.shape.split() if role not in self._taken)]


def cleaned(question: str) -> str:
    question = re.sub(r"(?i)\bwe['’]re\b", "we are", question.replace("№", "#"))
    text = plain(unicodedata.normalize("NFKC", question)).replace("_", " ").replace("@", " ")
    text = re.sub(r"(?<=[а-я])-(?:ка|таки)\b", "", text)
    return "".join(letter for letter in re.sub(r"\bp ?& ?l\b", "pnl", text) if letter.isprintable())


def parts_of(
    question: str, known: Known, closeness: Closeness | None = None, year: int = 0, lenient: bool = False
) -> Parts:
    """`year` is that of a month which names none."""
    words, text = lexicon(), cleaned(question)
    marked = re.findall(r"(?:(?<=[\w,] )|(?<=[«\"“]))[A-ZА-ЯЁ]\w+", question)
    capitals = {plain(each) for each in marked} if len(marked) * 3 < len(question.split()) * 2 + 3 else set()
    letters = re.findall(r"(?<=\w )(?![IЯ])[A-ZА-Я](?![\w/&.'’-])", question)
    text, office = _tax_office(text, known)
    capitals |= {each[0].split()[-1] for each in words.office.finditer(text)}
    subjects = Subjects(known, closeness)
    names = Names(
        known.parties, {name for name, kinds in known.parties.items() if not kinds}, capitals, subjects.meaning
    )
    text = names.take(text)
    text = " ".join(words.courtesy.sub(" ", text).replace("&", " and ").split()).lstrip(",.!:- ")
    parts = Parts(is_russian(text), payees=names.found, subjects=subjects.found, office=office)
    parts.is_last_year, parts.is_overall = bool(_LAST_YEAR.search(text)), bool(_OVERALL.search(text))
    if _is_an_order(text) and not lenient:
        raise CannotTell("order")
    text = re.sub(r"[a-zа-я]+", lambda word: _calendar_word(word[0]), text)
    text = _ACCOUNT_NUMBER.sub(lambda match: subjects.take_number(match[1]) or match[0], text)
    text = _numbers(parts, _phrases(parts, _relative(parts, text), words.first), known)
    comparing = any(
        words.role(each) in ("COMPARE", "MORE", "DIFFERENCE", "WHY")
        for each in re.findall(r"\w+", re.sub(r"\bup (?:to|until)\b", "", text))
    )
    found = spans.read_periods(
        text, known.today, ahead=bool(_AHEAD.search(text)) and "VAT" not in text, comparing=comparing, year=year
    )
    parts.periods, parts.edge = found.periods, found.edge
    text = re.sub(rf"(?<![A-Z\d])(?:{AMOUNT.pattern})", lambda match: _sum(parts, match, known.currency), found.text)
    text = subjects.take(" ".join(text.split()))
    for code, pattern in _CURRENCY.items():
        if pattern.search(text) and code != known.currency and not lenient:
            raise CannotTell("other_currency", currency=known.currency)
        text = pattern.sub(" ", text)
    parts.text = _phrases(parts, " ".join(text.split()), words.phrases)
    _roles(parts, names, subjects, capitals)
    # Written as a name, in the midst of a question, even a harmless word may be one.
    named = {*(each for each in capitals if not is_grammar(each)), *map(plain, letters * (not question.isupper()))}
    for word, following in pairwise([*re.findall(r"\w+", parts.text), ""]):
        if (
            word in named
            and words.role(word) == ""
            and words.role(following) not in ("SALES", "INCOME", "COST", "PROFIT")
        ):
            parts.unknown.append(word)
    return parts


def _tax_office(text: str, known: Known) -> tuple[str, Office]:
    """It is the payees of that kind, if the books have any. A debt to it, or a tax beside it, is found by accounts."""
    words = lexicon()
    if not (found := words.office.search(text)):
        return text, ""
    rest = text.replace(found[0], "@", 1)
    is_owed = re.search(r"\b(?:ow(?:e|ing)|due|outstanding|balance|to pay)|дол[жг]|[еи]ть\b", rest)
    for name in filter(words.office.search, map(cleaned, known.parties)):
        if name in text and re.search(r"[ #]", name) and not (is_owed and is_office(name)):
            return text, ""  # one office among several, or a firm with such a word in its name
    if levy := words.levy.search(rest):
        return rest.replace("@", ""), "all" if levy[0].startswith(("tax", "налог")) else "some"
    way = "".join(re.findall("^(?:от|from) ", found[0]))
    if (payees := sorted(filter(is_office, known.parties))) and not is_owed:
        return rest.replace("@", way + (" и " if is_russian(rest) else " and ").join(map(cleaned, payees))), ""
    return rest.replace("@", way + ("налоги" if is_russian(rest) else "taxes")), "all"


def _is_an_order(text: str) -> bool:
    opening = re.match(r"(pay|buy|sell|invoice|bill|make|close|send|give|raise|issue|book|set|add|change)\b", text)
    return bool(opening) and not re.match(
        r"\w+ (?:count|totals?|amounts?|for|in|from)\b|(?:invoice|bill) \S*(?<![A-Z])\d", text
    )


def _calendar_word(word: str) -> str:
    mended = lexicon().calendar.respelt(word)
    return word if mended == word or lexicon().role(word) is not None or is_everyday(word) else mended


def _relative(parts: Parts, text: str) -> str:
    """Periods that are told by another one."""
    text = _YEAR_AGO.sub(
        lambda match: _noted(
            parts, "COMPARE YEARAGO" if re.search("yoy|year.o|к году", match[0]) else "YEARAGO", match[0]
        ),
        text,
    )
    if match := _THE_ONE_BEFORE.search(text):
        parts.step_back = _UNITS.get((match["a"] or match["b"] or match["c"] or match["d"] or " ")[0], "")
        role = "COMPARE EARLIER" if re.search(r"month.o", match[0]) else "EARLIER"
        text = text.replace(match[0], _noted(parts, role, match[0]), 1)
    return text


def _numbers(parts: Parts, text: str, known: Known) -> str:
    if match := _NUMBER.search(text):
        parts.number = (match["bare"] or match[0]).upper()
        text = text[: match.start()] + _noted(parts, "NUMBER", match[0]) + text[match.end() :]
    if (match := _DAYS.search(text)) and not re.search(r"over (?:the|a) ", match[0]):
        count = match["plus"] or match["count"] or "a"
        length = {"month": 30, "week": 7}.get(_UNITS.get((match["unit"] or " ")[0], ""), 1)
        parts.days = (1 if count == "a" else spans.count_of(count)) * length
        text = text.replace(match[0], _noted(parts, "DAYS", match[0]), 1)
    while match := _LIMIT.search(text):
        side, amount = "under" if match["under"] else "over", _minor(match, known.currency) - bool(match["least"])
        if getattr(parts, side) is not None:
            raise CannotTell("odd_number")
        setattr(parts, side, amount)
        text = text.replace(match[0], _noted(parts, "LIMIT", match[0]), 1)
    if match := _TOP.search(text):
        parts.count = spans.count_of(match["a"] or match["b"] or match["c"] or match["d"])
        text = text.replace(match[0], f"{match['rank'] or match['word'] or ''} {_noted(parts, 'COUNT', match[0])} ", 1)
    return " ".join(text.split())


def _sum(parts: Parts, match: re.Match[str], currency: str) -> str:
    parts.sums.append(_minor(match, currency))
    return f" {_noted(parts, 'SUM', match[0])} "


def _minor(match: re.Match[str], currency: str) -> int:
    amount = amount_of(match)
    dollars = match["before"] == "$" and currency in ("CAD", "AUD", "NZD", "SGD", "HKD")
    if amount.currency not in ("", currency) and not dollars:
        raise CannotTell("other_currency", currency=currency)
    try:
        return to_minor(amount.value, currency)
    except InputError:
        raise CannotTell("odd_number") from None


def _noted(parts: Parts, roles: str, said: str) -> str:
    for role in re.findall("[A-Z]+", roles):
        parts.said.setdefault(role, " ".join(re.sub(r"[A-Z]+\d*", "", said).split()))
    return roles


def _phrases(parts: Parts, text: str, phrases: list[tuple[re.Pattern[str], str]]) -> str:
    for pattern, roles in phrases:
        for match in reversed([*pattern.finditer(text)]):
            _noted(parts, roles, match[0])
            text = " ".join(f"{text[: match.start()]} {match.expand(roles)} {text[match.end() :]}".split())
    return text


def _roles(parts: Parts, names: Names, subjects: Subjects, capitals: set[str]) -> None:
    words, is_foreign_name = lexicon(), False
    for token in re.finditer(r"\w+|[%$€£₽<>=+,]", parts.text):
        word, around = token[0], f"{parts.text[: token.start()]}@{parts.text[token.end() :]}"
        if is_foreign_name and names.goes_on(word):
            continue
        is_foreign_name = False
        if word[0].isupper():
            roles: list[str] | None = [word]
        elif word == "," or (is_legal_form(word) and parts.payees):
            roles = ["AND"] if word == "," and parts.roles[-1:] and parts.roles[-1][-1].isdecimal() else []
        elif _JOINED.search(around) and (len(word) < 3 or words.role(word) == ""):
            roles = None  # only a word that stands alone is harmless
        elif (roles := words.roles(word)) is None:
            mark = subjects.take_word(word) or names.take_foreign(word, around)
            if not mark and word not in capitals:
                roles = words.roles(words.mended(word))
                mark = subjects.take_translated(word) if roles is None and len(parts.unknown) < 2 else ""
            roles, is_foreign_name = [mark] if mark else roles, mark.startswith(PARTY)
        if roles is None:
            parts.unknown.append(word)
        for role in roles or ():
            named: Payee | Subject | None = None
            if role.startswith(PARTY):
                named = payee = parts.payees[int(role.removeprefix(PARTY))]
                parts.roles += ["TO"] if payee.is_dative else []
            elif role.startswith(ACCOUNT):
                named = parts.subjects[int(role.removeprefix(ACCOUNT))]
            parts.said.setdefault(role.rstrip("0123456789"), named.said if named else word.lower())
            parts.roles.append(role)
