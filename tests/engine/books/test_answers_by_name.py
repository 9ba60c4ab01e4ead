"""A name is never widened to other people's money, and a list adds up to its total."""

from datetime import date

from desktop.wording.catalog import set_language
from engine.books.questions.service import BooksAssistant
from engine.ledger.records import Account, Entry, Line
from tests.engine.books.test_answers import misses
from tests.support.bookkeeping import invoice

CHART = {
    "savings": ("Savings", "asset", "bank"),
    "paye": ("PAYE payable", "liability", ""),
    "rates": ("Business rates", "expense", ""),
    "road": ("Road tax", "expense", ""),
    "loan": ("Lloyds loan", "liability", ""),
    "own": ("Director's loan", "liability", ""),
    "interest": ("Проценты по кредиту", "expense", ""),
    "ni": ("Employer NI", "expense", ""),
    "pension": ("Pension", "expense", ""),
    "petrol": ("Petrol", "expense", ""),
    "diesel": ("Diesel", "expense", ""),
    "fitting": ("Слесарный ремонт", "income", "sales"),
    "body": ("Кузовной ремонт", "income", "sales"),
    "91.02": ("Прочие расходы", "expense", "other_expense"),
}
PAID = [  # the account, what the bank paid for it, and to whom
    ("rates", 60, "Borough Council"),
    ("road", 7, "DVLA"),
    ("paye", 30, "PAYE"),
    ("loan", -900, "Lloyds"),
    ("loan", 100, "Lloyds"),
    ("interest", 9, "Lloyds"),
    ("own", -50, ""),
    ("ni", 11, ""),
    ("pension", 13, ""),
    ("petrol", 17, ""),
    ("diesel", 19, ""),
    ("fitting", -300, ""),
    ("body", -200, ""),
    ("savings", 70, ""),
    ("91.02", 5, ""),
    ("std.bank_fees", 2, ""),
]
ANSWERS = {
    "how much have we paid HMRC since January": ["540.00 EUR was paid", "Not in the sum: 30.00 EUR on PAYE payable"],
    "what did we spend on the taxman": ["540.00 EUR was paid"],
    "how much tax did we pay HMRC": ["570.00 EUR was paid"],
    "how much did we pay HMRC PAYE": ["40.00 EUR was paid"],
    "how much tax did we pay": ["637.00 EUR was paid"],
    "how much did we pay lloyds": ["109.00 EUR was paid", "So they paid 791.00 EUR more than we did"],
    "what do we owe the bank": ["We owe 800.00"],
    "сколько процентов банку отдали за этот год": ["9.00 EUR was paid"],
    "national insurance this year": ["costs of 11.00"],
    "pension contributions this year": ["costs of 13.00"],
    "diesel this year": ["costs of 19.00"],
    "fuel this year": ["costs of 36.00"],
    "bank fees this year": ["can't tell", "“Прочие расходы”, together with other things"],
    "how much have I got put by in savings": ["70.00 EUR"],
    "что больше принесло за полугодие, слесарка или кузовной": ["Слесарный ремонт: 300.00 EUR (60%)\nКузовной"],
    "расходы во втором квартале >> а в первом?": ["1 Jan 2026 – 31 Mar 2026: costs of 143.00"],
    "расходы за март >> а за первый?": ["can't tell"],
    "who owes us": ["750.00 EUR. Of that, 800.00 EUR is overdue", "Alder: 800.00", "Less a credit, Birch: 50.00"],
    "what does Birch owe": ["a credit of 50.00 EUR in their favour"],
    "what is overdue": ["800.00 EUR on 1 invoice", "days late: 1,000.00 EUR\nLess credit notes: 200.00"],
    "what will profit be next spring": ["I do not forecast"],
    "should I put my prices up": ["I give no advice"],
}


def test_a_name_decides_whose_money_is_counted(make_office, monkeypatch):
    set_language("en")
    monkeypatch.setattr(BooksAssistant, "_closeness", None)
    office, day = make_office(None), date(2026, 2, 2)
    ledger = office.workspace.ledger
    ledger.chart.add(Account(id=key, name=name, type=kind, use=use) for key, (name, kind, use) in CHART.items())

    def pay(account, amount, name):
        lines = Line(account=account, amount=amount * 100), Line(account="std.bank", amount=-amount * 100)
        ledger.post([Entry(key=f"{account}{amount}", date=day, currency="EUR", kind="journal", memo=name, lines=lines)])

    for each in PAID:
        pay(*each)
    assert not misses(office, {"how much did we pay the taxman": ["can't tell", "were paid to DVLA"]})
    pay("paye", 500, "HMRC")
    pay("paye", 40, "HMRC PAYE")
    papers = [("A-1", 100_000, "Alder"), ("C-1", -20_000, "Alder"), ("C-2", -5_000, "Birch")]
    office.workspace.invoices.add(office.drafter, [invoice(*each, date=day, due=day) for each in papers])
    assert not misses(office, ANSWERS)
