"""A month's close in words, for the window and the terminal alike."""

from collections.abc import Iterator, Mapping
from datetime import date

from desktop.wording import N_, day, findings, labels, money, month_in_sentence, month_name, postings, standing, tr, vat
from desktop.wording.explanations import Section, explanation_sections, section, when
from engine.api.books import (
    LIVE,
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
    "months_changed": N_("Another month was closed or reopened while it waited, so this is void. Ask for it again."),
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


def state(view: CloseView) -> str:
    if view.state != CloseState.REJECTED:
        return labels.state(view.state)
    stays_open = view.close.purpose == "close" and not view.locked_by
    return tr("Rejected, month stays open") if stays_open else tr("Rejected, month stays closed")


def month_state(month: MonthState) -> str:
    if month.reopening:
        return tr("Reopening needs a signature")
    if month.locked_by and month.state not in LIVE:
        return tr("Locked with {month}", month=month_in_sentence(month.locked_by))
    if month.state == CloseState.REJECTED:
        return tr("Rejected, month stays open")
    if month.state and month.state != CloseState.TAKEN_BACK:
        return labels.state(month.state)
    return labels.state(CloseState.CLOSED) if month.locked else tr("Month open")


def locked_by(later: date) -> str:
    return tr(
        "The close of {month} has locked this month. A close of its own gives it a report, and adjusts nothing.",
        month=month_in_sentence(later),
    )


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


def meaning(view: CloseView) -> str:
    close = view.close
    if close.purpose == "reopen":
        return tr("Your signature unlocks the month. Its adjustments stay, and its report is no longer offered.")
    if view.locked_by:
        return tr("Your signature gives the month its report. Nothing is posted.")
    if close.entries:
        return tr("Your signature posts exactly these adjustments on {day}, and locks the month.", day=day(close.last))
    return tr("Your signature locks the month as it stands. Nothing is posted.")


def with_the_bank(close: Close) -> list[str]:
    """What a reader is shown first."""
    found = standing.told(close.standing) if close.standing else []
    return [*found, *filter(None, [standing.why_signed(close.signature)])]


def notes(view: CloseView) -> Iterator[str]:
    """What else a reader must not miss."""
    close, waits = view.close, view.state == CloseState.WAITING
    yield from (tr(CAUSES[code]) for code in view.reasons if code in CAUSES)
    if close.reason:
        yield tr("Reason given: {reason}", reason=close.reason)
    if close.rejection:
        yield tr("{name} rejected it: {reason}", name=close.decided_by, reason=close.rejection)
    if close.purpose == "close" and view.state in (CloseState.WAITING, CloseState.CLOSED):
        if view.left_out:
            yield vat.left_out(view.left_out)
        if close.standing:
            yield from standing.corrections(close.standing)
        if view.early:
            yield tr("This month is not over. Once it is locked, the rest of it is booked in the next month.")
        if close.again:
            yield tr(
                "This month was closed once before a backup was restored. Its report or its adjustments may already"
                " have been sent out, so check before you send them again."
            )
    if waits:
        yield from _locking(view) if close.purpose == "close" else _unlocking(view)
    if view.drift:
        yield drift(len(view.drift))


def _locking(view: CloseView) -> Iterator[str]:
    if view.locked_by:
        yield locked_by(view.locked_by)
    if first := view.close.standing and view.close.standing.locks_from:
        yield tr("It also locks the earlier months that are open, from {month} on.", month=month_in_sentence(first))
        if count := sum(e.left_out and first <= e.fault.date < view.close.month for e in view.close.items):
            yield tr(
                "{count} adjustment for them is left out. Put it back, or close its month first.",
                "{count} adjustments for them are left out. Put them back, or close their months first.",
                count=count,
            )
    if view.batches:
        yield tr(
            "These batches wait with entries in the months to be locked: {cases}. Sign them first, or they are void.",
            cases=", ".join(view.batches),
        )


def _unlocking(view: CloseView) -> Iterator[str]:
    if later := view.close.later:
        yield tr(
            "It also reopens these later months, whose balances rest on it: {months}. Each must be closed again.",
            months=", ".join(map(month_in_sentence, later)),
        )
    if staying := [each for each in view.closed if each < view.close.month]:
        yield tr("Only {month} and the months before it stay locked.", month=month_in_sentence(staying[-1]))
    else:
        yield tr("No month stays locked.")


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
        f"{tr('Debit') if line.amount > 0 else tr('Credit')}: {accounts[line.account].title},"
        f" {money(abs(line.amount), entry.currency)}"
        for line in lines
    )


def route(item: CloseItem, accounts: Mapping[str, Account]) -> str:
    lines = item.entry.lines if item.entry else ()
    sides = (
        dict.fromkeys(accounts[each.account].title for each in lines if sign * each.amount > 0) for sign in (1, -1)
    )
    return " / ".join(", ".join(names) for names in sides if names)


def account_of(change: BalanceChange) -> str:
    return change.account.title if change.account else tr("The month's profit")


def unposted(line: StatementLine) -> str:
    return " · ".join(filter(None, (line.case, day(line.day), line.counterparty, labels.state(line.state))))


@explanation_sections.register
def _facts(facts: CloseFacts, explained: Explanation) -> list[Section]:
    details, month = facts.proposed.details, month_name(date.fromisoformat(f"{facts.opened.details['month']}-01"))
    if facts.opened.step == "reopen_ask":
        lines = [tr("Reopening: {month}", month=month) + "."]
        lines += [tr("Later months that reopen with it: {count}.", count=n) for n in [details.get("later")] if n]
    else:
        lines = [
            tr("Close: {month}", month=month) + ".",
            tr("Code scanned the month once, at {time}. No model took part.", time=when(facts.opened)),
            counts(details["adjustments"], details["left_out"], details["unmended"]),
        ]
    if signed := facts.signed:
        lines += postings.signature(facts.proposed, signed)
        lines += [tr("Known to the signer: {reason}.", reason=labels.reason(code)) for code in signed.reasons]
        lines += [tr("The signer gave a reason, which the signature covers.")] if "reason" in signed.texts else []
    for each in facts.outcomes:
        lines.append(f"{when(each)} · {labels.status(str(each.details['state']), each.reasons)}.")
    return [section("summary", tr("In short"), lines)]


@explanation_sections.register
def _texts(close: Close, explained: Explanation) -> list[Section]:
    items = (f"{action(item)}: {found(item)}" for item in close.items)
    return [
        section("close", title(close), [summary(close), *with_the_bank(close), *items, close.reason, close.rejection])
    ]
