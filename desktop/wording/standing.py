"""How a month stands with the bank, in words: for its signer, its auditor and the first page of its report."""

from collections.abc import Iterator

from desktop.wording import N_, day_span, money, postings, tr
from desktop.wording.bank import CAUSES, name, typed
from engine.api.books import Reconciliation, Signature, Signed, Standing, month_start
from engine.api.payments import Total

GAPS_NAMED = 4


def told(standing: Standing) -> list[str]:
    """Each account that needs a reason, the payments that are not posted, and then the other accounts."""
    return [
        *(_account(each) for each in standing.compared if each.needs_reason),
        *_unposted(standing),
        *_kept_out(standing),
        *(_account(each) for each in standing.compared if not each.needs_reason),
        *_not_compared(standing),
    ]


def tone(standing: Standing) -> str:
    if standing.needs_reason:
        return "error"
    return "good" if standing.compared and not any(each.gaps or each.typed for each in standing.compared) else "info"


def corrections(standing: Standing) -> Iterator[str]:
    if standing.corrections:
        yield tr(
            "{count} entry waits for a correction. The figures do not include that.",
            "{count} entries wait for a correction. The figures do not include that.",
            count=standing.corrections,
        )


def why_signed(signed: Signature | Signed | None) -> str:
    if not (signed and signed.reason):
        return ""
    return tr("{name} signed it with this reason: {reason}", name=signed.by, reason=signed.reason)


def _account(bank: Reconciliation) -> str:
    stated = money(bank.bank or 0, bank.currency)
    if bank.as_of:
        stated = tr("{amount} on {day}", amount=stated, day=bank.as_of)
    if not bank.difference:
        if bank.only_seems_to_agree:
            said = N_("“{account}” does not tie to the bank, though the books have the same balance: {bank}.")
        elif bank.missing:
            said = N_("“{account}” is not tied to the bank, because a statement is missing. The bank had {bank}.")
        elif bank.as_of and any(month_start(each.last) > bank.as_of for each in bank.gaps):
            said = N_("“{account}” agrees only with the bank's balance of an earlier month: {bank}.")
        elif bank.falls_short:
            said = N_("“{account}” agrees with the bank only as far as its statements go: {bank}.")
        elif bank.typed:
            said = N_("“{account}” agrees with a typed balance: {bank}.")
        else:
            said = N_("“{account}” ties to the bank: {bank}.")
        parts = [tr(said, account=name(bank), bank=stated)]
    else:
        parts = [
            tr(
                "“{account}” differs from the bank by {difference}: the bank has {bank}, and the books have {books}.",
                account=name(bank),
                difference=money(abs(bank.difference), bank.currency),
                bank=stated,
                books=money(bank.books, bank.currency),
            )
        ]
    if causes := [
        f"{tr(CAUSES[e.kind][0]).lower()} ({money(e.amount, bank.currency)})" for e in bank.causes if e.amount
    ]:
        said = N_("Explained by: {causes}.") if bank.difference else N_("These cancel out: {causes}.")
        parts.append(tr(said, causes="; ".join(causes)))
    return " ".join([*parts, *typed(bank), *_gaps(bank)])


def _gaps(bank: Reconciliation) -> Iterator[str]:
    """The latest, since they are the month's own."""
    spans = [day_span(each.first, each.last) for each in bank.gaps]
    if spans:
        yield tr("No statement covers {days}.", days="…, " * (len(spans) > GAPS_NAMED) + ", ".join(spans[-GAPS_NAMED:]))


def _unposted(standing: Standing) -> Iterator[str]:
    if count := standing.unposted_count:
        totals = [Total(currency=each.currency, received=each.received, paid=each.paid) for each in standing.unposted]
        parts = [
            tr(
                "{count} statement line is not posted, so the figures lack it.",
                "{count} statement lines are not posted, so the figures lack them.",
                count=count,
            ),
            postings.sums(totals),
        ]
        if earlier := sum(each.earlier for each in standing.unposted):
            parts.append(tr("From earlier months: {count}.", count=earlier))
        yield " ".join(filter(None, parts))


def _kept_out(standing: Standing) -> Iterator[str]:
    if standing.set_aside:
        yield tr(
            "{count} statement line was set aside, and is not paired with an entry.",
            "{count} statement lines were set aside, and are not paired with an entry.",
            count=standing.set_aside,
        )
    for each in standing.taken_back:
        yield tr(
            "{name} took back import {number}, with {count} line that no other statement has.",
            "{name} took back import {number}, with {count} lines that no other statement has.",
            name=each.by,
            number=str(each.number),
            count=each.count,
        )


def _not_compared(standing: Standing) -> Iterator[str]:
    others = [each for each in standing.banks if each.bank is None]
    if not standing.compared:
        yield tr("The books were not compared with the bank, because no statement states a balance.")
    elif others:
        names = ", ".join(f"{name(each)} ({money(each.books, each.currency)})" for each in others)
        yield tr("Not compared with the bank, because no statement states a balance: {accounts}.", accounts=names)
    for each in others:
        aside = each.cause("set_aside").amount  # no difference shows these
        parts = [tr("Lines of {amount} were set aside, so the figures lack them.", amount=money(aside, each.currency))]
        missing = [f"{tr('Statement missing')}."] if each.missing else []
        if parts := [*(parts if aside else ()), *missing, *_gaps(each)]:
            yield f"{name(each)}: {' '.join(parts)}"
