"""Which customers a payment may be from, and by what sign."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from engine.formats.bank.statement import Movement
from engine.ledger.records import OpenItem
from engine.payments.matching import OWN
from engine.payments.matching.names import Name, alike, is_cut, read_name
from engine.payments.records import KnownPayer

MAX_READ, MAX_WORDS = 300, 4  # characters of a reference in which a name of up to so many words is looked for
COMPARED = 60  # names, at most, for one payer that is spelt like no customer


def _bare(number: str) -> str:
    """Banks write zeros or a word where they have no number."""
    bare = "".join(filter(str.isalnum, number)).upper()
    return bare if any(digit in bare for digit in "123456789") else ""


def _stems(name: Name) -> set[str]:
    return {stem for word in name.words if len(word) > 1 for stem in (word, word[:4])} | {"".join(name.words)[:4]}


class Payers:
    def __init__(self, items: Sequence[OpenItem], known: Iterable[KnownPayer]) -> None:
        self._read = cache(read_name)
        self._identify = cache(self._look_up)
        self._parties: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._taxed = {item.party for item in items if _bare(item.tax_id)}
        for party, tax_id, account in {(item.party, item.tax_id, item.bank_account) for item in items}:
            name = self._read(party)
            signs = {"tax_id": _bare(tax_id), "account": _bare(account), "name": name.spelling, "spelling": name.sound}
            for sign in (*signs.items(), *(("stem", stem) for stem in _stems(name))):
                self._parties[sign].add(party)
        for counterparty, account, party in {(each.counterparty, each.bank_account, each.party) for each in known}:
            self._parties["known_account", _bare(account)].add(party)
            self._parties["known_name", self._read(counterparty).spelling].add(party)

    def of(self, movement: Movement, writer: str = "") -> dict[str, str]:
        """Each customer with the code of the best sign for them. `writer` is the one whose reference it has."""
        found = self._identify(movement.counterparty, _bare(movement.bank_account), _bare(movement.tax_id))
        if not OWN.isdisjoint(found.values()):
            return found
        told = dict.fromkeys(self._named_in(movement.reference), "named")
        if told := told or ({writer: "known_reference"} if writer else {}):
            # What this payment says outweighs whom its payer has paid for before.
            return {party: sign for party, sign in found.items() if sign != "known_payer"} | told
        return found

    def _named_in(self, reference: str) -> set[str]:
        """The one customer whose whole name is there, as in "on behalf of". A single word may be an everyday one."""
        words = read_name(reference[:MAX_READ]).words
        for size in range(MAX_WORDS, 1, -1):
            spans = (" ".join(sorted(words[at : at + size])) for at in range(len(words) - size + 1))
            if found := {party for span in spans for party in self._having("spelling", span)}:
                return found if len(found) == 1 else set()
        return set()

    def _having(self, sign: str, value: str) -> set[str]:
        return self._parties.get((sign, value), set()) if value else set()

    def _look_up(self, counterparty: str, account: str, tax_id: str) -> dict[str, str]:
        name, found = self._read(counterparty), dict[str, str]()
        for sign, value in (("tax_id", tax_id), ("account", account)):
            # An account that many customers share is a payment service's.
            if not found and len(parties := self._having(sign, value)) == 1:
                found = dict.fromkeys(parties, sign)
        for sign, value in (("name", name.spelling), ("spelling", name.sound)):
            if not found:
                found = self._named(self._having(sign, value), name, tax_id, sign)
        if not found:
            similar = self._similar(name)
            cut = {party for party in similar if is_cut(counterparty, party)}
            found = self._named(cut, name._replace(form=""), tax_id, "spelling") or dict.fromkeys(
                similar, "similar_name"
            )
        taught = self._having("known_account", account) or self._having("known_name", name.spelling)
        if len(taught) == 1 and found.get(party := min(taught)) not in OWN:
            found[party] = "known_payer"
        return found

    def _named(self, parties: set[str], name: Name, tax_id: str, sign: str) -> dict[str, str]:
        """A namesake with another legal form or tax number is only similar."""

        def differs(party: str) -> bool:
            form = self._read(party).form
            taxed_apart = tax_id and party in self._taxed and party not in self._having("tax_id", tax_id)
            return bool(taxed_apart or (form and name.form and form != name.form))

        some = sorted(parties)[:COMPARED]
        return {party: sign for party in some if not differs(party)} or dict.fromkeys(some, "similar_name")

    def _similar(self, name: Name) -> list[str]:
        """Compares only names that share a rare word or its start, so the cost does not grow with the customers."""
        near: set[str] = set()
        for _, stem in sorted((len(self._having("stem", stem)), stem) for stem in _stems(name)):
            if len(near) + len(parties := self._having("stem", stem)) <= COMPARED:
                near |= parties
        return [party for party in sorted(near) if alike(name, self._read(party))]
