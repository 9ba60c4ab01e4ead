"""Takes other people's details out of the texts of one customer's access report. In doubt, a detail is hidden."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from engine.customers import names, senders
from engine.customers.register import exact_key, same_contact
from engine.customers.senders import Office
from engine.language.personal_data.tokens import Span, merge
from kb.messages.own_text import ENCLOSURE

HIDDEN = "[…]"
CONTACTS = ("EMAIL", "PHONE", "HANDLE")

_SENTENCE = re.compile(r"\S.*?(?:(?<!\bdr)(?<!\bmr)(?<!\bms)(?<!\bmrs)(?<!\b\w)[.!?][\"”»]?(?=\s|$)|$)", re.I | re.M)
_RELATIVE = re.compile(
    r"""\b(?:
        (?:ex-?|step-?|grand)?(?:wife|husband|partner|spouse|mother|father|mum|mom|dad|parent|son|daughter|child|kid
                                |brother|sister)s?
      | children|baby|ex|aunt|uncle|cousin|niece|nephew|grand[mp]a|(?:boy|girl)?friend|fianc\w+|neighbou?r|colleague
      | boss|carer|landlord|tenant|(?:another|other|different|wrong)[ ](?:patient|customer|client|person)s?
      | жен(?:а|ы|е|у|ой)|муж(?:а|у|ем|е)?|супруг\w{0,2}|бывш\w{2,3}|мам\w{1,2}|мат(?:ь|ери|ерью)|пап(?:а|ы|е|у|ой)
      | от(?:ец|ц\w{1,2})|родител\w+|сын\w{0,3}|доч\w{1,5}|реб[её]н\w{2,3}|дет(?:и|ей|ям|ьми)|брат(?:а|у|ом|е)?
      | сестр\w{1,2}|бабушк\w+|дедушк\w+|внук\w{0,2}|внучк\w+|т[её]т\w{1,2}|дяд\w{1,2}|племянни\w+|т[её]щ\w+|свекр\w+
      | подруг\w{1,2}|друг(?:а|у)?|сосед(?:а|у|ом|к\w+|и|ей)?|коллег\w{1,3}|начальни\w+
      | друг\w{2,3}[ ](?:пациент|клиент|человек)\w*
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_HE_OR_SHE = re.compile(r"\b(?:he|she|his|her|him|their|она?|его|е[её]|ему|ей|у не[её]|у него|их)\b", re.IGNORECASE)
_ONESELF = re.compile(r"\b(?:i|i['’]m|i['’]ve|я|мне|меня)\b", re.IGNORECASE)
_ONES_OWN = re.compile(r"\b(?:i|my|я|мне|меня|мо[йяеёию])\b", re.IGNORECASE)
_DOCTOR = re.compile(r"\b(?:dr|doctor|prof|nurse|д-р|доктор\w*|врач\w*)\.? $", re.IGNORECASE)
_QUOTED_LINE = re.compile(r"^>.*", re.MULTILINE)
_IN_QUOTES = re.compile(r'"[^"]{1,2000}"|“[^“”]{1,2000}”|«[^«»]{1,2000}»')

Stretch = tuple[int, int]


def _bare(value: str) -> str:
    return "".join(filter(str.isalnum, value)).casefold()


@dataclass
class Hider:
    detect: Callable[[str], list[Span]]
    health: Callable[[str], Sequence[Stretch]]
    names: list[str]
    contacts: Sequence[str]
    staff: Sequence[str]  # with the organisation's name
    office: Office
    own: set[str] = field(default_factory=set)  # numbers and addresses that the customer gave as theirs

    def message(self, text: str, known: Sequence[Span] = (), *, forwarded: bool = False, theirs: bool = True) -> str:
        """`theirs`: the customer sent it. A forwarded mail that is linked to nobody is its first author's."""
        spans, hidden = merge([*self.detect(text), *known]), list[Stretch]()
        quoted = [found.span() for found in _QUOTED_LINE.finditer(text)]
        unquoted = _unquoted(text)
        named = [(s.start, s.end) for s in spans if s.kind == "PERSON" and names.is_full(text[s.start : s.end])]
        named = [each for each in self._foreign(text, spans) if each in named]
        for start, end, shown in self._letters(text, forwarded=forwarded, theirs=theirs):
            if not shown:
                hidden.append((start, end))
                continue
            health = [(start + a, start + b) for a, b in self.health(text[start:end])]
            for sentence, other in self._sentences(text, spans, start, end):
                if other and _meets(sentence, [*health, *named]) and not _ONESELF.search(unquoted, *sentence):
                    hidden.append(sentence)
                for span in (span for span in spans if sentence[0] <= span.start < sentence[1]):
                    if not other and not _meets(sentence, quoted) and span.kind not in (*CONTACTS, "PERSON", "HIDDEN"):
                        self.own.add(_bare(text[span.start : span.end]))
        return _without(text, [*hidden, *self._foreign(text, spans)])

    def line(self, text: str, known: Sequence[str] = ()) -> str:
        """A reply or a subject. `known` are details of the message, which a name model may miss the second time."""
        if not text.strip():
            return text
        details = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
        found = re.finditer(rf"(?<!\w)(?:{details})(?!\w)", text, re.IGNORECASE) if known else ()
        return _without(text, [*self._foreign(text, self.detect(text)), *(match.span() for match in found)])

    def remark(self, text: str, known: Sequence[str] = ()) -> str:
        """Staff's words to each other. "His sister has HIV" tells without a name, so such a sentence goes whole."""
        spans = self.detect(text) if text.strip() else []
        hidden = [sentence for sentence, other in self._sentences(text, spans, 0, len(text), remark=True) if other]
        return self.line(_without(text, hidden), known)

    def file_name(self, name: str, known: Sequence[str] = ()) -> str:
        stem, dot, kind = name.rpartition(".") if "." in name else (name, "", "")
        spaced = re.sub(r"[_.-]", " ", stem)
        return name if self.line(spaced, known) == spaced else f"{HIDDEN}{dot}{kind}"

    def details_of_others(self, text: str, spans: Sequence[Span]) -> list[str]:
        """Each word of a name too, unless the customer shares it."""
        found = [text[start:end] for start, end in self._foreign(text, spans)]
        people = [text[s.start : s.end] for s in spans if s.kind == "PERSON" and text[s.start : s.end] in found]
        words = (word for name in people for word in name.split() if len(word) > 2 and not self.is_own_name(word))
        return [*found, *words]

    def is_own_name(self, name: str) -> bool:
        """ "Anna" on the record does not make "Anna Smith" hers."""
        size = len(names.words(name))
        return any(
            names.fits(name, own) and (names.is_full(own) or size <= len(names.words(own))) for own in self.names
        )

    def is_own_contact(self, key: str) -> bool:
        return any(same_contact(key, each) for each in self.contacts)

    def _foreign(self, text: str, spans: Sequence[Span]) -> Iterator[Stretch]:
        return ((span.start, span.end) for span in spans if not self._may_show(text, span))

    def _may_show(self, text: str, span: Span) -> bool:
        value = text[span.start : span.end]
        if span.kind == "PERSON":
            if _RELATIVE.search(text, max(0, span.start - 12), span.start) and not names.is_full(value):
                return False  # "my son Tom", in the report of Tom senior
            staff = any(set(names.words(value)) <= set(names.words(each)) for each in self.staff)
            return self.is_own_name(value) or staff or bool(_DOCTOR.search(text, max(0, span.start - 12), span.start))
        if span.kind in CONTACTS:
            key = exact_key(value) or ""
            return bool(key) and (self.is_own_contact(key) or self.office.has(key))
        return _bare(value) in self.own

    def _sentences(
        self, text: str, spans: Sequence[Span], start: int, end: int, *, remark: bool = False
    ) -> Iterator[tuple[Stretch, bool]]:
        """Each with whether it tells of somebody else. Once one has, so may those that follow it."""
        people = [(s.start, s.end) for s in spans if s.kind == "PERSON" and not self._may_show(text, s)]
        other, earlier, unquoted = False, False, _unquoted(text)
        for found in _SENTENCE.finditer(text, start, end):
            named = bool(_RELATIVE.search(found[0])) or _meets(found.span(), people)
            # Staff call the customer "she" as well.
            pronoun = bool(_HE_OR_SHE.search(found[0])) and (earlier or not remark)
            goes_on = other and not remark and not _ONES_OWN.search(unquoted, *found.span())
            other = named or pronoun or goes_on
            earlier |= named
            yield found.span(), other

    def _letters(self, text: str, *, forwarded: bool, theirs: bool) -> Iterator[tuple[int, int, bool]]:
        """The message's top, and each quoted or attached mail, with whether the report may show it."""
        quoted = list(senders.quotations(text))
        files = [found.end() for found in re.finditer(ENCLOSURE, text)]
        cuts = sorted({0, len(text), *(each.start for each in quoted), *(place - len(ENCLOSURE) for place in files)})
        nobody = forwarded and not theirs and not self.contacts
        for start, end in pairwise(cuts):
            if heading := next((each for each in quoted if each.start == start), None):
                if nobody:
                    self.names.append(senders.address_of(heading.author).name)
                shown, nobody = nobody or self._wrote(heading.author), False
                yield heading.body if shown else start, end, shown
            elif start + len(ENCLOSURE) in files:
                yield start + len(ENCLOSURE), end, not (forwarded and theirs)
            else:
                yield start, end, True

    def _wrote(self, author: str) -> bool:
        """Whether the heading names the customer or the office."""
        if keys := [each.casefold() for each in senders.EMAIL.findall(author)]:
            return all(self.is_own_contact(key) or self.office.has(key) for key in keys)
        words = {word for each in author.split() for word in names.words(each)}
        return any(names.is_full(name) and set(names.words(name)) <= words for name in (*self.names, *self.staff))


def _unquoted(text: str) -> str:
    """With quoted words blanked, since their "I" is somebody else."""
    return _IN_QUOTES.sub(lambda found: " " * len(found[0]), text)


def _meets(stretch: Stretch, others: Sequence[Stretch]) -> bool:
    return any(start < stretch[1] and stretch[0] < end for start, end in others)


def _without(text: str, hidden: Sequence[Stretch]) -> str:
    pieces, done = [], 0
    for span in merge(Span(start=start, end=end, kind="HIDDEN") for start, end in hidden):
        pieces += [text[done : span.start], HIDDEN]
        done = span.start + len(text[span.start : span.end].rstrip())
    return "".join(pieces) + text[done:]
