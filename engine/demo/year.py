"""Invents a steady year of the demo's firm, and its faults. Sums are in about dollars; the same day gives the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from random import Random

from engine.demo.firms import CURRENCY, customers, suppliers
from engine.demo.receipts import TERM, UNIT
from engine.formats.bank.statement import Movement
from engine.ledger.chart import standard
from engine.ledger.financial_statements import month_end, month_start
from engine.ledger.records import Account, AccountType, DocumentKind, DocumentRow, side

REVENUE, INVOICES = 450_000, 20  # in a month
_ACCOUNTS: dict[str, tuple[AccountType, str, str]] = {
    "1500": ("asset", "Equipment", "Оборудование"),
    "6100": ("expense", "Utilities", "Коммунальные услуги"),
    "6200": ("expense", "Phone and internet", "Связь"),
    "6300": ("expense", "Office supplies", "Канцелярские товары"),
    "6400": ("expense", "Cleaning", "Уборка"),
    "6500": ("expense", "Advertising", "Реклама"),
    "6600": ("expense", "Travel", "Командировки"),
}
EQUIPMENT, UTILITIES, TELECOM, SUPPLIES, CLEANING, ADVERTISING, TRAVEL = _ACCOUNTS
_WORDS = {
    "opening": ("Opening balance", "Начальный остаток"),
    "wages": ("Wages", "Зарплата"),
    "fees": ("Bank charges", "Обслуживание счёта"),
    "drawings": ("Owner's drawings", "Выплата собственнику"),
    "investment": ("Owner's investment", "Вклад собственника"),
    "payment": ("Payment", "Оплата"),
    "contract": ("CT", "ДГ"),
    "travel": ("Travel to the customer's site", "Выезд к заказчику"),
    "card": ("Card purchase", "Покупка по карте"),
    "transfer": ("Transfer with no reference", "Перевод без назначения"),
    "correction": ("Correction", "Корректировка"),
    "metals": ("Ashgrove Metals Inc", "АО «Ясеневый Металл»"),
    "parts": ("Brindle Components LLC", "ООО «Бриндл Комплект»"),
    "cleaners": ("O'Tolle Cleaning LLC", "ООО «Чистая Пристань»"),
    "agency": ("Hollowmere Media LLC", "ООО «Сойка Медиа»"),
    "machines": ("Corvane Machinery Inc", "АО «Корвейн Станки»"),
    "prospect": ("Wrenfield Clinics LLC", "ООО «Клиника Крапивник»"),
}


@dataclass(frozen=True)
class Transfer:
    """A journal entry between the bank and one account. Money in is positive."""

    date: date
    memo: str
    amount: int
    account: str
    party: str = ""
    settles: DocumentRow | None = None


@dataclass(frozen=True)
class Vendor:
    name: str
    prefix: str
    account: str
    usual: int
    spread: float
    days: tuple[int, ...]  # of the month


class Year:
    """Twelve whole months and the days since. `besides` are invoices that reach the books another way."""

    def __init__(self, language: str, last: date) -> None:
        self.language, self.last, self.first, self._random = language, last, month_start(last, -12), Random(12)
        self.documents: list[DocumentRow] = []
        self.transfers: list[Transfer] = []
        self.accounts = [
            Account(id=number, type=kind, name=names[language == "ru"]) for number, (kind, *names) in _ACCOUNTS.items()
        ]
        landlord, power, stationer, telecom = (each.name for each in suppliers(language))
        self.vendors = {
            "rent": Vendor(landlord, "GC", standard("rent"), 18_000, 0, (1,)),
            "power": Vendor(power, "LV", UTILITIES, 3_200, 0.08, (9,)),
            "telecom": Vendor(telecom, "WF", TELECOM, 890, 0, (6,)),
            "stationer": Vendor(stationer, "PM", SUPPLIES, 640, 0.5, (4, 18)),
            "cleaners": Vendor(self.word("cleaners"), "CL", CLEANING, 450, 0, (2, 9, 16, 23)),
            "agency": Vendor(self.word("agency"), "HM", ADVERTISING, 4_500, 0.4, (11, 25)),
            "metals": Vendor(self.word("metals"), "AM", standard("purchases"), 33_000, 0.15, (3, 13, 22)),
            "parts": Vendor(self.word("parts"), "BC", standard("purchases"), 24_000, 0.15, (7, 17, 27)),
        }

    def word(self, name: str) -> str:
        return _WORDS[name][self.language == "ru"]

    def money(self, dollars: float) -> int:
        return round(dollars * UNIT[self.language])

    def day(self, months_ago: int, day: int) -> date:
        return month_start(self.last, -months_ago).replace(day=day)

    def cash(self) -> int:
        return sum(each.amount for each in self.transfers)

    def move(self, day: date, memo: str, dollars: float, account: str, party: str = "") -> None:
        if day <= self.last:
            self.transfers.append(Transfer(day, self.word(memo), self.money(dollars), account, party))

    def invoice(self, day: date, party: str, amount: int, paid_after: int | None) -> DocumentRow:
        number = f"{self.word('contract')}-{5001 + sum(each.kind == 'invoice' for each in self.documents)}"
        return self.enter("invoice", number, party, day, amount, "", paid_after)

    def bill(self, vendor: Vendor, day: date, amount: int, paid_after: int | None, number: str = "") -> DocumentRow:
        number = number or f"{vendor.prefix}-{301 + sum(each.party == vendor.name for each in self.documents):04}"
        return self.enter("bill", number, vendor.name, day, amount, vendor.account, paid_after)

    def enter(
        self, kind: DocumentKind, number: str, party: str, day: date, amount: int, account: str, paid_after: int | None
    ) -> DocumentRow:
        due, currency = day + (TERM if kind == "invoice" else timedelta(14)), CURRENCY[self.language]
        row = DocumentRow(
            kind=kind, number=number, party=party, date=day, due=due, amount=amount, currency=currency, account=account
        )
        self.documents.append(row)
        if paid_after is not None and (paid := day + timedelta(paid_after)) <= self.last:
            control, memo = standard("receivable" if kind == "invoice" else "payable"), self.word("payment")
            self.transfers.append(Transfer(paid, f"{memo} {number}", side(kind) * amount, control, party, row))
        return row

    def spend(self) -> None:
        """The opening balance, and every month's bills, wages and drawings."""
        self.move(self.first, "opening", 1_100_000, standard("capital"))
        for month in self._months():
            for vendor in self.vendors.values():
                for day in (month.replace(day=each) for each in vendor.days):
                    dollars = vendor.usual * (1 + self._random.uniform(-vendor.spread, vendor.spread))
                    if day <= self.last:
                        self.bill(vendor, day, self.money(dollars), self._random.randint(9, 14))
            for payday in (10, 25):
                self.move(month.replace(day=payday), "wages", -85_000, standard("wages"))
            self.move(month.replace(day=20), "drawings", -60_000, standard("capital"))
            self.move(month.replace(day=28), "fees", -140, standard("bank_fees"))

    def sell(self, besides: Sequence[DocumentRow], favourite: str = "") -> None:
        """Contracts make each month's invoices up to a steady sum. Every second one is the `favourite`'s."""
        names = [each.name for each in customers(self.language)]
        for age, month in enumerate(self._months()):
            end, length = min(month_end(month), self.last), month_end(month).day
            others = sum(each.amount for each in besides if each.date.replace(day=1) == month)
            whole = self.money(REVENUE * (0.95 + age / 150 + self._random.uniform(-0.04, 0.04)))
            days = [day for n in range(INVOICES) if (day := month + timedelta(n * length // INVOICES)) <= end]
            weights = [self._random.uniform(0.5, 1.5) for _ in days]
            left = max(whole * end.day // length - others, self.money(500 * len(days)))
            for n, (day, weight) in enumerate(zip(days, weights, strict=True)):
                party = favourite if favourite and n % 2 else self._random.choice(names)
                amount = round(left * weight / sum(weights) / 100) * 100
                self.invoice(day, party, amount, self._random.randint(20, TERM.days - 1))
                if n == 3 and age % 4 == 1:  # passed on by the invoice just made
                    self.move(day, "travel", -min(780, amount / self.money(2)), TRAVEL, party)

    def _months(self) -> Iterator[date]:
        return (month_start(self.first, ahead) for ahead in range(13))


def plant(year: Year, besides: Sequence[DocumentRow]) -> None:
    """Call on a year that has spent, and not yet sold."""
    _in_sales(year, besides)
    _in_bills(year)
    _in_journal(year)
    _in_cash(year)


def forgotten_lines(year: Year) -> tuple[Movement, Movement]:
    """Two old statement lines. The first stays in review, and the second is matched but not posted."""
    line = Movement(
        date=year.day(2, 12),
        amount=year.money(1_315),
        currency=CURRENCY[year.language],
        reference=year.word("transfer"),
    )
    return line, line.but(date=year.day(2, 14), amount=year.money(-35), reference=year.word("fees"))


def _in_sales(year: Year, besides: Sequence[DocumentRow]) -> None:
    """Two overdue invoices, one customer with half of the sales, and a month that swings."""
    favourite, late, buyer = (customers(year.language)[n].name for n in (2, 11, 29))
    unpaid = [
        year.invoice(year.day(ago, 8), late, year.money(sum_), None) for ago, sum_ in ((7, 158_400), (6, 126_750))
    ]
    year.sell([*besides, *unpaid], favourite)
    year.invoice(year.day(1, 24), buyer, year.money(190_000), 44)


def _in_bills(year: Year) -> None:
    """Two bills entered twice, one that is missing, and three in the wrong account."""
    power, telecom, stationer, agency, parts = map(
        year.vendors.__getitem__, ("power", "telecom", "stationer", "agency", "parts")
    )

    def billed(name: str, months_ago: int, day: int) -> DocumentRow:
        return next(each for each in year.documents if (each.party, each.date) == (name, year.day(months_ago, day)))

    twice = billed(parts.name, 1, 17)
    year.bill(parts, year.day(1, 21), twice.amount, None, twice.number.replace("-0", " ").lower())
    year.bill(agency, year.day(3, 13), billed(agency.name, 3, 11).amount, 12)
    lost = billed(power.name, 1, 9)
    year.documents.remove(lost)
    year.transfers[:] = [each for each in year.transfers if each.settles is not lost]
    for vendor, day, account in ((stationer, 18, "uncategorised"), (telecom, 6, ADVERTISING), (agency, 25, "sales")):
        right = billed(vendor.name, 1, day)
        wrong = right.but(account=account if account.isdigit() else standard(account))
        year.documents[year.documents.index(right)] = wrong


def _in_journal(year: Year) -> None:
    year.move(year.day(1, 14), "card", -268.4, standard("uncategorised"))
    year.move(year.day(1, 5), "transfer", 2_150, standard("suspense"))
    year.move(year.day(2, 19), "correction", -1_900, standard("other_income"))
    year.invoice(year.day(4, 15), year.word("prospect"), year.money(2_400), 21)
    year.move(year.day(2, 10), "travel", -1_460, TRAVEL, year.word("prospect"))


def _in_cash(year: Year) -> None:
    """A machine takes most of the cash, and its last instalment is about to take the rest."""
    machines = replace(year.vendors["metals"], name=year.word("machines"), prefix="CM", account=EQUIPMENT)
    year.move(year.day(7, 2), "investment", 300_000, standard("capital"))
    step = year.money(1_000)
    left = year.money(260_000)
    year.bill(machines, year.day(2, 3), (year.cash() - left) // step * step, 12)
    year.bill(machines, year.last - timedelta(5), year.money(190_000), None)
    year.bill(machines, year.last - timedelta(2), year.money(24_500), None)
