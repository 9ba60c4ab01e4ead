"""Whether two spellings can be one person's name, across scripts, word order, initials and pet names."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import combinations

from engine.language.personal_data.morphology import CYRILLIC, nominative
from kb.text import fold

MAX_WORDS = 6

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_TITLE = re.compile(r"mr|mrs|ms|miss|mx|dr|prof|sir|jr|sr|phd|md")
_MAN, _WOMAN = re.compile(r"\bmr\b", re.IGNORECASE), re.compile(r"\b(?:mrs|ms|miss)\b", re.IGNORECASE)
_JOINT = re.compile(r"\w\.? (?:and|&|\+|и) \w|\b(?:family|household|семья)\b", re.IGNORECASE)
_LATIN = str.maketrans(
    dict(zip("абвгдезийклмнопрстуфхыэ", "abvgdeziiklmnoprstufhie", strict=True))
    | {"ж": "zh", "ц": "ts", "ч": "ch", "ш": "sh", "щ": "shch", "ю": "iu", "я": "ia", "ъ": "", "ь": ""}
)
_PET_NAMES = """
    abigail abby | alexander alex sasha | alexandra alex sasha | andrew andy | anthony tony | barbara barb
    | benjamin ben | catherine cathy kate | charles charlie | christine chris | christopher chris | daniel dan danny
    | david dave | deborah debbie deb | dorothy dot | edward ed ted | elizabeth liz lizzie beth | frederick fred
    | gregory greg | henry harry | jacqueline jackie | james jim jamie | jennifer jen jenny | jessica jess | joanne jo
    | john jack johnny | jonathan jon | joseph joe | katherine kate katie | kenneth ken | margaret maggie peggy meg
    | matthew matt | michael mike | nicholas nick | pamela pam | patricia pat | peter pete | philip phil | rebecca becky
    | richard rick | robert bob rob | ronald ron | samantha sam | samuel sam | sandra sandy | stephen steve
    | steven steve | susan sue | theresa tess | thomas tom | timothy tim | valerie val | victoria vicky
    | william bill will | александр alexander саша | александра саша | алексей леша | анастасия настя | анатолий толя
    | анна аня | борис боря | вадим вадик | валентина валя | валерий валера | валерия лера | василий вася | виктор витя
    | виктория вика | владимир володя вова | вячеслав слава | галина галя | геннадий гена | георгий гоша жора
    | григорий гриша | дарья даша | дмитрий дима | евгений женя | евгения женя | екатерина катя kate katya | елена лена
    | елизавета лиза | иван ваня | игорь гоша | ирина ира | константин костя | ксения ксюша | лидия лида | любовь люба
    | людмила люда мила | максим макс | маргарита рита | мария маша | михаил миша | надежда надя | наталия наташа
    | наталья наташа | николай коля | ольга оля | павел паша | петр петя | роман рома | светлана света | сергей сережа
    | софья софия соня | станислав стас | татьяна таня | федор федя | юлия юля | юрий юра
"""


def _sound(word: str) -> str:
    """The same for Юлия, Yuliya and Julia."""
    word = unicodedata.normalize("NFKD", re.sub(r"['’]s$|['’]", "", fold(word)).translate(_LATIN))
    word = "".join(filter(str.isalpha, word)).replace("kh", "h").replace("x", "ks")
    return re.sub(r"(.)\1+", r"\1", re.sub(r"^i(?=e)", "", re.sub("[jy]", "i", word)))


_SHORT = {pair for row in _PET_NAMES.split("|") for pair in combinations(map(_sound, row.split()), 2)}


def words(name: str) -> tuple[str, ...]:
    found = [word for word in _WORD.findall(unicodedata.normalize("NFC", name)) if not _TITLE.fullmatch(word.lower())]
    found = found[:MAX_WORDS]
    return tuple(filter(None, map(_sound, nominative(found) if CYRILLIC.search(name) else found)))


def is_full(name: str) -> bool:
    return sum(len(word) > 1 for word in words(name)) > 1


def is_joint(name: str) -> bool:
    """As in "John and Mary Evans"."""
    return bool(_JOINT.search(name))


def fits(one: str, other: str) -> bool:
    """Each word of the shorter is in the longer: "A. Lee" fits "Lee, Anna", and "Tom Lee" does not."""
    if any(_MAN.search(a) and _WOMAN.search(b) and not _MAN.search(b) for a, b in ((one, other), (other, one))):
        return False
    short, long = sorted((words(one), words(other)), key=len)
    left = list(long)
    for word in sorted(short, key=len, reverse=True):
        found = word if word in left else next((each for each in left if _alike(word, each)), None)
        if found is None:
            return False
        left.remove(found)
    return bool(short)


def differ(one: str, other: str) -> bool:
    """A missing name differs from none."""
    return bool(words(one) and words(other)) and not fits(one, other)


def several(names: Iterable[str]) -> bool:
    """Whether these are the names of more than one person."""
    seen: list[str] = []
    for name in dict.fromkeys(names):
        if any(differ(name, other) for other in seen):
            return True
        seen.append(name)
    return False


def stranger_to(name: str, known: Sequence[str]) -> bool:
    """Full names with no word in common, which neither a marriage nor a nickname explains."""
    theirs = {word for each in known for word in words(each) if len(word) > 1}
    common = any(_alike(word, other) for word in words(name) if len(word) > 1 for other in theirs)
    run_together = "".join(words(name)) in {"".join(words(each)) for each in known}
    return is_full(name) and any(map(is_full, known)) and not common and not run_together


def _alike(one: str, other: str) -> bool:
    initial = 1 in (len(one), len(other)) and one[0] == other[0]
    return one == other or initial or (one, other) in _SHORT or (other, one) in _SHORT
