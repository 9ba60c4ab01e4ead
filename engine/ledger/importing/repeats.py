"""Which of a file's entries the books have already. Two equal entries in one file are two entries."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.ledger.importing.parsed_books import Voucher
from engine.ledger.names import fold
from engine.store import Store

_LAST_KEY = "SELECT max(CAST(substr(key, 8) AS INTEGER)) FROM entries WHERE key GLOB 'import:*'"


class Mark(NamedTuple):
    date: str
    source: str
    number: str
    content: str
    gross: str
    words: str


@dataclass
class Repeats:
    new: list[tuple[int, Voucher]] = field(default_factory=list)  # each with its number among all imported ones
    known: int = 0
    changed: list[str] = field(default_factory=list)  # the same id with other content: left as they were
    renewed: list[str] = field(default_factory=list)  # the same number and day with other content: added
    doubled: list[Voucher] = field(default_factory=list)  # the day and sum of one from the other kind of file: added
    relied: set[str] = field(default_factory=set)  # the contents of those that the books had
    alike: int = 0  # the same content under another number or memo: added


def mark_of(voucher: Voucher, accounts: Iterable[str]) -> Mark:
    sums: dict[tuple[str, bool], int] = defaultdict(int)
    for account, leg in zip(accounts, voucher.legs, strict=True):
        # A source names its entry, and a chart that comes later may give its lines other accounts.
        sums["" if voucher.source else account, leg.amount > 0] += leg.amount
    day = voucher.date.isoformat()
    words = fold("".join([voucher.memo, *sorted({leg.party for leg in voucher.legs})]))
    content = _hash(repr((day, voucher.currency, sorted(sums.items()))))
    gross = _hash(f"{day} {voucher.currency} {sum(abs(each) for each in sums.values())}")
    return Mark(day, voucher.source, voucher.number.lstrip("0"), content, gross, words and _hash(words))


def sort_out(store: Store, vouchers: Sequence[Voucher], marks: Sequence[Mark]) -> Repeats:
    """Remembers the new ones. Call in the transaction that posts them."""
    db, result = store.db.conn, Repeats()
    held = [
        Mark(*row) for row in db.execute("SELECT date, source, number, content, gross, words FROM imported_entries")
    ]
    sources = {each.source: each.content for each in held if each.source}
    free: dict[str, dict[str, list[Mark]]] = defaultdict(dict)  # by content, then by number
    for each in held:
        free[each.content].setdefault(each.number, []).append(each)
    rest = []
    for voucher, mark in zip(vouchers, marks, strict=True):
        if mark.source in sources:
            result.known += sources[mark.source] == mark.content
            result.changed += [str(voucher.place)] if sources[mark.source] != mark.content else []
        elif mark.source:
            sources |= {mark.source: mark.content} if voucher.legs else {}
            rest += [(voucher, mark)] if voucher.legs else []
        elif _claim(free.get(mark.content, {}), mark, exact=True):
            result.known += 1
        else:
            rest.append((voucher, mark))
    new = [(v, m) for v, m in rest if m.source or not _claim(free.get(m.content, {}), m, exact=False)]
    result.known += len(rest) - len(new)
    left = [each for numbers in free.values() for same in numbers.values() for each in same if not each.source]
    days, contents = {(each.date, each.number) for each in left if each.number}, {each.content for each in left}
    result.renewed = [voucher.number for voucher, mark in new if (mark.date, mark.number) in days and not mark.source]
    sums = {(each.gross, bool(each.source)) for each in held}
    result.doubled = [voucher for voucher, mark in new if (mark.gross, not mark.source) in sums]
    result.alike = sum(mark.content in contents for _, mark in new)
    relied = Counter(mark.content for mark in marks) - Counter(mark.content for _, mark in new)
    result.relied = relied.keys() & {each.content for each in held}
    # The entries of a reversed import keep their keys.
    last = max(store.value(_LAST_KEY) or 0, store.value("SELECT max(id) FROM imported_entries") or 0)
    result.new = [(number, voucher) for number, (voucher, _) in enumerate(new, last + 1)]
    rows = [(number, *mark) for number, (_, mark) in enumerate(new, last + 1)]
    db.executemany("INSERT INTO imported_entries VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
    return result


def _claim(free: dict[str, list[Mark]], mark: Mark, *, exact: bool) -> bool:
    """Takes a held entry out of `free`. Unless `exact`, a number or words that one export lacks are no difference."""
    for number in [mark.number] if exact else [""] if mark.number else free:
        for place, each in enumerate(free.get(number, ())):
            lacking = not exact and not (each.words and mark.words)
            if (exact and number) or each.words == mark.words or lacking:
                del free[number][place]
                return True
    return False


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
