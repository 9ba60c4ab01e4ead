"""The customers, vendors and accounts that a question names. Only the books' own names are looked for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from engine.books.questions.records import CannotTell
from engine.books.questions.spelling import stem
from engine.ledger.records import Account, Party
from kb.text import fold

PARTY, ACCOUNT = "_party_", "_account_"
Named = Party | Account
_FORMS = re.compile("ltd|limited|llc|llp|inc|co|corp|plc|gmbh|the|and|ооо|оао|зао|пао|ао|ип|и")
_USES = {
    "rent": r"(?:office )?rent(?:al)?|аренд(?:а|у|ы|е|ой)(?: офиса)?",
    "wages": r"wages?(?: bill)?|salar(?:y|ies)|payroll|(?<=pay )(?:the |our )?(?:staff|employees)"
    r"|зарплат\w*|зп|оплат\w+ труда",
    "bank_fees": r"bank(?:ing)? (?:fees?|charges?)|банковск\w+ комисси\w+|комисси\w+ банк[ау]",
}
_WORD = re.compile(r"\w+")


def plain(text: str) -> str:
    """Lower case, with no possessives, apostrophes or quotes."""
    text = re.sub(r"['’`]s\b", "", fold(text))
    return " ".join(re.sub(r"""['’`"«»“”„]""", "", text).split())


@dataclass(frozen=True)
class _Name:
    named: Named
    words: tuple[str, ...]
    stems: tuple[str, ...]


class Names:
    """`ordinary` says whether questions use a word anyway, as they do "total". It is a name only among `capitals`."""

    def __init__(
        self, parties: Sequence[Party], accounts: Sequence[Account], ordinary: Callable[[str], bool], capitals: set[str]
    ) -> None:
        self._capitals = capitals
        self.accounts = [each for each in accounts if each.type in ("income", "expense")]
        self.ordinary, self.found = ordinary, list[list[Named]]()
        self._names = []
        every: list[Named] = [*parties, *self.accounts]
        for each in every:
            words = tuple(word for word in _WORD.findall(plain(each.name)) if not is_legal_form(word))
            if words and not all(word.isdecimal() for word in words):
                self._names.append(_Name(each, words, tuple(map(stem, words))))

    def take_whole(self, text: str) -> str:
        """Goes before periods and sums are read, since a name may hold a month or a number."""
        self.found = []
        text = self._take(text, self._whole)
        for use, pattern in _USES.items():
            text, times = re.subn(rf"\b(?:{pattern})\b", ACCOUNT, text)
            if times:
                self.found.append([each for each in self.accounts if each.use == use])
        return text

    def is_capital(self, word: str) -> bool:
        return word in self._capitals

    def holds(self, word: str) -> bool:
        return any(stem(word) in name.stems for name in self._names)

    def take_parts(self, text: str) -> str:
        """What is left may be a part of one name: "Nova" for Nova Dental."""
        return self._take(text, self._part)

    def _take(self, text: str, match: Callable[[list[str], tuple[str, ...]], list[_Name]]) -> str:
        tokens = [token for token in _WORD.finditer(text) if not is_legal_form(token[0])]
        said = {stem(token[0]) for token in tokens}
        self._near = [name for name in self._names if said.intersection(name.stems)]
        for size in range(max((len(name.stems) for name in self._near), default=0), 0, -1):
            for run in (tokens[start : start + size] for start in range(len(tokens) - size + 1)):
                words = [token[0] for token in run]
                if "_" not in "".join(words) and (names := match(words, tuple(map(stem, words)))):
                    self.found.append([name.named for name in names])
                    mark = PARTY if any(isinstance(name.named, Party) for name in names) else ACCOUNT
                    return self._take(f"{text[: run[0].start()]}{mark}{text[run[-1].end() :]}", match)
        return text

    def _whole(self, words: list[str], stems: tuple[str, ...]) -> list[_Name]:
        by_use = any(re.fullmatch(pattern, " ".join(words)) for pattern in _USES.values())
        alike = [name for name in self._near if name.stems == stems]
        if by_use or (len(words) == 1 and self.ordinary(words[0])):
            return [name for name in alike if isinstance(name.named, Party) and words[0] in self._capitals]
        return [name for name in alike if list(name.words) == words] or alike

    def _part(self, words: list[str], stems: tuple[str, ...]) -> list[_Name]:
        if any(self.ordinary(word) or len(word) < 3 or word.isdecimal() for word in words):
            return []
        names = [name for name in self._near if set(stems) <= set(name.stems)]
        if len({name.stems for name in names}) > 1:
            raise several([name.named for name in names])
        return names


def several(named: Sequence[Named]) -> CannotTell:
    return CannotTell("several_names", names=", ".join(sorted({each.name for each in named})[:5]))


def is_legal_form(word: str) -> bool:
    return bool(_FORMS.fullmatch(word))
