"""The whitelist: every tool that a question can reach, whose it is, and what it can honour."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from engine.books.questions import analysis, bookkeeping, payments, treasury
from engine.books.questions.records import Answer, CannotTell, Query, Statement
from engine.books.questions.snapshot import Snapshot
from engine.books.review.records import Owner
from engine.ledger.imports import UNDONE

STALE_DAYS = 7


@dataclass(frozen=True)
class Tool:
    owner: Owner
    run: Callable[[Snapshot, Query], Answer]
    looks: Literal["now", "day", "back", "months", "ahead"]  # `day` is the end of a period, or today
    about: tuple[str, ...] = ()  # kinds of party and types of account that it can be narrowed to
    lists: bool = False
    compares: bool = False
    takes_sum: bool = False
    takes_days: bool = False
    takes_number: bool = False
    narrows: tuple[str, ...] = ()  # it goes before these, where both know a question's words


TOOLS = {
    "debtors": Tool("treasurer", treasury.debtors, "day", ("customer",), lists=True),
    "overdue": Tool("treasurer", treasury.overdue, "day", ("customer",), True, takes_days=True, narrows=("debtors",)),
    "creditors": Tool("treasurer", treasury.creditors, "day", ("vendor",), lists=True),
    "late_bills": Tool("treasurer", treasury.late_bills, "day", ("vendor",), True, takes_days=True),
    "bills_due": Tool("treasurer", treasury.bills_due, "ahead", ("vendor",), lists=True),
    "cash": Tool("treasurer", treasury.cash, "day"),
    "received": Tool("treasurer", payments.received, "back", ("customer",), lists=True),
    "paid": Tool("treasurer", payments.paid, "back", ("vendor",), lists=True, narrows=("costs",)),
    "document": Tool("treasurer", payments.document, "now", ("customer", "vendor"), takes_number=True),
    "runway": Tool("treasurer", treasury.runway, "now", narrows=("afford",)),
    "afford": Tool("treasurer", treasury.afford, "ahead", ("expense",), takes_sum=True),
    "revenue": Tool("analyst", analysis.revenue, "back", ("customer", "income"), compares=True, narrows=("profit",)),
    "costs": Tool("analyst", analysis.costs, "back", ("vendor", "expense"), compares=True, narrows=("profit",)),
    "profit": Tool("analyst", analysis.profit, "back", compares=True),
    "margin": Tool("analyst", analysis.margin, "back", compares=True, narrows=("profit",)),
    "by_month": Tool("analyst", analysis.by_month, "back", lists=True),
    "biggest_costs": Tool("analyst", analysis.biggest_costs, "back", lists=True, narrows=("costs",)),
    "best_customers": Tool("analyst", analysis.best_customers, "back", lists=True),
    "top_vendors": Tool("analyst", analysis.top_vendors, "back", lists=True),
    "attention": Tool("accountant", bookkeeping.attention, "now", lists=True),
    "duplicates": Tool("accountant", bookkeeping.duplicates, "now", lists=True, narrows=("attention",)),
    "closed": Tool("accountant", bookkeeping.closed, "months"),
}
AS_OF_A_DAY = {name for name, tool in TOOLS.items() if tool.looks in ("day", "now")}


def consult(view: Snapshot, query: Query) -> Answer:
    """The tool's answer, with what the books lack for it. Raises `CannotTell`."""
    tool, (first, last) = TOOLS[query.tool], view.days
    periods = [each for each in (query.period, query.against) if each]
    if any(each.until < first for each in periods):
        raise CannotTell("before_books", day=first)
    if tool.looks == "back" and any(each.since > last for each in periods):
        raise CannotTell("after_books", day=last)
    answer = tool.run(view, query)
    answer.query = query
    if tool.owner == "accountant":
        return answer
    if tool.looks == "back" and any((first - each.since).days > STALE_DAYS for each in periods):
        answer.facts.append(Statement("books_begin", day=first))
    answer.facts += limits(view) if any(each.until > last for each in periods) else _foreign(view)
    return answer


def limits(view: Snapshot) -> list[Statement]:
    last = view.days[1]
    return [*([Statement("books_end", day=last)] if (view.today - last).days > STALE_DAYS else []), *_foreign(view)]


def _foreign(view: Snapshot) -> list[Statement]:
    query = f"SELECT 1 FROM lines WHERE (currency < :own OR currency > :own) AND entry NOT IN {UNDONE} LIMIT 1"
    found = view.financials.store.db.execute(query, {"own": view.currency}).fetchone()
    return [Statement("own_currency_only", currency=view.currency)] if found else []
