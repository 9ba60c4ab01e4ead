"""The treasurer's tools: debts either way, cash, and what it may cover."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import partial

from engine.books.questions.records import Answer, CannotTell, Period, Query, Statement
from engine.books.questions.snapshot import Snapshot, period_of, shortened
from engine.books.questions.spans import DAY, months_in, whole
from engine.books.review.treasurer import BURN_MONTHS
from engine.ledger.financial_statements import AGES, month_end, month_start, owed
from engine.ledger.records import DocumentKind, Figure, OpenItem

MONTHS_AHEAD = 3
LONGEST_RUNWAY = 730  # days
FRESH_DAYS = 31


def bills_due(view: Snapshot, query: Query) -> Answer:
    period, bills = period_of(query), _unpaid(view, query, "bill", view.today)
    start = max(period.since, view.today)
    due = sorted((each for each in bills if start <= each.due <= period.until), key=lambda each: each.due)
    facts = [Statement("bills_due", amount=_sum(view, due), count=len(due)), *_documents(view, query, due, view.today)]
    if earlier := [each for each in bills if each.due < start]:
        facts.append(Statement("bills_earlier", amount=_sum(view, earlier), day=start))
    return Answer(facts=facts)


def cash(view: Snapshot, query: Query) -> Answer:
    day = period_of(query).until
    facts, lines = [Statement("cash", amount=view.cash(day))], view.financials.cash(day).lines
    if len(lines) > 1:
        facts += [Statement("named", name=account.name, amount=figure) for account, figure in lines]
    return Answer(facts=facts)


def runway(view: Snapshot, query: Query) -> Answer:
    held = view.cash(view.today)
    answer = Answer(facts=[Statement("cash", amount=held)])
    if held.amount <= 0:
        answer.facts.append(Statement("no_cash_left"))
        return answer
    _expect_fresh(view)
    months = view.financials.months(month_start(view.today) - DAY, BURN_MONTHS + 1)
    if len(months) < BURN_MONTHS:
        raise CannotTell("short_history")
    past = Period(since=months[1].first, until=months[-1].last)
    change = view.figure(view.rows(past, view.accounts("bank")))
    answer.facts.append(Statement("cash_change", amount=change, period=past))
    if change.amount >= 0:
        answer.guesses.append(Statement("runway_endless"))
    elif (days := held.amount * ((past.until - past.since).days + 1) // -change.amount) > LONGEST_RUNWAY:
        answer.guesses.append(Statement("runway_long"))
    else:
        answer.guesses.append(Statement("runway", count=days, day=view.today + days * DAY))
    answer.assumptions.append(Statement("same_pace"))
    return answer


def afford(view: Snapshot, query: Query) -> Answer:
    """Cash, less all that must be paid by the period's end: first without customers' money, then with it."""
    until, asked = period_of(query).until, tuple(each.id for each in query.accounts)
    if until > month_end(month_start(view.today, MONTHS_AHEAD)):
        raise CannotTell("too_far", limit=MONTHS_AHEAD)
    held = view.cash(view.today)
    _expect_fresh(view)
    bills, invoices = (_open(view, kind, view.today) for kind in ("bill", "invoice"))
    due = _sum(view, [each for each in bills if each.open > 0 and each.due <= until])
    coming = _sum(view, [each for each in invoices if each.open > 0 and view.today <= each.due <= until])
    facts = [Statement("cash", amount=held), Statement("bills_by", amount=due, day=until)]
    facts.append(Statement("invoices_by", amount=coming, day=until))
    past = Period(
        since=month_start(max(month_start(view.today, -BURN_MONTHS), view.days[0])), until=month_start(view.today) - DAY
    )
    if past.since > past.until:
        raise CannotTell("short_history")
    guesses = []
    if asked:
        spent = view.figure(view.rows(past, asked))
        if spent.amount <= 0:
            raise CannotTell("no_usual_cost")
        facts.append(Statement("cost_before", amount=spent, period=past))
        guesses.append(Statement("usual_cost", amount=view.money(spent.amount // months_in(past))))
    fixed = {*view.accounts("wages", "rent"), *asked}
    regular = sum(_expected(view, each, past, until) for each in fixed)
    other = sum(_expected(view, each, past, until) for each in view.accounts("expense") if each not in fixed)
    left = held.amount - due.amount - regular - (query.amount or 0)
    verdict = "afford_yes" if left >= 0 else "afford_if_paid" if left + coming.amount >= 0 else "afford_no"
    if 0 <= left < other:
        verdict = "afford_tight"
    guesses = [Statement(verdict), *guesses, Statement("regular_costs", amount=view.money(regular), day=until)]
    guesses.append(Statement("left", amount=view.money(left), paid=view.money(left + coming.amount)))
    if other:
        guesses.append(Statement("other_costs", amount=view.money(other)))
    assumed = ("usual_costs", "nothing_new", *(["paid_once"] if query.amount else []))
    return Answer(facts=facts, guesses=guesses, assumptions=[*map(Statement, assumed)])


def _expect_fresh(view: Snapshot) -> None:
    """Months that were never entered would pass for months in which nothing was spent."""
    if (view.today - view.days[1]).days > FRESH_DAYS:
        raise CannotTell("too_stale", day=view.days[1])


def _expected(view: Snapshot, account: str, past: Period, until: date) -> int:
    """The monthly average for each month to come, less what this month has had already."""
    usual = max(0, view.financials.total(view.rows(past, (account,))) // months_in(past))
    booked = view.financials.total(view.rows(whole("month", view.today).but(until=view.today), (account,)))
    return max(0, usual - max(0, booked)) + usual * (months_in(Period(since=view.today, until=until)) - 1)


def _open(view: Snapshot, kind: DocumentKind, day: date) -> Sequence[OpenItem]:
    return view.financials.ageing(kind, day).items


def _items(view: Snapshot, query: Query, kind: DocumentKind, day: date) -> list[OpenItem]:
    any_document = "SELECT 1 FROM standing_documents WHERE kind = ? LIMIT 1"
    if not view.financials.store.db.execute(any_document, [kind]).fetchone():
        raise CannotTell(f"no_{kind}s")
    return [each for each in _open(view, kind, day) if not query.party or each.party == query.party.name]


def _unpaid(view: Snapshot, query: Query, kind: DocumentKind, day: date) -> list[OpenItem]:
    return [each for each in _items(view, query, kind, day) if each.open > 0]


def _sum(view: Snapshot, items: Sequence[OpenItem], day: date | None = None) -> Figure:
    return owed(items, view.currency, day or view.today)


def _debts(view: Snapshot, query: Query, kind: DocumentKind) -> Answer:
    day = period_of(query).until
    items = _items(view, query, kind, day)
    late = [each for each in items if each.open > 0 and each.due < day]
    total = Statement(f"open_{kind}s", amount=_sum(view, items, day), late=_sum(view, late, day))
    if query.party:
        facts = [total, *_documents(view, query, sorted(items, key=lambda each: each.due), day)]
    else:
        by_party = defaultdict(list)
        for each in items:
            by_party[each.party].append(each)
        ranked = sorted(((_sum(view, own, day), name) for name, own in by_party.items()), key=lambda at: -at[0].amount)
        lines = [Statement("named", name=name, amount=figure) for figure, name in ranked if figure.amount > 0]
        facts = [total, *shortened(lines, query)]
    return Answer(facts=[*facts, *_beside(view, query, kind, day)])


def _beside(view: Snapshot, query: Query, kind: DocumentKind, day: date) -> list[Statement]:
    """What changes a debt without being an invoice or a bill: advances, and entries that name no document."""
    control, credit, sign = (
        ("receivable", "customer_credit", 1) if kind == "invoice" else ("payable", "vendor_credit", -1)
    )
    ever, party = Period(since=date.min, until=day), query.party.id if query.party else None
    ahead = view.figure(view.rows(ever, view.accounts(credit), party), -sign)
    carried = view.figure(view.rows(ever, view.accounts(control), party), sign)
    notes = [Statement("paid_ahead", amount=ahead)] if ahead.amount else []
    if carried.amount != sum(each.open for each in _items(view, query, kind, day)):
        notes.append(Statement("ledger_differs", amount=carried))
    return notes


def _late(view: Snapshot, query: Query, kind: DocumentKind) -> Answer:
    day = period_of(query).until
    late = [each for each in _unpaid(view, query, kind, day) if (day - each.due).days > (query.days or 0)]
    facts = [Statement(f"late_{kind}s", amount=_sum(view, late, day), count=len(late))]
    for low, high in zip(AGES, (*AGES[1:], None), strict=True):
        if band := [each for each in late if low < (day - each.due).days <= (high or date.max.toordinal())]:
            amount = _sum(view, band, day)
            facts.append(
                Statement("age", low=low + 1, high=high, amount=amount)
                if high
                else Statement("age_over", low=low, amount=amount)
            )
    return Answer(facts=[*facts, *_documents(view, query, sorted(late, key=lambda each: -each.open), day)])


def _documents(view: Snapshot, query: Query, items: Sequence[OpenItem], day: date) -> list[Statement]:
    lines = [
        Statement("document", number=each.number, name=each.party, day=each.due, amount=_sum(view, [each], day))
        for each in items
    ]
    return shortened(lines, query)


debtors, creditors = partial(_debts, kind="invoice"), partial(_debts, kind="bill")
overdue, late_bills = partial(_late, kind="invoice"), partial(_late, kind="bill")
