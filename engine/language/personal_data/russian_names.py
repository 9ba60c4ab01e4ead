"""Russian names: Natasha's tagger on text with its capitals restored, then the dictionary and cue words."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from engine.language.personal_data.medicines import is_about_treatment, is_medicine
from engine.language.personal_data.morphology import is_known, lemmas, name_part, name_parts, readings
from engine.language.personal_data.name_words import Word, introduced, names
from engine.language.personal_data.tokens import Span

_WORD = regex.compile(r"(?<![\w@])\p{Cyrillic}++(?![\w@])")
_CHUNK = regex.compile(r"(?s).{1,2000}(?:(?<=[.!?\n])\s|$)|.{1,2000}\s|.{1,2000}")
_NAMING = regex.compile(
    r"\b(?:зовут(?: меня| его| е[её])?|фио|фамилия|отчество|мо[её] имя|на имя|имя(?=:))[ :—-]{1,3}$", regex.I
)
_HINTING = regex.compile(
    r"(?:\b(?:это|я|пишет|беспокоит|спросить|спросите|передайте|запишите|имя|имени|врач\w{0,2}|доктор\w{0,2}|д-р\w?"
    r"|пациент\w{0,3}|клиент\w{0,3}|господин\w{0,2}|госпож\w{1,2}|г-н\w?|г-ж\w|граждан\w{2,4}|сын\w{0,2}|доч\w{1,4}"
    r"|муж\w{0,2}|жен\w{1,2}|мам\w{1,2}|реб[её]н\w{2,3}|менеджер\w{0,2}|сотрудни\w{1,3}|\w{3,}олог\w{0,2}"
    r"|брат\w{0,2}|сестр\w{1,2}|бабушк\w{1,2}|дедушк\w{1,2}|отец|отц\w{1,2}|пап\w{1,2}|вну[кч]\w{0,3}|супруг\w{0,2}"
    r"|племянни\w{1,3}|получател\w{1,2}|отправител\w{1,2}|владел[еь]ц\w{0,2}|оформлен\w? на"
    r"|терапевт\w{0,2}|хирург\w{0,2}|педиатр\w{0,2}|ип)[,:]? |\b(?:с уважением|спасибо|спс|благодарю)[,.!]?\s+)$",
    regex.I,
)
_SURNAME = regex.compile(
    r"\w{2}(?:(?:[оеё]в|[иы]н)(?:а|у|ой|ым)?|[сц]к(?:ий|ая|ого|ому|ой|ую|им)|енко|[чн]?[ую]к|ян|швили|дзе|ич)$", regex.I
)
# Endings and beginnings of Central Asian, Caucasian and Arabic names, which the dictionary mostly lacks.
_EASTERN = regex.compile(
    r"^(?:абд[уи]|м[уао][хг][ао]м+[ае]д)\w|\w{3}(?:зода|заде|[ую]лы|уулу|кызы|оглы|(?:бек|бай|джон|[иу]ддин|улло?х|гул)"
    r"(?:[аеуь]|ом)?)$",
    regex.I,
)
_FATHERS = frozenset(("оглы", "оглу", "угли", "кызы", "кизи", "гызы", "улы", "уулу"))
_PARTICLES = _FATHERS | {"де", "ле", "абд", "абу", "ван", "фон", "дер", "аль", "эль", "бен", "ибн", "бин", "бинт"}
_CLOSE = regex.compile(r" ?(?:[,.;!?\n(+\d]|$)| (?:и|у|я|мо[йяи]|беспокоит)\b", regex.I)
_SIGNING = regex.compile(r"\b(?:с уважением|спасибо|спс|благодарю)[,.!]\s+$", regex.I)
_LAST = regex.compile(r"[ .!)]{0,3}(?:\n|$)")
_EAR_DOCTOR = regex.compile(r"\b(?:к лору|у лора|лор|лором)$", regex.I)  # forms that the name Лора does not have
# Two poles among Natasha's word vectors.
_PEOPLE = "иванов петренко шмидт джонсон мюллер ахмед алиев гарсия ким томас рустам гульнара смита иванову ахмеда хасан"
_THINGS = "приложение сервис кредит препарат компания город сайт смартфон аккаунт оплата лекарство онлайн таблетки"
# Abbreviations and one-letter words that are no initials, unless typed as capitals.
_NO_INITIAL = frozenset("гдтрчя")


class _Word(Word):
    joints = (" ", "-", "'")
    tag = ""

    def __init__(self, match: regex.Match[str]) -> None:
        super().__init__(match)
        # It opens a sentence, so that its capital says nothing.
        self.opens = self.start == 0 or bool(regex.search(r"(?:(?<!\b\w)[.!?] |\n)\W*$", self.before[-8:]))
        found = readings(self.typed) if len(self.typed) > 1 else ()
        if _SURNAME.search(self.typed) and any("Surn" in reading.tag for reading in found):
            # "петрову" is also listed as "Peter's", which nobody writes today.
            found = tuple(reading for reading in found if "Poss" not in reading.tag or "ин" in self.typed[-4:])
        as_names = sum(reading.score for reading in found if name_part(reading))
        self.share: float = as_names / (sum(reading.score for reading in found) or 1)  # of its dictionary readings

    @property
    def capital(self) -> bool:
        return self.typed.istitle() and not self.opens

    @property
    def known(self) -> bool:
        return is_known(self.typed)


class RussianNames:
    """Loads its models at the first Cyrillic word."""

    @cached_property
    def _vectors(self) -> Any:
        from natasha import NewsEmbedding

        return NewsEmbedding()

    @cached_property
    def _tagger(self) -> Any:
        from natasha import NewsNERTagger

        return NewsNERTagger(self._vectors)

    @cached_property
    def _towards_people(self) -> NDArray[np.float32]:
        people, things = (sum(_unit(self._vectors[word]) for word in pole.split()) for pole in (_PEOPLE, _THINGS))
        return _unit(people) - _unit(things)

    def load(self) -> None:
        list(self.find("Анна"))

    def find(self, text: str) -> Iterator[Span]:
        words = [_Word(match) for match in _WORD.finditer(text)]
        if not words:
            return
        self._tag(_recase(text, words), words)
        for word in words:
            word.name = _is_name(text, word)
        _extend(text, words)
        for run in names(words):
            initials = any(len(word.typed) == 1 for word in run)
            if not initials and not any(self._vouches(text, word) for word in run):
                for word in run:
                    word.name = False
        _complete_introductions(words)
        known = {form for word in words if word.name and len(word.typed) > 2 for form in lemmas(word.typed)}
        for word in words:
            word.name |= word.proper and not known.isdisjoint(lemmas(word.typed))
        _extend(text, words)
        yield from (Span(start=run[0].start, end=run[-1].end, kind="PERSON") for run in names(words))

    def _vouches(self, text: str, word: _Word) -> bool:
        """The tagger takes any odd word with a capital for a name, typos and drugs too, so it needs a witness."""
        if _NAMING.search(word.before) or _HINTING.search(word.before) or _is_eastern(text, word):
            return True
        if word.known:
            return word.share > 0 or (word.capital and not is_about_treatment(text, word.start))
        if _SURNAME.search(word.typed) and word.share > 0:
            return True
        vector = self._vectors.get(word.lower)
        leaning = 0.0 if vector is None else float(_unit(vector) @ self._towards_people)
        if is_about_treatment(text, word.start):
            return leaning > 0.15
        return leaning > 0 or word.capital or (word.typed.istitle() and vector is None)

    def _tag(self, cased: str, words: list[_Word]) -> None:
        tags: dict[int, str] = {}
        for chunk in _CHUNK.finditer(cased):
            if _WORD.search(chunk[0]):  # the tagger crashes on blank text
                for span in self._tagger(chunk[0]).spans:
                    tags |= dict.fromkeys(range(chunk.start() + span.start, chunk.start() + span.stop), span.type)
        for word in words:
            word.tag = tags.get(word.start, "")


def _unit(vector: Any) -> NDArray[np.float32]:
    return vector / np.linalg.norm(vector)


def _is_function_word(word: _Word) -> bool:
    return readings(word.typed)[0].tag.POS in ("PREP", "CONJ", "PRCL", "NPRO", "INTJ", "PRED") and word.known


def _is_strange(word: _Word) -> bool:
    """Missing from the dictionary, and not shaped like a mistyped verb or adjective."""
    if word.known or len(word.typed) < 3:
        return False
    return word.share > 0.5 or not regex.search(
        r"(?i)^(?:мед|теле|интернет|онлайн|видео|гос|авто|кешб|кэшб|загран|био)\w{3}|(?:т[ьс]я|ть|[еиу]?йте|ите|ние"
        r"|ния|ции|ция|н[ыо][йехм]|ого|ую|ые|ых|сь)$",
        word.typed,
    )


def _recase(text: str, words: list[_Word]) -> str:
    """The text as a newspaper would print it, which is all that the tagger has ever read."""
    # Where the writer uses capitals, a strange word without one is a typo or jargon.
    careful = any(word.capital for word in words)
    for word in words:
        if len(word.typed) == 1 or _is_function_word(word):
            word.proper = word.capital and len(word.typed) > 1
        elif word.capital or (word.known and word.share > 0.5 and len(word.typed) > 2):
            word.proper = True
        elif _NAMING.search(word.before) or _HINTING.search(word.before):
            word.proper = word.share > 0 or _is_strange(word)
        elif not (careful and word.typed.islower()):
            word.proper = _is_strange(word) and not (word.typed.isupper() and len(word.typed) < 5)
    for first, second in pairwise(words):
        if first.touches(second) and not (careful and first.typed.islower() and second.typed.islower()):
            for known, word in ((first, second), (second, first)):
                if known.proper and known.share > 0.5 and _completes(known, word):
                    word.proper = True
    characters = list(text)
    for word in words:
        if word.typed.islower() or (
            word.typed.isupper()
            and (
                len(word.typed) > 4
                or (word.known and "Abbr" not in readings(word.typed)[0].tag and len(word.typed) > 1)
            )
        ):
            place = not careful and "Geox" in readings(word.typed)[0].tag
            shown = word.typed.title() if word.proper or word.opens or place else word.lower
            if len(shown) == len(word.typed):
                characters[word.start : word.end] = shown
    return "".join(characters)


def _completes(known: _Word, word: _Word) -> bool:
    """Can the word be another part of the same name, like "вера" before "петровна" or "кузнец" after "иван"?"""
    if len(word.typed) < 3 or _is_function_word(word):
        return False
    cases = {reading.tag.case for reading in readings(known.typed) if name_part(reading)}
    return _is_strange(word) or any(name_part(r) and r.tag.case in cases for r in readings(word.typed))


def _is_name(text: str, word: _Word) -> bool:
    if len(word.typed) == 1 or (_is_function_word(word) and not (word.capital and word.tag == "PER")):
        return False
    if _NAMING.search(word.before) and (word.proper or word.typed.istitle()):
        return True
    if _is_eastern(text, word) or (word.share > 0 and _SIGNING.search(word.before) and _LAST.match(text, word.end)):
        return True
    if _EAR_DOCTOR.search(text[max(0, word.start - 3) : word.end]):
        return False
    if not (word.known and word.share > 0.5 and "Name" in name_parts(word.typed)) and _is_term(text, word):
        return False
    if _HINTING.search(word.before) and word.proper and (word.share > 0 or _SURNAME.search(word.typed)):
        return word.tag == "PER" or word.share > 0.3 or word.capital
    if word.tag == "PER":
        # "Вера в ваш банк": at the start of a sentence, an everyday word needs more than its capital.
        return word.proper or (word.opens and word.typed.istitle() and not word.known)
    sure = word.share > 0.9 and word.known and len(word.typed) > 3
    return word.proper and ((sure and word.tag != "LOC") or (word.capital and word.share > 0.5 and not word.tag))


def _is_eastern(text: str, word: _Word) -> bool:
    following = _WORD.match(text, word.end + 1) if text[word.end : word.end + 1] in (" ", "-") else None
    if following and following[0].lower() in _FATHERS:
        return not word.known or word.share > 0
    return not word.known and bool(_EASTERN.search(word.typed)) and not is_medicine(text, word.start, word.end)


def _is_term(text: str, word: _Word) -> bool:
    """A drug, a tariff or an eponymous disease. "Принимает Орлова" is a doctor seeing patients."""
    surname = word.known and word.share > 0.5
    eponym = regex.search(r"(?i)\b(?:болезн|синдром|проб|метод|реакци)\w+ $", word.before[-15:])
    return bool(eponym) or (not surname and is_medicine(text, word.start, word.end))


def _extend(text: str, words: list[_Word]) -> None:
    """Half a name is still a name: take in the initials, patronymics and surnames that touch one."""
    for order in (words, words[::-1]):
        for known, word in pairwise(order):
            if not known.name or word.name or not known.touches(word):
                continue
            if len(word.typed) == 1:
                word.name = _is_initial(text, word, known)
            elif len(word.typed) == 2 and word.typed.isupper() and known.typed.istitle() and len(known.typed) > 1:
                word.name = order is words and word.typed not in ("РФ", "ИП", "КТ")  # "Кузнецов ПИ"
            elif word.lower in _PARTICLES:
                word.name = True
            elif len(known.typed) > 1 or word.tag == "PER":
                hyphen = "-" in text[min(known.end, word.end) : max(known.start, word.start)]
                fits = word.tag == "PER" or _completes(known, word) or (hyphen and word.capital)
                word.name = fits and (word.proper or (word.opens and word.share > 0)) and word.tag != "LOC"
                word.name |= order is words and _is_bare_initials(known, word)


def _complete_introductions(words: list[_Word]) -> None:
    for slot in introduced(words, _CLOSE, _NAMING, _HINTING):
        if len(slot) > 1 and _is_one_name(slot, bool(_NAMING.search(slot[0].before))):
            for word in slot:
                word.name = True


def _is_one_name(slot: list[_Word], naming: bool) -> bool:
    if all(map(_is_syllable, slot)) and (
        naming or any(word.name or word.share > 0.5 or not word.known for word in slot)
    ):
        return True  # "пак ён су"
    first = slot[0]
    opens = naming or (
        first.name and name_parts(first.typed) == {"Name"} and readings(first.typed)[0].tag.case == "nomn"
    )
    return (
        opens
        and any(word.name for word in slot)
        and (naming or len(slot) == 2)
        and all(word.name or _is_nominative(word) for word in slot)
    )


def _is_syllable(word: _Word) -> bool:
    """Korean, Chinese and Vietnamese names are rows of single syllables, some of them Russian words by chance."""
    single = regex.fullmatch(r"(?i)(?=..)[^аеёиоуыэюя]{0,3}[аеёиоуыэюя]{1,2}(?:[йкмнп]|н[гь]|ль)?", word.typed)
    return bool(single) and (word.lower in ("ли", "хо") or not _is_function_word(word)) and not _is_pronoun(word)


def _is_pronoun(word: _Word) -> bool:
    return word.known and "Apro" in readings(word.typed)[0].tag


def _is_nominative(word: _Word) -> bool:
    if word.lower in ("имя", "отчество", "фамилия", "телефон", "паспорт", "карта", "дата"):
        return False  # the next detail in a list
    if len(word.typed) > 9 and _SURNAME.search(word.typed) and readings(word.typed)[0].tag.POS == "ADJS":
        return True  # the dictionary knows "смородинова" only as a short adjective; "готова" and "здорова" are shorter
    return not _is_function_word(word) and any(
        reading.tag.POS in ("NOUN", "ADJF") and reading.tag.case == "nomn" for reading in readings(word.typed)
    )


def _is_initial(text: str, word: _Word, known: _Word) -> bool:
    dotted = text[word.end : word.end + 1] == "."
    if word.typed.isupper():
        return dotted or len(known.typed) == 1 or (word.start > known.start and known.typed.istitle())
    paired = len(known.typed) == 1 or regex.search(r"\b\w\. ?\w\b", text[max(0, word.start - 4) : word.end + 4])
    return bool(paired and (dotted or len(known.typed) == 1)) or (dotted and word.typed not in _NO_INITIAL)


def _is_bare_initials(known: _Word, word: _Word) -> bool:
    """ "кузнецов пи": two letters after a surname that make no everyday word."""
    return (
        len(word.typed) == 2
        and "Surn" in name_parts(known.typed)
        and not _is_function_word(word)
        and readings(word.typed)[0].tag.POS in (None, "NOUN")
    )
