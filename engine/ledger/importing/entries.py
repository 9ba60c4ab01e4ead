"""Turns a file's entries into the ledger's, each line set against the invoice or bill that it concerns."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date

from engine.ledger.importing.accounts import AccountBook
from engine.ledger.importing.parsed_books import Leg, Paper, Voucher
from engine.ledger.invoices import Invoices, entry_key
from engine.ledger.journal import Ledger, postponed
from engine.ledger.names import PARTY_OF, fold
from engine.ledger.overlap import MARK, PAID_WITHIN_DAYS, Loose, LooseRole, Overlap, within
from engine.ledger.records import Account, Document, DocumentKind, Entry, Line, PartyKind, netted, side
from engine.ledger.translation import Translator

_DEBTS: dict[str, DocumentKind] = {"receivable": "invoice", "payable": "bill"}
_TRADE: dict[str, DocumentKind] = {"income": "invoice", "expense": "bill"}
# An account, a party, a reference, and whether it rises in an entry with a bank.
_Debt = tuple[str, int | None, str, bool]
_PartyId = Callable[[PartyKind, str], int]


class Entries:
    """Knows the documents as they are when it is made. Call `post` before they change."""

    def __init__(
        self, ledger: Ledger, invoices: Invoices, accounts: AccountBook, overlap: Overlap, party: _PartyId
    ) -> None:
        self._ledger, self._db = ledger, ledger.store.db.conn
        self._accounts, self._overlap, self._party = accounts, overlap, party
        held = {each.id: each for each in invoices.every() if not each.cancelled}
        self._balances = {each.id: side(each.kind) * each.open for each in held.values()}
        self._named: dict[str, list[Document]] = defaultdict(list)
        self._dated: dict[tuple[date, int], list[Document]] = defaultdict(list)
        self._shared = overlap.shared_ids()
        for each in held.values():
            self._named[fold(each.number)].append(each)
            self._dated[each.date, side(each.kind) * each.amount].append(each)
        self._sources = {source: held[number] for source, number in invoices.sources().items() if number in held}
        self._marked = {row[0]: row[1:] for row in self._db.execute("SELECT * FROM marked_paid")}
        self._entries: list[Entry] = []
        self._loose: list[Loose] = []
        self.overpaid: list[str] = []
        self.unplaced = self.unnamed = self.marks = 0

    def add(self, key: str, voucher: Voucher) -> None:
        accounts = [self._accounts.find(leg.account) for leg in voucher.legs]
        debt = next((_DEBTS[each.use] for each in accounts if each.use in _DEBTS), None)
        trade = next((_TRADE[each.type] for each in accounts if each.type in _TRADE), None)
        by_bank = any(each.use == "bank" for each in accounts)
        names = {leg.party for leg in voucher.legs if leg.party and not leg.party_kind}
        sole = names.pop() if len(names) == 1 else ""
        legs = voucher.legs
        if trade == "bill" and not debt and self._is_customers_money(sole, legs, accounts):
            trade, legs = "invoice", [leg._replace(party=sole, party_kind="customer") for leg in legs]
        lines: list[Line] = []
        debts: dict[_Debt, list[Line]] = defaultdict(list)
        for leg, account in zip(legs, accounts, strict=True):
            line = self._line(leg, account, sole, debt or trade, voucher.memo)
            reference = leg.reference if voucher.source else fold(leg.reference)
            if account.use in _DEBTS:
                raises = by_bank and side(_DEBTS[account.use]) * line.amount > 0  # a sale entered with its payment
                debts[account.id, line.party, reference, raises].append(line)
                continue
            lines.append(line)
            if account.use == "bank" and trade and not debt and not voucher.source and (line.party or reference):
                self._keep(key, trade, "direct", reference, voucher, line)
        role: LooseRole = "paid" if by_bank or voucher.source else "trade" if trade else "other"
        shared = self._overlap.shared
        for (_, _, reference, raises), parts in debts.items():
            total = parts[0].but(amount=sum(part.amount for part in parts))
            own: LooseRole = "trade" if raises and trade == debt and not voucher.source else role
            lines += self._debt(key, total, reference, own, voucher) if total.amount else parts
        if self._overlap.shared > shared:
            lines = netted(lines)
        if lines:
            memo = " · ".join(filter(None, (voucher.number, voucher.memo))) or voucher.source.replace(":", " ")
            self._entries.append(
                Entry(
                    key=key, date=voucher.date, currency=voucher.currency, kind="journal", memo=memo, lines=tuple(lines)
                )
            )

    def mark_paid(self, paper: Paper, document: Document) -> bool:
        """Takes off a document what its file calls paid, and no imported payment has settled, if there is any."""
        balance = self._balances.get(document.id, 0)
        if part := within(side(document.kind) * paper.owed - balance, balance):
            self._balances[document.id] += part
            self._marked[document.id] = (self._marked.get(document.id, (0,))[0] - part, paper.as_of.isoformat())
            (count, last) = self._db.execute(
                "SELECT count(*), max(date) FROM lines WHERE document = ?", [document.id]
            ).fetchone()
            against = Line(account=document.control, amount=-part, party=document.party_id)
            key = f"{MARK}{document.id}:{count}:{balance}"
            self._entries.append(self._overlap.link(key, document, date.fromisoformat(last), against))
            self.marks += 1
        return bool(part)

    def post(self) -> None:
        ledger, first_open = self._ledger, self._ledger.periods.first_open(date.min)
        valued = Translator(ledger).complete(self._entries) if ledger.currencies.is_chosen else self._entries
        ledger.post([postponed(entry, first_open) for entry in valued])
        self._overlap.keep(self._loose)
        self._db.executemany(
            "REPLACE INTO marked_paid VALUES (?, ?, ?)", [(n, *row) for n, row in self._marked.items()]
        )
        self._entries, self._loose = [], []

    def _line(self, leg: Leg, account: Account, sole: str, about: DocumentKind | None, memo: str) -> Line:
        """A customer on a cost means that it is to be passed on, so only the file can put one there."""
        name, kind = leg.party or sole, _DEBTS.get(account.use) or about
        whose = leg.party_kind or (PARTY_OF[kind] if kind else None)
        if account.type == "expense" and whose == "customer" and not leg.party_kind:
            whose = None
        party = self._party(whose, name) if whose and fold(name) else None
        words = ("" if party else leg.party, "" if leg.memo == memo else leg.memo)
        return Line(account=account.id, amount=leg.amount, party=party, memo=" · ".join(filter(None, words)))

    def _is_customers_money(self, name: str, legs: list[Leg], accounts: list[Account]) -> bool:
        """Money in that was credited to a cost, from someone who has only ever bought. It is no vendor's refund."""
        find = self._ledger.parties.find
        debited = {account.use for leg, account in zip(legs, accounts, strict=True) if leg.amount > 0}
        return bool(name and debited == {"bank"} and find("customer", name) and not find("vendor", name))

    def _debt(self, key: str, line: Line, reference: str, role: LooseRole, voucher: Voucher) -> list[Line]:
        kind = _DEBTS[self._accounts.by_id[line.account].use]
        if role != "paid" and (raised := self._raised(kind, line, reference or fold(voucher.number), voucher)):
            # The document has booked this. Only what the journal books otherwise is left to post.
            self._shared.add(raised.id)
            self._overlap.share(raised.id, key)
            own = self._ledger.read([booked := entry_key(raised.id)])[booked].entry.lines
            return [each.but(amount=-each.amount) for each in own if each.document is None]
        document = self._settled(kind, line, reference, voucher)
        if not document:
            self.unplaced += bool(reference) and role == "paid"
            self.unnamed += not reference and role == "paid" and not voucher.source and bool(self._balances)
            self._keep(key, kind, role, reference or (fold(voucher.number) if role != "paid" else ""), voucher, line)
            return [line]
        marked, as_of = self._marked.get(document.id, (0, ""))
        awaited = within(line.amount, marked) if voucher.date.isoformat() <= as_of else 0
        if awaited:
            self._marked[document.id] = (marked + awaited, as_of)
        part = within(line.amount - awaited, self._balances[document.id])
        self._balances[document.id] += part
        if awaited + part != line.amount:
            self.overpaid.append(document.number)
        line = line.but(account=document.control, party=document.party_id, memo=line.memo or document.number)
        parts = (line.but(amount=part, document=document.id), line.but(amount=line.amount - part))
        return [each for each in parts if each.amount]

    def _raised(self, kind: DocumentKind, line: Line, number: str, voucher: Voucher) -> Document | None:
        for each in (*self._named.get(number, ()), *self._dated.get((voucher.date, line.amount), ())):
            if (
                each.id not in self._shared
                and line.party in (None, each.party_id)
                and (each.kind, each.currency, side(kind) * each.amount) == (kind, voucher.currency, line.amount)
                and abs((each.date - voucher.date).days) <= PAID_WITHIN_DAYS
            ):
                return each
        return None

    def _settled(self, kind: DocumentKind, line: Line, reference: str, voucher: Voucher) -> Document | None:
        """Of several with the number, the latest that had been issued. Several parties' are left alone."""
        if voucher.source:
            named = [self._sources[reference]] if reference in self._sources else []
        else:
            named = [each for each in self._named.get(reference, ()) if line.party in (None, each.party_id)]
        named = [
            each
            for each in named
            if (each.kind, each.currency) == (kind, voucher.currency) and side(kind) * each.amount * line.amount < 0
        ]
        if len({each.party_id for each in named}) != 1:
            return None
        return max(named, key=lambda each: (each.date <= voucher.date, bool(self._balances[each.id]), each.date))

    def _keep(
        self, key: str, kind: DocumentKind, role: LooseRole, reference: str, voucher: Voucher, line: Line
    ) -> None:
        day = voucher.date.isoformat()
        self._loose.append(
            Loose(kind, role, reference, line.party, day, voucher.currency, line.account, line.amount, key)
        )
