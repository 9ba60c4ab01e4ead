"""Which bank account of the chart each statement belongs to."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

from engine.base import InputError, Value
from engine.formats.currencies import mentioned
from engine.ledger.chart import BUILT_IN, Chart, standard
from engine.ledger.records import Account
from engine.store import Store

BANK = standard("bank")
# Cash with no statement. 50 and 57 are the Russian chart's till and transfers in transit.
_NOT_AT_A_BANK = re.compile(
    r"undeposited|petty|on hand|in hand|in transit|^cash$|касса|в пути|\bkasse|\(5[07](?:[.,]\w+)*\)", re.I
)
_DIGITS = re.compile(r"\d(?:[ .\u00a0-]?\d){3,}")
_A_NUMBER = re.compile(r"\d(?:[ .\u00a0-]?\d){7,}|(?:[*•…#]|xx|\.\.|ending(?: in)?) ?\d{4}", re.I)
_WHOLE = 8  # a number this long is no coincidence


class Source(Value):
    """One account and currency of a statement's file."""

    id: int = 0  # none, until it is imported
    statement: int = 0  # the import's number
    named: str = ""  # as its lines have it
    number: str = ""
    currency: str
    account: str = ""  # empty while somebody must say
    said: bool = False  # by a person

    @property
    def label(self) -> str:
        return f"{self.number} {self.currency}".strip()

    def is_other_than(self, other: "Source") -> bool:
        """Whether the two are surely of different accounts at the bank."""
        if self.number and other.number and len(_plain(self.number)) == len(_plain(other.number)):
            return not same_number(self.number, other.number)
        own = {self.account, other.account} - {"", BANK}
        return len(own) == 2 or (self.said and other.said and self.account != other.account)


@lru_cache(maxsize=4096)
def _plain(number: str) -> str:
    """Without spacing, and without what comes before a mask or before the slash after a bank's code."""
    tail = re.split(r"[*•…]+|XX+|/(?=\w{5})", number.upper())[-1]
    return re.sub(r"[\W_]+", "", tail).lstrip("0")


def same_number(one: str, other: str) -> bool:
    """One format has the IBAN where another has the number within it, or only its last digits."""
    short, long = sorted((_plain(one), _plain(other)), key=len)
    if len(short) >= _WHOLE:
        return short in long
    return long.endswith(short) if len(short) > 3 else bool(one) and one == other


def is_at_a_bank(account: Account) -> bool:
    return account.use == "bank" and not _NOT_AT_A_BANK.search(account.name)


class BankAccounts:
    """Reads the chart and the statements once. Who may say an account is the caller's business."""

    def __init__(self, store: Store) -> None:
        self._store, self._chart = store, Chart(store)
        self.banks = {each.id: each for each in self._chart.accounts() if each.use == "bank"}
        self._own = [each for each in self.banks.values() if is_at_a_bank(each) and not each.id.startswith(BUILT_IN)]
        query = "SELECT id, import AS statement, named, number, currency, account, said FROM bank_statements"
        stored = (Source(**row) for row in store.db.query(f"{query} ORDER BY id"))
        # The import that brought an account may have been reversed.
        self._stored = [each if each.account in self.banks else each.but(account="", said=False) for each in stored]

    @cached_property
    def sources(self) -> dict[int, Source]:
        """Of every statement that stands, by id."""
        return {each.id: each for each in self._resolved(self._stored)}

    @property
    def are_several(self) -> bool:
        return len({each.id for each in self._own} | {each.account for each in self.sources.values()} - {""}) > 1

    def choices(self) -> dict[str, str]:
        """Numbers with names by id, the firm's own first."""
        return {each.id: each.title for each in (*self._own, self.banks[BANK])}

    def place(self, coming: Sequence[Source], said: Mapping[str, str]) -> list[Source]:
        """A file's sources with their accounts. `said` has accounts by label, number or currency; or by nothing."""
        placed = list(coming)
        for key, name in sorted(said.items()):
            account = self.find(name)
            for at in self.meant(coming, key):
                placed[at] = placed[at].but(account=account, said=True)
        return self._resolved([*self._stored, *placed])[len(self._stored) :]

    def find(self, name: str) -> str:
        if (account := self._chart.find(name, "asset")).use != "bank":
            names = ", ".join(self.choices().values())
            raise InputError("{account} is no bank account. Choose one of: {names}.", account=account.name, names=names)
        return account.id

    def of_number(self, number: str) -> set[str]:
        """Our accounts that have this number, by their names or their statements."""
        if len(_plain(number)) < _WHOLE:
            return set()
        held = {account for known, account in self._numbers if same_number(known, number)}
        return held or {each.id for each in self._own if _has_whole(each, number)}

    def has_number(self, account: str) -> bool:
        return _names_a_number(self.banks[account]) or any(account == its for _, its in self._numbers)

    def currencies(self, account: str) -> set[str]:
        """Those that it is known to be kept in."""
        query = "SELECT DISTINCT currency FROM lines WHERE account = ? AND original_currency IS NULL"
        stated = {each.currency for each in self.sources.values() if each.account == account}
        return stated | mentioned(self.banks[account].name) or {*self._store.column(query, account)}

    def may_be_one(self, one: str, other: str) -> bool:
        """The built-in account stands for any, until a person gives it statements of its own."""
        return one == other or (BANK in (one, other) and not self._built_in_is_said)

    def say(self, sources: Iterable[Source]) -> list[int]:
        """Stores a person's answers, also for every statement with the same number. Gives those that moved."""
        moved = []
        for told in sources:
            for each in self.sources.values():
                if each.id == told.id or (each.currency == told.currency and same_number(each.number, told.number)):
                    query = "UPDATE bank_statements SET account = ?, said = 1 WHERE id = ?"
                    self._store.db.execute(query, [told.account, each.id])
                    moved += [each.id] * (each.account != told.account)
        return moved

    def pin(self) -> None:
        """Stores what follows from the chart as it is, so that an account which is added later raises no question."""
        found = (self.sources[each.id] for each in self._stored if self.sources[each.id].account != each.account)
        if rows := [(each.account, each.id) for each in found if each.account not in ("", BANK)]:
            with self._store.transaction() as db:
                db.conn.executemany("UPDATE bank_statements SET account = ? WHERE id = ? AND NOT said", rows)

    def meant(self, coming: Sequence[Source], key: str) -> list[int]:
        """The places of those of a file's sources that an answer is about."""
        if key:
            found = [at for at, e in enumerate(coming) if key.upper() in (e.label.upper(), e.currency)]
            if found := found or [at for at, each in enumerate(coming) if same_number(each.number, key)]:
                return found
        else:
            unsaid = [at for at, each in enumerate(self.place(coming, {})) if not each.account]
            for found in (list(range(len(coming))), unsaid):
                if len({_plain(coming[at].number) for at in found}) == 1 or not coming:
                    return found
        names = ", ".join(each.label for each in coming[:10])
        raise InputError("The file has these accounts: {names}. Say which you mean, as NUMBER=ACCOUNT.", names=names)

    def _resolved(self, sources: Sequence[Source]) -> list[Source]:
        said = {(each.number, each.currency): each.account for each in sources if each.said}
        pinned = {(each.number, each.currency): each.account for each in sources if each.account}
        known: dict[tuple[str, str], str] = {}
        for key in dict.fromkeys((each.number, each.currency) for each in sources if each.number):
            taken = (*pinned.items(), *known.items())
            known[key] = self._recalled(said, *key) or self._named(*key, taken) or self._recalled(pinned, *key)
        sources = [
            each.but(account=known[each.number, each.currency]) if each.number and not each.said else each
            for each in sources
        ]
        unknown = {(each.number, each.currency) for each in sources if not each.account}
        taken = tuple({(each.number, each.currency): each.account for each in sources if each.number}.items())
        only = {key: self._only(*key, taken) for key in unknown}
        # Of two numbers that would have the same account, neither is the likelier.
        shared = {key for key in only if self._own and not _is_free(only[key], key[0], only.items())}
        return [
            each if each.account or key in shared else each.but(account=only[key])
            for each in sources
            for key in [(each.number, each.currency)]
        ]

    def _recalled(self, earlier: Mapping[tuple[str, str], str], number: str, currency: str) -> str:
        same = {key: account for key, account in earlier.items() if same_number(key[0], number)}
        exact = {account for (_, its), account in same.items() if its == currency}
        found = exact or {account for account in same.values() if self._takes(account, currency)}
        return earlier.get((number, currency)) or (found.pop() if len(found) == 1 else "")

    def _named(self, number: str, currency: str, taken: "_Taken") -> str:
        found = [each for each in self._own if _has_whole(each, number)] or [
            each
            for each in self._own
            if any(same_number(digits, number) for digits in _DIGITS.findall(each.name) if digits != each.id)
            if _is_free(each.id, number, taken)
        ]
        return self._by_currency(found, currency) if len(found) > 1 else found[0].id if found else ""

    def _only(self, number: str, currency: str, taken: "_Taken") -> str:
        if not self._own:
            return BANK
        free = [each for each in self._own if not (number and _names_a_number(each))]
        free += [self.banks[BANK]] * self._built_in_is_used
        found = self._by_currency([each for each in free if _is_free(each.id, number, taken)], currency)
        return found if found != BANK or not number else ""

    def _by_currency(self, accounts: Sequence[Account], currency: str) -> str:
        fitting = [each.id for each in accounts if self._takes(each.id, currency)]
        return fitting[0] if len(fitting) == 1 else ""

    def _takes(self, account: str, currency: str) -> bool:
        name = self.banks[account].name if account in self.banks else ""
        return currency in (mentioned(name) or {currency}) and not (currency == "RUB" and "валютн" in name.casefold())

    @cached_property
    def _numbers(self) -> set[tuple[str, str]]:
        return {(each.number, each.account) for each in self.sources.values() if each.number and each.account}

    @cached_property
    def _built_in_is_said(self) -> bool:
        return any(each.said and each.account == BANK for each in self._stored)

    @cached_property
    def _built_in_is_used(self) -> bool:
        """Money on it makes it one more bank account, unless files with no number have always gone to another."""
        if self._built_in_is_said or any(each.account and not (each.said or each.number) for each in self._stored):
            return self._built_in_is_said
        query = "SELECT sum(amount) FROM lines WHERE currency IN (SELECT currency FROM entries) AND account = ?"
        return any(self._store.column(f"{query} GROUP BY currency", BANK))


_Taken = Iterable[tuple[tuple[str, str], str]]  # numbers and currencies, with their accounts


def _is_free(account: str, number: str, taken: _Taken) -> bool:
    return not number or all(its != account or not other or same_number(other, number) for (other, _), its in taken)


def _names_a_number(account: Account) -> bool:
    return bool(_A_NUMBER.search(f"{account.name} | {account.id}"))


def _has_whole(account: Account, number: str) -> bool:
    plain = _plain(number)
    return len(plain) >= _WHOLE and plain in re.sub(r"[^\w|]+", "", f"{account.name}|{account.id}".upper())
