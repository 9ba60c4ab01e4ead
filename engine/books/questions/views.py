"""How a question wants its measure shown: in total, by name or month, on average, ranked, or one by one."""

import re

from engine.books.questions.intent import PAPERS
from engine.books.questions.parts import Parts
from engine.books.questions.records import CannotTell, Grouping, Query, strange
from engine.books.questions.tools import TOOLS, Tool

MAX_LISTED = 50
_STRETCHES: dict[str, Grouping] = {
    "MONTH": "month",
    "QUARTER": "quarter",
    "YEAR": "year",
    "WEEK": "week",
    "DAY": "days",
}
_RANKS = "TOP BOTTOM BEST WORST COUNT"


def shown(it: Parts, query: Query, tool: Tool, base: Query | None) -> Query:
    if it.count is not None and not 0 < it.count <= MAX_LISTED:
        raise CannotTell("long_list", limit=MAX_LISTED)
    if base and base.tool != query.tool and tool.sums and TOOLS[base.tool].sums and not it.has("HOWMUCH WHEN WHO"):
        by = base.by if base.by != "party" or tool.party else ""
        view = base.view if base.view in ("why", "average") else ""
        query = query.but(by=by, order=base.order if by else "", count=base.count if by else None, view=view)
    if tool.sums:
        query = _sum_view(it, query, tool)
    elif tool.party and query.tool != "document":
        it.take("WHO WHOM EACH HOWMANY CATEGORY MORE")
        is_listed = it.take("OLDEST") or it.has(PAPERS)
        query = query.but(view="first" if it.has("OLDEST") else "list" if is_listed else query.view)
        query = query.but(order="least") if it.take("BOTTOM") else query
        it.take("TOP")
    elif query.tool in ("cash", "balance") and it.take("BYMONTH"):
        query = query.but(by="month")
    return query.but(count=it.count or query.count) if tool.lists and it.take("COUNT") else query


def _sum_view(it: Parts, query: Query, tool: Tool) -> Query:
    events = tool.limits and query.tool not in ("revenue", "costs")
    per = next((unit for role, unit in _STRETCHES.items() if it.has(f"PER{role}")), None)
    by = next((unit for role, unit in _STRETCHES.items() if it.take(f"BY{role}")), "")
    if it.take("WHY"):
        it.take("COMPARE MORE LOSS TOP BOTTOM")
        return query.but(view="why", by="", order="", count=None)
    if it.take("SHARE"):
        if not (query.parties or query.accounts):
            raise strange([it.said["SHARE"]])
        return query.but(view="of_income" if query.tool == "costs" and it.has("SALES INCOME") else "share", by="")
    if it.take("AVERAGE") or (per and not by and not it.has("CATEGORY")):
        unit = per or next((own for role, own in _STRETCHES.items() if it.has(role)), None) or by
        it.take("".join(f"PER{role} {role} " for role, own in _STRETCHES.items() if own == unit))
        if not unit and query.accounts and not it.has("COST SALES INCOME PAY EARN"):
            raise strange([it.said["AVERAGE"]])  # an average wage is not the average of all wages
        if not unit and events and it.has(f"PAYMENT {PAPERS}"):
            return query.but(view="mean", by="")
        if (not unit and it.said.get("SALES") in ("sale", "продажа")) or (it.has("BUY") and not unit):
            return query.but(view="mean", by="")
        return query.but(view="average", by=unit or "month", order="")
    if per and it.take("PERMONTH"):
        by = by or "month"
    ranked = it.has(_RANKS) or (it.has("MORE") and it.has("WHO WHOM"))
    if not by and (ranked or it.has("EACH")):
        by = next((unit for role, unit in _STRETCHES.items() if it.take(role)), "")
        by = by or ("month" if it.has("WHEN") and not it.has("PAYMENT " + PAPERS) and it.take("WHEN") else "")
    if by:
        it.take("CATEGORY EACH" + (" MONTH" if by == "month" else ""))
    elif (
        tool.party
        and (
            it.has("WHO WHOM")
            or (
                it.has("CUSTOMER VENDOR")
                and (
                    ranked
                    or it.has("EACH HOWMANY LIST CATEGORY")
                    or query.follows
                    or re.search(r"\b(?:which|как[иоа]\w+)", it.text)
                )
            )
        )
        and not it.has("LAST FIRST")
    ):
        by = "party"
        it.take("WHO WHOM EACH CATEGORY MORE" + ("" if it.has("TIMES") else " HOWMANY"))
    elif it.has("CATEGORY") and query.tool != "vat" and it.take("CATEGORY"):
        by = "account"
    elif (tool.limits and it.has("LAST FIRST")) or (tool.limits and it.has("WHEN") and not ranked):
        it.take("LAST FIRST WHEN WHO WHOM")
        return query.but(view="first" if it.has("FIRST") else "last" if it.has("LAST") else "list", by="")
    elif events and it.take("HOWMANY TIMES"):
        return query.but(view="count", by="")
    elif ranked and tool.limits:
        is_single = (
            (events and (it.has(f"PAYMENT {PAPERS} IN OUT") or bool(query.parties)))
            or it.has("SINGLE")
            or it.said.get("SALES") in ("sale", "продажа")
            or it.has("BUY")
        )
        it.take("SINGLE WHEN")
        query, by = (query.but(view="list", by=""), "") if is_single else (query, query.by or "account")
    elif query.over or query.under or (events and it.has("LIST")):
        query = query.but(view="list")
    if ranked and (by or query.view == "list"):
        is_cost = query.tool in ("costs", "paid") and by not in ("party", "account")
        if it.has("WORST") and by == "party":
            raise strange([it.said["WORST"]])
        it.take(_RANKS)
        least = it.has("BOTTOM") or it.has("BEST" if is_cost else "WORST") or it.said.get("MORE") in ("less", "меньше")
        query = query.but(order="least" if least != (it.has("LOSS") and not it.has("WORST")) else "most")
    if by and query.tool == "vat" and by == "account":
        raise strange([it.said["CATEGORY"]])
    return query.but(by=by, view="") if by else query
