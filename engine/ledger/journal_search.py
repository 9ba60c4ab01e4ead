"""Finds the journal's entries by their words, amounts and days."""

from datetime import date
from decimal import Decimal

from engine.base import InputError, Value
from engine.base.money import MAX_DIGITS, places
from engine.ledger.trial_balance import period
from engine.store import Store

MAX_WORDS, MAX_TEXT = 10, 200
_WORD = (
    "(memo GLOB :{0} OR origin GLOB :{0} OR CAST(id AS TEXT) = :{0}_whole OR id IN (SELECT entry FROM lines"
    " WHERE memo GLOB :{0} OR party IN (SELECT id FROM parties WHERE name GLOB :{0})"
    " OR account IN (SELECT id FROM ledger_accounts WHERE name GLOB :{0} OR id = :{0}_whole)))"
)
_AMOUNT = "id IN (SELECT entry FROM lines GROUP BY entry HAVING max(abs(amount) = {0}) OR sum(max(amount, 0)) = {0})"


class Search(Value):
    words: str = ""  # each must be in the entry's or a line's words, a name, an account, or its number or batch
    amount: Decimal | None = None  # of a line, or of the whole entry
    since: date | None = None
    until: date | None = None


def find_entries(store: Store, search: Search) -> list[int]:
    """The latest day first."""
    if len(search.words) > MAX_TEXT or len(words := search.words.split()) > MAX_WORDS:
        raise InputError("Search for up to {limit} words.", limit=MAX_WORDS)
    first, last = period(search.since, search.until)
    where, values = ["date BETWEEN :first AND :last"], dict[str, object](first=str(first), last=str(last))
    for place, word in enumerate(words):
        where.append(_WORD.format(name := f"word{place}"))
        values |= {name: _pattern(word), f"{name}_whole": word}
    if (amount := search.amount) is not None:
        if not amount.is_finite() or amount.adjusted() >= MAX_DIGITS:
            return []
        codes = store.column("SELECT DISTINCT currency FROM entries")
        cases = "".join(f" WHEN :code{at} THEN :sum{at}" for at in range(len(codes)))
        where.append(_AMOUNT.format(f"CASE currency{cases} END" if codes else "0"))
        for at, code in enumerate(codes):
            minor = abs(amount).scaleb(places(code))
            values |= {f"code{at}": code, f"sum{at}": int(minor) if minor == int(minor) else None}
    query = f"SELECT id FROM entries WHERE {' AND '.join(where)} ORDER BY date DESC, id DESC"
    return [entry for (entry,) in store.db.execute(query, values)]


def _pattern(word: str) -> str:
    """SQLite knows the cases of Latin letters alone, so each letter lists its own."""

    def either(letter: str) -> str:
        alike = "еЕёЁ" if letter in "еЕёЁ" else letter + letter.swapcase()[0]
        return f"[{alike}]" if letter.isalpha() else f"[{letter}]" if letter in "*?[" else letter

    return f"*{''.join(map(either, word))}*"
