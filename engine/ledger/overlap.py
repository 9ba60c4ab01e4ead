"""A journal may hold the same sales, costs and payments as a list of invoices or bills. Each is booked once."""

import json
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple

from engine.base import Note
from engine.base.money import money
from engine.formats.notes import naming
from engine.ledger import opening
from engine.ledger.journal import Ledger
from engine.ledger.names import fold
from engine.ledger.paid_directly import paid_directly
from engine.ledger.records import MANUAL, NOT_REVERSED, Document, DocumentKind, Entry, Line, side

PAID_WITHIN_DAYS = 90
LINK = "link:"  # then a document's id and a loose line's
MARK = "paid:"  # before the key of what takes off a document the part that its file calls paid
# A line on receivables or payables stands against income or costs, against a bank, or against something else.
# A `direct` one is a bank's, against income or costs, with no debt between.
LooseRole = Literal["trade", "paid", "other", "direct"]
_MANUAL_DEBTS = (
    "SELECT lines.date, lines.currency, amount, use, party, account, key FROM entries"
    " CROSS JOIN lines ON entry = entries.id CROSS JOIN ledger_accounts ON ledger_accounts.id = account"
    f" WHERE key GLOB '{MANUAL}*' AND use IN ('receivable', 'payable') AND document IS NULL"
    " AND key NOT IN (SELECT entry FROM documents_in_journal)"
    f" AND {NOT_REVERSED}"
)


class Loose(NamedTuple):
    kind: DocumentKind
    role: LooseRole
    reference: str  # a document's folded number, or its id in the other program
    party: int | None
    date: str
    currency: str
    account: str
    amount: int
    entry: str  # its key


def within(amount: int, balance: int) -> int:
    """The part of a line's `amount` that takes `balance` towards zero, and no further."""
    return max(min(amount, max(-balance, 0)), min(-balance, 0))


class Overlap:
    """Make it in the transaction that imports, before anything is booked."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._db = ledger, ledger.store.db.conn
        self._before = self._db.execute(
            "SELECT (SELECT coalesce(max(id), 0) FROM loose_lines), (SELECT coalesce(max(id), 0) FROM documents)"
        ).fetchone()
        self.shared = 0
        self.within: list[str] = []  # the numbers of documents that the opening balances hold
        self.owed: dict[tuple[str, str, date], int] = {}  # by kind, number and day: what a file calls still unpaid
        self._beyond: dict[int, int] = {}  # by document, the part of it that they have no room for
        self._left_over: list[Note] = []

    def keep(self, lines: list[Loose]) -> None:
        self._db.executemany("INSERT INTO loose_lines VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", lines)

    def shared_ids(self) -> set[int]:
        return {document for (document,) in self._db.execute("SELECT document FROM documents_in_journal")}

    def share(self, document: int, entry: str) -> None:
        self._db.execute("INSERT INTO documents_in_journal VALUES (?, ?)", [document, entry])
        self.shared += 1

    def weigh(self, documents: Sequence[Document]) -> None:
        """Call with a list's new documents before they are booked: credit notes make room for those before them."""
        if not (found := self._opening) or not (old := [each for each in documents if found.carries(each)]):
            return
        held, currency = opening.Held(self._ledger.store, found.day), self._ledger.currency
        for kind in dict.fromkeys(each.kind for each in old):
            owed = {e.id: self.owed.get((kind, e.number, e.date), e.amount) for e in old if e.kind == kind}
            own = {each.id: owed[each.id] for each in old if (each.kind, each.currency) == (kind, currency)}
            excess = sum(own.values()) - max(held.unlisted(kind, currency), 0)
            parts = opening.beyond(own, excess)
            # A foreign one's worth differs with the rate, so any room will do for it.
            foreign = [e for e in old if e.id not in own and owed.get(e.id) == e.amount > 0 and excess >= 0]
            self._beyond |= parts | {each.id: each.amount for each in foreign}
            if parts:
                numbers = [each.number for each in old if each.id in parts]
                self._left_over.append(opening.left_over(found.day, money(excess, currency), numbers))
            self._left_over += [opening.left_over(found.day, money(e.amount, e.currency), [e.number]) for e in foreign]

    def against(self, document: Document, whole: int, own: Sequence[Line]) -> list[Line]:
        """The lines opposite a new document's debt: its `own`, as far as nothing has raised that debt already."""
        if not (carried := self._carried(document, whole)):
            return list(own)
        if not (part := -side(document.kind) * self._beyond.get(document.id, 0)):
            return [carried]
        return [carried.but(amount=carried.amount - part), *opening.scaled(own, part)]

    def _carried(self, document: Document, whole: int) -> Line | None:
        """Where a journal has raised this debt already, the line that hands it over to the document."""
        facts = _facts(document) | {"amount": side(document.kind) * whole}
        query = (
            "SELECT id, account, party, entry FROM loose_lines INDEXED BY {} AND amount = :amount AND kind = :kind"
            " AND currency = :currency AND role IN ('trade', 'other') AND coalesce(party, :party) = :party"
            " ORDER BY party IS NULL, id LIMIT 1"
        )
        searches = (
            "loose_lines_by_reference WHERE reference != '' AND reference = :number"
            " AND abs(julianday(date) - julianday(:date)) <= :days",
            "loose_lines_by_amount WHERE date = :date",
        )
        found = next((row for each in searches for row in self._db.execute(query.format(each), facts).fetchall()), None)
        if not found:
            return self._typed(document, whole)
        self._beyond.pop(document.id, None)
        (line,) = self._db.execute("DELETE FROM loose_lines WHERE id = ? RETURNING *", [found[0]]).fetchall()
        self._db.execute("INSERT INTO carried_lines VALUES (?, ?)", [document.id, json.dumps(line)])
        self.share(document.id, found[3])
        return Line(account=found[1], amount=-side(document.kind) * document.amount, party=found[2])

    def _typed(self, document: Document, whole: int) -> Line | None:
        """The same, where the debt is within the opening balances, or a manual entry has raised it."""
        has_room = self._beyond.get(document.id) != document.amount
        line, entry = self._opening.carries(document) if self._opening and has_room else None, ""
        facts = document.date.isoformat(), document.currency, side(document.kind) * whole
        for party in () if line else (document.party_id, None):
            if raised := self._manual.get((*facts, opening.CONTROL_USE[document.kind], party)):
                account, entry = raised.pop()
                self._beyond.pop(document.id, None)
                line = Line(account=account, amount=-side(document.kind) * document.amount, party=party)
                break
        if line:
            self._db.execute("INSERT INTO carried_lines VALUES (?, ?)", [document.id, opening.WITHIN])
            self._db.execute("INSERT INTO documents_in_journal VALUES (?, ?)", [document.id, entry])
            self.shared += bool(entry)
            self.within += [] if entry else [document.number]
        return line

    @cached_property
    def _opening(self) -> opening.Opening | None:
        return opening.in_force(self._ledger.store)

    @cached_property
    def _manual(self) -> dict[tuple[object, ...], list[tuple[str, str]]]:
        found: dict[tuple[object, ...], list[tuple[str, str]]] = {}
        for *facts, account, key in self._db.execute(_MANUAL_DEBTS):
            found.setdefault(tuple(facts), []).append((account, key))
        return found

    def notes(self) -> list[Note]:
        return naming(
            "These are dated up to the opening balances, and so are taken as a part of them, with no income or cost:"
            " {names} ({count} in all).",
            self.within,
        )

    def settlements(self, document: Document, source: str) -> list[Entry]:
        """Entries that set against a new document the payments that named it before it came."""
        found = self._db.execute(
            "SELECT id, date, account, party, amount FROM loose_lines WHERE reference != ''"
            " AND reference IN (:number, :source) AND kind = :kind AND currency = :currency AND role != 'direct'"
            " AND (reference = :source OR coalesce(party, :party) = :party"
            "  AND julianday(date) >= julianday(:date) - :days) ORDER BY date, id",
            _facts(document) | {"source": source},
        ).fetchall()
        entries, balance = [], side(document.kind) * document.amount
        for number, day, account, party, amount in found:
            if part := within(amount, balance):
                balance += part
                self._db.execute("UPDATE loose_lines SET amount = amount - ? WHERE id = ?", [part, number])
                when = max(date.fromisoformat(day), document.date)
                against = Line(account=account, amount=-part, party=party)
                entries.append(self.link(f"{LINK}{document.id}:{number}", document, when, against))
        return entries

    def give_back(self, documents: Iterable[int], entries: Iterable[Entry]) -> None:
        """Undoes `against` and `settlements` for documents that are taken back, so that others can have those lines."""
        for document in documents:
            query = "DELETE FROM carried_lines WHERE document = ? RETURNING line"
            for (line,) in self._db.execute(query, [document]).fetchall():
                if line != opening.WITHIN:
                    self._db.execute("INSERT INTO loose_lines VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", json.loads(line))
                self._db.execute("DELETE FROM documents_in_journal WHERE document = ?", [document])
        parts = [(each.lines[0].amount, each.key.rpartition(":")[2]) for each in entries if each.key.startswith(LINK)]
        self._db.executemany("UPDATE loose_lines SET amount = amount + ? WHERE id = ?", parts)

    def link(self, key: str, document: Document, day: date, against: Line) -> Entry:
        """Settles a part of the document from a line that names none, so that receivables or payables stay the same."""
        own = Line(account=document.control, amount=-against.amount, party=document.party_id, document=document.id)
        day, lines = self._ledger.periods.first_open(day), (own, against)
        return Entry(key=key, date=day, currency=document.currency, kind="link", memo=document.number, lines=lines)

    def doubts(self) -> list[Note]:
        """What this import may have booked a second time, where no entry is the same as a document."""
        loose = [
            (number, Loose(*rest))
            for number, *rest in self._db.execute(
                "SELECT * FROM loose_lines WHERE role IN ('trade', 'direct') AND (amount > 0) = (kind = 'invoice')"
                " AND amount"
            )
        ]
        documents = self._db.execute(
            "SELECT id, kind, number, party, date, currency, raised FROM standing_documents"
            " WHERE ? AND id NOT IN (SELECT document FROM documents_in_journal) ORDER BY id",
            [bool(loose)],
        ).fetchall()
        in_month = {(each.kind, each.date[:7]): number for number, each in loose if each.role == "trade"}
        direct: dict[tuple[object, ...], list[tuple[int, Loose]]] = {}
        for number, each in loose:
            if each.role == "direct":
                direct.setdefault((each.kind, each.currency, each.amount), []).append((number, each))
        months, numbers = set(), []
        for document, kind, number, party, day, currency, raised in documents:
            old = self._before[0] if document <= self._before[1] else 0
            if in_month.get((kind, day[:7]), 0) > old:
                months.add(day[:7])
            if any(
                line > old
                and (each.party == party or each.reference == fold(number))
                and 0 <= (date.fromisoformat(each.date) - date.fromisoformat(day)).days <= PAID_WITHIN_DAYS
                for line, each in direct.get((kind, currency, raised), ())
            ):
                numbers.append(number)
        excess = (
            self._opening.excess(self._ledger.store, self._ledger.currency) if self.within and self._opening else []
        )
        twice = naming(
            "Both the journal and the invoices or bills book sales or costs in {names} ({count} in all), and their"
            " dates and sums differ. If they are the same business, it is counted twice.",
            sorted(months),
        ) + naming(
            "The journal books the payment of {names} ({count} in all) straight to income or costs, as the invoice or"
            " bill does too. If it is the same business, it is counted twice.",
            numbers,
        )
        twice += naming(
            "A payment that fits {names} ({count} in all) is already booked straight to income or costs. If it is the"
            " same business, it is counted twice: reverse that payment, and match it to the invoice or bill.",
            [each.number for each in paid_directly(self._ledger.store, self._before[1])],
        )
        return twice + self._left_over + excess


def _facts(document: Document) -> dict[str, object]:
    return {
        "kind": document.kind,
        "currency": document.currency,
        "party": document.party_id,
        "date": document.date.isoformat(),
        "number": fold(document.number),
        "days": PAID_WITHIN_DAYS,
    }
