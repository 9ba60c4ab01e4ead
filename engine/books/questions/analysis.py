"""The analyst's tools: what a period earned and cost, and how that compares."""

import json
from collections.abc import Callable
from functools import partial
from operator import attrgetter

from engine.books.questions.records import Answer, CannotTell, Period, Query, Statement
from engine.books.questions.snapshot import Snapshot, period_of, shortened
from engine.books.questions.spans import months_in, whole
from engine.ledger.imports import UNDONE
from engine.ledger.records import Figure


def costs(view: Snapshot, query: Query) -> Answer:
    answer = _side(view, query, "expense", 1)
    if query.party and not query.accounts:  # a machine's vendor would otherwise seem to have had nothing
        chart = view.financials.ledger.chart.accounts()
        kept = tuple(each.id for each in chart if each.type == "asset" and not each.use)
        if (bought := view.figure(view.rows(period_of(query), kept, query.party.id))).amount:
            answer.facts.append(Statement("bought_assets", period=period_of(query), amount=bought))
    return answer


def profit(view: Snapshot, query: Query) -> Answer:
    def result(period: Period) -> tuple[Statement, int]:
        found = view.financials.profit_and_loss(period.since, period.until)
        return _result(period, found.profit, found.income.total, found.expenses.total), found.profit.amount

    view.expect(view.accounts("income"), "no_income")
    view.expect(view.accounts("expense"), "no_expense")
    return _compared(view, query, result)


def by_month(view: Snapshot, query: Query) -> Answer:
    view.expect(view.accounts("income"), "no_income")
    view.expect(view.accounts("expense"), "no_expense")
    period = period_of(query)
    if period.since.day != 1 or query.count:
        raise CannotTell("odd_period")
    months = view.financials.months(min(period.until, view.days[1]), months_in(period))
    months = [each for each in months if each.first >= period.since]
    facts = []
    if len(ended := [each for each in months if each.is_over]) > 1:
        for name in ("income", "profit"):
            measure = attrgetter(f"{name}.amount")
            best, worst = (whole("month", pick(ended, key=measure).first) for pick in (max, min))
            facts.append(Statement(f"{name}_range", best=best, worst=worst))
    facts += [_result(Period(since=it.first, until=it.last), it.profit, it.income, it.expenses) for it in months]
    return Answer(facts=facts)


def _result(period: Period, made: Figure, income: Figure, spent: Figure) -> Statement:
    code = "loss" if made.amount < 0 else "profit"
    return Statement(code, period=period, amount=made.but(amount=abs(made.amount)), income=income, costs=spent)


def margin(view: Snapshot, query: Query) -> Answer:
    view.expect(view.accounts("expense"), "no_expense")
    facts = []
    for period in filter(None, (query.period, query.against)):
        found = view.financials.profit_and_loss(period.since, period.until)
        if (income := found.income.total).amount <= 0:
            raise CannotTell("no_margin")
        share = _percent(found.profit.amount, income.amount)
        facts.append(Statement("margin", period=period, percent=share, amount=found.profit, income=income))
    return Answer(facts=facts)


def biggest_costs(view: Snapshot, query: Query) -> Answer:
    view.expect(view.accounts("expense"), "no_expense")
    period = period_of(query)
    spent = view.financials.profit_and_loss(period.since, period.until).expenses
    named = [(account.name, figure) for account, figure in spent.lines]
    return _ranked(query, Statement("expense", period=period, amount=spent.total), spent.total, named)


def _side(view: Snapshot, query: Query, kind: str, sign: int) -> Answer:
    def total(period: Period) -> tuple[Statement, int]:
        figure = view.figure(view.rows(period, accounts, query.party.id if query.party else None), sign)
        return Statement(kind, period=period, amount=figure), figure.amount

    view.expect(view.accounts(kind), f"no_{kind}")
    accounts = tuple(each.id for each in query.accounts) or view.accounts(kind)
    view.expect(accounts, "unused_account")
    return _compared(view, query, total)


def _compared(view: Snapshot, query: Query, measure: Callable[[Period], tuple[Statement, int]]) -> Answer:
    said, now = measure(period_of(query))
    if not query.against:
        return Answer(facts=[said])
    earlier, then = measure(query.against)
    way, gap = "up" if now > then else "down", view.money(abs(now - then))
    change = Statement(way, amount=gap)
    if now == then:
        change = Statement("same")
    elif then > 0 and now >= 0:
        change = Statement(f"{way}_by", amount=gap, percent=_percent(gap.amount, then))
    return Answer(facts=[said, earlier, change])


def _by_party(view: Snapshot, query: Query, kind: str, party: str, sign: int) -> Answer:
    view.expect(view.accounts(kind), f"no_{kind}")
    period = period_of(query)
    rows = view.rows(period, view.accounts(kind))
    found = view.financials.store.db.execute(
        "SELECT party, name, sum(amount) FROM lines JOIN parties ON parties.id = party"
        " WHERE kind = ? AND currency = ? AND date BETWEEN ? AND ? AND account IN (SELECT value FROM json_each(?))"
        f" AND entry NOT IN {UNDONE} GROUP BY party",
        [party, view.currency, rows.since.isoformat(), rows.until.isoformat(), json.dumps(rows.accounts)],
    )
    named = [(name, Figure(amount=sign * amount, rows=rows.but(party=number))) for number, name, amount in found]
    total = view.figure(rows, sign)
    answer = _ranked(query, Statement(kind, period=period, amount=total), total, named)
    if rest := total.amount - sum(figure.amount for _, figure in named):
        answer.facts.append(Statement(f"no_{party}_named", amount=view.money(rest)))
    return answer


def _ranked(query: Query, heading: Statement, total: Figure, named: list[tuple[str, Figure]]) -> Answer:
    lines = [
        Statement("share", name=name, amount=figure, percent=_percent(figure.amount, total.amount))
        if total.amount > 0
        else Statement("named", name=name, amount=figure)
        for name, figure in sorted(named, key=lambda each: -each[1].amount)
        if figure.amount > 0
    ]
    return Answer(facts=[heading, *shortened(lines, query)])


def _percent(part: int, base: int) -> int:
    return (200 * part + base) // (2 * base)


revenue = partial(_side, kind="income", sign=-1)
best_customers = partial(_by_party, kind="income", party="customer", sign=-1)
top_vendors = partial(_by_party, kind="expense", party="vendor", sign=1)
