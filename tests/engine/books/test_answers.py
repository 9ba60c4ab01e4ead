"""What answers count, on books with two banks, VAT, a foreign invoice, a reversal and a party on both sides."""

from datetime import date
from decimal import Decimal

import pytest

from desktop.wording import books_answers
from desktop.wording.catalog import set_language
from engine.books.questions.service import BooksAssistant
from engine.ledger.records import Account, Entry, Line
from tests.benchmarks.books_questions import rows, rules_verdict
from tests.engine.books.test_questions import TODAY, text
from tests.support.bookkeeping import invoice, pay, post

CHART = {
    "savings": ("Savings", "asset", "bank"),
    "staff": ("Owed to staff", "liability", ""),
    "loan": ("Bank loan", "liability", ""),
    "salaries": ("Salaries", "expense", ""),
    "ni": ("Payroll taxes", "expense", "wages"),
    "store": ("Warehouse lease", "expense", ""),
}


@pytest.fixture
def firm(make_office, monkeypatch):
    set_language("en")
    monkeypatch.setattr(BooksAssistant, "_closeness", None)
    office = make_office(None)
    ledger = office.workspace.ledger
    ledger.chart.add(Account(id=key, name=name, type=kind, use=use) for key, (name, kind, use) in CHART.items())
    papers = [
        invoice("A-1", 120_000, "Alder Ltd", tax=20_000, date=date(2026, 2, 5)),
        invoice("A-2", 240_000, "Alder Ltd", tax=40_000, date=date(2026, 3, 5)),
        invoice("A-3", 60_000, "Birch", tax=10_000, date=date(2026, 3, 6)),
        invoice("B-1", 36_000, "Birch", kind="bill", tax=6_000, account="std.rent", date=date(2026, 3, 1)),
        invoice("H-1", 2_000, "After Hours Cafe", kind="bill", date=date(2026, 1, 5)),
    ]
    office.workspace.invoices.add(office.drafter, papers)
    held = {each.number: each for each in office.workspace.invoices.every()}

    def book(key, month, debit, credit, amount, memo="", paper=None):
        def line(account, sign):
            if paper and account in ("payable", "receivable"):
                return Line(
                    account=f"std.{account}",
                    amount=sign * amount * 100,
                    party=held[paper].party_id,
                    document=held[paper].id,
                )
            return Line(
                account=account if account in CHART else f"std.{account}", amount=sign * amount * 100, memo=memo
            )

        lines = line(debit, 1), line(credit, -1)
        ledger.post([Entry(key=key, date=date(2026, month, 10), currency="EUR", kind="journal", memo="", lines=lines)])

    book("opening", 1, "bank", "opening", 20_000)
    book("loan", 1, "bank", "loan", 3_000)
    book("moved", 2, "savings", "bank", 4_000)
    book("owed", 2, "staff", "bank", 5_000, "Owen Vale")
    book("wage", 3, "wages", "bank", 100, "Owen Vale")
    book("salary", 3, "salaries", "savings", 700)
    book("ni", 3, "ni", "bank", 70)
    book("store", 4, "store", "bank", 900)
    book("wrong", 3, "wages", "bank", 999, "Owen Vale")
    book("interest", 3, "savings", "other_income", 5)
    book("paid", 3, "payable", "bank", 360, paper="B-1")
    book("got", 3, "bank", "receivable", 1_200, paper="A-1")
    ledger.post([ledger.reversal("wrong")])
    return office


ANSWERS = {
    "How much have we paid Owen Vale this year?": ["5,100.00 EUR was paid", "Transfers between our own accounts"],
    "сколько раз мы платили Owen Vale": ["2 in all, for 5,100.00"],
    "How much did we spend after March?": ["costs of 900.00", "1 Apr 2026 – 15 Apr 2026"],
    "How much did we pay after March?": ["1 Apr 2026 – 15 Apr 2026: 900.00 EUR was paid"],
    "what did we spend at after hours cafe": ["costs of 20.00"],
    "wages in march": ["costs of 800.00", "Not counted: 70.00 EUR on Payroll taxes", "Accounts: Wages, Salaries"],
    "аренда за этот год": ["costs of 1,200.00", "Warehouse lease: 900.00", "VAT is not included"],
    "warehouse rent this year": ["costs of 900.00"],
    "how much rent did we pay in March": ["360.00 EUR was paid", "whether paid or not, it is 300.00"],
    "How much went out in February?": ["5,000.00 EUR was paid"],
    "How much came in in January?": ["3,000.00 EUR came into"],
    "how much went out of savings this year": ["700.00 EUR was paid"],
    "what's in the savings account": ["3,305.00 EUR"],
    "how much is left on the loan": ["We owe 3,000.00"],
    "sales in March": ["sales of 2,500.00", "With other income, which is not from sales, it is 2,505.00"],
    "sales in March including VAT": ["sales of 3,000.00", "VAT is included"],
    "sales in Q1 except Alder": ["sales of 500.00"],
    "How much did we invoice Alder?": ["we invoiced 3,600.00", "Without VAT, that is 3,000.00"],
    "Сколько нам заплатил Алдер?": ["1,200.00 EUR came into"],
    "How much did Birch pay us?": [": 0.00 EUR came into", "We paid them 360.00"],
    "НДС за 1 квартал": ["VAT to pay is 640.00 EUR, from 700.00 EUR on sales less 60.00 EUR"],
    "how much VAT do we owe": ["We owe 640.00"],
    "top 1 customer": ["Alder Ltd: 3,000.00 EUR (86%)", "The other 1, together: 500.00"],
    "average monthly sales": ["1,166.67 EUR a month. Whole months counted: 3"],
    "payments over 500 in March": ["1 in all, for 700.00"],
    "biggest payment this year": ["first:\n10 Feb 2026, Owen Vale"],
    "what share of sales came from Birch this year": ["That is 14% of the whole"],
    "Why did profit change in March?": ["up by 335.00", "Sales: adds 1,500.00", "Salaries: takes away 700.00"],
    "sales in February >> and in March?": ["Following your last question", "sales of 2,500.00"],
    "sales in March >> only Birch": ["sales of 500.00"],
    "sales in March >> а расходы?": ["March 2026: costs of 1,170.00"],
    "sales in March >> why?": ["Alder Ltd: adds 1,000.00", "Birch: adds 500.00"],
    "sales to Birch in March >> And what were our costs?": ["I understood", "costs of 2,090.00"],
    "How much does Alder owe? >> when did they last pay us?": ["10 Mar 2026, Alder Ltd"],
    "sales in Paris in March": ["can't tell", "“paris”"],
    "сколько получил Birch": ["360.00 EUR"],
    "costs in January and March": ["The two together: 1,190.00"],
    "sales in the last week of March": ["can't tell"],
    "why?": ["can't tell", "follows an earlier question"],
    "do the books agree with the bank?": ["can't tell", "no balance from the bank"],
}


def test_an_answer_counts_what_the_words_mean_and_a_refusal_offers_what_is_answered(firm):
    def ask(question, after=None):
        return firm.workspace.assistant.ask(firm.approver, question, TODAY, after)

    misses = []
    for questions, expected in ANSWERS.items():
        answer = None
        for question in questions.split(" >> "):
            answer = ask(question, answer and answer.query)
        said = text(lines := books_answers.answer(answer))
        misses += [f"{questions}: {said}"] * (not all(each in said for each in expected))
        for figure in (each for line in lines for each in line.figures):
            assert abs(firm.workspace.financial_statements.total(figure.rows)) == abs(figure.amount), questions
        assert not answer.refusal or not ask(answer.suggestion).refusal
    assert not misses, "\n".join(misses)
    assert ask("sales in Paris in March").suggestion == "What was our income in March 2026?"


def test_statements_count_once_posted_and_a_foreign_invoice_at_what_reached_the_bank(make_office):
    set_language("en")
    office = make_office(None)
    office.workspace.invoices.add(office.drafter, [invoice("1"), invoice("2")])
    office.workspace.rates.choose(office.drafter, "EUR")
    office.workspace.invoices.add(
        office.drafter, [invoice("U-1", 200_000, "Yankee Inc", currency="USD", rate=Decimal("0.925"))]
    )
    pay(office, 183_000, {"U-1": 200_000}, fields={"counterparty": "YANKEE INC"}, worth=200_000)
    pay(office, -4_500, {}, fields={"counterparty": "Spotify AB", "reference": "sub"}, account="std.other_expense")

    def said(question):
        return text(books_answers.answer(office.workspace.assistant.ask(office.approver, question, TODAY)))

    assert "not posted yet, and so not counted: 2" in said("Who owes us?")
    post(office)
    assert "1,830.00 EUR came into the bank" in said("How much did Yankee pay us?")
    assert "sales of 1,850.00 EUR" in said("Sales to Yankee")
    assert "45.00 EUR was paid" in said("how much did we pay spotify")
    assert "1,830.00 EUR came in and 45.00 EUR went out" in said("Cash flow in April")
    office.workspace.bank.type_balance(office.drafter, "std.bank", date(2026, 4, 10), Decimal(1_800))
    assert "differs from the bank by 15.00 EUR" in said("Do the books agree with the bank?")


def test_each_labelled_question_is_read_as_it_was_meant():
    verdicts = {row["question"]: rules_verdict(row) for name in ("develop", "first", "second") for row in rows(name)}
    assert not [question for question, found in verdicts.items() if found not in ("right", "unanswerable, refused")]
