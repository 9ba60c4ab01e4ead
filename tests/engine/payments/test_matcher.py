import random
from collections import Counter

import pytest

from desktop.wording import matches
from engine.core.calibration.curve import NEVER, Threshold
from engine.payments import workflow
from engine.payments.data import Payment
from engine.payments.matching import candidates
from engine.payments.matching.rank import rank
from engine.payments.postings import check_match
from engine.payments.records import KnownPayer
from tests.benchmarks.matching import with_a_file
from tests.benchmarks.payer_habits import LANGUAGES, firm
from tests.engine.payments.matched import ALDER, BIRCH, invoice, payment

ANYTHING = Threshold(score=0, margin=0)


def is_automatic(ranking, threshold):
    return not workflow.obstacles(Payment(movement=payment(1), statement=1, ranking=ranking, threshold=threshold))


def one(movement, *items, known=()):
    return rank([movement], items, known)[0]


def shares(ranking):
    return {share.number: share.amount / 100 for share in ranking.proposals[0].match.shares}


@pytest.mark.parametrize(
    ("number", "reference"),
    [
        ("17", "invoice 17"),
        ("17", "INV00017"),
        ("17", "Оплата по счёту №17 от 18.02.2025, в т.ч. НДС 20% - 18,00 руб."),
        ("17", "по дог. 18 от 20 января 2025 г., сч.17"),
        ("17", "Invoice 17 of 18 March 2025, order 20"),
        ("17", "Kundennummer 18 Rechnung Nr. 17"),
        ("17", "Invoice 17, EUR 18.00"),
        ("17", "Invoice 17 dated 2025-02-18"),
        ("17", "л/с 18, счет 17"),
        ("INV-2025-0017", "inv 2025 0017"),
        ("INV-2025-0017", "INV20250017"),
        ("INV-2025-0017", "invoice 17"),
        ("INV-2025-0017", "2025/17"),
        ("17/2025", "счет 17"),
        ("03/2025", "Rechnung 03/2025"),
        ("СА-0017", "payment CA-17"),
        ("2025.17", "Invoice 2025.17"),
        ("10.25", "Invoice 10.25"),
        ("AB", "Invoice AB"),
    ],
)
def test_a_number_is_read_however_it_is_written_and_among_other_numbers(number, reference):
    others = [invoice(each, 500) for each in (2, 18, 20, 2025)]
    ranking = one(payment(500, reference), *others, invoice(number, 500))
    assert (shares(ranking), ranking.doubts, ranking.score) == ({number: 500}, (), 0.99)


@pytest.mark.parametrize(
    "reference",
    [
        "INV-1041, 1042 and 1043",
        "1041-1043",
        "invoices 1041-43",
        "счета с 1041 по 1043",
        "1041/1042/1043",
        "1041 to 1043",
    ],
)
def test_one_payment_settles_several(reference):
    ranking = one(payment(300, reference), *(invoice(number, 100) for number in range(1040, 1046)))
    assert (list(shares(ranking)), ranking.doubts) == (["1041", "1042", "1043"], ())


@pytest.mark.parametrize(
    ("party", "payer", "sign"),
    [
        ("Alder Foods Ltd", "ALDER FOODS LIMITED", "name"),
        ("ООО «Берёзка-Плюс»", 'Общество с ограниченной ответственностью "Березка Плюс"', "name"),
        ("ООО «Восход»", "VOSKHOD LLC", "name"),
        ("ООО «Берёзка»", "OOO Beryozka", "spelling"),
        ("Müller & Söhne GmbH", "MUELLER UND SOEHNE", "spelling"),
        ("ИП Сидоров Пётр Ильич", "Пётр Ильич Сидоров", "name"),
        ("ИП Сидоров Пётр Ильич", "Сидоров П.И.", "similar_name"),
        ("Northumberland Agricultural Supplies", "NORTHUMBERLAND AGRICU", "similar_name"),
        ("Kestrel Logistics", "Kestral Logistics", "similar_name"),
        ("Alder Foods Ltd", "Alder Foods GmbH", "similar_name"),
        ("Alder Foods Ltd", "Alder Motors Ltd", "third_party"),
    ],
)
def test_names(party, payer, sign):
    ranking = one(payment(500, payer=payer), invoice(1, 500, party))
    assert ranking.proposals[0].why[2] == sign
    assert is_automatic(ranking, ANYTHING) == (sign in ("name", "spelling"))


def test_customers_with_similar_names_stay_apart():
    items = invoice(1, 500, "Ember Trade Ltd"), invoice(2, 700, "Ember Trading Ltd")
    assert shares(one(payment(700, payer="EMBER TRADE"), *items)) == {}
    assert one(payment(700, "Invoice 2", "EMBER TRADE"), *items).doubts == ("other_customer",)


def test_an_account_a_tax_number_or_a_past_match_tells_who_paid():
    items = invoice(1, 500, bank_account="DE89 3704 0044", tax_id="7707083893"), invoice(2, 500, BIRCH)
    for fields in ({"bank_account": "de8937040044"}, {"tax_id": "7707083893"}):
        assert shares(one(payment(500, payer="Treasury", **fields), *items)) == {"1": 500}
    taught = one(
        payment(500, payer="J. Whitfield"), *items, known=[KnownPayer(counterparty="J Whitfield", party=BIRCH)]
    )
    assert (shares(taught), taught.doubts) == ({"2": 500}, ())
    assert one(payment(500, tax_id="5001007322"), *items).doubts == ("unsure_payer",)


def test_a_payment_service_that_paid_for_several_customers_stands_for_none():
    known = [KnownPayer(counterparty="PayBridge", party=party) for party in (ALDER, BIRCH)]
    assert one(payment(500, payer="PayBridge"), invoice(1, 500), known=known).doubts == ("unsure_payer",)
    assert one(payment(500, "INV-1", "PayBridge"), invoice(1, 500), known=known).doubts == ()


def test_instalments_use_an_invoice_up_and_the_next_is_a_second_payment():
    paid = [payment(amount, "Invoice 5", day=day) for day, amount in enumerate((300, 300, 400, 400), 1)]
    *parts, extra = rank(paid, [invoice(5, 1000), invoice(6, 400)])
    assert [(shares(each), each.doubts) for each in parts] == [({"5": sum_}, ()) for sum_ in (300, 300, 400)]
    assert "already_paid" in extra.doubts


@pytest.mark.parametrize("next_one", ["1507", "1560"])
def test_paying_last_months_invoice_again_is_not_read_as_a_slip_for_this_months(next_one):
    ranking = one(payment(500, "Invoice 1506"), invoice(1506, 500, open=0), invoice(next_one, 500))
    assert "already_paid" in ranking.doubts


def test_the_next_number_is_no_slip_to_act_on_when_the_quoted_invoice_is_unknown():
    assert one(payment(500, "Invoice 1506"), invoice(1507, 500)).doubts


def test_fees_and_overpayments():
    item = invoice(5, 1000)
    short, stated, part, over = (
        one(payment(amount, "Invoice 5", fee=fee), item)
        for amount, fee in ((985, 0), (900, 10000), (900, 0), (1200, 0))
    )
    assert [(shares(each), each.proposals[0].match.fee) for each in (short, stated, part, over)] == [
        ({"5": 1000}, 1500),
        ({"5": 1000}, 10000),
        ({"5": 900}, 0),
        ({"5": 1000}, 0),
    ]
    assert over.proposals[0].match.party == ALDER


def test_swapped_digits_beat_the_other_customers_invoice_that_they_spell():
    ranking = one(payment(500, "INV-108"), invoice(180, 500), invoice(108, 900, BIRCH))
    assert (shares(ranking), ranking.doubts, ranking.proposals[0].why[0]) == ({"180": 500}, (), "swapped")


@pytest.mark.parametrize("reference", ["Invoice 5 less CN-2", "Invoice 5", ""])
def test_a_credit_note_is_deducted(reference):
    ranking = one(payment(800, reference), invoice(5, 1000), invoice("CN-2", -200))
    assert shares(ranking) == {"5": 1000, "CN-2": -200}


def test_a_payment_that_quotes_an_invoice_gets_it_before_an_earlier_one_that_only_fits():
    silent, quoting = rank([payment(500, day=5), payment(500, "Invoice 1")], [invoice(1, 500), invoice(2, 500)])
    assert (shares(silent), silent.doubts, shares(quoting)) == ({"2": 500}, (), {"1": 500})


def test_equal_payments_for_equal_invoices_get_one_each_and_a_person():
    rankings = rank([payment(500, day=5), payment(500)], [invoice(1, 500), invoice(2, 500)])
    assert [(shares(each), each.doubts) for each in rankings] == [({n: 500}, ("ambiguous",)) for n in "12"]


@pytest.mark.parametrize("count", [13, 60, 1000])
def test_many_similar_invoices_are_ambiguous_and_the_search_stays_bounded(count, monkeypatch):
    searched, pairs = [], candidates.combinations
    monkeypatch.setattr(
        candidates, "combinations", lambda places, size: searched.append(len(places)) or pairs(places, size)
    )
    ranking = one(payment(600), *(invoice(number, 100) for number in range(count)))
    assert (len(shares(ranking)), ranking.doubts) == (6, ("ambiguous",))
    assert max(searched) <= candidates.MAX_SEARCHED


def test_invoices_that_are_not_neighbours_are_found_by_their_sum():
    items = [invoice(at, 100 + 2**at, day=at) for at in range(13)]
    assert list(shares(one(payment(400 + 2 + 32 + 256 + 4096), *items))) == ["1", "5", "8", "12"]


def test_another_currency_is_proposed_and_never_automatic():
    ranking = one(payment(540, "Invoice 5", currency="USD"), invoice(5, 500))
    assert (shares(ranking), ranking.doubts) == ({"5": 500}, ("currency",))


def test_nothing_is_automatic_without_a_threshold():
    assert not is_automatic(one(payment(500, "Invoice 5"), invoice(5, 500)), None)


@pytest.mark.parametrize("reference", ["9" * 5000, "1-" * 3000, "1 " * 3000, "²³ ٣ ½", "1-99999999", "\0 {x} %s"])
def test_odd_references_are_just_text(reference):
    assert one(payment(500, reference), invoice(5, 500)).proposals


def test_every_kind_of_evidence_has_words():
    fits = {fit for each in candidates.SCORES.values() for fit in each}
    assert {*candidates.SCORES, *fits, *candidates.PAYERS} <= matches.REASONS.keys()


@pytest.mark.parametrize("seed", range(40))
def test_in_a_crowded_ledger_matches_can_be_posted_together_and_the_order_does_not_matter(seed):
    chance = random.Random(seed)
    pick, parties, currencies = chance.choice, (ALDER, BIRCH, "Alder Food"), ("EUR", "EUR", "EUR", "USD")
    sums = (100, 100, 200, 300, 295, 500, 1000)
    items = [
        invoice(n, pick((*sums, -100)), pick(parties), pick(range(25)), currency=pick(currencies))
        for n in range(10, 30)
    ]
    paid = [
        payment(
            pick(sums),
            " ".join(str(pick(range(10, 33))) for _ in range(pick((0, 1, 1, 2, 3)))),
            pick((*parties, "Somebody")),
            pick(range(40)),
            id=str(at),
            currency=pick(currencies),
            fee=pick((0, 0, 0, 500)),
        )
        for at in range(40)
    ]
    rankings, by_id, taken = rank(paid, items), {item.id: item for item in items}, Counter()
    for movement, ranking in zip(paid, rankings, strict=True):
        assert set(ranking.doubts) <= matches.DOUBTS.keys() and ranking.kind in {"", *matches.KINDS}
        for place, proposal in enumerate(ranking.proposals):
            same = all(by_id[share.document].currency == movement.currency for share in proposal.match.shares)
            assert set(proposal.why) <= matches.REASONS.keys()
            if same:
                check_match(movement, proposal.match, by_id)
            if not place and is_automatic(ranking, ANYTHING.but(kinds=tuple(matches.KINDS))):
                assert same and proposal.match.shares
                taken.update({share.document: abs(share.amount) for share in proposal.match.shares})
    assert taken and all(amount <= abs(by_id[document].open) for document, amount in taken.items())
    assert rank(paid[::-1], chance.sample(items, len(items))) == rankings[::-1]


def test_a_reader_only_reorders_what_waits_for_a_person():
    asked = []
    paid = [payment(700, "Invoice 3, order 12"), payment(500, "Rent for office 12, doc 908"), payment(500)]
    items = [invoice(3, 700), invoice(12, 500), invoice(908, 500)]
    sure, advised, silent = rank(paid, items, reader=lambda reference: asked.append(reference) or ["908"])
    assert asked == [paid[1].reference]
    assert [sure, silent] == rank(paid, items)[::2]
    assert (shares(advised), advised.proposals[0].why[0]) == ({"908": 500}, "model")
    assert not is_automatic(advised, ANYTHING)


def test_a_quantity_does_not_pull_a_payment_to_the_invoice_with_that_number():
    assert shares(one(payment(500, "12 months of support"), invoice(12, 900), invoice(40, 500))) == {"40": 500}


@pytest.mark.parametrize(
    ("amount", "reference", "doubt"),
    [
        (0, "Invoice 17", "no_invoice"),
        (500, "счет 17/Б", "other_number"),
        (200, "Договор 18/А", "weak"),
        (400, "Invoices 17 and 19", "other_number"),
        (900, "Invoices 17 and 19", "other_number"),
        (200, "Оплата по счету №17 от 12.01.2024", "other_year"),
        (500, "Invoice 17 dated 3 March 2024", "other_year"),
        (500, "Возврат ошибочно перечисленных средств по счету 17", "other_purpose"),
        (500, "Rückzahlung Darlehen", "other_purpose"),
        (500, "Предоплата по договору 5", "other_purpose"),
        (490, "RE 17 abzgl. 2% Skonto", "other_purpose"),
    ],
)
def test_a_reference_that_says_something_else_goes_to_a_person(amount, reference, doubt):
    assert doubt in one(payment(amount, reference), invoice(17, 500), invoice("18/А", 700)).doubts


def test_what_is_called_an_instalment_leaves_the_rest_open_however_small():
    ranking = one(payment(480, "Invoice 17, first instalment"), invoice(17, 500))
    assert (shares(ranking), ranking.proposals[0].match.fee, ranking.doubts) == ({"17": 480}, 0, ())


@pytest.mark.parametrize(
    ("amount", "reference", "payer", "paid", "kind"),
    [
        (500, "INV-2025-0017", ALDER, [17], "certain"),
        (500, "PAYINV20250017ACCT1656", "J Whitfield", [17], "number"),
        (500, "Thanks 17", "J Whitfield", [17], "unsure_payer"),
        (500, "", ALDER, [17], "amount"),
        (900, "for Birch Design Ltd", "PayBridge", [20], "amount"),
        (1230, "", ALDER, [17, 19], "sum"),
        (500, "Invoice 4711", ALDER, [17], "other_number"),
        (500, "INV-2025-0017", BIRCH, [17], "other_customer"),
        (500, "Invoice 19", ALDER, [19], "part"),
        (500, "Refund", ALDER, [17], ""),
    ],
)
def test_what_a_plain_rule_finds_comes_first_and_is_automatic_only_by_its_kind(amount, reference, payer, paid, kind):
    owed = {17: (500, ALDER), 18: (610, ALDER), 19: (730, ALDER), 20: (900, BIRCH)}
    ranking = one(payment(amount, reference, payer), *(invoice(f"INV-2025-00{n}", *each) for n, each in owed.items()))
    assert ([int(number[-2:]) for number in shares(ranking)], ranking.kind) == (paid, kind)
    assert is_automatic(ranking, NEVER.but(kinds=tuple(matches.KINDS))) == bool(kind)
    assert not is_automatic(ranking, NEVER.but(kinds=tuple(matches.KINDS.keys() - {kind})))


def test_a_late_payer_of_equal_invoices_pays_the_oldest_unless_they_passed_it_over():
    items = [invoice(month, 500, day=30 * month) for month in range(3)]
    rankings = rank([payment(500, day=day) for day in (65, 95, 125)], items)
    assert [(*shares(each), each.kind) for each in rankings] == [(n, "oldest") for n in "012"]
    assert shares(one(payment(500, day=85), items[0], items[1].but(open=0), items[2])) == {"2": 500}


def test_a_payer_who_copies_the_last_reference_is_followed_by_the_amounts():
    items = [invoice(n, 100 * n) for n in (3, 5, 4, 9)]
    paid = [
        payment(100 * n, f"Invoice {quoted}", day=20 + at) for at, (n, quoted) in enumerate([(3, 3), (5, 3), (4, 5)])
    ]
    found = [(*shares(each), each.kind) for each in rank(paid, items)]
    assert found == [("3", "certain"), ("5", "already_paid"), ("4", "already_paid")]


def taught(items, **fields):
    return [KnownPayer("PayBridge", each.party, currency="EUR", documents=(each.id,), **fields) for each in items]


def test_a_customer_number_that_people_matched_twice_tells_who_paid_and_is_no_invoice():
    paid = [invoice(n, 100, open=0) for n in (1, 2)]
    other = taught([invoice(3, 100, BIRCH)])
    items = *paid, invoice(7, 500), invoice(4711, 500, BIRCH)
    for times, number in ((1, "4711"), (2, "7")):
        known = other + taught(paid[:times], reference="4711")
        assert shares(one(payment(500, "4711", "PayBridge"), *items, known=known)) == {number: 500}


def test_a_usual_fee_is_learned_however_large():
    paid = [invoice(n, 1000, open=0) for n in (1, 2)]
    for times, fee in ((1, 0), (2, 9000)):
        known = taught(paid[:times], amount=91000, fee=9000)
        assert one(payment(610, "Invoice 7"), *paid, invoice(7, 700), known=known).proposals[0].match.fee == fee


def test_a_customer_who_has_paid_in_turn_is_taken_to_go_on_so():
    paid = [invoice(n, 500, open=0) for n in (1, 2, 3)]
    items = *paid, invoice(4, 500), invoice(5, 500)
    equal, rounded = (one(payment(amount), *items, known=taught(paid)) for amount in (500, 800))
    assert (shares(equal), equal.doubts, equal.kind) == ({"4": 500}, (), "in_turn")
    assert (shares(rounded), rounded.doubts) == ({"4": 500, "5": 300}, ("no_invoice",))
    assert one(payment(500), *items, known=taught(paid[::-1])).doubts == ("ambiguous",)


@pytest.mark.parametrize("language", LANGUAGES)
def test_after_calibration_it_does_no_worse_than_plain_rules(language):
    tally = with_a_file(firm(language, 1, months=10), 6)
    assert tally["right"] >= tally["plain_right"] > 50
    assert (tally["wrong"], tally["missed"]) == (0, 0)
