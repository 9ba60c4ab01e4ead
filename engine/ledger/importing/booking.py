"""Books what the files hold, each thing after those that it names."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache

from engine.base import N_, InputError, Note
from engine.base.money import to_decimal
from engine.formats.notes import counted, naming
from engine.ledger.exporting.quickbooks import EXPORTED
from engine.ledger.importing.accounts import AccountBook
from engine.ledger.importing.entries import Entries
from engine.ledger.importing.parsed_books import ImportOutcome, Leg, Paper, ParsedFile, Tally, Voucher
from engine.ledger.importing.quickbooks_lists import with_accounts
from engine.ledger.importing.repeats import mark_of, sort_out
from engine.ledger.importing.sources import Booked
from engine.ledger.importing.statement_twins import without_twins
from engine.ledger.invoices import Invoices
from engine.ledger.journal import Ledger
from engine.ledger.names import fold
from engine.ledger.overlap import Overlap
from engine.ledger.records import ADJUSTING, Account, Document, DocumentRow, Line, side
from engine.ledger.vat_accounts import is_vat

LATE = N_(
    "{count} entry, of {first}, belongs to a month that is closed. If you go on, it is booked on {day}. To book it on"
    " its own day, reopen the month.",
    "{count} entries, from {first} to {last}, belong to months that are closed. If you go on, they are booked on {day}."
    " To book them on their own days, reopen the months.",
)


class Booking:
    """One import, within one transaction."""

    def __init__(
        self, ledger: Ledger, invoices: Invoices, files: Sequence[ParsedFile], waiting: Mapping[str, str]
    ) -> None:
        self._ledger, self._invoices = ledger, invoices
        self._files = [
            (found, Tally(found.file, found.kind, list(found.notes), listed=listed))
            for found, listed in with_accounts(files, self._ledger.store)
        ]
        self._accounts, self._overlap = AccountBook(self._ledger, waiting), Overlap(self._ledger)
        self._party = cache(self._ledger.parties.ensure)
        self._outcome = ImportOutcome([tally for _, tally in self._files], [found.coverage for found in files])
        self._changed: list[str] = []
        self._held: dict[int, bool] = {}
        self._relied: set[str] = set()

    def run(self) -> Booked:
        outcome, ledger = self._outcome, self._ledger
        for found, tally in self._files:
            self._lists(found, tally)
        vouchers = [each for found, tally in self._files for each in self._new_vouchers(found, tally)]
        vouchers, twins = without_twins(ledger, self._accounts.find, vouchers)
        outcome.notes += twins
        ledger.currencies.state({key: voucher.rate for key, voucher in vouchers})
        vouchers.sort(key=lambda each: each[1].date)
        first_open = ledger.periods.first_open(date.min)
        if late := [voucher.date for _, voucher in vouchers if voucher.date < first_open]:
            outcome.doubts.append(Note(LATE, count=len(late), first=late[0], last=late[-1], day=first_open))
        # A journal's own sales and costs go first, so that invoices and bills find them. Payments need those to exist.
        first = self._entries()
        later = []
        for key, voucher in vouchers:
            if voucher.source or any(self._accounts.find(leg.account).use == "bank" for leg in voucher.legs):
                later.append((key, voucher))
            else:
                first.add(key, voucher)
        first.post()
        papers = [(tally, *each) for found, tally in self._files for each in self._papers(found, tally)]
        second = self._entries()
        for key, voucher in later:
            second.add(key, voucher)
        second.post()
        for tally, paper, document, tells_tax in papers:
            if (second.mark_paid(paper, document) or tells_tax) and not self._held[document.id]:
                tally.updated, tally.known = tally.updated + 1, tally.known - 1
        second.post()
        outcome.currency = ledger.currency
        self._tell(first.overpaid + second.overpaid, second)
        return Booked(outcome, list(self._held.items()), len(self._changed), sorted(self._relied))

    def _entries(self) -> Entries:
        return Entries(self._ledger, self._invoices, self._accounts, self._overlap, self._party)

    def _lists(self, found: ParsedFile, tally: Tally) -> None:
        for place, named in found.accounts:
            with found.naming(place):
                defined = self._accounts.define(named)
            tally.accounts += defined == "added"
            tally.changed += defined == "changed"
        for kind, name in found.parties:
            tally.parties += not self._ledger.parties.find(kind, name)
            self._party(kind, name)
        tally.known = len(found.accounts) + len(found.parties) - tally.accounts - tally.changed - tally.parties

    def _account(self, found: ParsedFile, leg: Leg, place: int | str) -> Account:
        if account := self._accounts.found.get(leg.account):
            return account
        with found.naming(leg.place or place):
            return self._accounts.find(leg.account)

    def _new_vouchers(self, found: ParsedFile, tally: Tally) -> list[tuple[str, Voucher]]:
        if not found.vouchers:
            return []
        query = f"SELECT ? || id, date FROM entries WHERE {ADJUSTING} OR reverses IS NOT NULL"
        ours = set(self._ledger.store.db.execute(query, [EXPORTED]))
        vouchers = [each for each in found.vouchers if (each.number, each.date.isoformat()) not in ours]
        tally.known += len(found.vouchers) - len(vouchers)
        marks = [mark_of(v, [self._account(found, leg, v.place).id for leg in v.legs]) for v in vouchers]
        repeats = sort_out(self._ledger.store, vouchers, marks)
        tally.entries, tally.known = len(repeats.new), tally.known + repeats.known
        _cover(tally, [voucher.date for _, voucher in repeats.new])
        self._changed += repeats.changed
        self._relied |= repeats.relied
        self._outcome.doubts += naming(
            "The books hold entries {names} ({count} in all) under the same number and day, with other lines. If you"
            " go on, both versions count.",
            repeats.renewed,
        )
        self._outcome.doubts += naming(
            "The books have the same sum on the same day from another kind of file: {names} ({count} in"
            " all). If it is the same business, it is counted twice.",
            [
                f"{each.date} {to_decimal(sum(max(leg.amount, 0) for leg in each.legs), each.currency)}"
                for each in repeats.doubled
            ],
        )
        tally.notes += counted(
            "{count} entry is added, though only the number or the words are new.",
            "{count} entries are added, though only the number or the words are new.",
            repeats.alike,
        )
        return [(f"import:{number}", voucher) for number, voucher in repeats.new]

    def _papers(self, found: ParsedFile, tally: Tally) -> list[tuple[Paper, Document, bool]]:
        """Each with its document, and whether it tells a tax that the books lacked."""
        if not found.papers:
            return []
        sources = self._invoices.sources()
        papers = [each for each in found.papers if each.row.amount or each.row.source in sources]
        self._changed += [each.row.number for each in papers if not each.row.amount]  # voided since
        papers = [each for each in papers if each.row.amount]
        rows = [self._row(found, paper) for paper in papers]
        self._overlap.owed |= {(each.row.kind, each.row.number, each.row.date): each.owed for each in papers}
        try:
            result = self._invoices.book(rows, self._overlap)
        except InputError as error:
            place = next((each.place for each in papers if each.row.number == error.values.get("number")), None)
            if place is None:
                raise
            with found.naming(place):
                raise
        tally.documents = len(result.new)
        tally.notes += result.notes
        tally.known += len(rows) - len(result.new) - len(result.changed)
        _cover(tally, [document.date for document, _ in result.new])
        self._changed += result.changed
        self._held = {each.id: False for each in result.held if each} | self._held
        self._held |= {document.id: True for document, _ in result.new}
        told = zip(papers, rows, result.held, strict=True)
        return [(paper, held, bool(row.tax and not held.tax)) for paper, row, held in told if held]

    def _row(self, found: ParsedFile, paper: Paper) -> DocumentRow:
        lines = []
        for leg in paper.legs:
            account = self._account(found, leg, paper.place)
            if account.use in ("receivable", "payable", "bank") and not paper.row.source:
                with found.naming(leg.place or paper.place):
                    raise InputError("Name its income or expense account, not {account}.", account=account.name)
            customer = self._party("customer", leg.party) if fold(leg.party) else None
            lines.append(Line(account=account.id, amount=leg.amount, party=customer, memo=leg.memo))
        control = self._account(found, Leg(paper.control, 0), paper.place).id if paper.control else ""
        main = max(lines, key=lambda line: abs(line.amount)).account
        by_id = self._accounts.by_id
        taxed = [
            e for e in lines if e.account != main and (by_id[e.account].use == "taxes" or is_vat(by_id[e.account]))
        ]
        tax = paper.row.tax or -side(paper.row.kind) * sum(line.amount for line in taxed)
        return paper.row.but(tax=tax, lines=tuple(lines), control=control, account=main)

    def _tell(self, overpaid: list[str], payments: Entries) -> None:
        outcome = self._outcome
        outcome.doubts += naming(
            "The books hold {names} ({count} in all) with another name, date or sum. If you go on, they stay as they"
            " are.",
            list(dict.fromkeys(self._changed)),
        )
        outcome.doubts += naming(
            "More is paid on {names} ({count} in all) than was left to pay. If the books have these payments from a"
            " statement, they are counted twice.",
            overpaid,
        )
        outcome.doubts += self._overlap.doubts()
        kept, used = self._accounts.kept, {each.id for each in self._accounts.found.values()}
        outcome.doubts += naming(
            "The files book to {names} ({count} in all), which their chart gives another use than a closed month"
            " has it for. If you go on, those lines count under the account's old name and use.",
            [f"{old.id} {old.name}" for old, new in kept if old.use != new.use and old.id in used],
        )
        outcome.notes += naming(
            "These accounts have entries in a closed month, so they keep their names and uses: {names} ({count} in"
            " all). To change them, reopen it first.",
            [f"{old.id} {old.name} ({new.name})" for old, new in kept],
        )
        outcome.notes += self._overlap.notes()
        outcome.notes += naming(
            "No chart had these accounts, so check their types: {names} ({count} in all).", self._accounts.unlisted
        )
        outcome.notes += counted(
            "{count} invoice or bill is in the journal too, and is booked once.",
            "{count} invoices or bills are in the journal too, and are booked once.",
            self._overlap.shared,
        )
        outcome.notes += counted(
            "{count} payment names an invoice or bill that the books lack, and is kept until it comes.",
            "{count} payments name an invoice or bill that the books lack, and are kept until it comes.",
            payments.unplaced,
        )
        outcome.notes += counted(
            "{count} payment names no invoice or bill, and so settles none.",
            "{count} payments name no invoice or bill, and so settle none.",
            payments.unnamed,
        )
        outcome.notes += counted(
            "{count} document is called paid, in whole or in part, with no imported payment that names it. That"
            " part is not overdue, but stays in receivables or payables until its payment is imported.",
            "{count} documents are called paid, in whole or in part, with no imported payment that names them."
            " That part is not overdue, but stays in receivables or payables until its payment is imported.",
            payments.marks,
        )


def _cover(tally: Tally, days: list[date]) -> None:
    if days := days + tally.days:
        tally.days = [min(days), max(days)]
