"""A month's close in words, for the window and the terminal alike."""

from collections.abc import Iterator, Mapping
from datetime import date

from desktop.wording import N_, day, findings, labels, money, month_name, postings, tr
from desktop.wording.explanations import Section, explanation_sections, section, when
from engine.api.books import (
    Account,
    BalanceChange,
    Close,
    CloseFacts,
    CloseItem,
    CloseState,
    CloseView,
    MonthState,
    StatementLine,
)
from engine.api.cases import Explanation

ACTIONS = {
    "reclassify": N_("Reclassify"),
    "reverse": N_("Reverse a duplicate"),
    "accrue": N_("Accrue"),
    "release": N_("Release an accrual"),
}
TYPES = {
    "expense": N_("expense"),
    "income": N_("income"),
    "asset": N_("asset"),
    "liability": N_("liability"),
    "equity": N_("equity"),
}
CAUSES = {
    "books_changed": N_("The books changed after the scan, so this proposal is void. Scan the month again."),
    "restored": N_("A backup was restored while it waited, so this proposal is void. Scan the month again."),
    "read_back_differs": postings.CAUSES["read_back_differs"],
    "read_back_failed": postings.CAUSES["read_back_failed"],
    "changed_after_posting": N_(
        "The adjustments are posted, but other entries came before the month could be locked. Scan the month again."
    ),
    "report_failed": N_("The month is locked, but its report failed. Try again; if it repeats, tell your admin."),
}


def title(close: Close) -> str:
    if close.purpose == "reopen":
        return tr("Reopening: {month}", month=month_name(close.month))
    return tr("Close: {month}", month=month_name(close.month))


def state(code: CloseState, purpose: str = "close") -> str:
    if code == CloseState.REJECTED:
        return tr("Rejected, month stays open") if purpose == "close" else tr("Rejected, month stays closed")
    return labels.state(code)


def month_state(month: MonthState) -> str:
    if month.reopening:
        return tr("Reopening needs a signature")
    if month.state and month.state != CloseState.TAKEN_BACK:
        return state(month.state)
    return state(CloseState.CLOSED) if month.locked else tr("Month open")


def counts(adjustments: object, left_out: object, unmended: object) -> str:
    made = tr("{count} adjustment.", "{count} adjustments.", count=adjustments)
    rest = (
        (N_("{count} adjustment is left out.", "{count} adjustments are left out."), left_out),
        (N_("{count} fault is found but not mended.", "{count} faults are found but not mended."), unmended),
    )
    parts = [tr(words, count=count) for words, count in rest if count]
    return " ".join([made if adjustments else tr("Nothing to adjust."), *parts])


def summary(close: Close) -> str:
    parts = [counts(**close.counts)] if close.purpose == "close" else []
    parts.append(tr("Prepared by: {names}", names=", ".join(close.authors)) + ".")
    parts += [tr("Signed by {name}.", name=close.signature.by)] if close.signature else []
    return " ".join(parts)


def meaning(close: Close) -> str:
    if close.purpose == "reopen":
        return tr("Your signature unlocks the month. Its adjustments stay, and its report is no longer offered.")
    if close.entries:
        return tr("Your signature posts exactly these adjustments on {day}, and locks the month.", day=day(close.last))
    return tr("Your signature locks the month as it stands. Nothing is posted.")


def notes(view: CloseView) -> Iterator[str]:
    """What a reader must not miss."""
    close, waits = view.close, view.state == CloseState.WAITING
    yield from (tr(CAUSES[code]) for code in view.reasons if code in CAUSES)
    if close.reason:
        yield tr("Reason given: {reason}", reason=close.reason)
    if close.rejection:
        yield tr("{name} rejected it: {reason}", name=close.decided_by, reason=close.rejection)
    if close.purpose == "close" and view.state in (CloseState.WAITING, CloseState.CLOSED):
        if view.early:
            yield tr("This month is not over. Once it is locked, nothing dated in it can be entered.")
        if close.again:
            yield tr(
                "This month was closed once before a backup was restored. Its report or its adjustments may already"
                " have been sent out, so check before you send them again."
            )
        if view.unposted.count:
            yield tr(
                "{count} bank statement line of this month is not posted. A locked month cannot take it.",
                "{count} bank statement lines of this month are not posted. A locked month cannot take them.",
                count=view.unposted.count,
            )
    if waits and view.closed_later and (close.entries or close.purpose == "reopen"):
        yield tr(
            "Later months are closed: {months}. An entry here changes their balance sheets, but not their reports.",
            months=", ".join(map(month_name, view.closed_later)),
        )
    if view.drift:
        yield drift(len(view.drift))


def drift(entries: int) -> str:
    return tr(
        "{count} entry has been posted in earlier months since this close. The balance sheet in the books has"
        " changed, and the report stays as it was signed. For a new report, reopen the month and close it "
        "again.",
        "{count} entries have been posted in earlier months since this close. The balance sheet in the books "
        "has changed, and the report stays as it was signed. For a new report, reopen the month and close it "
        "again.",
        count=entries,
    )


def action(item: CloseItem) -> str:
    if item.left_out:
        return tr("Left out")
    if item.entry:
        return tr(ACTIONS[item.fault.action or "reclassify"])
    return tr("Needs an account") if item.is_unsorted else tr("Not mended")


def found(item: CloseItem) -> str:
    sighting = item.fault.sighting
    return f"{findings.title(sighting)}. {findings.sentence(sighting)}"


def amount(item: CloseItem) -> str:
    figure = item.fault.sighting.figures.get("amount")
    return money(abs(figure.amount), figure.currency) if figure else ""


def remedy(item: CloseItem, accounts: Mapping[str, Account]) -> str:
    """The entry, or else what a person can do."""
    if not (entry := item.entry):
        return findings.advice(item.fault.sighting)
    lines = sorted(entry.lines, key=lambda line: line.amount < 0)
    return "; ".join(
        f"{tr('Debit') if line.amount > 0 else tr('Credit')}: {accounts[line.account].name},"
        f" {money(abs(line.amount), entry.currency)}"
        for line in lines
    )


def route(item: CloseItem, accounts: Mapping[str, Account]) -> str:
    lines = item.entry.lines if item.entry else ()
    sides = (dict.fromkeys(accounts[each.account].name for each in lines if sign * each.amount > 0) for sign in (-1, 1))
    return " → ".join(", ".join(names) for names in sides if names)


def account_of(change: BalanceChange) -> str:
    return change.account.name if change.account else tr("The month's profit")


def unposted(line: StatementLine) -> str:
    return " · ".join(filter(None, (line.case, day(line.day), line.counterparty, labels.state(line.state))))


@explanation_sections.register
def _facts(facts: CloseFacts, explained: Explanation) -> list[Section]:
    details, month = facts.proposed.details, month_name(date.fromisoformat(f"{facts.opened.details['month']}-01"))
    if facts.opened.step == "reopen_ask":
        lines = [tr("Reopening: {month}", month=month) + "."]
    else:
        lines = [
            tr("Close: {month}", month=month) + ".",
            tr("Code scanned the month once, at {time}. No model took part.", time=when(facts.opened)),
            counts(details["adjustments"], details["left_out"], details["unmended"]),
        ]
    if signed := facts.signed:
        lines += postings.signature(facts.proposed, signed)
        lines += [tr("Known to the signer: {reason}.", reason=labels.reason(code)) for code in signed.reasons]
    for each in facts.outcomes:
        lines.append(f"{when(each)} · {labels.status(str(each.details['state']), each.reasons)}.")
    return [section("summary", tr("In short"), lines)]


@explanation_sections.register
def _texts(close: Close, explained: Explanation) -> list[Section]:
    items = (f"{action(item)}: {found(item)}" for item in close.items)
    return [section("close", title(close), [summary(close), *items, close.reason, close.rejection])]
