"""The three tools. Each is a pure function of an entry's declared figures and checked arguments."""

from decimal import Decimal
from functools import partial

from engine.base import Note
from engine.replies.estimates import formats
from engine.replies.estimates.calls import Items, SumAndTerm
from kb.content.rates import Deposit, Loan, PriceList, Tool

Result = tuple[dict[str, str], list[Note]]  # the sentence's figures by name, and the working


def compute(tool: Tool, arguments: SumAndTerm | Items, language: str) -> Result:
    if isinstance(tool, PriceList):
        assert isinstance(arguments, Items)
        return price_list(tool, arguments, language)
    assert isinstance(arguments, SumAndTerm)
    if isinstance(tool, Deposit):
        return deposit_interest(tool, arguments, language)
    return loan_payment(tool, arguments, language)


def deposit_interest(tool: Deposit, asked: SumAndTerm, language: str) -> Result:
    percent = next(rate.percent for rate in tool.rates if rate.months == asked.months)
    interest = formats.rounded(asked.amount * percent * asked.months / 1200)
    money = partial(formats.money, currency=tool.currency, language=language)
    figures = _given(tool, asked, percent, language)
    figures |= {"interest": money(interest), "total": money(asked.amount + interest)}
    return figures, [
        _sources(figures, asked),
        Note("Simple interest: {amount} × {rate} × {months} ÷ 12 = {interest}", months=asked.months, **figures),
        Note("Rounded once, half up, to two decimal places. Days in the month and tax are not counted."),
    ]


def loan_payment(tool: Loan, asked: SumAndTerm, language: str) -> Result:
    monthly = tool.percent / 1200
    exact = asked.amount * monthly / (1 - (1 + monthly) ** -asked.months) if monthly else asked.amount / asked.months
    payment, money = formats.rounded(exact), partial(formats.money, currency=tool.currency, language=language)
    figures = _given(tool, asked, tool.percent, language)
    figures |= {"payment": money(payment), "total": money(payment * asked.months if monthly else asked.amount)}
    values = figures | {"months": str(asked.months)}
    if monthly:
        steps = [
            Note("Each month: {amount} × r ÷ (1 − 1 ÷ (1 + r)^{months}) = {payment}, where r = {rate} ÷ 12", **values),
            Note("In all: {payment} × {months} = {total}", **values),
        ]
    else:
        steps = [Note("Each month: {amount} ÷ {months} = {payment}", **values)]
    rounding = Note("The payment is rounded half up, to two decimal places. Fees and insurance are not counted.")
    return figures, [_sources(figures, asked), *steps, rounding]


def price_list(tool: PriceList, asked: Items, language: str) -> Result:
    items = [item for item in tool.items if item.name in asked.items or item.always]
    money = partial(formats.money, currency=tool.currency, language=language)
    total = money(sum((item.price for item in items), Decimal(0)))
    lines = formats.listed([f"{item.name} ({money(item.price)})" for item in items], language)
    working = [Note("Found in the message: {items}. Each is counted once.", items=", ".join(asked.items))]
    working += [Note("Always added: {item}.", item=item.name) for item in items if item.always]
    prices = " + ".join(money(item.price) for item in items)
    working.append(Note("The entry's prices: {sum}", sum=f"{prices} = {total}" if len(items) > 1 else total))
    return {"items": lines, "total": total}, working


def _given(tool: Deposit | Loan, asked: SumAndTerm, percent: Decimal, language: str) -> dict[str, str]:
    return {
        "amount": formats.money(asked.amount, tool.currency, language),
        "term": formats.term(asked.months, language),
        "rate": formats.percent(percent, language),
    }


def _sources(figures: dict[str, str], asked: SumAndTerm) -> Note:
    return Note(
        "From the message: {amount} for {months} mo. From the entry: {rate} a year.", months=asked.months, **figures
    )
