"""The whitelist: every tool that a question can reach, whose it is, and what it can honour."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Literal

from engine.books.questions import analysis, balances, bookkeeping, documents, tax_office, treasury
from engine.books.questions.items import Items
from engine.books.questions.records import Answer, CannotTell, Query, Statement
from engine.books.questions.snapshot import Snapshot
from engine.books.review.records import Owner
from engine.ledger.opening import in_force

STALE_DAYS = 7


@dataclass(frozen=True)
class Tool:
    owner: Owner
    run: Callable[[Snapshot, Query], Answer]
    looks: Literal["now", "day", "back", "months", "ahead"]  # `day` is the end of a period, or today
    party: str = ""  # the kind of party that it can be narrowed to
    other: str = ""  # the same for the other kind
    accounts: tuple[str, ...] = ()  # the types of account that it can be narrowed to, and `bank`
    any_party: bool = False
    sums: bool = False  # it adds up a period, and can be shown in all the ways of `analysis`
    limits: bool = False  # it is made of payments or papers, which can be picked by their size
    lists: bool = False
    compares: bool = False


def _sum(owner: Owner, party: str = "", other: str = "", *accounts: str) -> Tool:
    is_cash = "bank" in accounts
    return Tool(owner, analysis.measured, "back", party, other, accounts, is_cash, True, bool(party), True, True)


_HELD = ("asset", "liability", "equity")
_debts = partial(Tool, "treasurer", limits=True, lists=True)
TOOLS = {
    "debtors": _debts(treasury.debtors, "day", "customer", "creditors"),
    "creditors": _debts(treasury.creditors, "day", "vendor", "debtors"),
    "overdue": _debts(treasury.overdue, "day", "customer", "late_bills"),
    "late_bills": _debts(treasury.late_bills, "day", "vendor", "overdue"),
    "invoices_due": _debts(treasury.invoices_due, "ahead", "customer", "bills_due", limits=False),
    "bills_due": _debts(treasury.bills_due, "ahead", "vendor", "invoices_due", limits=False),
    "document": Tool("treasurer", documents.document, "now", "customer", any_party=True),
    "cash": Tool("treasurer", balances.cash, "day", accounts=("bank",), compares=True),
    "balance": Tool("treasurer", balances.balance, "day", accounts=_HELD, compares=True),
    "vat_owed": Tool("treasurer", balances.vat_owed, "day"),
    "reconcile": Tool("treasurer", balances.agreement, "day", accounts=("bank",)),
    "runway": Tool("treasurer", treasury.runway, "now"),
    "afford": Tool("treasurer", treasury.afford, "ahead", accounts=("expense",)),
    "received": _sum("treasurer", "customer", "paid", "bank", "income", *_HELD),
    "paid": _sum("treasurer", "vendor", "received", "bank", "expense", *_HELD),
    "cashflow": _sum("treasurer", "", "", "bank"),
    "invoiced": _sum("analyst", "customer", "billed"),
    "billed": _sum("analyst", "vendor", "invoiced"),
    "revenue": _sum("analyst", "customer", "costs", "income"),
    "costs": _sum("analyst", "vendor", "revenue", "expense"),
    "profit": _sum("analyst", "", "", "income", "expense"),
    "margin": _sum("analyst", "", "", "income", "expense"),
    "vat": _sum("analyst"),
    "attention": Tool("accountant", bookkeeping.attention, "now", lists=True),
    "duplicates": Tool("accountant", bookkeeping.duplicates, "now", lists=True),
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
    if query.tool == "vat" and not Items(view).vat & view.known.used:
        raise CannotTell("no_vat")
    opened = [each for each in periods if tool.sums and each.since <= view.opened]
    is_result = query.tool in ("revenue", "costs", "profit", "margin") and bool(opened) and _has_result(view)
    # An average or a ranking of months takes only those that come after them.
    by_time = query.view == "average" or (query.order and query.by not in ("", "account", "party"))
    if any(not view.holds_opening(e) if is_result and not by_time else e.until <= view.opened for e in opened):
        raise CannotTell("in_opening", day=view.opened)
    answer = tool.run(view, query := tax_office.narrowed(view, query))
    answer.facts += [Statement("from_opening", day=view.opened)] if opened else []
    answer.query = query
    if tool.owner == "accountant":
        return answer
    if tool.looks == "back" and not opened and any((first - each.since).days > STALE_DAYS for each in periods):
        answer.facts.append(Statement("books_begin", day=first))
    if any(each.until > last for each in periods):
        answer.facts += limits(view)
    since = min(each.since for each in periods) if tool.looks == "back" else date.min
    waiting = "SELECT count(*) FROM bank_lines WHERE standing = 'open' AND entry IS NULL AND date BETWEEN ? AND ?"
    unposted = view.financials.store.value(waiting, since.isoformat(), max(each.until for each in periods).isoformat())
    answer.facts += [Statement("unposted", count=unposted)] if unposted else []
    answer.left_out = view.financials.left_out(since, max(each.until for each in periods))
    return answer


def _has_result(view: Snapshot) -> bool:
    return bool((found := in_force(view.financials.store)) and found.has_result)


def limits(view: Snapshot) -> list[Statement]:
    last = view.days[1]
    return [Statement("books_end", day=last)] if (view.today - last).days > STALE_DAYS else []
