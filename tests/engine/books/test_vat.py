from datetime import date
from decimal import Decimal

import pytest

from engine.base import InputError
from engine.ledger.records import Account, Entry, Line
from engine.ledger.vat_accounts import vat_account
from tests.support.bookkeeping import DAY, invoice

SALES = "Number,Customer,Date,Net,VAT,Total,Currency\nS-1,Alder,2026-03-02,1000.00,200.00,1200.00,EUR\n"
BOUGHT = "Number,Vendor,Date,Total,VAT rate,Currency\nB-1,Paperworks,2026-04-04,480.00,20%,EUR\n"


def listed(office, tmp_path, text, kind="invoice"):
    (tmp_path / "list.csv").write_text(text)
    return office.workspace.invoices.import_file(office.drafter, tmp_path / "list.csv", kind)


def chart(office, *accounts):
    office.workspace.ledger.chart.add(Account(id=key, name=name, type=kind) for key, name, kind in accounts)


def held(office):
    return {account: amount for account, amount in office.workspace.ledger.balances().items() if amount}


def correct(office):
    workspace = office.workspace
    return workspace.batches.approve(office.approver, workspace.corrections.propose(office.drafter).id)


def test_a_list_books_its_tax_apart_and_the_summary_has_it_by_period(office, tmp_path):
    listed(office, tmp_path, SALES + "CN-2,Alder,2026-04-09,100.00,20.00,120.00,EUR\n")
    listed(office, tmp_path, BOUGHT, "bill")
    assert held(office) == {
        "std.receivable": 108_000,
        "std.sales": -90_000,
        "std.output_vat": -18_000,
        "std.payable": -48_000,
        "std.purchases": 40_000,
        "std.input_vat": 8_000,
    }
    assert [each.tax for each in office.workspace.invoices.every()] == [20_000, -2_000, 8_000]
    paid = Line(account="std.output_vat", amount=20_000), Line(account="std.bank", amount=-20_000)
    to_the_state = Entry(key="k", date=date(2026, 4, 20), currency="EUR", kind="journal", memo="", lines=paid)
    office.workspace.ledger.post([to_the_state])
    periods = office.workspace.vat.summary(office.approver).periods
    assert [(e.first.month, e.sales, e.output.amount, e.purchases, e.input.amount, e.payable) for e in periods] == [
        (4, -10_000, -2_000, 40_000, 8_000, -10_000),
        (1, 100_000, 20_000, 0, 0, 20_000),
    ]
    assert office.workspace.financial_statements.total(periods[0].output.rows) == 2_000


def test_a_partly_paid_invoice_takes_the_tax_of_what_is_owed(office, tmp_path):
    text = SALES.replace("Currency\n", "Currency,Amount due\n").replace("EUR\n", "EUR,300.00\n")
    assert "adds no income, cost or VAT" in str(listed(office, tmp_path, text).notes[-1])
    assert held(office) == {"std.receivable": 30_000, "std.sales": -25_000, "std.output_vat": -5_000}


@pytest.mark.parametrize(
    ("names", "output", "input"),
    [
        ("Payroll tax payable|L;VAT on sales|L;VAT on purchases|A", "1", "2"),
        ("Purchase Tax Control Account|L;Sales Tax Control Account|L;VAT Liability|L", "1", "0"),
        ("Corporation tax|L;VAT|L", "1", "1"),
        ("НДС по приобретённым ценностям|A;НДС с авансов|A;Налог на добавленную стоимость|L", "2", "0"),
        ("Abziehbare Vorsteuer|A;Umsatzsteuer|L", "1", "0"),
        ("Income tax|L;Private loan|L", "std.output_vat", "std.input_vat"),
    ],
)
def test_the_chart_s_own_accounts_take_the_vat(office, names, output, input):
    types = {"L": "liability", "A": "asset"}
    chart(office, *((str(at), each[:-2], types[each[-1]]) for at, each in enumerate(names.split(";"))))
    assert [vat_account(office.workspace.ledger.chart, kind) for kind in ("invoice", "bill")] == [output, input]


def test_two_accounts_for_one_side_are_asked_about_once(office, tmp_path):
    chart(office, ("2201", "Output VAT 20%", "liability"), ("2202", "Output VAT 5%", "liability"))
    with pytest.raises(InputError, match="Output VAT 20%, Output VAT 5%"):
        listed(office, tmp_path, SALES)
    with pytest.raises(InputError, match="cannot take VAT"):
        office.workspace.vat.choose(office.drafter, "Sales")
    office.workspace.vat.choose(office.drafter, "output vat 20%")
    listed(office, tmp_path, SALES)
    assert held(office)["2201"] == -20_000


def test_tax_that_was_booked_as_income_is_corrected_by_a_signed_entry_in_the_first_open_month(office, tmp_path):
    workspace = office.workspace
    workspace.invoices.add(office.drafter, [invoice("S-1", 120_000, "Alder", due=DAY)])
    workspace.ledger.periods.set_locked(DAY, True)
    assert listed(office, tmp_path, SALES).known == 1
    (found,) = workspace.corrections.listing(office.approver).items
    assert (found.kind, found.amount.amount, held(office)["std.sales"]) == ("tax_unsplit", Decimal(200), -120_000)
    batch = correct(office)
    assert (held(office)["std.sales"], workspace.ledger.balances(until=date(2026, 3, 31))["std.sales"]) == (
        -100_000,
        -120_000,
    )
    assert workspace.corrections.listing(office.approver).items == []
    workspace.batches.approve(office.approver, workspace.batches.reverse(office.drafter, batch.id, "Too soon").id)
    correct(office)
    workspace.batches.approve(office.approver, workspace.batches.cancel(office.drafter, "S-1", "Wrong").id)
    assert (held(office), workspace.corrections.listing(office.approver).items) == ({}, [])


def test_tax_moves_to_a_chart_that_comes_later(office, tmp_path):
    listed(office, tmp_path, SALES)
    chart(office, ("2200", "VAT control", "liability"))
    assert [each.kind for each in office.workspace.corrections.listing(office.approver).items] == ["tax_misplaced"]
    correct(office)
    assert held(office) == {"std.receivable": 120_000, "std.sales": -100_000, "2200": -20_000}
    assert [each.payable for each in office.workspace.vat.summary(office.approver).periods] == [20_000]


BRITISH = ("vat", "VAT", "liability"), ("loan", "Director's loan", "liability"), ("kit", "Equipment", "asset")
RUSSIAN = (
    ("19", "НДС по приобретённым ценностям", "asset"),
    ("68.02", "Налог на добавленную стоимость", "liability"),
    ("76.АВ", "Расчёты по авансам", "liability"),
    ("90.03", "Налог с выручки", "income"),
)


@pytest.mark.parametrize(
    ("accounts", "lines", "expected"),  # sales, their VAT, purchases, their VAT
    [
        (BRITISH, {"vat": 2_500, "std.other_expense": 50, "std.bank": -2_550}, None),
        (BRITISH, {"vat": -2_500, "std.other_income": -50, "std.bank": 2_550}, None),
        (BRITISH, {"vat": 700, "loan": -700}, None),
        (BRITISH, {"kit": 1_000, "vat": 200, "loan": -1_200}, (0, 0, 1_000, 200)),
        (BRITISH, {"std.bank": 1_200, "std.sales": -1_000, "vat": -200}, (1_000, 200, 0, 0)),
        (BRITISH, {"std.rent": -200, "vat": 200}, (0, 0, -200, 200)),
        ((), {"std.rent": 900, "std.input_vat": 180, "std.output_vat": -180, "std.bank": -900}, (0, 180, 900, 180)),
        (RUSSIAN, {"68.02": 90_000, "std.taxes": -90_000}, None),
        (RUSSIAN, {"68.02": 200, "19": -200}, None),
        (RUSSIAN, {"19": 200, "std.payable": -200}, (0, 0, 0, 200)),
        (RUSSIAN, {"76.АВ": 900, "68.02": -900}, (0, 900, 0, 0)),
        (RUSSIAN, {"90.03": 200, "68.02": -200}, (-200, 200, 0, 0)),
    ],
)
def test_a_journal_s_vat_counts_only_where_its_other_lines_show_trade(office, accounts, lines, expected):
    chart(office, *accounts)
    made = tuple(Line(account=account, amount=amount) for account, amount in lines.items())
    office.workspace.ledger.post([Entry(key="k", date=DAY, currency="EUR", kind="journal", memo="", lines=made)])
    periods = office.workspace.vat.summary(office.approver).periods
    assert [(e.sales, e.output.amount, e.purchases, e.input.amount) for e in periods] == [expected] * bool(expected)


@pytest.mark.parametrize("heading", ["Account", "Счет затрат", "Счёт расходов (Дт)", "GL account"])
def test_each_line_of_a_bill_goes_to_its_own_account(office, tmp_path, heading):
    chart(office, ("429", "Stationery", "expense"), ("710", "Equipment", "asset"))
    head = f"Supplier,Number,Date,Description,{heading},Net,VAT,Currency\n"
    rows = "Currys,C-1,2026-03-02,Paper,429,20.00,4.00,EUR\nCurrys,C-1,2026-03-02,Laptop,710,3000.00,600.00,EUR\n"
    with pytest.raises(InputError, match="C-1: The books have no account 711"):
        listed(office, tmp_path, head + rows.replace("710", "711"), "bill")
    listed(office, tmp_path, head + rows, "bill")
    assert held(office) == {"429": 2_000, "710": 300_000, "std.input_vat": 60_400, "std.payable": -362_400}


@pytest.mark.parametrize(
    ("sums", "tax"),
    [
        ("1000,200,1250", 20_000),
        ("n/a,200,1200", 20_000),
        ("1000,,1200", 20_000),
        ("1000,,900", 0),
        ("1000,20%,1250", 20_000),
    ],
)
def test_the_stated_tax_counts_before_what_a_total_has_beyond_its_net_sum(office, tmp_path, sums, tax):
    rows = "".join(f"T-{n},Alder,2026-03-02,{n}00,{2 * n}0,{12 * n}0,EUR\n" for n in range(1, 10))
    listed(office, tmp_path, f"{SALES}{rows}S-2,Birch,2026-03-03,{sums},EUR\n")
    assert office.workspace.invoices.numbered("S-2").tax == tax
