"""The books beside the bank, in words for the window and the terminal alike."""

from collections.abc import Iterator

from desktop.wording import N_, day_span, money, tr
from engine.api import bank

HELD_NAMED = 5
CAUSES = {
    "unposted": (N_("Not posted yet"), N_("Match these lines under Payments, post them and have the batch signed.")),
    "set_aside": (N_("Set aside"), N_("The bank has these lines, and the books lack them. Return them for review.")),
    "not_on_statement": (
        N_("On no statement"),
        N_("The books have these entries, and no statement does. Import the statement, or correct the entries."),
    ),
    "wrong_account": (
        N_("On another bank account"),
        N_("These are booked on one bank account, and their statement is of another. Send the corrections."),
    ),
    "in_transit": (
        N_("In transit"),
        N_("Only one of your two banks had booked the transfer by then. Nothing to correct."),
    ),
    "other_day": (
        N_("Booked on another day"),
        N_("The bank and the books both have it, one of them later. Nothing to correct."),
    ),
    "opening": (
        N_("Opening balance differs"),
        N_("The books differed before the first statement. Enter the opening balance, or import earlier statements."),
    ),
    "jump": (N_("Statement missing"), N_("The bank's balance moved on days that no statement covers. Import it.")),
    "unexplained": (
        N_("Not explained"),
        N_("Compare the books with the bank's own statement. A line may be missing, or imported twice."),
    ),
}
PAIRS = {
    "journal": (N_("In the journal"), N_("The books have it as entry {entry} ({what}), so it is not posted.")),
    "transfer": (N_("Transfer"), N_("It is the other side of {other} ({what}), which posts both.")),
    "left_out": (
        N_("In the journal"),
        N_("A journal has it too ({what}). That entry was left out, as this was posted."),
    ),
    "maybe_journal": (N_("In the journal?"), N_("Entry {entry} ({what}) has the same sum. Is it this payment?")),
    "maybe_transfer": (N_("Transfer?"), N_("It looks like a transfer between this account and {what}.")),
    "maybe_twice": (
        N_("Booked twice?"),
        N_("It is posted, and entry {entry} ({what}) has it too. If they are one, reverse the posting."),
    ),
}


def name(of: bank.Reconciliation) -> str:
    return of.name or tr("Account not said yet")


def sums(of: bank.Reconciliation) -> tuple[str, str, str]:
    """The bank's, the books' and the difference."""
    stated, books, differs = ("—" if e is None else money(e, of.currency) for e in (of.bank, of.books, of.difference))
    return stated, books, differs


def standing(of: bank.Reconciliation) -> tuple[str, str]:
    """Its words and their tone."""
    if of.to_clear or of.only_seems_to_agree:
        return tr("Differs from the bank"), "warning"
    if of.missing:
        return tr("Statement missing"), "warning"
    if of.bank is None:
        return tr("No balance from the bank"), "plain"
    if of.difference:
        return tr("Differs only by timing"), "info"
    if of.gaps or any(each.kind not in bank.TIMING for each in of.causes):
        return tr("Agrees, with points to check"), "warning"
    return tr("Agrees with the bank"), "good"


def explanation(of: bank.Reconciliation) -> Iterator[str]:
    """Each cause and gap, with what to do about it."""
    if not of.account:
        yield tr("These lines cannot be posted until you say which bank account their statement belongs to.")
    if of.bank is None:
        yield tr("No statement tells the bank's balance for this day. Import one that does, or type the balance.")
    yield from typed(of)
    held: dict[int, list[str]] = {}
    for each in of.causes:
        for item in each.items if each.kind in bank.LACKING else ():
            if item.entry:
                held.setdefault(item.entry, []).append(item.case)
    for entry, cases in list(held.items())[:HELD_NAMED]:
        yield tr(
            "Entry {entry} seems to have {cases} already. If so, do not post again: confirm it under “Booked once” in"
            " that month, or with `payments pair`.",
            entry=str(entry),
            cases=", ".join(cases),
        )
    for each in of.causes:
        title, advice = map(tr, CAUSES[each.kind])
        explained = sum(bool(e.entry) if each.kind in bank.LACKING else e.entry in held for e in each.items)
        if explained == each.count:
            advice = ""
        elif explained or (each.kind in bank.LACKING and of.cause("not_on_statement").count):
            advice = tr("First pair each line that an entry has already. As for the rest: {advice}", advice=advice)
        yield f"{title}: {money(each.amount, of.currency)}. {advice}".strip()
    for gap in of.gaps:
        days = tr("No statement covers {days}.", days=day_span(gap.first, gap.last))
        if gap.jump:
            yield f"{days} " + tr(
                "The bank's balance moved by {amount} meanwhile.", amount=money(gap.jump, of.currency)
            )
        elif of.as_of and of.as_of < gap.first:
            yield f"{days} " + tr(
                "The bank's balance is that of {day}. Import the rest, or type a later one.", day=of.as_of
            )
        else:
            yield days
    if of.needs_reason:
        yield tr("As it stands, the month can be closed only with a reason.")


def typed(of: bank.Reconciliation) -> Iterator[str]:
    """Whose word the bank's balance rests on, and whose a file contradicts."""
    for balances, told in (
        (of.typed, N_("This rests on a balance that {name} typed: {amount} on {day}. No statement confirms it.")),
        (of.overruled, N_("{name} typed {amount} for {day}. The statements say otherwise, so it does not count.")),
    ):
        yield from (tr(told, name=each.by, amount=money(each.amount, of.currency), day=each.day) for each in balances)


def reference(item: bank.Item) -> str:
    return item.case or (tr("Entry {entry}", entry=item.entry) if item.entry else "")


def pair(of: bank.Pair) -> str:
    if of.together:
        told = N_("{cases} add up to entry {entry} ({what}). Is it their total?")
        return tr(told, cases=", ".join(of.cases), entry=str(of.entry), what=of.other_what or "—")
    return tr(PAIRS[of.kind][1], entry=str(of.entry), other=of.other, what=of.other_what or "—")


def source(of: bank.Source) -> str:
    return of.label if of.number else tr("No number, {currency}", currency=of.currency)


def days(of: bank.StatementRow) -> str:
    return day_span(of.first, of.last)


def paired(count: int) -> str:
    told = N_(
        "{count} line is in the books already, and needs no posting.",
        "{count} lines are in the books already, and need no posting.",
    )
    return tr(told, count=count) if count else ""


def misplaced(count: int) -> str:
    told = N_(
        "{count} posted payment is now on the wrong bank account. A correction is proposed for it.",
        "{count} posted payments are now on the wrong bank account. A correction is proposed for each.",
    )
    return tr(told, count=count) if count else ""
