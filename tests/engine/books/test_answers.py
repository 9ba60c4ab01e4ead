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
from tests.support.bookkeeping import import_signed, invoice, pay, post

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
    "wages in march": ["costs of 800.00", "not in the sum: 70.00 EUR on Payroll taxes", "Salaries: 700.00"],
    "аренда за этот год": ["costs of 1,200.00", "Warehouse lease: 900.00", "VAT is not included"],
    "warehouse rent this year": ["costs of 900.00"],
    "how much rent did we pay in March": ["360.00 EUR was paid", "paid or not and without VAT: 300.00"],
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
    "top 1 customer": ["Alder Ltd: 3,000.00 EUR (86%)", "The only other, Birch: 500.00"],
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


def misses(office, answers):
    def ask(question, after=None):
        return office.workspace.assistant.ask(office.approver, question, TODAY, after)

    found = []
    for questions, expected in answers.items():
        answer = None
        for question in questions.split(" >> "):
            answer = ask(question, answer and answer.query)
        said = text(lines := books_answers.answer(answer))
        found += [f"{questions}: {said}"] * (not all(each in said for each in expected))
        for figure in (each for line in lines for each in line.figures):
            assert abs(office.workspace.financial_statements.total(figure.rows)) == abs(figure.amount), questions
        assert not answer.suggestion or not ask(answer.suggestion).refusal
    return "\n".join(found)


def test_an_answer_counts_what_the_words_mean_and_a_refusal_offers_what_is_answered(firm):
    assert not misses(firm, ANSWERS | {"top five suppliers": ["Only what was bought from vendors"]})
    refused = firm.workspace.assistant.ask(firm.approver, "sales in Paris in March", TODAY)
    assert refused.suggestion == "What was our income in March 2026?"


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


JOURNAL_CHART = """Account number,Name,Type
1000,Barclays current,Bank
1010,Счёт в Т-Банке,Bank
1100,Debtors,Accounts Receivable
2000,Creditors,Accounts Payable
2100,VAT,Other Current Liability
2200,Net wages payable,Other Current Liability
2500,Bank loan,Long Term Liability
4000,Gardens,Income
6000,Crew wages,Expense
6020,Employer NI,Expense
6100,Fuel,Expense
6200,Tools,Expense
6300,Paint,Expense
6400,Loan interest,Expense
6500,Vehicle tax,Expense
6600,General expenses,Expense
"""
JOURNAL = [  # the day, the name, the document, and then debits less credits
    ("2025-03-05", "Alder", "S-0", {1100: 600, 4000: -500, 2100: -100}),
    ("2025-04-01", "Lloyds", "", {1000: 9000, 2500: -9000}),
    ("2025-05-01", "Lloyds", "", {1000: -300, 2500: 300}),
    ("2026-01-05", "Alder", "S-1", {1100: 1200, 4000: -1000, 2100: -200}),
    ("2026-01-06", "Birch", "S-2", {1100: 2400, 4000: -2000, 2100: -400}),
    ("2026-01-07", "Alder", "C-1", {1100: -120, 4000: 100, 2100: 20}),
    ("2026-01-08", "Shell", "P-1", {2000: -240, 6100: 200, 2100: 40}),
    ("2026-01-09", "Birch", "P-2", {2000: -60, 6200: 50, 2100: 10}),
    ("2026-01-10", "Birch", "P-3", {2000: -84, 6300: 70, 2100: 14}),
    ("2026-01-20", "Birch", "", {2000: 60, 1000: -60}),
    ("2026-02-01", "Shell", "", {2000: 100, 1000: -100}),
    ("2026-02-02", "Birch", "", {2000: 30, 1000: -30}),
    ("2026-02-03", "ИФНС № 12", "", {2100: 150, 1000: -150}),
    ("2026-02-04", "ИФНС № 12", "", {6500: 25, 1000: -25}),
    ("2026-02-05", "", "", {1010: 700, 1000: -700}),
    ("2026-02-06", "Lloyds", "", {2500: 400, 6400: 45, 1000: -445}),
    ("2026-03-07", "", "", {6600: 11, 1000: -11}),
    ("2026-03-27", "", "", {6000: 800, 6020: 90, 2200: -890}),
    ("2026-04-14", "", "", {2200: 890, 1000: -890}),
]
BOOKED_ONCE = {
    "how much have we billed Birch this year": ["we invoiced 2,400.00 EUR.\nWithout VAT, that is 2,000.00"],
    "how much did we invoice in January": ["we invoiced 3,480.00", "after credit notes for 120.00 EUR"],
    "how many invoices did we send out this year": ["2 in all, for 3,600.00"],
    "how much did we pay for fuel": ["100.00 EUR was paid"],
    "how much did we pay for tools in January": ["60.00 EUR was paid"],
    "how much did we pay for paint in February": ["can't tell", "which payments were for this"],
    "how much did we pay in employer NI in March": ["can't tell"],
    "сколько денег в Т-Банке": ["Cash in the bank: 700.00"],
    "остаток в тбанке на 1 февраля": ["Cash in the bank: 0.00"],
    "сколько перевели на Т-Банк": ["700.00 EUR came in from our other accounts"],
    "how much did we pay to Barclays": ["can't tell", "Say who paid whom"],
    "how much VAT have we actually paid over to HMRC in 2026": ["150.00 EUR was paid"],
    "сколько перечислили в налоговую": ["175.00 EUR was paid"],
    "сколько ушло на налоги": ["175.00 EUR was paid", "Vehicle tax: 25.00 EUR (14%)\nCounted"],
    "what do we owe the taxman": ["We owe 466.00"],
    "how much do we owe Lloyds": ["We owe 8,300.00"],
    "сколько осталось гасить по кредиту": ["We owe 8,300.00"],
    "сколько еще выплачивать по кредиту": ["We owe 8,300.00"],
    "how much of the loan have we paid off": ["700.00 EUR was paid"],
    "сколько процентов заплатили по кредиту": ["45.00 EUR was paid"],
    "ФОТ за март вместе со взносами": ["costs of 890.00"],
    "what percentage of sales goes on fuel": ["That is 7% of income, which is 2,900.00"],
    "how much did we spend on general expenses": ["costs of 11.00"],
    "на сколько закупились у Birch": ["costs of 120.00"],
    "сколько нам продал Birch": ["costs of 120.00"],
    "why was profit different in February compared to January": ["The difference, by account"],
    "выручка за март >> а в прошлом году?": ["March 2025: sales of 500.00"],
    "кто нам должен >> а мы кому": ["We owe 240.00"],
    "who's late paying us": ["3,600.00 EUR on 2 invoices.\nBirch: 2,400.00 EUR\nAlder: 1,200.00 EUR"],
}


def test_what_is_in_both_a_journal_and_a_list_counts_once_and_payments_are_traced(make_office, monkeypatch, tmp_path):
    set_language("en")
    monkeypatch.setattr(BooksAssistant, "_closeness", None)
    office = make_office(None)
    office.workspace.rates.choose(office.drafter, "EUR")
    journal = "Entry,Date,Account,Debit,Credit,Name,Document\n" + "".join(
        f"{number},{day},{account},{max(amount, 0) or ''},{max(-amount, 0) or ''},{name},{paper}\n"
        for number, (day, name, paper, lines) in enumerate(JOURNAL, 1)
        for account, amount in lines.items()
    )
    for name, content in (("chart.csv", JOURNAL_CHART), ("journal.csv", journal)):
        (tmp_path / name).write_text(content, "utf-8")
    import_signed(office, [tmp_path / "chart.csv", tmp_path / "journal.csv"])
    papers = [
        invoice("S-1", 120_000, "Alder", tax=20_000, date=date(2026, 1, 5)),
        invoice("S-2", 240_000, "Birch", tax=40_000, date=date(2026, 1, 6)),
        invoice("P-1", 24_000, "Shell", kind="bill", tax=4_000, date=date(2026, 1, 8)),
    ]
    office.workspace.invoices.add(office.drafter, papers)
    assert not misses(office, BOOKED_ONCE)
    for question, offer in {
        "how much did we pay for paint in February": "What were our costs for Paint in February 2026?",
        "how many hours did the lads work for Alder": "",
        "сколько вернули Birch": "",
        "what will sales be next month": "",
    }.items():
        assert office.workspace.assistant.ask(office.approver, question, TODAY).suggestion == offer


def test_each_labelled_question_is_read_as_it_was_meant():
    verdicts = {row["question"]: rules_verdict(row) for name in ("develop", "first", "second") for row in rows(name)}
    assert not [question for question, found in verdicts.items() if found not in ("right", "unanswerable, refused")]
