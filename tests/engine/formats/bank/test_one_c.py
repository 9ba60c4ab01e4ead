from functools import partial

import pytest

from engine.base.errors import InputError
from engine.formats.bank import one_c as reader
from tests.engine.formats.bank.samples import OURS, SAVINGS, THEIRS, one_c, order, read_with, told
from tests.support.fuzzing import fuzz

read = partial(read_with, reader)
IN, OUT, UNDATED = order(THEIRS, OURS), order(OURS, THEIRS), order(OURS, THEIRS, dates=())
KAZAKH = """1CClientBankExchange
ВерсияФормата=2.00
РасчСчет=KZ86125KZT5004100100
СекцияДокумент=Выписка
НомерДокумента=12
ДатаДокумента=05.01.2026
ДатаОперации=06.01.2026
СуммаПриход=1500.00
СуммаРасход=0.00
Валюта=KZT
ПлательщикНаименование=ТОО Алма
ПлательщикБИН_ИИН=123456789012
ПлательщикИИК=KZ000000000000000009
ПолучательИИК=KZ86125KZT5004100100
НазначениеПлатежа=Оплата по счету 17
КонецДокумента
КонецФайла
"""


def amounts(found):
    return [each.amount for each in found.movements]


def test_a_purpose_that_runs_on_to_further_lines_is_kept():
    text = one_c(IN.replace("Счёт № 17, НДС=0\n", "Оплата по счетам\n№ 17 и 18, в т.ч. НДС=0\n\nОчередность=5\n"))
    assert read(text).movements[0].reference == "Оплата по счетам № 17 и 18, в т.ч. НДС=0"


def test_keys_are_read_in_any_case_and_spelling():
    text = one_c(IN, OUT).replace("Счет", "Счёт").replace("СекцияДокумент", " СЕКЦИЯДОКУМЕНТ ")
    assert (amounts(read(text)), read(text).notes) == ([15000, -15000], ())


def test_the_kazakh_form_has_other_keys():
    (found,) = read(KAZAKH).movements
    assert (found.id, found.date.day, found.amount, found.currency) == ("12", 6, 150000, "KZT")
    assert (found.counterparty, found.tax_id, found.bank_account[-1]) == ("ТОО Алма", "123456789012", "9")


def test_other_sections_and_stray_sums_are_named():
    other = "СекцияРеестр\nСумма=5.00\nКонецРеестра\n"
    found = read(one_c(IN, other, OUT, IN.partition("\n")[2]))
    assert amounts(found) == [15000, -15000]
    assert "СекцияРеестр" in told(found)
    assert "See line 38 (1 in all)" in told(found)


def test_the_balances_decide_about_a_document_with_no_booking_date():
    left_out, kept = read(one_c(IN, OUT, UNDATED)), read(one_c(IN, UNDATED))
    assert (amounts(left_out), left_out.imbalances) == ([15000, -15000], ())
    assert "not carried out by the bank: 2026-01-05 -150.00 RUB" in told(left_out)
    assert (amounts(kept), kept.notes) == ([15000, -15000], ())
    unproved = read(one_c(IN, UNDATED).replace("НачальныйОстаток=10.00\n", ""))
    assert (len(unproved.movements), "2026-01-05 -150.00 RUB" in told(unproved)) == (2, True)


def test_a_file_that_ends_between_documents_says_so():
    assert "cut short" in told(read(KAZAKH.replace("КонецФайла", "")))


def test_two_documents_that_ran_together_are_refused():
    with pytest.raises(InputError, match="line 9: It has two amounts"):
        read(one_c(IN.replace("КонецДокумента\n", "") + OUT.partition("\n")[2]))


def test_the_wrong_encoding_is_refused_as_that():
    with pytest.raises(InputError, match="encoding"):
        read(one_c(IN).encode("cp866").decode("cp1251", "replace"))


def test_fuzz_1c():
    samples = [one_c(IN, OUT, UNDATED, order(OURS, SAVINGS), own=(OURS, SAVINGS)), KAZAKH]
    fuzz(lambda data: read(data.decode(errors="replace")), [each.encode() for each in samples], runs=300)
