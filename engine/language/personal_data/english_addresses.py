"""Postal addresses in the Latin alphabet, whole: house, street, flat, town and postcode.

Each word becomes one letter for its class, and an address is a pattern over those letters:

    N number           Z number that may be a postcode   K postcode with letters   U flat, suite, box
    S street           s word that is only sometimes a street ("close", "way")
    F foreign word for street, before or after the name   G name with the street built in ("Hauptstrasse")
    P proper name      w everyday word    c particle    & and    , comma or line break    x anything else
"""

from collections.abc import Iterator

import regex

from engine.language.personal_data import lexicon
from engine.language.personal_data.numbers import mask_meaningful
from engine.language.personal_data.tokens import Span

_CLASSES = {
    "S": r"street|st|str|road|rd|avenue|ave|av|boulevard|blvd|lane|ln|crescent|cres|terrace|highway|hwy|parkway|pkwy"
    r"|mews|plaza|turnpike|expressway|freeway|causeway|esplanade|embankment|quay|wharf|alley",
    "s": r"drive|dr|way|close|court|ct|place|pl|square|sq|gardens?|grove|hill|park|row|walk|circle|cir|trail|loop|rise"
    r"|parade|green|view|heights|ridge|route|pike|crossing|broadway|gate|vale|estates?|point|cove|creek|meadows?|house",
    "F": r"rue|rua|calle|c/|via|viale|vicolo|corso|piazza|piazzale|strada|avenida|avda|paseo|camino|carretera|ctra"
    r"|carrer"
    r"|pra[cç]a|travessa|alameda|estrada|chemin|all[eé]e|impasse|quai|cours|ul|ulica|ulitsa|prospekt|trg|cesta|utca"
    r"|[uú]tja|út|tér|körút|krt|rkp|u(?=\.)|n[aá]m[eě]st[ií]|stra(?:ss|ß)e|weg|platz|gasse|gata|vei|tee|mnt|põik|jalan"
    r"|sokak|caddesi|cad|marg|nagar",
    "G": r"\p{L}{2,}(?:stra(?:ss|ß)e|str(?=\.)|gasse|weg|platz|allee|damm|straat|laan|gracht|plein|dijk|vej|gade|stræde"
    r"|gatan?|vägen|gränd|veien|vegen|katu|kuja|ntie|vegur|braut|stræti)",
    "U": r"apt|apartment|suite|ste|flat|unit|floor|fl|room|bldg|building|p\.? ?o\.? box|box|pmb|psc",
    "c": r"de|del|della|dei|di|da|do|dos|das|des|du|la|le|les|el|van|von|der|den|upon|nad|na|sur|y|[dl]'",
    "&": r"and|&",
}
_CLASS = regex.compile("|".join(f"({words})(?![\\p{{L}}])" for words in _CLASSES.values()), regex.I)
_UK = r"[a-pr-uwyz][a-hk-y]?\d[a-z\d]? ?\d(?!st|nd|rd|th|am|pm)[abd-hjlnp-uw-z]{2}"
_CANADA = r"[a-ceghj-nprstvxy]\d[a-z] ?\d[a-z]\d"
_TOKEN = regex.compile(
    rf"(?P<K>\b(?:{_UK}|{_CANADA}|[adf]po a[aep] \d{{5}})\b)|(?P<P>\b\d{{1,3}}(?:st|nd|rd"
    rf"|th)\b(?= (?:{_CLASSES['S']})\b))"
    r"|(?P<x>(?<=\p{L} )20[1-3]\d\b(?! \p{L})|[\w.+-]{1,64}@\S+|\d++ ?[ap]\.?m\b|\+[\d ()-]+"
    r"|\d{3}[ .-]\d{3}[.-]\d{4}|\p{L}++(?=:)"
    r"|\b0\d{2,4} (?:\d{6}|\d{3,4} \d{3,4})\b)"
    r"|(?P<Z>\b(?:\d{4,6}(?:-\d{3,4})?|\d\d-\d{3})\b)|(?P<N>(?:# ?)?\b\d{1,3}[a-z]?(?:[-/]\d{1,4}[a-z]?)?\b)"
    r"|(?P<word>p\.? ?o\.? box|c/|[dl]'|\p{L}+(?:[-']\p{L}+)*|&)|(?P<comma>[,\n][\s,>?*|]*)|[()]|\w+|\S",
    regex.I,
)
_CUE = regex.compile(
    r"(?:\baddress(?:es)?\b[^.!?\d]{0,30}|\b(?:liv(?:e|es|ed|ing)|resid\w+|located|stay(?:ing)?|mov(?:e|ed|ing)"
    r"|(?:send|sent|deliver|post|mail|ship|return|meet|drop)\w*(?: \w+){0,3}|is|'s) (?:at|on|in|to) )(?:the )?$",
    regex.I,
)
_HOME = regex.compile(r"(?:\baddress(?: is)?:?\s|\b(?:liv(?:e|es|ed|ing)|resid\w+|moved) (?:at|on|to) )$", regex.I)
_AT = regex.compile(r"\b(?:(?:we|i)(?:'re|'m| are| am)|im|it'?s|come|deliver\w*|send it)(?: now)? (?:at|to) $", regex.I)
_CORNER = regex.compile(r"\b(?:the )?(?:corner|intersection|junction) of $", regex.I)
_POSTCODE_CUE = regex.compile(r"\b(?:zip|zip ?code|post ?code|postal code|eircode)(?: is)?[ :]{1,2}$", regex.I)

_NUMBERS = r"(?:U[NZ],?)?(?:[NZ],?){0,2}[NZ]"
_NAME = r"c{0,2}P(?:c{0,2}P){0,3}"
_STREET = regex.compile(
    rf"(?:{_NUMBERS})?(?:"
    rf"(?<=[NZ])(?:[PwscF]{{1,3}}S|[Pw]{{0,2}}Ps|S{_NAME})[SNZ]?"
    rf"|(?<=[NZ]),?[FS][cw]{{0,2}}{_NAME}[NZ]?|[FS][Pcws]{{0,4}}P,?[NZ]|(?:{_NAME})?(?:G|P[FS]|PwF)[NZ]|(?<=[NZ])P?G"
    rf"|(?<=[NZ]){_NAME}[NZ](?=[,S]|$)|(?<=[NZ][NZ]){_NAME}[NZ]?|(?:{_NAME}[sS]?[NZ]|(?<=[NZ]){_NAME}w?),?U[NZ]"
    r")|[NZ]?U[NZ],?P{0,2}U[NZ]|(?:P{1,3}[Ss]?,){1,3}(?:P{1,3},?)?K"
)
# Enough where the words before it announce an address.
_ANNOUNCED = regex.compile(
    rf"(?:{_NUMBERS})(?:[Pw]{{1,3}}s|{_NAME}[NZ]?|w{{1,2}}[NZ])|{_NAME}[sw]?[NZ]|U[NZ](?=,?[NZP])"
)
_AT_HOME = regex.compile(r"[Pw]{1,2}s?S|P{1,2}s|G|Fc?P{1,3}")
# A house with a name for a number, and its village: "The Old Rectory, Little Snoring".
_NAMED_HOUSE = regex.compile(r"[Pws]{1,3},[wx]?P{1,2}")
_BUILDING = regex.compile(
    r"(?:[\p{L}']+ ){1,3}(?:cottages?|farm(?:house)?|house|lodge|barn|mill|smithy|rectory|vicarage|manor"
    r"|hall|grange|croft|stables|bungalow|chapel|granary|bakery|dairy),",
    regex.I,
)
_CROSSING = regex.compile(r"[NZPwcsSFG]{1,7}&w?[NZPcFG][NZPcsSFG]{0,5}w?")
_TAIL = regex.compile(
    r"(?:[sS]|,?U[NZP]|,?SP|,?Nw?U|,?w{1,2}(?=,?(?:U[NZ]|K)|,?P{0,2},?Z)|,?c{0,2}[PG]|,?[ZK]|(?<=P)N(?=N))"
    r"{0,16}"
)


def find_addresses(text: str) -> Iterator[Span]:
    if not regex.search(r"\p{Latin}", text):
        return
    masked = mask_meaningful(text)
    tokens = [
        token
        for token in _TOKEN.finditer(masked)
        if token[0] not in ("(", ")") and not _is_abbreviation_dot(masked, token)
    ]
    classes = "".join(_classify(masked, token) for token in tokens)
    index = 0
    while index < len(tokens):
        start = tokens[index].start()
        before = text[max(0, start - 50) : start]
        found = _street(classes, index, before, tokens[index][0]) if classes[index] not in "x,&" else None
        if not found and _BUILDING.match(text, start) and (_HOME.search(before) or _AT.search(before)):
            found = _NAMED_HOUSE.match(classes, index + (tokens[index][0].lower() == "the"))
        if found:
            tail = _TAIL.match(classes, found.end())
            index = tail.end() if tail else found.end()
            corner = _CORNER.search(before)
            start -= len(corner[0]) if corner else 0
            yield Span(start=start, end=tokens[index - 1].end(), kind="ADDRESS")
            continue
        if (
            classes[index] == "K"
            or (classes[index] in "ZN" and _POSTCODE_CUE.search(before))
            or (classes[index] == "Z" and len(tokens[index][0]) >= 5 and regex.search(r", ?[A-Z]{2} $", before))
        ):
            yield Span(start=start, end=tokens[index].end(), kind="POSTCODE")
        index += 1


def find_announced_addresses(text: str) -> Iterator[Span]:
    """For numbers told in words, where "two high street banks" would pass for an address."""
    for span in find_addresses(text):
        if _CUE.search(text[max(0, span.start - 50) : span.start]) or "," in text[span.start : span.end]:
            yield span


def _street(classes: str, index: int, before: str, first: str) -> regex.Match[str] | None:
    found = [_STREET.match(classes, index)]
    if regex.match(r"(?i)p\.? ?o\.? box", first):
        found.append(regex.match(r"U[NZ]", classes, pos=index))
    if _CORNER.search(before) and regex.search(r"[PG]", classes[index : index + 4]):
        found.append(_CROSSING.match(classes, index))
    if classes[index] != "w" and _CUE.search(before):
        found.append(_ANNOUNCED.match(classes, index))
    if _HOME.search(before):
        found.append(_AT_HOME.match(classes, index))
    return max((match for match in found if match), key=lambda match: match.end(), default=None)


def _is_abbreviation_dot(text: str, token: regex.Match[str]) -> bool:
    """The dot in "Apt. 4" does not end the address; the one in "Mill St. Please call" does."""
    start = token.start()
    return token[0] == "." and bool(
        regex.search(r"(?i)\b(?:apt|ste|fl|bldg|ul|av|avda|ctra|str|rkp|krt|\p{L})$", text[max(0, start - 5) : start])
        or regex.match(r"(?i)\.(?:[,\n]| \d| (?:apt|suite|flat|unit)\b)", text[start : start + 12])
        or regex.search(r"(?i)(?:\d |, |\n)st$", text[max(0, start - 5) : start])
    )


def _classify(text: str, token: regex.Match[str]) -> str:
    if token.lastgroup != "word":
        return {"comma": ",", None: "x"}.get(token.lastgroup, token.lastgroup or "x")
    word = token[0]
    listed = _CLASS.match(text, token.start())
    if listed and listed.lastindex and listed.end() == token.end():
        return list(_CLASSES)[listed.lastindex - 1]
    if word.lower() in ("d'", "l'"):
        return "c"
    if regex.search(r"\p{Cyrillic}", word):
        return "x"
    state = len(word) == 2 and regex.match(r" \d{5}\b", text[token.end() : token.end() + 7])
    if state and (
        word.isupper() or text.endswith(", ", 0, token.start()) or word.lower() not in lexicon.FUNCTION_WORDS
    ):
        return "P"
    if word.lower().split("'")[0] in lexicon.FUNCTION_WORDS or word.lower() in lexicon.MONTHS:
        return "x"
    if lexicon.is_acronym(word) and len(word) > 2 and not lexicon.is_rare(word):
        return "P" if word.lower() in ("usa", "nsw", "nyc") else "w"
    return "P" if (word.istitle() and token.start() > 0) or lexicon.is_proper(word) else "w"
