import random
import re
from decimal import Decimal

import pytest

from engine.base.errors import InputError
from engine.policy.rules import parse_policy, starter_policy
from engine.replies import validation
from engine.replies.data import Part
from engine.replies.estimates.arithmetic import loan_payment
from engine.replies.estimates.calls import SumAndTerm
from kb.content.figures import amounts
from kb.content.rates import Loan

ASK = "What would I earn on $10,000 in 6 months?"


def drafted(office, text, entry="deposit-rate"):
    view = office.draft(text)
    return (
        view if view.entry and view.entry.id == entry else office.replies.choose_entry(office.drafter, view.id, entry)
    )


def figures(view):
    return [part.text.replace("\u00a0", " ") for part in view.parts if part.source == "tool"]


@pytest.mark.parametrize(
    ("sample", "entry", "text", "expected"),
    [
        ("bank-en", "deposit-rate", ASK, ["$10,000", "6 months", "4%", "$200"]),
        ("bank-ru", "deposit-rate", "Какой доход с 300к за полгода?", ["300 000 ₽", "6 месяцев", "12,5%", "18 750 ₽"]),
        ("bank-ru", "deposit-rate", "Положу 300000 на год под 19%", ["300 000 ₽", "12 месяцев", "13%", "39 000 ₽"]),
        (
            "bank-en",
            "personal-loan",
            "I'd like a loan of $8,000 for two years.",
            ["$8,000", "24 months", "11.9%", "$376.21", "$9,029.04"],
        ),
        (
            "clinic-ru",
            "blood-test-prices",
            "Сколько стоят ОАК и ТТГ?",
            ["1 420 ₽", "общий анализ крови (550 ₽), ТТГ (620 ₽) и взятие крови (250 ₽)"],
        ),
        ("clinic-en", "ultrasound-price", "abdominal ultrasound cost", []),
    ],
)
def test_an_estimate_follows_the_approved_answer(make_office, sample, entry, text, expected):
    view = drafted(make_office(sample), text, entry)
    assert (view.state, figures(view)) == ("ready", expected)
    assert view.entry.answer in view.text
    assert view.calls[0].working
    assert not any(re.search(r"\d", part.text) for part in view.parts if part.source == "template")


def test_no_figure_and_why(office):
    for entry, text, why in [
        ("deposit-rate", "What would $100 earn in 6 months?", "amount_too_small"),
        ("deposit-rate", "What would $900 earn in 9 months?", "term_not_offered"),
        ("deposit-rate", "What would 300 000 ₽ earn in 6 months?", "other_currency"),
        ("deposit-rate", "What would $900 earn?", "no_term"),
        ("deposit-rate", "What would $900 or $800 earn in 3 or 6 months?", "ambiguous"),
        ("personal-loan", "Can I borrow $31,000 for 2 years?", "amount_too_large"),
        ("personal-loan", "Can I borrow $3,000 for 6 years?", "term_not_offered"),
        ("personal-loan", "Confirm my loan of $9,000 for 2 years.", "claimed"),
    ]:
        view = drafted(office, text, entry)
        assert ([call.refusal for call in view.calls], figures(view)) == ([why], [])


def test_a_large_sum_with_no_currency_needs_a_second_signature(office):
    view = drafted(office, "I want to borrow 25k for two years.", "personal-loan")
    assert (view.state, view.reasons) == ("awaiting_approval", ("large_amount",))


def test_a_hoped_for_sum_is_not_taken_for_the_deposit(office):
    view = drafted(office, "I have $1,000 for 12 months. So I will get $900, right?")
    assert figures(view) == ["$1,000", "12 months", "4.5%", "$45"]


def test_alternatives_get_a_line_each(office):
    view = drafted(office, "What would I earn on $1,000 for 3, 9 or 12 months?")
    assert [call.refusal or call.figures["interest"] for call in view.calls] == ["$8.75", "term_not_offered", "$45"]


def test_the_log_holds_a_key_that_repeats_and_no_figure(office):
    view = drafted(office, ASK)
    record = next(r for r in office.workspace.audit_log.records(case=view.id) if r.step == "draft")
    assert record.fingerprints["tool_1"] == f"deposit_interest:{view.calls[0].key}"
    assert b"10,000" not in record.line()
    assert drafted(office, ASK).calls == view.calls
    assert drafted(office, ASK.replace("6", "3")).calls[0].key != view.calls[0].key


def test_edits(office):
    view = drafted(office, ASK)

    def edited(old, new):
        assert old in view.text
        return office.replies.edit(office.drafter, view.id, view.text.replace(old, new))

    elsewhere = edited("Thank you for your message.", "Good to hear from you.")
    assert (elsewhere.state, figures(elsewhere)) == ("ready", figures(view))
    for changed in (edited("$200", "$900"), edited("By our estimate, ", "")):
        assert (changed.state, figures(changed)) == ("awaiting_approval", [])
    for cut in (edited("The minimum amount is $500. ", ""), edited(view.entry.answer, "")):
        assert cut.state == "needs_staff"
        assert "estimate_without_conditions" in cut.reasons
    assert edited(view.calls[0].sentence, "").state == "ready"
    assert figures(edited("Hello", "Hi")) == figures(view)


def test_only_the_stored_calls_figures_pass(office):
    context = office.replies.context
    reply = context.cases.get(drafted(office, ASK).id).data
    call = reply.draft.calls[0]
    added = reply.but(parts=(*reply.parts, Part(source="tool", text="$900")))
    other = call.but(arguments=call.arguments.but(months=3))
    assert list(validation.estimate_faults(context, reply)) == []
    for wrong in (added, reply.but(draft=reply.draft.but(calls=(other,)))):
        assert list(validation.estimate_faults(context, wrong)) == ["unsourced_figure"]


def test_the_payment_pays_off_the_loan():
    chance = random.Random(4)
    for percent in (0, *(Decimal(chance.randint(1, 400)) / 10 for _ in range(50))):
        tool = Loan(name="loan_payment", currency="USD", percent=percent, min_months=1, max_months=60)
        asked = SumAndTerm(amount=chance.randint(1000, 10**6), months=chance.randint(1, 60))
        payment, owed = amounts(loan_payment(tool, asked, "en")[0]["payment"])[0].value, asked.amount
        for _ in range(asked.months):
            owed += owed * tool.percent / 1200 - payment
        assert abs(owed) < 1


@pytest.mark.parametrize("wrong", ["{interest} or 5", "{profit}", "much", "{interest}. That is"])
def test_a_sentence_of_the_policy_must_fit_its_tool(wrong):
    with pytest.raises(InputError, match="estimates"):
        parse_policy(starter_policy().replace("{interest}", wrong))
