"""The report's sentences. Every number in them is computed by the engine."""

from datetime import date
from itertools import groupby

from desktop.wording import N_, day, moment, money, month_in_sentence, percent, standing, tr, vat
from engine.api.books import ManagementReport, month_start, remarks

WORDINGS = {
    "idle": N_("The month had no income and no expenses."),
    "margin": N_("Income was {b} and expenses were {c}. That leaves a profit of {a}, or {share} of income."),
    "profit": N_("Income was {b} and expenses were {c}. That leaves a profit of {a}."),
    "loss": N_("Income was {b} and expenses were {c}. That is a loss of {a}."),
    "even": N_("Income and expenses were equal, at {b}."),
    "year_profit": N_("The year so far shows a profit of {a}."),
    "year_loss": N_("The year so far shows a loss of {a}."),
    "income_up": N_("Income was {a} ({share}) higher than the month before."),
    "income_down": N_("Income was {a} ({share}) lower than the month before."),
    "income_was": N_("The month before, income was {a}."),
    "cost_up": N_("Spending on “{name}” rose by {a} to {b}."),
    "cost_down": N_("Spending on “{name}” fell by {a} to {b}."),
    "cash_up": N_("Cash rose by {a} to {b}."),
    "cash_down": N_("Cash fell by {a} to {b}."),
    "cash_same": N_("Cash ended the month as it began, at {b}."),
    "overdrawn": N_("The account “{name}” is overdrawn by {a}."),
    "deficit": N_("Liabilities exceed assets by {a}."),
    "receivables": N_("Customers owe {a} on invoices."),
    "receivables_late": N_("Customers owe {b} on invoices, of which {a} ({share}) is overdue."),
    "receivables_overdue": N_("Invoices for {a} are overdue."),
    "receivables_old": N_("Invoices for {a} are more than 90 days overdue."),
    "largest_debtor": N_("The largest debtor is {name}, with {a} ({share})."),
    "payables": N_("The firm owes {a} on bills."),
    "payables_late": N_("The firm owes {b} on bills, of which {a} ({share}) is overdue."),
    "payables_overdue": N_("Bills for {a} are overdue."),
    "payables_old": N_("Bills for {a} are more than 90 days overdue."),
    "adjusted_up": N_("Adjustments at the close improved the month's result by {a}."),
    "adjusted_down": N_("Adjustments at the close lowered the month's result by {a}."),
    "adjusted_same": N_("Adjustments at the close left the month's result as it was."),
}


def title(report: ManagementReport) -> str:
    return tr("Management report: {month}", month=month_in_sentence(report.month))


def commentary(report: ManagementReport) -> list[str]:
    return [
        tr(
            WORDINGS[each.kind],
            **{slot: money(amount, report.currency) for slot, amount in zip("abc", each.amounts, strict=False)},
            share=percent(each.share),
            name=each.name,
        )
        for each in remarks(report)
    ]


def caveats(report: ManagementReport) -> list[str]:
    """What opens the report: how the books stood with the bank, what the figures lack, and who signed and why."""
    stood, signed = report.standing, report.signed
    notes = [*standing.told(stood), standing.why_signed(signed)] if stood else []
    if report.no_rate:
        notes.append(vat.left_out(report.no_rate))
    elif report.left_out:
        notes.append(tr("Entries in other currencies are left out: {codes}.", codes=", ".join(report.left_out)))
    if stood:
        notes += standing.corrections(stood)
        notes += [tr("The month was closed before it was over.")] if stood.early else []
    return [note for note in notes if note]


def basis(report: ManagementReport) -> list[str]:
    """What a reader must know before relying on the figures."""
    notes = [tr("Prepared from the firm's own books as they stood when the month was closed. Not audited.")]
    if report.currency:
        notes.append(tr("Amounts are in {currency}. The year is the calendar year.", currency=report.currency))
    if report.opened and report.opened >= min(report.month.replace(month=1), month_start(report.month, -1)):
        opened = N_(
            "The books begin with opening balances of {day}. They count in the year's totals, and in no month's."
        )
        notes.append(tr(opened, day=day(report.opened)))
    if first := report.standing and report.standing.locks_from:
        months = _span([first, month_start(report.month, -1)])
        notes.append(tr("This close also locked months that had no close of their own: {months}.", months=months))
    if report.open_months:
        months = ", ".join(map(_span, _runs(report.open_months)))
        notes.append(
            tr("These months were still open, so balances and comparisons may change: {months}.", months=months)
        )
    return notes


def _runs(months: tuple[str, ...]) -> list[list[date]]:
    days = [date.fromisoformat(f"{each}-01") for each in months]
    runs = groupby(enumerate(days), lambda pair: month_start(pair[1], -pair[0]))
    return [[first for _, first in run] for _, run in runs]


def _span(run: list[date]) -> str:
    return " – ".join(dict.fromkeys(map(month_in_sentence, (run[0], run[-1]))))


def signature(report: ManagementReport) -> list[tuple[str, str]]:
    facts = []
    if signed := report.signed:
        at = signed.at.astimezone()
        facts = [
            (tr("Close number"), signed.case),
            (tr("Close started by"), signed.started_by),
            (tr("Close signed by"), tr("{name}, with no second person", name=signed.by) if signed.alone else signed.by),
            (tr("Time of signing"), f"{moment(at)} (UTC{at.isoformat()[-6:]})"),
        ]
    return [*facts, (tr("Fingerprint of the books"), report.fingerprint)]
