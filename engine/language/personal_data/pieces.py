"""A number given in pieces, or only in part: "starts 4276 38 and ends 9921", "серия 45 09, а номер 778123"."""

from collections.abc import Iterator

import regex

from engine.language.personal_data.numbers import CUE, cued_kind, mask_meaningful
from engine.language.personal_data.spoken import UNITS
from engine.language.personal_data.tokens import Span

_PIECE = regex.compile(
    rf"(?<![\w+])(?!(?<=(?:last|first|последние|первые) )4\b)\+?\d++(?:[ -]\d++(?! {UNITS})){{0,9}}+(?!\w| {UNITS})",
    regex.I,
)
_FILLER = (
    r"(?:[ :,.…=(№#—-]{0,4}(?:is|are|was|it|it'?s|the|my|with|in|on|of|by|goes|being|number|no|digits?|numbers|part"
    r"|half|bit|ones?|[2-8]|card|номер\w{0,2}|цифр\w{0,2}|часть|половина|это|на|с|со|у|меня|мой|моей|его|е[её]|ид[её]т"
    r"|идут|карты|телефона|сч[её]та|паспорта|такие|такой)\b){0,5}[ :,.…=(№#—\n-]{0,5}"
)
_OPENS = (
    r"start(?:s|ing)?|begin(?:s|ning)?|first|1st|(?:area|country|dialling) code|prefix"
    r"|начина\w+|начало|сначала|перв(?:ые|ая)|1(?= часть| половина)|сери[яи]|код(?: города| оператора)?"
)
_CLOSES = r"end(?:s|ing)?|finish(?:es|ing)|last|final|(?:за|о)канчива\w+|конча\w+|конец|в конце|окончание|последни[ех]"
_CONTINUES = (
    r"then|rest|remaining|followed|next|second|2nd|other|middle|after that|plus|number"
    r"|потом|дальше|далее|затем|остальн\w+|оставш\w+|продолжение|втор(?:ые|ая)|2(?= часть| половина)|середин\w|номер"
)
_LABEL = regex.compile(rf"(?r)(?:{CUE.pattern}|\b(?:my number|мой номер)\b){_FILLER}", regex.I)
_EDGE = regex.compile(rf"(?r)\b(?:{_OPENS}|{_CLOSES})\b{_FILLER}", regex.I)
_EDGE_AFTER = regex.compile(r" (?:(?:за|о)канчива|конча|начина)\w+| (?:at|on) the end| в конце", regex.I)
_ONWARD = regex.compile(rf"(?r)\b(?:{_CLOSES}|{_CONTINUES})\b{_FILLER}", regex.I)
_PAUSE = regex.compile(r"[ ,.…\n]{1,5}(?:(?:and|и) )?", regex.I)
_NAMED = regex.compile(
    r"\b(?:numbers?|digits|last 4|one(?= (?:that |which )?ends)|номер\w{0,2}|цифр\w{0,2})\b", regex.I
)
_ENDING = regex.compile(r"\b(?:ending(?: in| with)?|ends (?:in|with)|(?:за|о)канчива\w+ на) $", regex.I)
_YEAR = regex.compile(r"(?:19|20)\d\d")
# How many digits a whole number has.
_SIZES = {
    "PHONE": (10, 11, 12), "CARD": (16,), "ACCOUNT": (8, 20), "PASSPORT": (9, 10), "SNILS": (11,), "SSN": (9,),
    "NHS": (10,), "OMS": (16,), "INN": (12,), "LICENCE": (10,),
}  # fmt: skip
_REACH = 60


def find_pieces(text: str) -> Iterator[Span]:
    masked = mask_meaningful(text)
    pieces = [piece for piece in _PIECE.finditer(masked) if _size(piece) > 1]
    index = 0
    while index < len(pieces):
        first = pieces[index]
        index += 1
        before = masked[max(0, first.start() - _REACH) : first.start()]
        labelled, edge = _LABEL.match(before), _EDGE.match(before) or _EDGE_AFTER.match(masked, first.end())
        if not (labelled or edge or _size(first) >= 7):
            continue
        cued = cued_kind(before) or ("PASSPORT" if regex.search(r"(?i)\bсери[яи]\b", before) else None)
        chain, size = [first], _size(first)
        while index < len(pieces) and _continues(masked, chain[-1], pieces[index], cued, size):
            chain.append(pieces[index])
            size += _size(pieces[index])
            index += 1
        if all(_YEAR.fullmatch(piece[0]) for piece in chain) and not regex.search(r"(?i)digits|цифр|last 4", before):
            continue  # "the card ends in 2027"
        named = cued or _NAMED.search(before) or (_size(first) == 4 and _ENDING.search(before))
        part = edge and named and size >= 4 and not regex.match(r"(?i)код\b", edge[0])
        if part or (len(chain) > 1 and size >= 7):
            kind = cued or ("PHONE" if size in _SIZES["PHONE"] and _size(first) != 6 else "CARD" if edge else "ID")
            yield from (Span(start=piece.start(), end=piece.end(), kind=kind) for piece in chain)


def _size(piece: regex.Match[str]) -> int:
    return sum(map(str.isdigit, piece[0]))


def _continues(text: str, last: regex.Match[str], piece: regex.Match[str], kind: str | None, size: int) -> bool:
    """A word says that the number goes on, or the piece is just what the number lacks."""
    sizes = _SIZES.get(kind or "", ())
    whole = size in sizes and size + _size(piece) not in sizes
    if piece.start() - last.end() > _REACH or whole or min(_size(last), _size(piece)) >= 10:
        return False
    gap = text[last.end() : piece.start()]
    if cued_kind(gap) not in (None, kind):
        return False
    if _ONWARD.match(gap):
        return True
    if _PAUSE.fullmatch(gap):
        return bool(kind) and _size(last) < 7
    return size + _size(piece) in sizes and _size(piece) > 3 and size != 4 and not _YEAR.fullmatch(piece[0])
