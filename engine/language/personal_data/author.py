"""The name to greet. Greeting a mother by her child's name is worse than using none, so any doubt gives None."""

from collections.abc import Sequence

import regex

from engine.language.personal_data.morphology import CYRILLIC, name_part, name_parts, nominative, readings
from engine.language.personal_data.plain import make_plain
from engine.language.personal_data.tokens import Span

_HELLO = (
    r"(?:hi|hello|hey|good (?:morning|afternoon|evening|day))(?: there| again| team| all)?|dear [\w /]{1,25}"
    r"|здравствуй(?:те)?|привет(?:ствую)?|добр\w+ (?:день|вечер|утро|дня|времени суток)|алло"
)
_OPENING = rf"^\W*(?:(?:{_HELLO})\W+)?"
_TITLE = r"(?:(?P<title>mr|mrs|ms|miss|mx|dr|prof)\.? )?$"
_STATED = regex.compile(
    r"(?:\bmy (?:full |first )?name(?: is|'s|:)?|\bi(?: am|'m|m)|\bменя зовут|\bmenya zovut|\bзовут меня"
    r"|\bмо[её] (?:имя|фио)"
    rf"|\bвас беспокоит|\bвам пишет|\bпишет вам|(?<!\b(?:как|чем|ли|и) )\bя,?|\bi,)[ :—-]{{1,3}}{_TITLE}",
    regex.I,
)
# "This is…" further into a message usually introduces somebody else.
_INTRODUCED = regex.compile(rf"{_OPENING}(?:this is|it's|it is|its|это)(?: снова| опять)? {_TITLE}", regex.I)
_FORM = regex.compile(rf"(?:^|\n) ?(?:(?:full |your )?name|from|фио|имя|от) ?: ?{_TITLE}", regex.I)
_CLOSING = regex.compile(
    r"(?:\b(?:regards|sincerely|faithfully|yours(?: truly)?|best(?: wishes)?|cheers|с уважением"
    r"|(?<=[.!\n] ?)ваша?)[\s,.!—-]+"
    rf"|\b(?:thanks|thank you|спасибо|благодарю)(?: in advance| again| заранее)?(?:[.!]+\s+|,? ?\n\s*)){_TITLE}",
    regex.I,
)
_THANKS = regex.compile(rf"[.!?\n]\s*(?:(?:many )?thanks|thank you|(?:заранее )?спасибо),? {_TITLE}", regex.I)
_APART = regex.compile(rf"(?:[.!?]\s+|\n\s*)(?:[—-]+ ?)?{_TITLE}", regex.I)
_FIRST = regex.compile(_OPENING + _TITLE, regex.I)
_CONTACT = r"(?:[\s,;(—-]*(?:(?:tel|phone|mobile|e-?mail|тел|телефон|почта)\b[.:]*\s*)?\0+\)?)"
_ASKS_FOR_OTHER = regex.compile(
    r"(?:\b(?:dr|mr|mrs|ms|prof|д-р|проф)\.\s*|(?:\b(?:with|for|to|see|doctor|к|для|у|врач\w*)|:)\s*\n\s*"
    r"|\b(?:son|daughter|child|husband|wife|mother|father|who|which doctor|сын\w*|доч\w+|реб[её]н\w+|муж\w?|жен\w{1,2}"
    r"|кто)\b[^.!?\n]*[.!?]\s+)$",
    regex.I,
)
_QUOTED = regex.compile(r"(?im)^(?:>|-+ ?(?:original|forwarded|исходное|пересылаемое)|on .{5,80} wrote:)")


def author_name(text: str, spans: Sequence[Span]) -> str | None:
    """English names come as given; Russian ones as first name and patronymic, in the nominative."""
    if quoted := _QUOTED.search(text, 1):
        text = text[: quoted.start()]
    characters = list(text)
    for span in spans:
        if span.kind in ("PHONE", "EMAIL", "HANDLE") and span.end <= len(text):
            characters[span.start : span.end] = "\0" * (span.end - span.start)
    marked = "".join(characters)
    people = [span for span in spans if span.kind == "PERSON" and span.end <= len(text)]
    # People introduce themselves first and sign last.
    for span in people[:5] + people[5:][-5:]:
        before, after = make_plain(marked[: span.start][-300:]).text, make_plain(marked[span.end :][:300]).text
        name = make_plain(text[span.start : span.end]).text
        claim = _claim(before, name, after)
        if claim and (greeting := _russian(name) if CYRILLIC.search(name) else _english(name, claim["title"])):
            return greeting
    return None


def _claim(before: str, name: str, after: str) -> regex.Match[str] | None:
    """The words by which the writer gives this name as their own."""
    if regex.match(r" ?'s?\b|' ", after) or regex.search(r"'s$", name) or not _is_nominative(name):
        return None
    if regex.search(r"(?i)\b(?:said|says|saying|wrote|сказал\w?|говорит|представил\w+)\b[^.!?]{0,30}$", before):
        return None
    if claim := _STATED.search(before):
        return claim
    if regex.match(
        r"(?i)[, (—-]+(?:my|our|мо[йя]|наша?) (?!\w+ (?:is|was|has|не)\b)(?:son|daughter|child|husband|wife|mother"
        r"|father|doctor|сын|доч|муж|жена|мама|врач)|\?",
        after,
    ):
        return None
    if claim := _INTRODUCED.search(before) or _FORM.search(before):
        return claim
    if (claim := _FIRST.search(before)) and regex.match(rf"(?i) here\b| speaking\b| беспокоит\b|{_CONTACT}", after):
        return claim
    if (claim := _CLOSING.search(before)) and regex.match(r"[ .]*(?:$|[\n,(\0])", after):
        return claim
    last = regex.fullmatch(rf"(?i){_CONTACT}*[\s.]*", after)
    if last and (claim := _THANKS.search(before)):
        return claim
    if (last or regex.match(rf"(?i){_CONTACT}+[ .]*\n", after)) and not _ASKS_FOR_OTHER.search(before):
        return _APART.search(before)
    return None


def _is_nominative(name: str) -> bool:
    """ "Я Ольгу записала" is about Olga, not from her."""
    words = regex.findall(r"[\p{Cyrillic}-]+", name)
    return nominative(words) == [word.lower() for word in words]


def _english(name: str, title: str | None) -> str | None:
    if not regex.fullmatch(r"[\p{L} .'-]{2,60}", name):
        return None
    words = [word.title() if name.islower() or word.isupper() else word for word in name.split()]
    words = [word.title() if word.islower() and i in (0, len(words) - 1) else word for i, word in enumerate(words)]
    proper = regex.sub(r"\bMc(\p{Ll})", lambda match: "Mc" + match[1].upper(), " ".join(words))
    return f"{title.title()} {proper}" if title and len(words) == 1 else proper


def _russian(name: str) -> str | None:
    words = [word for word in regex.findall(r"\p{L}[\p{L}-]+", name) if len(word) > 2 or "Name" in name_parts(word)]
    for index, word in enumerate(words[1:], 1):
        if "Patr" in name_parts(word) and (len(words) > 2 or name_part(readings(word)[0]) == "Patr"):
            return f"{words[index - 1]} {word}".title()
    first = [word for word in words if "Name" in name_parts(word)]
    first.sort(key=lambda word: "Surn" in name_parts(word))
    if first:
        return first[0].title()
    # A name that the dictionary lacks is a first name if the other word is plainly the surname.
    others = [word for word in words if not name_parts(word) & {"Surn", "Patr"}]
    return others[0].title() if len(others) == 1 else None
