"""The ways to show a measure: its total, against another period, by name or month, on average, or one by one."""

from collections import defaultdict
from collections.abc import Sequence

from engine.books.questions.items import Item
from engine.books.questions.measures import Measure, by_event, percent, total
from engine.books.questions.periods import DAY, before, whole
from engine.books.questions.records import Answer, CannotTell, Grouping, Period, Query, Statement
from engine.books.questions.snapshot import LISTED, Snapshot, period_of, room, the_other

ALL_LISTED, MOST_STRETCHES = 20, 62


def profit(view: Snapshot, query: Query) -> Answer:
    return Answer(facts=[Measure(view, query).said(period_of(query))])


def measured(view: Snapshot, query: Query) -> Answer:
    measure, period = Measure(view, query), period_of(query)
    if query.against:
        facts = _compared(measure, period, query.against)
    elif query.view == "average":
        facts = _average(measure, period)
    elif query.view in ("mean", "count", "last", "first", "list"):
        facts = _one_by_one(measure, period)
    elif query.order and query.by not in ("account", "party"):
        facts = _by_time(measure, period)
    else:
        facts = [measure.said(period), *_divided(measure, period), *measure.beside(period)]
    items = [each for one in (period, query.against) if one for each in measure.items(one)]
    return Answer(facts=facts, counted=measure.counted(items, [each.values.get("name") for each in facts]))


def change(view: Snapshot, now: int, then: int) -> Statement:
    way, gap = "up" if now > then else "down", view.money(abs(now - then))
    if now == then:
        return Statement("same")
    if then > 0 and now >= 0 and percent(gap.amount, then):
        return Statement(f"{way}_by", amount=gap, percent=percent(gap.amount, then))
    return Statement(way, amount=gap)


def stretches(period: Period, by: Grouping) -> list[Period]:
    """The calendar's weeks, months or the like that it touches, cut to it."""
    assert by not in ("", "account", "party")
    found, day = [], period.since
    while day <= period.until:
        found.append(whole(by, day).but(since=day, until=min(whole(by, day).until, period.until)))
        day = found[-1].until + DAY
    return found


def _divided(measure: Measure, period: Period) -> list[Statement]:
    query, items = measure.query, measure.items(period)
    if query.view in ("share", "of_income"):
        base_query = query.but(parties=(), accounts=()) if query.view == "share" else Query(tool="revenue")
        every, code = Measure(measure.view, base_query), "part_of" if query.view == "share" else "part_of_income"
        if total(all_items := every.items(period)) <= 0:
            raise CannotTell("no_base")
        return [
            Statement(code, percent=percent(total(items), total(all_items)), amount=every.figure(all_items, period))
        ]
    if query.by and query.by not in ("account", "party"):
        return _by_time(measure, period)
    by = query.by or ("party" if len(query.parties) > 1 else "account" if len(query.accounts) > 1 else "")
    if query.view == "why" and not by:
        by = "account"
    if not by and query.parties and measure.is_cash:
        return _listed(measure, period, events := by_event(items)[::-1], room(len(events)))
    if not by or (query.tool in ("profit", "margin") and not query.by):
        return []
    groups = _grouped(measure, items, by)
    unnamed = groups.pop("", [])
    is_mixed = query.tool in ("profit", "margin", "cashflow")
    ranked = sorted(
        (each for each in groups.items() if total(each[1])),
        key=lambda each: abs(total(each[1])) if is_mixed else total(each[1]),
        reverse=query.order != "least",
    )
    count, base = query.count or room(len(ranked), LISTED if query.order else ALL_LISTED), total(items)
    lines = [
        Statement("share", name=name, amount=measure.figure(own, period), percent=percent(total(own), base))
        if 0 < total(own) <= base and not is_mixed
        else Statement("named", name=name, amount=measure.figure(own, period))
        for name, own in ranked[:count]
    ]
    if rest := [each for _, own in ranked[count:] for each in own]:
        lines.append(_rest([name for name, _ in ranked[count:]], measure.figure(rest, period)))
    if total(unnamed):
        lines.append(Statement("no_name", amount=measure.figure(unnamed, period)))
    side = "customers" if query.tool in ("revenue", "invoiced") else "payers" if query.tool == "received" else "payees"
    return [*lines, *([Statement(side, count=len(ranked))] if query.by == "party" else [])]


def _rest(names: Sequence[str], amount: object) -> Statement:
    return the_other(names[0], amount) if len(names) == 1 else Statement("others", count=len(names), amount=amount)


def _grouped(measure: Measure, items: Sequence[Item], by: str) -> dict[str, list[Item]]:
    groups: dict[str, list[Item]] = defaultdict(list)
    for each in items:
        groups[each.name if by == "party" else measure.chart[each.account].name].append(each)
    return groups


def _in_books(measure: Measure, period: Period) -> list[tuple[Period, list[Item]]]:
    first, last = measure.view.days
    found = [each for each in stretches(period, measure.query.by) if first <= each.until and each.since <= last]
    found = [each for each in found if each.since > measure.view.opened or measure.view.holds_opening(each)]
    held: dict[Period, list[Item]] = {each: [] for each in found}
    by_day = {each.since + DAY * n: held[each] for each in found for n in range((each.until - each.since).days + 1)}
    for item in measure.items(period):
        by_day.get(item.event.day, []).append(item)
    return [*held.items()]


def _is_whole(period: Period) -> bool:
    return period == whole(period.unit, period.since)


def _by_time(measure: Measure, period: Period) -> list[Statement]:
    query, found = measure.query, _in_books(measure, period)
    notes = []
    if query.order:
        if query.tool == "margin":
            raise CannotTell("no_tool")
        ended = [each for each in found if _is_whole(each[0])]
        notes = [Statement("whole_only")] if 0 < len(ended) < len(found) else []
        found = sorted(ended or found, key=lambda each: total(each[1]), reverse=query.order == "most")[
            : query.count or LISTED
        ]
        notes.append(Statement(f"ranked_{query.order}"))
    if len(found) > MOST_STRETCHES:
        raise CannotTell("long_list", limit=MOST_STRETCHES)
    if query.tool in ("profit", "margin", "cashflow", "vat"):
        return [*notes, *(measure.said(each) for each, _ in found)]
    return [*notes, *(Statement("in_period", period=each, amount=measure.figure(own, each)) for each, own in found)]


def _average(measure: Measure, period: Period) -> list[Statement]:
    """Over whole months only, since one that has just begun would pull it down."""
    ended = [each for each in _in_books(measure, period) if _is_whole(each[0])]
    if not ended or measure.tool == "margin":
        raise CannotTell("no_average")
    covered = Period(since=ended[0][0].since, until=ended[-1][0].until)
    each = measure.view.money(percent(total(measure.items(covered)), 100 * len(ended)))
    facts = [Statement(f"average_{measure.query.by}", amount=each, count=len(ended)), measure.said(covered)]
    if len(ended) <= 12 and measure.tool not in ("profit", "cashflow", "vat"):
        facts += [Statement("in_period", period=one, amount=measure.figure(own, one)) for one, own in ended]
    return facts


def _one_by_one(measure: Measure, period: Period) -> list[Statement]:
    query, events = measure.query, by_event(measure.items(period))
    if not events:
        return [Statement("none_found", period=period)]
    items = [each for own in events for each in own]
    summed = Statement("events", period=period, count=len(events), amount=measure.figure(items, period))
    if query.view == "mean":
        return [Statement("mean", amount=measure.view.money(percent(total(items), 100 * len(events)))), summed]
    if query.view in ("last", "first"):
        return _listed(
            measure, period, (events[::-1] if query.view == "last" else events)[: query.count or 1], ALL_LISTED
        )
    if query.order:
        return [
            Statement(f"ranked_{query.order}"),
            *_listed(
                measure,
                period,
                sorted(events, key=total, reverse=query.order == "most")[: query.count or LISTED],
                query.count or LISTED,
            ),
        ]
    return [
        summed,
        *_listed(
            measure,
            period,
            events[::-1],
            query.count or room(len(events), LISTED if query.view == "count" else ALL_LISTED),
        ),
    ]


def _listed(measure: Measure, period: Period, events: Sequence[list[Item]], count: int) -> list[Statement]:
    lines = [
        Statement("event", day=own[0].event.day, name=_told(measure, own), amount=measure.figure(own, period))
        for own in events[:count]
    ]
    if rest := events[count:]:
        amount = measure.figure([each for own in rest for each in own], period)
        lines.append(_rest([_told(measure, own) for own in rest], amount))
    return lines


def _told(measure: Measure, items: Sequence[Item]) -> str:
    names = [*dict.fromkeys(each.name for each in items if each.name)][:3]
    what = items[0].event.memo[:60] if measure.tool in ("invoiced", "billed") else measure.names(items)
    return " · ".join(filter(None, [*(each for each in names if each not in what), what]))


def _compared(measure: Measure, period: Period, against: Period) -> list[Statement]:
    view, query = measure.view, measure.query
    facts = [measure.said(period), measure.said(against)]
    if query.tool == "margin" and query.view != "why":
        return facts
    now, then = measure.items(period), measure.items(against)
    if query.view == "both":
        return [*facts, Statement("together", amount=view.money(total(now) + total(then)))]
    facts.append(change(view, total(now), total(then)))
    if period.unit == against.unit and period.unit in ("month", "quarter", "year") and not _is_whole(period):
        full, same = whole(against.unit, against.since), before(period)
        if not _is_whole(against):
            facts += [Statement("whole_before"), measure.said(full)]
        elif same.since == against.since and same.until >= view.days[0]:
            facts += [Statement("same_days"), measure.said(same), change(view, total(now), total(measure.items(same)))]
    ways = ("account", "party") if query.view == "why" and query.tool != "vat" else [query.by] if query.by else []
    if ways and query.tool in ("profit", "margin") and (now or then):
        facts.append(Statement("effect_on_profit"))
    for by in ways:
        later, earlier = _grouped(measure, now, by), _grouped(measure, then, by)
        gaps = {name: total(later.get(name, ())) - total(earlier.get(name, ())) for name in {*later, *earlier}}
        unnamed, count = gaps.pop("", 0), query.count or LISTED
        ranked = sorted((name for name in gaps if gaps[name]), key=lambda name: (-abs(gaps[name]), name))
        if not ranked:
            continue
        facts.append(Statement(f"made_up_by_{by}"))
        for name in ranked[:count]:
            kinds = {measure.chart[each.account].type for each in (*later.get(name, ()), *earlier.get(name, ()))}
            sign = -1 if kinds == {"expense"} and query.tool in ("profit", "margin") else 1
            sums = {
                "now": measure.figure(later.get(name, []), period, sign),
                "then": measure.figure(earlier.get(name, []), against, sign),
            }
            facts.append(
                Statement("adds" if gaps[name] > 0 else "takes", name=name, amount=view.money(abs(gaps[name])), **sums)
            )
        if rest := ranked[count:]:
            facts.append(_rest(rest, view.money(sum(gaps[name] for name in rest))))
        if unnamed:
            facts.append(Statement("no_name", amount=view.money(unnamed)))
    return facts
