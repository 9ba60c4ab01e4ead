"""The accounts that a question's words mean: all of them, across the whole chart and in either language."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from engine.books.questions.lexicon import bounded, is_grammar, is_russian, lexicon, page
from engine.books.questions.naming import WORD, is_alike, plain
from engine.books.questions.records import CannotTell, Known
from engine.books.questions.spans import is_calendar
from engine.books.questions.spelling import sound, stem
from engine.ledger.chart import BUILT_IN
from engine.ledger.own_accounts import the_clear_one
from engine.ledger.records import Account

ACCOUNT = "ACCOUNT"
TRANSLATED_FROM = 0.85  # how near the encoder must put a word and an account's name in the other language
Closeness = Callable[[str, Sequence[str]], Sequence[float]]


@dataclass(frozen=True)
class Topic:
    said: str
    named: str = ""
    but: str = ""
    uses: Sequence[str] = ()
    holds: Sequence[str] = ()
    near: str = ""
    fallback: str = ""
    banks: bool = False
    place: str = ""

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return bounded(self.said)

    def touches(self, account: Account) -> bool:
        name = plain(account.name[:500])
        if self.banks != (account.use == "bank") and not self.place:
            return False
        named = self.pattern.search(name) or (self.named and re.search(self.named, name))
        return bool(named) or account.use in self.uses or any(every_topic()[each].has(account) for each in self.holds)

    def has(self, account: Account) -> bool:
        return self.touches(account) and not (self.but and re.search(self.but, plain(account.name[:500])))


@cache
def every_topic() -> dict[str, Topic]:
    return {name: Topic(fallback=each.pop("else", ""), **each) for name, each in page("topics").items()}


@dataclass
class Subject:
    said: str
    accounts: list[Account]
    near: list[Account] = field(default_factory=list)
    place: str = ""
    is_all_taxes: bool = False


class Subjects:
    def __init__(self, known: Known, closeness: Closeness | None = None) -> None:
        self._known, self._closeness = known, closeness
        self._words = {each: _telling(each.name) for each in known.accounts}
        self.found: list[Subject] = []

    def meaning(self, word: str) -> str:
        if any(each.pattern.fullmatch(word) for each in every_topic().values()):
            return "topic"
        named = [each for each in self._holding([word]) if each.id in self._known.used]
        return "bank" if any(each.use == "bank" for each in named) else "account" if named else ""

    def take(self, text: str) -> str:
        """Whole names of several words, then topics. A name that is only a topic means all of that topic."""
        for account, words in sorted(self._words.items(), key=lambda each: -len(each[1])):
            tokens = [each for each in WORD.finditer(text) if _is_telling(each[0])] if len(words) > 1 else []
            for run in (tokens[at : at + len(words)] for at in range(len(tokens) - len(words) + 1)):
                said = text[run[0].start() : run[-1].end()]
                if all(map(is_alike, (each[0] for each in run), words)) and self._is_a_name(account, said):
                    accounts = self._holding(words)
                    text = text[: run[0].start()] + self._mark(Subject(said, accounts)) + text[run[-1].end() :]
                    break
        for pattern, accounts in self._compounds().items():
            text = re.sub(pattern, lambda match, own=accounts: self._mark(Subject(match[0], own)), text)  # type: ignore[misc]
        for topic in every_topic().values():
            text = topic.pattern.sub(lambda match, topic=topic: self._mark(self._of(topic, match[0])), text)  # type: ignore[misc]
        return text

    def _compounds(self) -> dict[str, list[Account]]:
        """Hyphenated words of the accounts' names, such as "Т-Банк", however they are joined and bent."""
        found: dict[str, list[Account]] = {}
        for account in (each for each in self._words if each.id in self._known.used):
            for compound in re.findall(r"[^\W\d]+(?:-[^\W\d]+)+", plain(account.name[:500])):
                if not any(each.pattern.fullmatch(compound) for each in every_topic().values()):
                    *first, last = compound.split("-")
                    found.setdefault(rf"\b{'[- ]?'.join([*first, stem(last)])}(?:[а-я]{{0,3}}|s)\b", []).append(account)
        return found

    def take_word(self, word: str) -> str:
        """A word of accounts' names, or an account's number. Nothing if it is neither."""
        if is_grammar(word):
            return ""
        accounts = self._holding([word]) if len(word) > 2 and not word.isdecimal() else []
        accounts = [each for each in accounts if each.id in self._known.used]
        if not accounts and len(sound(word)) > 1:  # "Альфа" for Alfa
            banks = [each for each in self._words if each.use == "bank"]
            accounts = [each for each in banks if any(_sounds_like(word, own) for own in self._words[each])]
        return self._mark(Subject(word, accounts)) if accounts else ""

    def take_number(self, number: str) -> str:
        accounts = [each for each in self._words if each.id == number or each.id.startswith(f"{number}.")]
        return self._mark(Subject(number, accounts)) if accounts else ""

    def take_translated(self, word: str) -> str:
        """A word in the other language than the chart's, which is in no topic."""
        others = [
            each
            for each in self._words
            if each.id in self._known.used and each.type in ("income", "expense")
            if is_russian(each.name) != is_russian(word) and any(not lexicon().role(own) for own in self._words[each])
        ]
        if not (others and self._closeness) or is_grammar(word):
            return ""
        names = [" ".join(own for own in self._words[each] if not lexicon().role(own)) for each in others]
        scores = self._closeness(word, names)
        accounts = [each for each, score in zip(others, scores, strict=False) if score >= TRANSLATED_FROM]
        return self._mark(Subject(word, accounts)) if accounts else ""

    def _is_a_name(self, account: Account, said: str) -> bool:
        own = " ".join(word for word in WORD.findall(said) if lexicon().role(word) is None)
        is_topic = any(
            each.pattern.fullmatch(text) and not each.place for each in every_topic().values() for text in (said, own)
        )
        is_plain = any(lexicon().role(word) in ("", "TOP") for word in WORD.findall(said) if _is_telling(word))
        return (bool(own) or is_plain) and not is_topic and account.id in self._known.used

    def _of(self, topic: Topic, said: str) -> Subject:
        used = [each for each in self._words if each.id in self._known.used]
        accounts = [each for each in used if topic.has(each)]
        if not accounts and topic.fallback:
            accounts = [each for each in used if every_topic()[topic.fallback].has(each)]
            self._expect_apart(every_topic()[topic.fallback], accounts)
        self._expect_apart(topic, accounts)
        if not accounts and topic is every_topic()["current"]:
            others = [every_topic()[name] for name in ("savings", "till", "foreign", "dollars", "euros")]
            accounts = [each for each in used if each.use == "bank" and not any(it.has(each) for it in others)]
        near = [each for each in used if topic.touches(each) or (topic.near and every_topic()[topic.near].has(each))]
        accounts = accounts or [each for each in self._words if topic.has(each)]
        near = [each for each in near if each not in accounts]
        return Subject(said, self._with_children(accounts), near, topic.place, topic is every_topic()["taxes"])

    def _expect_apart(self, topic: Topic, accounts: Sequence[Account]) -> None:
        """The Russian chart has no account for bank fees or exchange differences, and keeps them among other things."""
        own = [each for each in self._words if not each.id.startswith(BUILT_IN)]
        kept = {the_clear_one(own, use) for use in topic.uses if use.startswith(("bank_fees", "exchange_"))}
        for account in own:
            if account.id in kept & self._known.used and account not in accounts:
                raise CannotTell("among_others", name=account.name)

    def _holding(self, said: Sequence[str]) -> list[Account]:
        return self._with_children(
            each
            for each, words in self._words.items()
            if all(any(is_alike(word, own) or _is_kin(word, own) for own in words) for word in said)
        )

    def _with_children(self, accounts: Iterable[Account]) -> list[Account]:
        ids = {each.id for each in accounts}
        return [each for each in self._words if each.id in ids or each.id.rpartition(".")[0] in ids]

    def _mark(self, subject: Subject) -> str:
        self.found.append(subject)
        return f"{ACCOUNT}{len(self.found) - 1}"


def together(subjects: Sequence[Subject]) -> Subject:
    """What words that stand together mean: "warehouse rent" is what both "warehouse" and "rent" fit."""
    said = " ".join(each.said for each in subjects).replace("currentaccount", "current")
    main, places = [each for each in subjects if not each.place], [each for each in subjects if each.place]
    first, *others = main or places
    accounts = [each for each in first.accounts if all(each in other.accounts for other in others)]
    for place in places if main else ():
        placed = [topic for topic in every_topic().values() if topic.place]
        bare = [each for each in accounts if not any(topic.has(each) for topic in placed)]
        is_sole = len(accounts) == 1 and (place.place == "firm" or place.said.startswith(("office", "офис")))
        accounts = [each for each in accounts if each in place.accounts] or (
            accounts if is_sole and (bare or place.place == "firm") else bare if len(bare) == 1 < len(accounts) else []
        )
    if not accounts:
        raise CannotTell("no_account", words=said[:60])
    return Subject(said, accounts, first.near if len(subjects) == 1 else [])


def _telling(name: str) -> tuple[str, ...]:
    return tuple(word for word in WORD.findall(plain(name[:500])) if _is_telling(word) and not word.isdecimal())


def _is_telling(word: str) -> bool:
    return word not in ("and", "of", "the", "for", "on", "from", "to", "и", "от", "на", "по", "за", "в", "с", "для")


def _is_kin(said: str, word: str) -> bool:
    """Of one root, as "протезы" and "протезирование" are, or "Сбер" and "Сбербанк"."""
    short, long = sorted((stem(said), stem(word)), key=len)
    if is_calendar(word) or lexicon().role(word) is not None:
        return False
    if (root := re.fullmatch("([а-я]{5,})к", stem(said))) and re.fullmatch(f"{root[1]}(?:ь?н|ов)", stem(word)):
        return True  # "слесарка" for "слесарный ремонт"
    return long.startswith(short) and (long.removeprefix(short) in ("ing", "банк", "bank") or len(short) >= 6)


def _sounds_like(said: str, word: str) -> bool:
    is_foreign = is_russian(said) != is_russian(word) and lexicon().role(word) is None
    return is_foreign and abs(len(said) - len(word)) <= 2 and sound(word) in (sound(said), sound(stem(said)))
