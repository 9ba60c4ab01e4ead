"""The treasurer's tools: debts either way, and what cash may cover."""

import json
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import partial

from engine.books.questions.balances import balance
from engine.books.questions.items import Items
from engine.books.questions.periods import DAY, months_in, whole
from engine.books.questions.records import Answer, CannotTell, Estimate, Period, Query, Statement
from engine.books.questions.snapshot import Snapshot, period_of, room, shortened, sum_of
from engine.books.review.treasurer import BURN_MONTHS
from engine.ledger.financial_statements import AGES, month_end, month_start, owed
from engine.ledger.financial_statements import overdue as past_due
from engine.ledger.records import Account, DocumentKind, Figure, OpenItem
from engine.store.connection import AMONG

MONTHS_AHEAD = 3
LONGEST_RUNWAY = 730  # days
FRESH_DAYS = 31
_CONTROLS = {"invoice": ("receivable", "customer_credit", 1), "bill": ("payable", "vendor_credit", -1)}


def _due(view: Snapshot, query: Query, kind: DocumentKind) -> Answer:
    period, unpaid = period_of(query), _unpaid(view, query, kind, view.today)
    start = max(period.since, view.today)
    due = sorted((each for each in unpaid if start <= each.due <= period.until), key=lambda each: each.due)
    facts = [
        Statement(f"{kind}s_due", amount=_sum(view, due), count=len(due)),
        *_documents(view, query, due, view.today),
    ]
    if earlier := [each for each in unpaid if each.due < start]:
        facts.append(Statement("due_earlier", amount=_sum(view, earlier), day=start))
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
    change = view.figure(view.rows(past, view.accounts("bank")).but(trading=True))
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
    begun = max(view.days[0], month_start(view.opened, 1))
    past = Period(
        since=month_start(max(month_start(view.today, -BURN_MONTHS), begun)), until=month_start(view.today) - DAY
    )
    if past.since > past.until:
        raise CannotTell("short_history")
    guesses = []
    if asked:
        spent = view.figure(view.rows(past, asked).but(trading=True))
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
    usual = max(0, view.financials.total(view.rows(past, (account,)).but(trading=True)) // months_in(past))
    booked = view.financials.total(
        view.rows(whole("month", view.today).but(until=view.today), (account,)).but(trading=True)
    )
    return max(0, usual - max(0, booked)) + usual * (months_in(Period(since=view.today, until=until)) - 1)


def _open(view: Snapshot, kind: DocumentKind, day: date) -> Sequence[OpenItem]:
    return view.financials.ageing(kind, day).items


def _items(view: Snapshot, query: Query, kind: DocumentKind, day: date) -> list[OpenItem]:
    any_document = "SELECT 1 FROM standing_documents WHERE kind = ? LIMIT 1"
    if not view.financials.store.db.execute(any_document, [kind]).fetchone():
        raise CannotTell(f"no_{kind}s")
    period = period_of(query)
    return [
        each
        for each in _open(view, kind, day)
        if _is_asked(view, query, each.party) and (query.view != "issued" or period.since <= each.date <= period.until)
    ]


def _is_asked(view: Snapshot, query: Query, name: str) -> bool:
    return (not query.parties or view.spelt(name) in query.parties) and view.spelt(name) not in query.but_parties


def _day(view: Snapshot, query: Query) -> date:
    return view.today if query.view == "issued" else period_of(query).until


def _unpaid(view: Snapshot, query: Query, kind: DocumentKind, day: date) -> list[OpenItem]:
    return [each for each in _items(view, query, kind, day) if each.open > 0]


def _sum(view: Snapshot, items: Sequence[OpenItem], day: date | None = None) -> Figure:
    return owed(items, view.currency, day or view.today)


def _debts(view: Snapshot, query: Query, kind: DocumentKind) -> Answer:
    day = _day(view, query)
    if kind == "bill" and len(query.parties) == 1 and (lent := _lent(view, query, day)):
        facts = balance(view, query.but(accounts=lent)).facts
        return Answer(facts=facts, counted=[Statement("accounts", names=", ".join(each.name for each in lent))])
    try:
        items = _items(view, query, kind, day)
    except CannotTell:
        if query.view or query.over or query.under or not view.known.used & {*view.accounts(_CONTROLS[kind][0])}:
            raise
        return _by_the_ledger(view, query, kind, day)
    by_party = defaultdict(list)
    for each in items:
        by_party[each.party].append(each)
    groups = [[each] for each in items] if query.view else [*by_party.values()]
    if query.over is not None or query.under is not None:
        groups = [own for own in groups if (query.over or 0) < sum(e.open for e in own) < (query.under or float("inf"))]
    items = [each for own in groups for each in own]
    unpaid = [each for each in items if each.open > 0]
    late, owing, code = past_due(items, day), _sum(view, items, day), f"open_{kind}s"
    if late and owing.amount >= 0:
        facts = [Statement(code, amount=owing, late=_sum(view, late, day))]
    else:
        facts = [_in_all(f"{code}_in_time", owing, kind)]
    if len(query.parties) == 1 or query.view:
        facts += _documents(view, query, _ordered(query, items), day)
    else:
        ranked = sorted((_sum(view, own, day).amount, own[0].party) for own in groups)[:: 1 if query.order else -1]
        facts += _by_name({name: _sum(view, by_party[name], day) for _, name in ranked}, query)
    if len(unpaid) > 1:
        facts.append(Statement(f"unpaid_{kind}s", count=len(unpaid)))
    if len(names := {each.party for each in unpaid}) > 1:
        facts.append(Statement("customers" if kind == "invoice" else "payees", count=len(names)))
    is_whole = query.view != "issued" and query.over is None and query.under is None
    return Answer(
        facts=[*facts, *(_beside(view, query, kind, day) if is_whole else ())], counted=[Statement("debts_gross")]
    )


def _in_all(code: str, owing: Figure | Estimate, kind: DocumentKind) -> Statement:
    return Statement(code if owing.amount >= 0 else f"credit_on_{kind}s", amount=owing.but(amount=abs(owing.amount)))


def _by_name(sums: dict[str, Figure], query: Query) -> list[Statement]:
    """Those in credit come last."""
    debts = [Statement("named", name=name, amount=own) for name, own in sums.items() if own.amount > 0 and name]
    credits = [
        Statement("in_credit", name=name, amount=own.but(amount=-own.amount))
        for name, own in sums.items()
        if own.amount < 0 and name
    ]
    unnamed = [Statement("no_name", amount=sums[""])] if "" in sums else []
    return [*shortened(debts, query), *_few(credits), *unnamed]


def _few(credits: list[Statement]) -> list[Statement]:
    return credits if room(len(credits)) == len(credits) else [Statement("less_credits", amount=sum_of(credits))]


def _lent(view: Snapshot, query: Query, day: date) -> tuple[Account, ...]:
    """What is owed to one who never sent a bill, such as a bank, stands on accounts of its own."""
    billing = f"SELECT DISTINCT name FROM lines JOIN parties ON party = id WHERE currency = ? AND account {AMONG}"
    rows = view.financials.store.db.execute(billing, [view.currency, json.dumps(view.accounts("payable"))])
    if any(_is_asked(view, query, name) for (name,) in rows.fetchall()):
        return ()
    source, names = Items(view), defaultdict(set)
    for each in (each for sign in (1, -1) for each in source.moved(Period(since=date.min, until=day), sign)):
        names[each.account].add(each.name)
    debts = (each for each in view.known.accounts if each.type == "liability" and not each.use.endswith("credit"))
    own = tuple(each for each in debts if query.parties[0] in names[each.id] and each.use != "payable")
    if any(names[each.id] - {"", *query.parties} for each in own):  # such as wages, which are not kept by name
        raise CannotTell("wrong_name", name=query.parties[0])
    return own


def _ordered(query: Query, items: Sequence[OpenItem]) -> list[OpenItem]:
    if query.view == "first":
        return sorted(items, key=lambda each: each.due)
    return sorted(items, key=lambda each: each.open, reverse=query.order != "least")


def _carried(view: Snapshot, query: Query, use: str, day: date, sign: int) -> dict[str, Figure]:
    """By name."""
    rows, names = (
        view.rows(Period(since=date.min, until=day), view.accounts(use)),
        view.financials.ledger.parties.names(),
    )
    sums = f"SELECT party, sum(amount) FROM lines WHERE currency = ? AND account {AMONG} AND date <= ? GROUP BY 1"
    return {
        names.get(party, ""): Figure(amount=sign * amount, rows=rows.but(party=party))
        for party, amount in view.financials.store.db.execute(
            sums, [view.currency, json.dumps(rows.accounts), day.isoformat()]
        )
        if amount and _is_asked(view, query, names.get(party, ""))
    }


def _by_the_ledger(view: Snapshot, query: Query, kind: DocumentKind, day: date) -> Answer:
    """Books that came as a journal have debts, and no invoices or bills."""
    control, _, sign = _CONTROLS[kind]
    carried = _carried(view, query, control, day, sign)
    ranked = dict(sorted(carried.items(), key=lambda each: each[1].amount, reverse=not query.order))
    whole = view.money(sum(each.amount for each in carried.values()))
    return Answer(facts=[_in_all(f"ledger_{control}", whole, kind), *_by_name(ranked, query)])


def _beside(view: Snapshot, query: Query, kind: DocumentKind, day: date) -> list[Statement]:
    """What changes a debt without being an invoice or a bill: advances, other entries, and debts the other way."""
    control, credit, sign = _CONTROLS[kind]
    opposite, _, _ = _CONTROLS["bill" if kind == "invoice" else "invoice"]
    ahead, carried, back = (
        sum(each.amount for each in _carried(view, query, use, day, way).values())
        for use, way in ((credit, -sign), (control, sign), (opposite, -sign))
    )
    notes = [Statement("paid_ahead", amount=view.money(ahead))] if ahead else []
    if carried != sum(each.open for each in _items(view, query, kind, day)):
        notes.append(Statement("ledger_differs", amount=view.money(carried)))
    if query.parties and back:
        notes.append(Statement(f"also_{opposite}", amount=view.money(back)))
    others = tuple(e.id for e in view.known.accounts if e.type == "liability" and e.use not in ("payable", "suspense"))
    if kind == "bill" and not (query.parties or query.but_parties or query.part):
        owing = view.figure(view.rows(Period(since=date.min, until=day), others), -1)
        notes += [Statement("other_debts", amount=owing)] if owing.amount > 0 else []
    return notes


def _late(view: Snapshot, query: Query, kind: DocumentKind) -> Answer:
    day = _day(view, query)
    late = [each for each in past_due(_items(view, query, kind, day), day) if (day - each.due).days > (query.days or 0)]
    if query.over is not None or query.under is not None:
        late = [each for each in late if (query.over or 0) < each.open < (query.under or float("inf"))]
    late = past_due(late, day)
    unpaid, credits = [each for each in late if each.open > 0], [each for each in late if each.open < 0]
    facts = [Statement(f"late_{kind}s", amount=_sum(view, late, day), count=len(unpaid))]
    by_party = defaultdict(list)
    for each in late:
        by_party[each.party].append(each)
    if is_by_name := len(by_party) > 1 and not query.view:
        sums = {name: _sum(view, own, day) for name, own in by_party.items()}
        ranked = sorted(sums, key=lambda name: sums[name].amount, reverse=query.order != "least")
        facts += [*shortened([Statement("named", name=e, amount=sums[e]) for e in ranked], query), Statement("by_age")]
    for low, high in zip(AGES, (*AGES[1:], None), strict=True):
        if band := [each for each in unpaid if low < (day - each.due).days <= (high or date.max.toordinal())]:
            amount = _sum(view, band, day)
            facts.append(
                Statement("age", low=low + 1, high=high, amount=amount)
                if high
                else Statement("age_over", low=low, amount=amount)
            )
    if credits:
        facts.append(Statement("less_credits", amount=_credit(view, credits, day)))
    return Answer(facts=facts if is_by_name else [*facts, *_documents(view, query, _ordered(query, late), day)])


def _credit(view: Snapshot, items: Sequence[OpenItem], day: date) -> Figure:
    found = _sum(view, items, day)
    return found.but(amount=-found.amount)


def _documents(view: Snapshot, query: Query, items: Sequence[OpenItem], day: date) -> list[Statement]:
    lines = [
        Statement("document", number=each.number, name=each.party, day=each.due, amount=_sum(view, [each], day))
        for each in items
        if each.open > 0
    ]
    credits = [
        Statement("credit_document", number=each.number, name=each.party, amount=_credit(view, [each], day))
        for each in items
        if each.open < 0
    ]
    return [*shortened(lines, query), *_few(credits)]


debtors, creditors = partial(_debts, kind="invoice"), partial(_debts, kind="bill")
invoices_due, bills_due = partial(_due, kind="invoice"), partial(_due, kind="bill")
overdue, late_bills = partial(_late, kind="invoice"), partial(_late, kind="bill")
