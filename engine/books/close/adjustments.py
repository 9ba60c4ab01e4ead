"""From a month's faults to the entries that would mend them."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from engine.base import InputError
from engine.books.checks import LEFT_OVER_DAYS, scan, unmatched
from engine.books.close.data import CloseItem
from engine.books.review.materiality import materiality
from engine.books.review.records import Fault
from engine.ledger.chart import TAKEN_BACK
from engine.ledger.entry_rules import Checks
from engine.ledger.financial_statements import FinancialStatements, month_end
from engine.ledger.journal import Ledger
from engine.ledger.records import Account, Entry, Line

_MEMOS = {
    "reclassify": ("Reclassification", "Переклассификация"),
    "reverse": ("Reversal of a duplicate", "Сторно дубликата"),
    "accrue": ("Accrual", "Начисление"),
    "release": ("Release of an accrual", "Списание начисления"),
}
# These carry invoices, a bank's statement or someone's credit, which a bare line would put out of step.
_CONTROLLED = {"bank", "receivable", "payable", "customer_credit", "vendor_credit", "exchange"}
_HOLDING = {"uncategorised", "suspense"}


def propose(financials: FinancialStatements, month: date) -> tuple[CloseItem, ...]:
    """Those with an entry come first. One that the ledger would refuse is left for a person.

    The faults of the earlier months that this close locks are among them, for the last year.
    """
    ledger, last = financials.ledger, month_end(month)
    since = min(month, ledger.periods.first_open(last - timedelta(LEFT_OVER_DAYS)))
    found = scan(financials, since, last, materiality(financials, last), closing=True)
    if ledger.periods.is_locked(month):  # it takes no entry, so it has nothing to offer earlier months
        found = [fault for fault in found if fault.date >= month]
    # Statement lines change while the books do not, so a reader is shown them as they stand.
    faults = [fault for fault in found if fault.sighting.kind not in unmatched.WAITING]
    held, checks, items = set(ledger.read([fault.key for fault in faults])), Checks(ledger.store), []
    for fault in faults:
        if fault.key in held:
            continue
        entry = _entry(ledger, month, fault, fault.lines) if fault.action and fault.key and fault.lines else None
        try:
            checks.admit([entry] if entry else [])
        except InputError:
            entry = None
        held |= {fault.key} if fault.key else set()
        # Another month's mistake would move this one's profit, and may have been left on purpose. A person decides.
        passed_over = fault.date < month and fault.action != "release"
        items.append(CloseItem(fault=fault, entry=entry, left_out=bool(entry) and passed_over))
    return tuple(
        sorted(items, key=lambda item: (not item.entry, not (item.entry or item.is_unsorted), item.fault.date))
    )


def choices(accounts: Iterable[Account]) -> list[Account]:
    return [each for each in accounts if each.use not in _CONTROLLED | _HOLDING | {TAKEN_BACK}]


def with_account(ledger: Ledger, month: date, item: CloseItem, account: Account) -> CloseItem:
    if not item.is_unsorted:
        raise InputError("An account can be chosen only for an uncategorised or misposted item.")
    off = item.fault.lines[-1]  # takes the item off the account where it is
    if not choices([account]) or account.id == off.account:
        raise InputError("Name its income or expense account, not {account}.", account=account.name)
    lines = off.but(account=account.id, amount=-off.amount), off
    return CloseItem(fault=item.fault, entry=_entry(ledger, month, item.fault, lines), chosen=account.id)


def carried(
    ledger: Ledger, month: date, items: Sequence[CloseItem], earlier: Sequence[CloseItem]
) -> tuple[CloseItem, ...]:
    """Keeps what people chose in a proposal that became void, for faults that are still the same."""
    edited = {(each.fault.key, each.fault.lines): each for each in earlier if each.left_out or each.chosen}
    allowed = {each.id: each for each in choices(ledger.chart.accounts())}

    def again(item: CloseItem) -> CloseItem:
        if not (was := edited.get((item.fault.key, item.fault.lines))):
            return item
        if was.chosen in allowed:
            item = with_account(ledger, month, item, allowed[was.chosen])
        return item.but(left_out=was.left_out and item.entry is not None)

    return tuple(map(again, items))


def _entry(ledger: Ledger, month: date, fault: Fault, lines: tuple[Line, ...]) -> Entry:
    what = _MEMOS[fault.action or "reclassify"][ledger.store.setting("language") == "ru"]
    figure = fault.sighting.figures.get("amount")
    return Entry(
        key=fault.key,
        date=month_end(month),
        currency=figure.currency if figure else ledger.currency,
        kind="adjustment",
        memo=f"{what}: {fault.sighting.subject}",
        lines=lines,
        reverses=fault.reverses,
    )
