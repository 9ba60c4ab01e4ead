"""The front desk's shorthand in English and Russian, and what it stands for."""

import re
from collections.abc import Sequence

from engine.replies.data import Part
from engine.replies.typed_values import find_values, spelt
from kb.text import fold

ABBREVIATIONS = {
    "appt": "appointment", "appts": "appointments", "acct": "account", "pls": "please", "plz": "please",
    "asap": "as soon as possible", "w/o": "without", "w/": "with", "b/c": "because", "approx": "approximately",
    "mins": "minutes", "min": "minutes", "hrs": "hours", "wks": "weeks", "docs": "documents", "info": "information",
    "msg": "message", "stmt": "statement", "txn": "transaction", "u": "you", "ur": "your", "thx": "thank you",
    "shd": "should", "wd": "would", "thru": "through", "tho": "though", "recd": "received", "rcvd": "received",
    "pmt": "payment", "abt": "about", "resched": "rescheduled",
    "пож": "пожалуйста", "пжл": "пожалуйста", "пжлст": "пожалуйста", "плз": "пожалуйста", "док-ты": "документы",
    "т.к": "так как", "каб": "кабинет", "р/с": "расчётный счёт", "спс": "спасибо",
}  # fmt: skip
_SIGNS = {"en": {"&": "and", "->": "to", "→": "to"}, "ru": {"&": "и", "->": "на", "→": "на"}}
_AT = {"en": " at ", "ru": " в "}
_FORMS = "|".join(map(re.escape, ABBREVIATIONS | _SIGNS["en"]))
_SHORT = re.compile(rf"(?<![^\s(])({_FORMS})(?:\.(?= [a-zа-яё\d]))?(?=[\s,;:!?)]|\.(?!\w)|$)", re.I)

# Only forms that say it is done: "can move" and "перенесём" promise no booking.
ACTS = {
    "move": r"moved|rescheduled|rebooked|shifted|changed|перенес(?:ли|ла|ен[аоы]?)?|перенос"
    r"|перезаписа(?:л[аи]?|н[аы]?)",
    "book": r"booked|scheduled|confirmed|записа(?:л[аи]?|н[аы]?)",
    "cancel": r"cancell?ed|отмен(?:ил[аи]?|ен[аоы]?|а)",
    "dispute": r"disputed?|chargeback|оспорил[аи]?|оспаривани[еи]|чарджбэк",
    "return": r"refund|recall(?:ed)?|return|возврате?",
    "deliver": r"arrives?|arriving|delivery|доставк[аи]|доставим|привезем",
}
FILLERS = frozenset(
    """a an the to for on at of by is was has have been it we i you your now new ok okay done yes appointment booking
    visit time date opened requested request registered
    на в во к от мы я вас вам ваш ваша вашу прием приема запись визит время дата ок да готово сумму сумма оформили
    приняли заявление запрос""".split()  # noqa: SIM905
)
# With one of these, a clause does not simply report a deed.
DOUBT = re.compile(
    r"\?|n['’]t\b|\b(?:no|not|never|cannot|cant|can|could|would|will|shall|should|might|maybe|if|unless|or|once|be|full|fully"
    r"|offer\w*|wants?|declined|refused|denied|rejected|impossible|unable|failed|tried|trying|asked|pending"
    r"|не|нет|нельзя|можно|можем|может|если|или|бы|будет|невозмож\w+|отказ\w*|отклон\w+|предлож\w+|хочет|просит)\b",
    re.IGNORECASE,
)

SNIPPETS = {
    "apologise": r"sorry|apolog(?:i[sz]e|ies|y)|извин(?:ите|иться|ения|ись)|простите",
    "passed_on": r"passed on|forwarded|escalated|передал[аи]?|передано",
    "ask_details": r"(?:ask (?:for )?|need )(?:more )?(?:details|information)"
    r"|уточнить(?: детали)?|нужны (?:детали|подробности)",
}
# These stock clauses are an answer in place of a deed, where "no fee" only adds to one.
INSTEAD = re.compile(
    rf"no (?:free )?slots|мест нет|нет мест|.*call.* back|перезвоним|{SNIPPETS['passed_on']}|{SNIPPETS['ask_details']}",
    re.IGNORECASE,
)
_FEE = r"(?:fee|charge|cost)"
_THING = r"(?:id|photo id|passport|referral|insurance card|card|documents|results|receipt)"
_SUM = r"([$€£₽] ?\d[\d ,.]*|\d[\d ,.]* ?(?:[$€£₽]|руб\w*|dollars|euros|pounds))"
SENTENCES = {
    rf"no (extra |additional |cancellation )?({_FEE})s?": r"There is no \1\2.",
    r"free of charge|for free": "It is free of charge.",  # "free" alone may be said of a slot
    rf"({_FEE}) waived": r"The \1 has been waived.",
    rf"({_FEE}|price|total|balance):? {_SUM}": r"The \1 is \2.",
    rf"{_SUM} ({_FEE})": r"The \2 is \1.",
    rf"refunded {_SUM}": r"We have refunded \1.",
    r"(?:please )?bring id": "Please bring your ID.",
    rf"(?:please )?bring ({_THING}(?: and {_THING})?)": r"Please bring your \1.",
    r"same (doctor|room|branch|price|address)": r"The \1 stays the same.",
    r"room (\d+\w?)": r"Please come to room \1.",
    r"with ((?:dr|doctor|mr|mrs|ms)\.? [\w'-]+)": r"You will see \1.",
    r"will call (?:you )?back": "We will call you back.",
    r"no (?:free )?slots((?: \w+){0,4})": r"Unfortunately, we have no free slots\1.",
    r"без доплаты?": "Доплата не требуется.",
    r"без (?:комиссии|комиссий)": "Комиссия не взимается.",
    r"без штрафа": "Штраф не взимается.",
    r"бесплатно": "Это бесплатно.",
    rf"(доплата|комиссия|стоимость|цена):? {_SUM}": r"\1 составляет \2.",
    rf"вернули {_SUM}": r"Мы вернули вам \1.",
    r"(?:взять|возьмите)(?: с собой)? (?!.*\b(?:не|нельзя|не\w*но)\b)([\w -]+)": r"Пожалуйста, возьмите с собой \1.",
    r"(?:тот же врач|врач тот же)": "Вас примет тот же врач.",
    r"кабинет (\d+\w?)": r"Ждём вас в кабинете \1.",
    r"натощак": "Пожалуйста, приходите натощак.",
    r"перезвоним": "Мы вам перезвоним.",
    r"(?:мест нет|нет мест)": "К сожалению, свободных мест нет.",
}
_ORDER = re.compile(r"(?:bring|call|come|arrive|send|use|ask|check|try|wait|visit|sign|reply) (?!\w+ed\b|is\b)", re.I)
_DEED = re.compile(
    r"(?:sent|moved|booked|cancell?ed|refunded|ordered|blocked|updated|checked) (?:your|the|an?|it) ", re.I
)


def words(text: str) -> list[str]:
    return re.findall(r"\w+(?:['’]\w+)?", fold(text, str.lower))


def acts(text: str) -> set[str]:
    return {act for word in words(text) for act, forms in ACTS.items() if re.fullmatch(forms, word)}


def blank_sentences(parts: Sequence[Part]) -> str:
    """The words around an entry's blanks: all that the entry says on staff's behalf."""
    text = "".join("\0" if part.blank else part.text for part in parts)
    return " ".join(one for one in re.split(r"(?<=[.!?])\s|\n", text) if "\0" in one).replace("\0", "")


def spell_out(text: str, language: str) -> str:
    def long(match: re.Match[str]) -> str:
        short, counted = match[1].lower(), text[: match.start()].rstrip()[-1:].isdigit()
        if match[1] == "U" or (short == "min" and not counted):
            return match[0]  # an initial, a name, or "minimum"
        return (ABBREVIATIONS | _SIGNS[language])[short]

    text = _SHORT.sub(long, text)
    pieces, end, last = [], 0, ""
    for value in find_values(text):
        gap = text[end : value.start]
        if (last, value.type) == ("date", "time") and gap in {" ", ", ", " @", " @ "}:
            gap = _AT[language]
        pieces += [gap, spelt(value, text[: value.start])]
        end, last = value.end, value.type
    return "".join(pieces) + text[end:]


def is_sentence(clause: str) -> bool:
    """English that has its subject already, or that `tidy` completes."""
    return bool(re.match(r"(?:we|i|you|your|it|there|the|our|please)\b", tidy(clause), re.IGNORECASE))


def snippet_name(clause: str) -> str | None:
    return next((name for name, forms in SNIPPETS.items() if re.fullmatch(forms, clause, re.IGNORECASE)), None)


def stock_sentence(clause: str) -> str | None:
    clause = clause[:1].lower() + clause[1:]
    for pattern, sentence in SENTENCES.items():
        if match := re.fullmatch(pattern, clause, re.IGNORECASE):
            return tidy(match.expand(sentence))
    return None


def tidy(text: str) -> str:
    """The same words as a sentence."""
    text = re.sub(r"^(moved|booked|cancell?ed) (?=(?:from|to|for) )", r"\1 it ", text, flags=re.IGNORECASE)
    text = ("please " if _ORDER.match(text) else "we have " if _DEED.match(text) else "") + text
    text = re.sub(r"^(please|we have) ([A-Z])(?=[a-z])", lambda match: f"{match[1]} {match[2].lower()}", text)
    text = re.sub(r"\bdr(?=\.? )", "Dr", re.sub(r"(?<!\S)i(?=[ '’])", "I", text))
    first = text.split()[0]
    if first.islower() and not re.search(r"[@/]|\w\.\w", first):  # an address keeps its letters
        text = text[0].upper() + text[1:]
    return text if text[-1] in ".!?…" else text + "."
