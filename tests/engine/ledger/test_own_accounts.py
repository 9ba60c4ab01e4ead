from datetime import date

import pytest

from desktop.wording import findings
from engine.base import InputError
from engine.books.entries.manual import EntryLine, TypedEntry
from engine.ledger.own_accounts import the_clear_one
from engine.ledger.records import Account, Entry, Line
from engine.payments.booking.adviser import founded
from engine.payments.records import Match, Ranking
from tests.engine.ledger.files import Books
from tests.support.bookkeeping import DAY, PAID, invoice, left, movement, pay, post, receive

PLAN = """Код;Наименование;Вид
51;Расчетные счета;А
60;Расчеты с поставщиками и подрядчиками;АП
60.01;Расчеты с поставщиками и подрядчиками;П
60.02;Расчеты по авансам выданным;А
62;Расчеты с покупателями и заказчиками;АП
62.01;Расчеты с покупателями и заказчиками;А
62.02;Расчеты по авансам полученным;П
90;Продажи;АП
90.01;Выручка;П
90.02;Себестоимость продаж;А
91;Прочие доходы и расходы;АП
91.01;Прочие доходы;П
91.02;Прочие расходы;А
"""


@pytest.fixture
def books(make_office, tmp_path):
    office = make_office(None)
    office.workspace.rates.choose(office.drafter, "EUR")
    return Books(office, tmp_path)


def add(books, *rows):
    books.workspace.invoices.add(books.office.drafter, rows)


def entry(books, debit, credit, amount):
    lines = Line(account=debit, amount=amount), Line(account=credit, amount=-amount)
    key = f"test:{books.ledger.last_entry()}"
    books.ledger.post([Entry(key=key, date=DAY, currency="EUR", kind="journal", memo="", lines=lines)])


def held(books, kind="invoice"):
    return [(each.name, each.account, each.amount) for each in books.workspace.invoices.credited(kind)]


def test_a_russian_chart_takes_everything_by_its_numbers(books):
    books.take(PLAN)
    add(books, invoice("1"), invoice("B", 4_000, "Mill", kind="bill"))
    pay(books.office, 12_000, {"1": 9_000}, fee=100)
    pay(books.office, -5_000, {"B": 1_000})
    post(books.office)
    own = {"51": 7_000, "62.01": 1_000, "62.02": -3_100, "60.01": -3_000, "60.02": 4_000, "90.01": -10_000}
    assert books.sums() == own | {"91.02": 100, "std.purchases": 4_000}
    assert [*map(books.ledger.chart.exchange_difference, (True, False))] == ["91.01", "91.02"]


@pytest.mark.parametrize(
    ("use", "accounts", "clear"),
    [
        ("sales", "4000 Sales", "4000"),
        ("sales", "4000 Sales, 4010 Consulting", ""),
        ("sales", "90 Продажи, 90-1 Выручка, 90-6 Прочее", "90-1"),
        ("sales", "90.01 Выручка, 90.01.1 Основная, 90.01.2 Патент", "90.01.1"),
        ("sales", "90 Продажи, 90.01 Выручка, 90.01.5 Опт, 90.01.6 Розница", ""),
        ("purchases", "5000 Cost of goods sold", ""),
        ("purchases", "5000 Cost of goods sold, 5010 Purchases", "5010"),
    ],
)
def test_an_account_is_never_guessed_among_several(use, accounts, clear):
    named = (each.split(" ", 1) for each in accounts.split(", "))
    assert the_clear_one([Account(id=key, name=name, type="income", use=use) for key, name in named], use) == clear


def test_books_stay_on_the_account_that_they_use_until_a_person_moves_its_sum(books):
    add(books, invoice("1"))
    pay(books.office, 3_000, {}, party="Nova Dental")
    post(books.office)
    books.take(PLAN.replace("51;Расчетные счета;А\n", ""))
    entry(books, "62", "91.01", 500)
    usual = books.ledger.chart.usual
    assert [*map(usual, ("sales", "customer_credit", "receivable"))] == ["std.sales", "std.customer_credit", "62"]
    entry(books, "std.sales", "90.01", 10_000)
    pay(books.office, 2_000, {}, account="62.02")
    post(books.office)
    assert usual("sales") == "90.01"
    assert held(books) == [("Nova Dental", "std.customer_credit", 3_000), ("Nova Dental", "62.02", 2_000)]
    books.sign(books.workspace.batches.apply_credit(books.office.drafter, "1").id)
    assert (held(books), left(books.office)) == ([], {"1": 5_000})
    assert {"62.02", "std.customer_credit"}.isdisjoint(books.sums())


@pytest.mark.parametrize(
    ("reference", "is_advance"),
    [
        ("Предоплата по договору 7, в т.ч. НДС 22% 9016-39", True),
        ("Аванс по договору 3. Без налога (НДС)", True),
        ("50% deposit for order 12", True),
        ("Аванс за первую половину месяца", False),
        ("Авансовый платёж по налогу на прибыль", False),
        ("Возврат аванса", False),
        ("Cash deposit", False),
        ("DEPOSIT 0412", False),
        ("Оплата по договору 7", False),
    ],
)
def test_a_stranger_pays_an_advance_only_where_the_reference_says_so(reference, is_advance):
    found = founded(movement(500, reference=reference), Ranking())
    assert [each.match for each in found] == [Match(party="Nova Dental")] * is_advance


@pytest.mark.parametrize(("kind", "sign", "account"), [("invoice", 1, "62.02"), ("bill", -1, "60.02")])
def test_an_advance_is_proposed_and_then_set_against_the_document_that_follows(books, kind, sign, account):
    workspace, by = books.workspace, books.office.drafter
    books.take(PLAN)
    (case,) = receive(books.office, movement(sign * 5_000, counterparty="НОВЫЙ КЛИЕНТ ООО", reference="Предоплата"))
    workspace.payments.match(by)
    assert not workspace.payments.view(by, case).sure
    workspace.payments.approve(by, case)
    post(books.office)
    add(books, invoice("7", 8_000, "ООО «Новый клиент»", kind=kind), invoice("8", party="Mill", kind=kind))
    assert held(books, kind) == [("НОВЫЙ КЛИЕНТ ООО", account, 5_000)]
    assert [(each.document.number, each.amount) for each in workspace.batches.offsets()] == [("7", 5_000)]
    if kind == "invoice":
        workspace.reviews.run(by, date(2026, 5, 1))
        seen = (each.sighting for each in workspace.reviews.findings(by) if each.sighting.kind == "overdue_invoice")
        assert {each.subject: "in advance" in findings.advice(each) for each in seen} == {"7": True, "8": False}
    batch = workspace.batches.apply_credit(by, "7", kind=kind).id
    assert workspace.batches.offsets() == []
    books.sign(batch)
    assert (held(books, kind), left(books.office, kind)["7"], account in books.sums()) == ([], 3_000, False)
    with pytest.raises(InputError, match="less credit"):
        workspace.batches.reverse(by, case, "Wrong payer")


def test_an_offset_by_hand_uses_up_the_credit_and_an_unnamed_advance_can_be_refunded(books):
    office = books.office
    books.take(PLAN)
    entry(books, "51", "62.02", 700)
    add(books, invoice("1"))
    pay(office, 5_000, {}, party="Nova Dental")
    post(office)
    lines = EntryLine(account="62.02", debit="50"), EntryLine(account="62.01", credit="50", document="1")
    books.sign(
        books.workspace.manual_entries.propose(office.drafter, TypedEntry(day=PAID, memo="Зачёт", lines=lines)).id
    )
    assert held(books) == [("", "62.02", 700)]
    pay(office, -700, {}, party="Mill", account="std.customer_credit")
    post(office)
    assert "62.02" not in books.sums()
