"""The faults that are planted in the demo's year."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from engine.demo.firms import CURRENCY, customers
from engine.demo.year import ADVERTISING, EQUIPMENT, TRAVEL, Year
from engine.formats.bank.movement import Movement
from engine.ledger.chart import standard
from engine.ledger.records import DocumentRow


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
