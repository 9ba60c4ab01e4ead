"""QuickBooks Online's entities, as its API returns them."""

from collections import Counter
from datetime import date
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from engine.base import InputError, today
from engine.base.money import to_decimal, to_minor
from engine.formats.currencies import read_currency
from engine.formats.days import read_day
from engine.formats.notes import naming
from engine.formats.quickbooks import Record, lines_of, needed, read_records, ref_of, text_of
from engine.ledger.currencies import expect_rate
from engine.ledger.importing.account_words import evident_type, type_of, use_of
from engine.ledger.importing.accounts import QUICKBOOKS, UNDEPOSITED
from engine.ledger.importing.journal_table import expect_balance
from engine.ledger.importing.parsed_books import Leg, Named, Paper, Voucher
from engine.ledger.importing.quickbooks_lists import DISCOUNT, ITEM, RATE, SHIPPING, Item, Records, not_read, skipped
from engine.ledger.invoice_files import DEFAULTS
from engine.ledger.records import AccountType, DocumentKind, DocumentRow, side

_PAPERS: dict[str, tuple[DocumentKind, int]] = {
    "Invoice": ("invoice", 1),
    "CreditMemo": ("invoice", -1),
    "Bill": ("bill", 1),
    "VendorCredit": ("bill", -1),
}
_VOUCHERS = (
    "Payment",
    "BillPayment",
    "JournalEntry",
    "Purchase",
    "Deposit",
    "SalesReceipt",
    "RefundReceipt",
    "Transfer",
    "CreditCardPaymentTxn",
    "TaxPayment",
)
_READ = ("Account", "Customer", "Vendor", "Item", "TaxRate", "TaxAgency", *_PAPERS, *_VOUCHERS)
_NO_MONEY = ("SubTotalLineDetail", "DescriptionOnly", "DescriptionLineDetail", "TaxLineDetail")  # tax is read apart
_OWN: dict[DocumentKind, AccountType] = {"invoice": "income", "bill": "expense"}
_BANK, _RECEIVABLE, _PAYABLE = Named(use="bank"), Named(use="receivable"), Named(use="payable")


def read_quickbooks(text: str, file: str, currency: str) -> Records:
    records = read_records(text, file)
    if not any(kind in _READ for kind, _ in records):
        raise InputError("{file} holds none of these QuickBooks records: {kinds}.", file=file, kinds=", ".join(_READ))
    reader = _Reader(Records(file, "quickbooks"), currency)
    named = Counter(ref_of(record, "CurrencyRef")[0] for _, record in records if "TxnDate" in record)
    reader.currency = currency or next((code for code, _ in named.most_common() if code), "")
    for position, (kind, record) in enumerate(records, 1):
        place = text_of(f"{kind or 'Id'} {record.get('Id', f'#{position}')}")[:100]
        with reader.found.naming(place):
            try:
                reader.take(kind, record, place)
            except (AttributeError, TypeError):
                raise InputError("A field does not have the form that QuickBooks gives it.") from None
    found = reader.found
    found.notes += skipped(reader.empty)
    found.notes += naming(
        "The lines of {names} ({count} in all) do not add up to the total. The rest goes to sales or purchases.",
        reader.uneven,
    )
    found.notes += not_read(reader.others)
    return found


def _account(record: Record, field: str, usual: Named, kind: AccountType | None, use: str = "") -> Named:
    """`kind` and `use` are for an account that no chart has brought."""
    number, name = ref_of(record, field)
    if not number:
        return usual
    if kind in ("income", "expense") and (plain := evident_type(name)) in ("asset", "liability", "equity"):
        kind, use = plain, ""
    name = name or f"QuickBooks {number}"
    return Named(QUICKBOOKS + number, name, kind, use or (use_of(kind, name) if kind else ""))


class _Reader:
    def __init__(self, found: Records, currency: str) -> None:
        self.found, self.currency = found, currency
        self.empty = 0
        self.uneven: list[str] = []
        self.others: Counter[str] = Counter()
        self._money = self._place = ""  # of the record in hand

    def take(self, kind: str, record: Record, place: str) -> None:
        if not kind:
            raise InputError(
                "Its kind cannot be told from its fields. Wrap it like {example}.", example='{"Vendor": […]}'
            )
        if kind not in _READ or record.get("status") == "Deleted":
            self.others[text_of(kind)[:40] if kind not in _READ else "Deleted"] += 1
        elif kind in ("Customer", "Vendor"):
            name = text_of(needed(record, "DisplayName"))
            self.found.parties.append(("customer" if kind == "Customer" else "vendor", name))
        elif kind in ("Account", "Item", "TaxRate", "TaxAgency"):
            self._list(kind, record, place)
        else:
            self._place = place
            self._money = self.found.need_currency(read_currency(ref_of(record, "CurrencyRef")[0], self.currency))
            source = f"{kind}:{text_of(needed(record, 'Id'))}"
            day = read_day(text_of(needed(record, "PaymentDate" if kind == "TaxPayment" else "TxnDate")))
            if kind in _PAPERS:
                self._paper(kind, record, place, source, day)
                return
            legs = [leg for leg in self._legs(kind, record) if leg.amount]
            number = text_of(record.get("DocNumber") or record.get("PaymentRefNum"))
            voucher = Voucher(place, number, day, self._money, text_of(record.get("PrivateNote")), legs, source)
            voucher.rate = _rate(record)
            expect_balance(voucher)
            self.empty += not legs
            self.found.vouchers.append(voucher)

    def _list(self, kind: str, record: Record, place: str) -> None:
        lists, key = self.found.lists, text_of(record.get("Id"))
        if kind == "Item":
            lists.items[key] = _item(record)
        elif kind == "TaxRate":
            lists.rates[key] = ref_of(record, "AgencyRef")[0]
        elif kind == "TaxAgency":
            lists.agencies[key] = text_of(record.get("DisplayName"))
        else:
            account, detail = _defined(record), record.get("AccountSubType")
            self.found.accounts.append((place, account))
            if detail in ("GlobalTaxPayable", "SalesTaxPayable"):
                lists.tax_accounts[key] = account
            elif account.type == "income" and (detail == "DiscountsRefundsGiven" or "shipping" in account.name.lower()):
                # Neither has a record of its own, and a line need not name their accounts.
                special = DISCOUNT if detail == "DiscountsRefundsGiven" else SHIPPING
                lists.items.setdefault(special, Item(name=account.name, accounts={"sales": account}))

    def _amount(self, record: Record, field: str) -> int:
        try:
            return to_minor(Decimal(str(record.get(field) or 0)), self._money)
        except InvalidOperation:
            raise InputError("{field} is not a number.", field=field) from None

    def _total(self, record: Record) -> int:
        needed(record, "TotalAmt")
        return self._amount(record, "TotalAmt")

    def _paper(self, entity: str, record: Record, place: str, source: str, day: date) -> None:
        (kind, sign), total = _PAPERS[entity], self._total(record)
        field = next((each for each in ("RemainingCredit", "Balance") if record.get(each) is not None), "TotalAmt")
        owed = self._amount(record, field)
        if not min(0, total) <= owed <= max(0, total):
            raise InputError(
                "Its balance, {balance}, is not within its total, {total}.",
                balance=to_decimal(owed, self._money),
                total=to_decimal(total, self._money),
            )
        row = DocumentRow(
            kind=kind,
            number=text_of(record.get("DocNumber")) or source.replace(":", " "),
            party=_party(record, "CustomerRef" if kind == "invoice" else "VendorRef", required=True),
            date=day,
            due=read_day(text_of(record["DueDate"])) if record.get("DueDate") else day,
            amount=sign * total,
            currency=self._money,
            memo=text_of(record.get("PrivateNote")),
            rate=_rate(record),
            source=source,
        )
        updated = text_of((record.get("MetaData") or {}).get("LastUpdatedTime"))[:10]
        legs = self._lines(record, kind, total, -sign * side(kind))
        self.empty += not total
        as_of = read_day(updated) if updated else today()
        self.found.papers.append(Paper(place, row, legs, sign * owed, as_of, _control(record, kind)))
        # No Payment record stands for what was paid when the invoice was written.
        if entity == "Invoice" and 0 < (paid := self._amount(record, "Deposit")) <= total - owed:
            legs = [
                Leg(_bank(record, "DepositToAccountRef"), paid),
                Leg(_control(record, kind), -paid, row.party, reference=source),
            ]
            self.found.vouchers.append(Voucher(place, "", day, self._money, "", legs, f"Deposit on {source}"))

    def _lines(self, record: Record, kind: DocumentKind, total: int, sign: int) -> list[Leg]:
        """A sale's or a purchase's lines and tax, which come to `sign * total`."""
        legs: list[Leg] = []
        taxed: list[int] = []
        for line, name, detail in lines_of(record):
            if name not in _NO_MONEY:
                amount = sign * self._amount(line, "Amount") * (-1 if name == "DiscountLineDetail" else 1)
                billable = _party(detail, "CustomerRef") if detail.get("BillableStatus") == "Billable" else ""
                taxed += [len(legs)] if ref_of(detail, "TaxCodeRef")[0] != "NON" else []
                account, memo = self._line_account(name, detail, kind), text_of(line.get("Description"))
                legs.append(Leg(account, amount, billable, memo, party_kind="customer" if billable else None))
        taxes = self._taxes(record, sign)
        rest = sign * total - _sum(legs) - _sum(taxes)
        if rest and rest == -_sum(taxes) and legs:  # the lines include their tax
            _spread(rest, legs, taxed or list(range(len(legs))))
        elif rest:
            self.uneven.append(self._place)
            legs.append(Leg(DEFAULTS[kind], rest))
        return [leg for leg in legs + taxes if leg.amount]

    def _line_account(self, name: str, detail: Record, kind: DocumentKind) -> Named:
        usual, own = DEFAULTS[kind], _OWN[kind]
        if name == "DiscountLineDetail":
            usual = usual._replace(id=ITEM + DISCOUNT, name="Discount") if kind == "invoice" else usual
            return _account(detail, "DiscountAccountRef", usual, own, "discount")
        item, called = ref_of(detail, "GroupItemRef" if name == "GroupLineDetail" else "ItemRef")
        if item:
            usual = usual._replace(id=ITEM + item, name=called or f"Item {item}")
            if kind == "invoice":
                self.found.sold[item] = None
        return _account(detail, "AccountRef", _account(detail, "ItemAccountRef", usual, own), own)

    def _taxes(self, record: Record, sign: int) -> list[Leg]:
        """A line for each rate. The stated total counts, and older records have their tax among their lines."""
        stated = record.get("TxnTaxDetail") or {}
        lines = stated.get("TaxLine") or [line for line, name, _ in lines_of(record) if name == "TaxLineDetail"]
        legs = [
            Leg(_tax(ref_of(line.get("TaxLineDetail") or {}, "TaxRateRef")[0]), sign * self._amount(line, "Amount"))
            for line in lines
        ]
        total = sign * self._amount(stated, "TotalTax")
        if total or (stated.get("TaxLine") and stated.get("TotalTax") is not None):
            legs.append(Leg(_tax(), total - _sum(legs)))
        return [leg for leg in legs if leg.amount]

    def _legs(self, entity: str, record: Record) -> list[Leg]:
        if entity == "JournalEntry":
            return self._journal(record)
        if entity == "TaxPayment":
            amount = self._amount(record, "PaymentAmount")
            amount = -abs(amount) if record.get("Refund") is True else amount
            return [Leg(_tax(), amount), Leg(_bank(record, "PaymentAccountRef"), -amount)]
        if entity == "CreditCardPaymentTxn":
            needed(record, "CreditCardAccountRef")
            card, amount = _account(record, "CreditCardAccountRef", _BANK, "liability"), self._amount(record, "Amount")
            return [Leg(card, amount), Leg(_bank(record, "BankAccountRef"), -amount)]
        if entity == "Transfer":
            amount = self._amount(record, "Amount")
            return [Leg(_bank(record, "ToAccountRef"), amount), Leg(_bank(record, "FromAccountRef"), -amount)]
        total = self._total(record)
        if entity == "Payment":
            return [Leg(_bank(record, "DepositToAccountRef"), total), *self._shares(record, "invoice", total)]
        if entity == "BillPayment":
            bank = _bank(record.get("CheckPayment") or {}, "BankAccountRef")
            bank = _account(record.get("CreditCardPayment") or {}, "CCAccountRef", bank, "liability")
            return [Leg(bank, -total), *self._shares(record, "bill", total)]
        if entity == "Deposit":
            return self._deposit(record, total)
        if entity == "Purchase":
            sign, by_card = -1 if record.get("Credit") is True else 1, record.get("PaymentType") == "CreditCard"
            bank = _account(record, "AccountRef", _BANK, "liability") if by_card else _bank(record, "AccountRef")
            paid = Leg(bank, -sign * total, _party(record, "EntityRef"))
            return [paid, *self._lines(record, "bill", total, sign)]
        sign = 1 if entity == "SalesReceipt" else -1
        received = Leg(_bank(record, "DepositToAccountRef"), sign * total, _party(record, "CustomerRef"))
        return [received, *self._lines(record, "invoice", total, -sign)]

    def _journal(self, record: Record) -> list[Leg]:
        """Outside the US its tax is no line of its own: the entry states it with no side, or each line does."""
        lines = [(line, detail) for line, name, detail in lines_of(record) if name == "JournalEntryLineDetail"]
        legs = [self._journal_line(line, detail) for line, detail in lines]
        on_lines = [
            Leg(_tax(), abs(self._amount(detail, "TaxAmount")) * (1 if leg.amount > 0 else -1))
            for leg, (_, detail) in zip(legs, lines, strict=True)
        ]
        gap, choices = -_sum(legs), (self._taxes(record, 1), self._taxes(record, -1), on_lines)
        return legs + next((taxes for taxes in choices if gap and _sum(taxes) == gap), [])

    def _journal_line(self, line: Record, detail: Record) -> Leg:
        if (posting := detail.get("PostingType")) not in ("Debit", "Credit"):
            raise InputError("The side is not known. Write debit or credit.")
        needed(detail, "AccountRef")
        amount = self._amount(line, "Amount") * (1 if posting == "Debit" else -1)
        party = _party(detail.get("Entity") or {}, "EntityRef")
        return Leg(_account(detail, "AccountRef", _BANK, None), amount, party, text_of(line.get("Description")))

    def _shares(self, record: Record, kind: DocumentKind, total: int) -> list[Leg]:
        """What a payment settles, the credit that it uses, and what is left of it."""
        party, legs = _party(record, "CustomerRef" if kind == "invoice" else "VendorRef"), []
        control = _control(record, kind)
        for line in record.get("Line") or ():
            for linked in (line.get("LinkedTxn") or ())[:1]:
                if (entity := text_of(linked.get("TxnType"))) in _PAPERS:
                    amount = -side(kind) * _PAPERS[entity][1] * self._amount(line, "Amount")
                    legs.append(Leg(control, amount, party, reference=f"{entity}:{text_of(linked.get('TxnId'))}"))
        return [*legs, Leg(control, -side(kind) * total - _sum(legs), party)]

    def _deposit(self, record: Record, total: int) -> list[Leg]:
        """A line that links a payment moves it from undeposited funds: it is no new income."""
        back = record.get("CashBack") or {}
        legs = [
            Leg(_bank(record, "DepositToAccountRef"), total),
            Leg(_bank(back, "AccountRef"), self._amount(back, "Amount")),
            *self._taxes(record, -1),
        ]
        for line, _, detail in lines_of(record):
            account = _account(detail, "AccountRef", UNDEPOSITED, None)
            legs.append(
                Leg(account, -self._amount(line, "Amount"), _party(detail, "Entity"), text_of(line.get("Description")))
            )
        return legs


def _sum(legs: list[Leg]) -> int:
    return sum(leg.amount for leg in legs)


def _spread(amount: int, legs: list[Leg], places: list[int]) -> None:
    """Adds it to these lines in proportion. The largest takes what rounding leaves."""
    largest, *others = sorted(places, key=lambda place: -abs(legs[place].amount))
    whole = sum(legs[place].amount for place in places)
    shares = {place: round(Fraction(amount * legs[place].amount, whole)) for place in others} if whole else {}
    for place, share in (*shares.items(), (largest, amount - sum(shares.values()))):
        legs[place] = legs[place]._replace(amount=legs[place].amount + share)


def _rate(record: Record) -> Decimal:
    """In the home currency of QuickBooks, which is taken to be the books' own."""
    try:
        return expect_rate(Decimal(str(record["ExchangeRate"]))) if record.get("ExchangeRate") else Decimal(0)
    except InvalidOperation:
        raise InputError("{field} is not a number.", field="ExchangeRate") from None


def _tax(rate: str = "") -> Named:
    return Named(RATE + rate, use="taxes")


def _item(record: Record) -> Item:
    """What is bought for stock is an asset. Its expense account gets the cost only when it is sold."""
    stock = bool(ref_of(record, "AssetAccountRef")[0]) and record.get("Type") not in ("Service", "NonInventory")
    bought = _account(
        record, "AssetAccountRef" if stock else "ExpenseAccountRef", Named(), "asset" if stock else "expense"
    )
    accounts = {"sales": _account(record, "IncomeAccountRef", Named(), "income"), "purchases": bought}
    return Item(
        name=text_of(record.get("Name")), accounts={use: each for use, each in accounts.items() if each.id}, stock=stock
    )


def _party(record: Record, field: str, *, required: bool = False) -> str:
    if required:
        needed(record, field)
    number, name = ref_of(record, field)
    return name or (number and f"{field.removesuffix('Ref')} {number}")


def _bank(record: Record, field: str) -> Named:
    return _account(record, field, UNDEPOSITED if field == "DepositToAccountRef" else _BANK, "asset", "bank")


def _control(record: Record, kind: DocumentKind) -> Named:
    if kind == "invoice":
        return _account(record, "ARAccountRef", _RECEIVABLE, "asset", "receivable")
    return _account(record, "APAccountRef", _PAYABLE, "liability", "payable")


def _defined(record: Record) -> Named:
    name = text_of(record.get("FullyQualifiedName") or needed(record, "Name"))
    stated, detail = text_of(record.get("AccountType")), text_of(record.get("AccountSubType"))
    if not (kind := type_of(text_of(record.get("Classification"))) or type_of(stated)):
        raise InputError("The account's type is not known. Write asset, liability, equity, income or expense.")
    use = {"Bank": "bank", "Accounts Receivable": "receivable", "Accounts Payable": "payable"}.get(stated)
    return Named(QUICKBOOKS + text_of(needed(record, "Id")), name, kind, use or use_of(kind, name, stated, detail))
