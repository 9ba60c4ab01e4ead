"""How a month stands with the bank, in words: for its signer, its auditor and the first page of its report."""

from collections.abc import Iterator

from desktop.wording import N_, day, money, postings, tr
from engine.api.books import Reconciliation, Signature, Signed, Standing
from engine.api.payments import Total

GAPS_NAMED = 4
CAUSES = {
    "unposted": N_("statement lines that are not posted"),
    "set_aside": N_("statement lines that were set aside"),
    "not_on_statement": N_("entries that no statement holds"),
    "wrong_account": N_("entries on another bank account"),
    "in_transit": N_("transfers on their way"),
    "other_day": N_("payments that the bank and the books have on different days"),
    "opening": N_("the balance before the first statement"),
    "jump": N_("the days with no statement"),
    "unexplained": N_("nothing that is known"),
}


def told(standing: Standing) -> list[str]:
    """Each account that differs, the payments that are not posted, and then the other accounts."""
    agreeing = [each for each in standing.compared if not each.difference]
    return [
        *map(_account, standing.differing),
        *_unposted(standing),
        *map(_account, agreeing),
        *_not_compared(standing),
    ]


def tone(standing: Standing) -> str:
    if standing.needs_reason:
        return "error"
    return "good" if standing.compared and not any(each.gaps for each in standing.compared) else "info"


def corrections(standing: Standing) -> Iterator[str]:
    if standing.corrections:
        yield tr(
            "{count} entry waits for a correction of its VAT. The figures do not include that.",
            "{count} entries wait for a correction of their VAT. The figures do not include that.",
            count=standing.corrections,
        )


def why_signed(signed: Signature | Signed | None) -> str:
    if not (signed and signed.reason):
        return ""
    return tr("{name} signed it with this reason: {reason}", name=signed.by, reason=signed.reason)


def _name(bank: Reconciliation) -> str:
    return bank.name or tr("Statements with no account chosen")


def _account(bank: Reconciliation) -> str:
    stated = money(bank.bank or 0, bank.currency)
    if bank.as_of:
        stated = tr("{amount} on {day}", amount=stated, day=bank.as_of)
    if not bank.difference:
        parts = [tr("“{account}” ties to the bank: {bank}.", account=_name(bank), bank=stated)]
    else:
        parts = [
            tr(
                "“{account}” differs from the bank by {difference}: the bank has {bank}, and the books have {books}.",
                account=_name(bank),
                difference=money(abs(bank.difference), bank.currency),
                bank=stated,
                books=money(bank.books, bank.currency),
            )
        ]
    if causes := [f"{tr(CAUSES[e.kind])}, {money(e.amount, bank.currency)}" for e in bank.causes if e.amount]:
        said = N_("Explained by: {causes}.") if bank.difference else N_("These cancel out: {causes}.")
        parts.append(tr(said, causes="; ".join(causes)))
    return " ".join([*parts, *_gaps(bank)])


def _gaps(bank: Reconciliation) -> Iterator[str]:
    """The latest, since they are the month's own."""
    spans = [" – ".join(dict.fromkeys(map(day, (each.first, each.last)))) for each in bank.gaps]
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


def _not_compared(standing: Standing) -> Iterator[str]:
    others = [each for each in standing.banks if each.bank is None]
    if not standing.compared:
        yield tr("The books were not compared with the bank, because no statement states a balance.")
    elif others:
        names = ", ".join(f"{_name(each)} ({money(each.books, each.currency)})" for each in others)
        yield tr("Not compared with the bank, because no statement states a balance: {accounts}.", accounts=names)
    yield from (f"{_name(each)}: {gaps}" for each in others for gaps in _gaps(each))
