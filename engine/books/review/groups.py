"""Findings with one cause are one item, and items are ranked by the money at stake."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from engine.books.review import stakes
from engine.books.review.records import Finding, Group, Sighting

Cause = tuple[str, str]  # a code, and whom or what it concerns
BEHIND, LINES, CASH, NO_CASH = ("behind", ""), ("lines", ""), ("cash", ""), ("no_cash", "")
_LINES = ("unmatched_payment", "unposted_payment")
_SWINGS, _CASH = ("revenue_swing", "margin_swing"), ("cash_runway", "bills_due")
# Within a group, a cause is named before what follows from it.
_LEADING = ("stale_books", "missing_data", *_LINES, "missing_statement", "revenue_swing", "other_currency")
_ECHO = "receivables_ageing"  # it counts again what the overdue invoices of all customers hold
# Slight items of these kinds are gathered, since one sitting deals with them all.
_SLIGHT = {"overdue_invoice": "small_debts"} | dict.fromkeys(("uncategorised", "misposted", "missing_bill"), "tidy")


def causes(findings: Sequence[Finding]) -> dict[int, Cause]:
    """Of all the open findings, by id."""
    kinds: dict[str, list[Finding]] = defaultdict(list)
    for each in findings:
        kinds[each.sighting.kind].append(each)
    gaps = {each.sighting.subject for each in kinds["missing_data"]}
    last = next((str(each.sighting.values["last"]) for each in kinds["stale_books"]), "")
    behind = bool(last or gaps & {"ledger_quality", "performance"})
    late: set[str] = set()  # customers who were overdue before the books stopped
    old: Counter[str] = Counter()
    for each in kinds["overdue_invoice"]:
        values = each.sighting.values
        late |= {str(values["party"])} if str(values["due"]) < last or not last else set()
        if kinds[_ECHO] and int(values["days"]) > int(kinds[_ECHO][0].sighting.values["days"]):
            old[str(values["party"])] += each.stake or 0
    lines = BEHIND if last else LINES

    def debtor(name: str) -> Cause:
        return ("customer", name) if name in late else BEHIND

    def cause(seen: Sighting) -> Cause:
        kind, values = seen.kind, seen.values
        if kind == "overdue_invoice":
            return debtor(str(values["party"]))
        if kind == _ECHO and old:
            return debtor(max(old, key=old.__getitem__))
        if kind in _LINES or (kind, values.get("purpose")) == ("unsigned_batch", "post"):
            return lines
        if kind == "bank_difference" and values["cause"] == "unposted":
            return lines
        if kind == "missing_statement" and last and values["cause"] == "ended":
            return BEHIND
        if kind in ("bank_difference", "missing_statement"):
            return "bank", str(values["bank_account"])
        if behind and kind in ("stale_books", "missing_data", *_SWINGS, *_CASH):
            return BEHIND
        if "cash" in gaps and (kind in _CASH or (kind, seen.subject) == ("missing_data", "cash")):
            return NO_CASH
        if kind in _CASH:
            return CASH
        if kind in _SWINGS:
            return "month", seen.subject
        if kind in ("suspense_balance", "other_currency", "tax_correction"):
            return kind, ""
        return kind, str(values.get("party", seen.subject))

    return {each.id: cause(each.sighting) for each in findings}


def groups(findings: Sequence[Finding], scale: int | None, currency: str, *, dismissed: bool = False) -> list[Group]:
    """Those that need attention, or those that people have put aside, the most at stake first."""
    found, members = causes(findings), defaultdict(list)
    for each in findings:
        if bool(each.dismissal) == dismissed:
            members[found[each.id]].append(each)
    made, slight = [], defaultdict(list)
    for cause, own in members.items():
        group = _group(cause, own, scale, currency)
        heap = _SLIGHT.get(own[0].sighting.kind) if len(own) == 1 or cause[0] == "customer" else None
        if heap and group.severity == "low" and not dismissed and all(each.sighting.kind != _ECHO for each in own):
            slight[heap].append(group)
        else:
            made.append(group)
    for heap, small in slight.items():
        own = [each for group in small for each in group.findings]
        made += [_group((heap, ""), own, scale, currency)] if len(small) > 1 else small
    return sorted(made, key=lambda each: (stakes.RANK[each.severity], -(each.stake or 0), each.findings[0].id))


def _group(cause: Cause, members: Iterable[Finding], scale: int | None, currency: str) -> Group:
    """Sums of one kind add up. Those of different kinds are the same money seen twice, so the largest counts."""
    own = sorted(members, key=lambda each: (_place(each.sighting.kind), -(each.stake or 0), each.id))
    counted = [each for each in own if each.sighting.kind != _ECHO] or own
    sums: Counter[str] = Counter()
    for each in counted:
        kind = each.sighting.kind
        if each.stake is not None:
            sums["" if kind in _LINES or cause[0] == "tidy" else kind] += each.stake
    stake = max(sums.values(), default=None)
    levels = [each.sighting.severity for each in counted]
    levels += [stakes.severity(stake, scale)] if stake and scale is not None else []
    shown = [(each.id, each.stake, each.dismissal and each.dismissal.model_dump_json()) for each in own]
    return Group(
        id=f"G{min(each.id for each in own)}",
        cause=cause[0],
        stake=stake,
        currency=currency,
        severity=min(levels, key=stakes.RANK.__getitem__),
        findings=tuple(own),
        digest=hashlib.sha256(repr(shown).encode()).hexdigest(),
    )


def _place(kind: str) -> int:
    if kind in _LEADING:
        return _LEADING.index(_LINES[0] if kind in _LINES else kind)
    return len(_LEADING) + (kind == _ECHO)
