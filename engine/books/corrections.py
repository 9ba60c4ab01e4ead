"""Entries that were booked wrongly, each with the entry that would put it right. A signed batch posts those."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, partial
from typing import Literal

from engine.base import ConflictError, InputError, Money, Note, Person, RefusedError, Role, Value
from engine.base.money import money
from engine.books.reconciliation.misplaced import misplaced
from engine.core import Core, Service, needs
from engine.ledger.chart import BUILT_IN
from engine.ledger.invoices import READERS, Invoices, entry_key
from engine.ledger.journal import Ledger
from engine.ledger.records import DOCUMENT, NOT_REVERSED, TAX_CORRECTION, Document, Entry, Line, netted, side
from engine.ledger.translation import Translator
from engine.ledger.vat_accounts import FORMER, SETTING, is_vat, vat_account
from engine.payments.batches.data import BatchItem, entries_of
from engine.payments.batches.service import Batches, BatchRow

# The tax is booked as income or a cost; it is on another account; the totals lack a foreign entry;
# a payment is on another bank account than its statement's.
CorrectionKind = Literal["tax_unsplit", "tax_misplaced", "no_worth", "wrong_bank"]
# Each document's tax by account, with its corrections. QuickBooks and a journal have placed the tax of theirs.
_BOOKED_TAX = (
    "SELECT document_taxes.document, account, sum(amount) FROM document_taxes"
    f" CROSS JOIN entries ON key = '{DOCUMENT}' || document_taxes.document"
    f"  OR key BETWEEN '{TAX_CORRECTION}{DOCUMENT}' || document_taxes.document || '#'"
    f"   AND '{TAX_CORRECTION}{DOCUMENT}' || document_taxes.document || '$'"
    " CROSS JOIN lines ON entry = entries.id"
    f" WHERE {NOT_REVERSED} AND document_taxes.document"
    "  NOT IN (SELECT document FROM documents_in_journal UNION SELECT document FROM document_sources) GROUP BY 1, 2"
)


class Correction(Value):
    kind: CorrectionKind
    key: str  # of the entry that is wrong
    date: date
    what: str
    amount: Money  # the tax, or the foreign sum
    entries: tuple[Entry, ...] = ()
    problem: Note | None = None  # what must be given first, where there are no entries
    batch: str = ""  # in which it waits for a signature


@dataclass(frozen=True)
class CorrectionList:
    items: list[Correction]
    accounts: dict[str, str]  # names by id
    digest: str


class Corrections(Service):
    def __init__(self, core: Core, ledger: Ledger, invoices: Invoices, batches: Batches) -> None:
        super().__init__(core)
        self.ledger, self.invoices, self.batches = ledger, invoices, batches

    @needs(*READERS)
    def listing(self, by: Person) -> CorrectionList:
        waiting = {item.entries[0].key: case for case, items in self.batches.waiting_items("correct") for item in items}
        translator = Translator(self.ledger)
        found = [*self._worths(translator), *tax_corrections(self.ledger, self.invoices, translator)]
        found += self._banks(translator)
        found = [each.but(batch=waiting.get(each.entries[0].key, "")) if each.entries else each for each in found]
        digest = hashlib.sha256("\n".join(each.model_dump_json() for each in found).encode()).hexdigest()
        return CorrectionList(found, self.ledger.chart.names(), digest)

    @needs(Role.BOOKKEEPER, atomic=True)
    def propose(self, by: Person, numbers: Sequence[int] = (), *, seen: str | None = None) -> BatchRow:
        """Those with these numbers in the list, the first being 1; by default all that can be made."""
        found = self.listing(by)
        if seen not in (None, found.digest):
            raise ConflictError("The corrections have changed since you looked. Read them again.")
        if unknown := [number for number in numbers if not 0 < number <= len(found.items)]:
            raise InputError("There is no correction {number}.", number=unknown[0])
        wanted = [each for number, each in enumerate(found.items, 1) if number in numbers or not numbers]
        if not (items := [BatchItem(entries=each.entries) for each in wanted if each.entries and not each.batch]):
            raise RefusedError("No correction is ready to send. The list says what each still needs.")
        if numbers:
            try:
                self.ledger.check(entries_of(items))
            except InputError:
                raise InputError("This correction builds on an earlier one in the list. Send them together.") from None
        return self.batches.propose(by, "correct", items)

    def _worths(self, translator: Translator) -> Iterator[Correction]:
        left = [each.entry for each in self.ledger.untranslated()]
        made = {each.key: translator.translate(each) for each in left}
        for entry in left:
            # An invoice with no rate of its own comes with its payment.
            if made[entry.key] or not translator.is_translated(entry.key):
                gross = money(sum(max(line.amount, 0) for line in entry.lines), entry.currency)
                lacks = Note("Give a rate of {currency} for {day}.", currency=entry.currency, day=entry.date)
                found = Correction(kind="no_worth", key=entry.key, date=entry.date, what=entry.memo, amount=gross)
                yield found.but(entries=tuple(made[entry.key])) if made[entry.key] else found.but(problem=lacks)

    def _banks(self, translator: Translator) -> Iterator[Correction]:
        for key, entry in misplaced(self.ledger):
            amount = money(sum(max(line.amount, 0) for line in entry.lines), entry.currency)
            found = Correction(kind="wrong_bank", key=key, date=entry.date, what=entry.memo, amount=amount)
            yield found.but(entries=translator.complete([entry.but(date=self.ledger.periods.first_open(entry.date))]))


def tax_corrections(ledger: Ledger, invoices: Invoices, translator: Translator) -> Iterator[Correction]:
    chosen = {*ledger.store.setting(SETTING, {}).values(), *ledger.store.setting(FORMER, {})}
    holders = {e.id for e in ledger.chart.accounts() if is_vat(e) or e.use == "taxes" or e.id in chosen}
    booked: dict[int, Counter[str]] = {}
    for document, account, amount in ledger.store.db.execute(_BOOKED_TAX):
        booked.setdefault(document, Counter()).update({account: amount} if account in holders else {})
    taker = cache(partial(vat_account, ledger.chart))
    for document in invoices.items(booked).values():
        held, tax = booked[document.id], -side(document.kind) * document.tax
        # What is on a built-in account moves once the chart has its own. What is on the chart's own stays.
        lines = [Line(account=key, amount=-amount) for key, amount in held.items() if key.startswith(BUILT_IN)]
        unsplit, problem = tax - held.total(), None
        if document.cancelled or not (unsplit or any(line.amount for line in lines)):
            continue
        lines.append(Line(account=document.account, amount=-unsplit, memo=document.memo))
        try:
            lines.append(Line(account=taker(document.kind), amount=-sum(line.amount for line in lines)))
        except InputError as doubt:
            problem = Note.of(doubt)
        if problem or (lines := netted(lines)):
            yield Correction(
                kind="tax_unsplit" if unsplit else "tax_misplaced",
                key=entry_key(document.id),
                date=document.date,
                what=f"{document.number} · {document.party}",
                amount=money(document.tax, document.currency),
                entries=() if problem else translator.complete([_entry(ledger, document, lines)]),
                problem=problem,
            )


def _entry(ledger: Ledger, document: Document, lines: Sequence[Line]) -> Entry:
    return Entry(
        key=ledger.next_key(TAX_CORRECTION + entry_key(document.id)),
        date=ledger.periods.first_open(document.date),
        currency=document.currency,
        kind="correction",
        memo=document.number,
        lines=tuple(line.but(party=document.party_id) for line in lines),
    )
