"""Whatever people do after a close, the figures of the locked months stay."""

from collections import Counter
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from random import Random

import pytest

from engine.base import InputError, RefusedError
from engine.books.report.figures import build
from engine.ledger.records import Account
from engine.payments.data import BOOKED, OPEN
from engine.payments.records import Match
from tests.support.bookkeeping import invoice, pay, post

LOCKED = date(2026, 2, 1), date(2026, 3, 1)
NO_FIGURES = {"fingerprint", "organisation", "left_out", "no_rate"}


class Firm:
    """Each public method is something that a person may try."""

    def __init__(self, office, seed):
        self._office, self._books, self._by, self._random = office, office.workspace, office.drafter, Random(seed)
        self._books.ledger.chart.add([Account(id=name, name=name, type="liability") for name in ("Levy", "Duty")])
        self._books.rates.choose(office.admin, "EUR")
        self._books.vat.choose(self._by, "Levy")

    def _day(self):
        return LOCKED[0] + timedelta(self._random.randrange(75))

    def _one(self, among):
        if not (among := list(among)):
            raise RefusedError("Nothing to try it on")
        return self._random.choice(among)

    def _open(self, kind="invoice"):
        return self._one(each for each in self._books.invoices.open_items(kind) if each.open == each.amount)

    def _sign(self, batch):
        self._books.batches.approve(self._office.approver, batch.id)

    def document(self):
        amount, number = self._one([1, 1, 1, -1]) * self._random.randrange(10, 99) * 120, str(self._random.random())
        kind, currency = self._one(["invoice", "invoice", "bill"]), self._one(["EUR", "EUR", "USD"])
        row = invoice(number, amount, kind=kind, date=self._day(), currency=currency, tax=amount // 6)
        self._books.invoices.add(self._by, [row])

    def payment(self):
        item, over = self._open(), self._one([0, 500])
        fields = {"date": self._day(), "currency": item.currency}
        pay(self._office, item.open + over, {item.number: item.open}, fields=fields, party=item.party)
        post(self._office)

    def reversal(self):
        case = self._one(self._books.payments.cases.among(BOOKED))
        self._sign(self._books.batches.reverse(self._by, case.id, "Wrong"))

    def posting_anew(self):
        self.reversal()
        case = self._one(self._books.payments.cases.among(OPEN))
        self._books.payments.accept(self._by, case.id, Match(account="std.other_income"), None)
        post(self._office)

    def corrected_invoice(self):
        item = self._open()
        self._sign(self._books.batches.cancel(self._by, item.number, "Wrong"))
        self._books.invoices.add(self._by, [invoice(item.number, item.amount + 100, date=item.date)])

    def credit(self):
        self._sign(self._books.batches.apply_credit(self._by, self._open().number))

    def take_back(self):
        latest = [each for each in self._books.imports.listing(self._by) if not each.posted]
        self._books.imports.take_back(self._by, self._one(latest[:2] + latest[-1:]).number)

    def rate_and_corrections(self):
        self._books.rates.give(self._by, "USD", Decimal(self._random.randrange(80, 99)) / 100, self._day())
        self._sign(self._books.corrections.propose(self._by))

    def chart_and_journal(self):
        self._import(date(2026, 4, self._random.randint(1, 30)))
        self._import(self._one(LOCKED))

    def _import(self, day):
        file = self._books.home.parent / "books.csv"
        for text in (
            f"Account number,Name,Type\nLevy,Loan {day},Liability\nNew {day},New {day},Expense",
            f"Entry,Date,Account,Debit,Credit,Currency\n1,{day},Levy,5,,EUR\n1,{day},std.bank,,5,EUR",
        ):
            file.write_text(text)
            self._books.books_files.import_files(self._by, [file], anyway=True)
            for batch in self._books.batches.waiting():
                self._sign(batch)

    def settings(self):
        admin = self._office.admin
        self._books.reviews.set_materiality(admin, self._random.randrange(10**5))
        self._books.core.settings.describe(admin, "Nova", self._one(["en", "ru"]))
        self._books.vat.choose(self._by, self._one(["Duty", "std.output_vat"]))


def figures(workspace):
    return [build(workspace.financial_statements, month).model_dump(exclude=NO_FIGURES) for month in LOCKED]


@pytest.mark.parametrize("seed", [1, 2])
def test_nothing_changes_a_closed_months_figures(make_office, seed):
    office, done = make_office(None), Counter()
    workspace, firm, closes = office.workspace, Firm(office, seed), office.workspace.closes
    for act in [firm.document] * 14 + [firm.payment] * 3:
        act()
    closes.approve(office.approver, closes.start(office.drafter, LOCKED[1]).id)
    signed, acts = figures(workspace), [name for name in vars(Firm) if not name.startswith("_")]
    assert signed[1] == closes.report(office.admin, LOCKED[1]).but(signed=None, standing=None).model_dump(
        exclude=NO_FIGURES
    )
    for name in Random(seed).sample(acts * 5, len(acts) * 5):
        with suppress(InputError, RefusedError):
            getattr(firm, name)()
            done[name] += 1
        assert figures(workspace) == signed, name
    assert done.keys() == set(acts)
    with pytest.raises(RefusedError, match="stay in EUR"):
        workspace.rates.choose(office.admin, "USD")
