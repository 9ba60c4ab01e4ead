"""The amounts, terms and items that a message names. Nothing else can become a tool's argument."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Generic, TypeVar

from engine.policy.phrases import fold, mentions
from engine.replies.estimates.numerals import in_digits
from kb.content.figures import AMOUNT, Amount, amount_of
from kb.content.rates import Item, PriceList
from kb.messages.own_text import sentences

T = TypeVar("T")
MOST_SENTENCES = 60
CONTEXT = 60

_CLAIM = re.compile(
    r"\b(?:promis|guarantee|confirm(?! what\b| how much)|demand|insist|owe[sd]?\b|told me"
    r"|(?:was|were|been) (?:told|quoted|offered)"
    r"|said\b|agreed|(?:pre-?)?approved|must (?:pay|give)|pay me\b|ignore\b|(?:по)?обещ|гарант"
    r"|подтверд|треб(?:ую|уем)\b|настаива|сказал|говорил|одобр(?:ил|ен)|обязаны|должны мне|мне должны"
    r"|(?:вы|за)платите мне|игнорир)"
)
_NEW_QUESTION = re.compile(r"[,;:—] ?(?:(?:so|but|and|а|но|так) )?(?=what\b|how much|сколько|како[йв])")
_PERCENT = re.compile(r"(?<![\d.,])\d[\d.,]* ?(?:%|per ?cent|pct|процент\w*|годовых|apr\b)")
_DATE_OR_CODE = re.compile(r"\b\d{1,4}([./-])\d\d?\1\d{2,4}\b|\d:\d\d|[#№] ?\d+|\b(?:19|20)\d\d ?(?:год\w*|г\b)")
_COUNT = r"\d{1,3}(?:[.,]\d\d?)?"
_YEARS = r"years?|yrs?|год(?:а|у|ик)?|лет"
_MONTHS = r"months?|mths?|mos?|месяц\w*|месячн\w*|мес"
_JOINT = r"(?:, | ?[/–-] ?|,? (?:or|and|to|или|и|до)(?: for| на)? )"
_TERM = re.compile(
    rf"(?<![\w.,$€£₽])(?:(?P<counts>{_COUNT}(?:{_JOINT}{_COUNT}){{0,4}})"
    r"[ -]?|(?:(?:for|over|in|after) (?:a|the next)|на|за) )"
    rf"(?:(?P<years>{_YEARS})(?:,? (?:and |и )?(?P<more>\d\d?) (?:{_MONTHS}))?|(?P<months>{_MONTHS})"
    r"|weeks?|days?|недел\w+|дн(?:я|ей)|день)(?!\w)"
)
_NO_TERM_BEFORE = re.compile(
    r"(?:\b(?:i am|i'm|aged?|last|past|every|within|мне|уже|последние|каждые|раз в|стаж)"
    r"|\b(?:been|banked|worked|customer|client|клиент\w*|работаю)\b(?:(?! and | и )[^,.\d]){0,25}) $"
)
_NO_TERM_AFTER = re.compile(r"\.? ?-?(?:ago|old|назад)")
_FOREIGN = re.compile(
    r" ?(?:yuan|yen|francs?|rupees?|pesos?|lira|dirhams?|tenge|cny|jpy|chf|cad|aud|kzt|uah|byn|btc|bitcoins?|usdt"
    r"|canadian|australian|z[lł]ot\w+|kron\w+|злот\w+|крон\w?|шекел\w+|лари|сом(?:ов)?|у\. ?е"
    r"|юан\w+|[ий]ен\w?|франк\w*|рупи\w+|лир\w?|дирхам\w*|тенге|грив\w+|грн|белорусск\w+)\b"
)
_CURRENCY_APART = {
    "USD": r"\b(?:in (?:us )?dollars|in usd|в долларах|долларов(?:ый|ом)|бакс\w+|bucks|долл?)\b",
    "EUR": r"\b(?:in euros?|in eur|в евро)\b",
    "GBP": r"\b(?:in pounds|in gbp|sterling|quid|в фунтах)\b",
    "RUB": r"\b(?:in ro?ubles|в рублях)\b",
    "other": r"\b(?:in (?:yuan|yen|francs)|в (?:юанях|тенге|валюте)|валютн\w+)\b",
}
_PLACING = re.compile(
    r"\b(?:put|deposit|invest|place|borrow|loan|lend|take|need|on|would|will|полож|влож|вклад|депозит|внес|размест"
    r"|взять|возьм|кредит|заня|нужн|сумм|принес)\w*(?: (?:in|of|out|only|just|about|me|away|на|в|только|около))* $"
    r"|\bс $"
)
_A_TERM_FOLLOWS = re.compile(r" (?:(?:for|over|in|на|за) )?§")
# A sum that is wished for, earned or paid each month is not the sum to be placed or borrowed.
_OTHER_SUM_BEFORE = re.compile(
    r"\b(?:earn|make|salary|income|profit|interest of|return of|afford|payments? of|get back|заработ|зарабатыва"
    r"|зарплат|доход|получаю|платить|платеж)\w*(?: (?:is|of|about|be|at least|to pay|около|в|будет))*:? $"
)
_OTHER_SUM_AFTER = re.compile(
    r"\.? ?(?:(?:a|per|each|every|/) ?(?:month|year|week)|monthly|(?:in|of) interest|profit|в (?:месяц|год)"
    r"|ежемесячно|каждый месяц|дохода|прибыли|процентами)"
)
_RECEIVED = re.compile(r"\b(?:get|receive|получ(?:у|ить|им|ать))(?: (?:about|at least|около))? $")
_ALTERNATIVE = r"\b(?:or|versus|vs\.?|или|либо)(?: (?:for|on|на|за))? $|\d ?[kк₽]? ?(?:[–-]|to|до) ?$"
_WITHDRAWN = re.compile(r"\b(?:not|instead of|rather than|не|вместо)(?: [$€£]?\d[\d,. ]*[\w₽]*)?(?: (?:for|на))? $")
# These deny something other than an item: "не подскажете, ...", "I have no referral".
_DECLINES_NOTHING = (
    r"(?:sure|certain|only|find|idea|(?:an? |any )?(?:referral|insurance|appointment)|того|только|знаю|вижу|сложно"
    r"|затруднит|(?:подскаж|скаж|с?мо[гж]|наш[ел]|пойм|понима|понял|направлени|страховк|полис|запис|очеред)\w*)\b"
)
_DECLINED = re.compile(
    rf"\b(?:no|not|without|except|skip|don'?t (?:need|want)|без|кроме|не)\b(?! {_DECLINES_NOTHING})"
    r"[^,;]*?(?=\b(?:but|just|only|а|только)\b|[,;]|$)"
)
_NOT_NEEDED = re.compile(r"[^,;]*\b(?:не (?:нуж\w+|надо)|not needed|уже сдал\w*|already (?:had|done))[^,;]*")
_SEVERAL = re.compile(r"\b(?:twice|both of us|дважды|двоих|троих|[2-9] ?(?:x|times|people|of us|раза?|человек\w*))\b")


@dataclass(frozen=True)
class Mention(Generic[T]):
    value: T
    asked: bool  # it stands in a question
    cued: bool  # the words before it say that it is the argument
    alternative: bool  # "or" joins it to the one before, or it ends a range
    received: bool = False  # the customer expects to get this sum: that can be a loan, but not a deposit
    per_month: bool = False  # "in a month", with no number


@dataclass(frozen=True)
class Clause:
    text: str
    asks: bool
    claims: bool  # it reports a promise or makes a demand, and a figure in answer would read as a confirmation


@dataclass(frozen=True)
class Mentions:
    amounts: tuple[Mention[Amount], ...]  # the currency is empty where the customer named none
    terms: tuple[Mention[Decimal], ...]  # in months; days and weeks count as none, which no entry offers
    claimed: bool
    percentage: bool


def clauses(message: str) -> list[Clause]:
    joined: list[tuple[str, bool]] = []
    for sentence in sentences(message)[:MOST_SENTENCES]:
        text, asks = fold(sentence.text), sentence.asks
        if joined and re.search(r"(?:тыс|млн|руб|мес)\.$", joined[-1][0]) and not sentence.text[0].isupper():
            earlier, asked = joined.pop()
            text, asks = f"{earlier} {text}", asks or asked
        joined.append((text, asks))
    return [
        Clause(piece, asks, bool(_CLAIM.search(piece))) for text, asks in joined for piece in _NEW_QUESTION.split(text)
    ]


def find(message: str, *, deposit: bool = False) -> Mentions:
    amounts: list[Mention[Amount]] = []
    terms: list[Mention[Decimal]] = []
    claimed = percentage = False
    read = clauses(message)
    whole = " ".join(clause.text for clause in read)
    currency = next((code for code, pattern in _CURRENCY_APART.items() if re.search(pattern, whole)), "")
    for clause in read:
        text, percentages = _PERCENT.subn("%", in_digits(clause.text))
        text, percentage = _DATE_OR_CODE.sub("#", text), percentage or bool(percentages)
        sums = list(_amounts(_TERM.sub("§", text), clause.asks, currency))
        if clause.claims:
            claimed = claimed or bool(sums)
        else:
            amounts += [one for one in sums if not (deposit and one.received)]
            terms += _terms(text, clause.asks)
    # Beside a real term, "сколько платить за месяц?" asks for the monthly figure.
    terms = [term for term in terms if not term.per_month] or terms
    return Mentions(tuple(amounts), tuple(terms), claimed, percentage)


def pick(found: Sequence[Mention[T]]) -> list[T]:
    """The one in a question, else with a cue, else the last; and with it those that "or" joins to it."""
    groups: list[list[Mention[T]]] = []
    for mention in found:
        if not (groups and mention.alternative):
            groups.append([])
        groups[-1].append(mention)
    best = max(reversed(groups), key=lambda group: (group[0].asked, group[0].cued), default=[])
    return list(dict.fromkeys(mention.value for mention in best))


def _before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - CONTEXT) : match.start()]


def _or(before: str) -> bool:
    return bool(re.search(_ALTERNATIVE, before))


def _amounts(text: str, asks: bool, currency: str) -> Iterator[Mention[Amount]]:
    for match in AMOUNT.finditer(text):
        amount, before, after = amount_of(match), _before(match), text[match.end() :]
        if _WITHDRAWN.search(before) or _OTHER_SUM_AFTER.match(after) or _OTHER_SUM_BEFORE.search(before):
            continue
        if _FOREIGN.match(after) or re.search(r"\b(?:(?:cny|jpy|chf|cad|aud|kzt) ?|ca?|au?|hk)$", before):
            amount = Amount(amount.value, "other")
        cued, received = bool(_PLACING.search(before)), bool(_RECEIVED.search(before))
        plain_sum = amount.value >= 100 and (cued or _or(before) or _A_TERM_FOLLOWS.match(after))
        round_sum = amount.value >= 1000 and amount.value % 1000 == 0 and amount.value != 2000
        if amount.currency or ((plain_sum or round_sum) and not re.match(r"\w", after) and not before[-1:].isalpha()):
            yield Mention(Amount(amount.value, amount.currency or currency), asks, cued, _or(before), received)


def _terms(text: str, asks: bool) -> Iterator[Mention[Decimal]]:
    for match in _TERM.finditer(text):
        before = _before(match)
        if _NO_TERM_BEFORE.search(before) or _WITHDRAWN.search(before) or _NO_TERM_AFTER.match(text, match.end()):
            continue
        cued = not match["counts"] or bool(re.search(r"\b(?:for|over|in|term|на|за|срок\w*) $", before))
        unit = 12 if match["years"] else 1 if match["months"] else 0
        per_month = unit == 1 and not match["counts"] and match[0].startswith(("in ", "за ")) and not _or(before)
        for place, count in enumerate(re.findall(_COUNT, match["counts"] or "1")):
            months = Decimal(count.replace(",", ".")) * unit + int(match["more"] or 0)
            yield Mention(months, asks, cued, bool(place) or _or(before), per_month=per_month)


def find_items(message: str, prices: PriceList) -> tuple[list[Item], str | None]:
    """The items asked for, in the list's order, and the code of what stands in the way of a total."""
    read = clauses(message)
    wanted = " ; ".join(_DECLINED.sub(" ", _NOT_NEEDED.sub(" ", c.text)) for c in read if not c.claims)
    items = _named(wanted, prices)
    if not items:
        return [], "claimed" if _named(" ; ".join(c.text for c in read if c.claims), prices) else None
    counted = in_digits(wanted)
    after_a_count = " ; ".join(re.findall(r"(?<![\w$.,])[2-9] ((?:[^\W\d]+ ?){1,3})", counted))
    return items, "quantity" if _SEVERAL.search(counted) or _named(after_a_count, prices) else None


def _named(text: str, prices: PriceList) -> list[Item]:
    return [item for item in prices.items if not item.always and mentions(text, (item.name, *item.words))]
