"""What keeps the books from being whole: the bank's word against them, and corrections and batches that wait."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal

from engine.base.money import places, to_minor
from engine.books.checks.unmatched import PATIENCE
from engine.books.corrections import tax_corrections
from engine.books.reconciliation.compare import reconcile
from engine.books.reconciliation.records import TIMING, Gap, Reconciliation
from engine.books.review.facts import STALE_DAYS, Facts
from engine.books.review.records import NOT_YET, Evidence, Sighting
from engine.ledger.translation import Translator
from engine.payments.batches.data import IMPORTS, BatchState
from engine.payments.batches.workflow import BATCHES

SIGNING_DAYS = 7
Found = Iterator[Sighting | tuple[tuple[str, str], Evidence]]
_BATCH_SUM = (
    "SELECT coalesce(sum(max(json_extract(line.value, '$.amount'), 0)), 0) FROM batch_items,"
    " json_each(content, '$.entries') AS entry, json_each(entry.value, '$.lines') AS line"
    " WHERE batch = ? AND json_extract(entry.value, '$.currency') = ?"
)
_IMPORT_SUM = (
    "SELECT coalesce(sum(max(json_extract(value, '$.change'), 0)), 0) FROM batch_imports,"
    " json_each(changes, '$.balances') WHERE batch = ? AND json_extract(value, '$.currency') = ?"
)


def bank(facts: Facts) -> Found:
    """Every account is examined, so a finding that is not seen again is resolved."""
    for each in reconcile(facts.financials, facts.as_of):
        subject = f"{each.account} · {each.currency}"
        about: dict[str, str | int] = {"bank_account": subject, "account": each.name, "currency": each.currency}
        if each.account and (values := _difference(facts, each)):
            yield Sighting.of("bank_difference", subject, **about, **values)
        for gap in each.gaps if each.account else ():
            if values := _gap(facts, each, gap):
                yield Sighting.of("missing_statement", f"{subject} · {gap.first}", **about, **values)
    yield from _resolved(facts, "bank_difference", "bank_agrees")
    yield from _resolved(facts, "missing_statement", "days_covered")


def corrections(facts: Facts) -> Found:
    financials = facts.financials
    for lacking in financials.left_out(until=facts.as_of):
        more: dict[str, str | int] = {
            "count": lacking.count,
            "sum": lacking.amount,
            "first_date": lacking.first.isoformat(),
        }
        more |= _stake(facts, lacking.amount, lacking.currency)
        yield Sighting.of("other_currency", lacking.currency, own=facts.currency, currency=lacking.currency, **more)
    yield from _resolved(facts, "other_currency", "currency_valued")
    counts: Counter[str] = Counter()
    sums: dict[str, Counter[str]] = defaultdict(Counter)
    for each in tax_corrections(financials.ledger, financials.invoices, Translator(financials.ledger)):
        if each.date <= facts.as_of:
            counts[each.kind] += 1
            sums[each.kind][each.amount.currency] += abs(to_minor(each.amount.amount, each.amount.currency))
    for kind, count in counts.items():
        worths = (_stake(facts, amount, code).get("stake", 0) for code, amount in sums[kind].items())
        # VAT on another VAT account misstates neither the profit nor the tax.
        yield Sighting.of("tax_correction", kind, count=count, stake=sum(worths) if kind == "tax_unsplit" else 0)
    yield from _resolved(facts, "tax_correction", "tax_corrected")


def signatures(facts: Facts) -> Found:
    db, young = facts.financials.store.db, set()
    query = "SELECT number, created_at, title FROM cases WHERE workflow = ? AND state = ?"
    # A batch's title is its purpose.
    for number, created, purpose in db.execute(query, [BATCHES.name, BatchState.WAITING]).fetchall():
        case, day = f"{BATCHES.prefix}-{number}", datetime.fromisoformat(created).astimezone().date()
        if (days := (facts.as_of - day).days) < SIGNING_DAYS:
            young.add(case)
            continue
        (amount,) = db.execute(_IMPORT_SUM if purpose in IMPORTS else _BATCH_SUM, [number, facts.currency]).fetchone()
        known = {"stake": amount} if amount else {}
        yield Sighting.of("unsigned_batch", case, purpose=purpose, date=day.isoformat(), days=days, **known)
    for key, proof in _resolved(facts, "unsigned_batch", "batch_decided"):
        yield key, NOT_YET if key[1] in young else proof


def _resolved(facts: Facts, kind: str, code: str) -> Iterator[tuple[tuple[str, str], Evidence]]:
    """For every open finding of the kind. A proof never closes one that is also seen."""
    for each in facts.owned("chief", kind):
        yield (kind, each.sighting.subject), Evidence(code=code)


def _difference(facts: Facts, found: Reconciliation) -> dict[str, str | int]:
    """Lines are given some days to be posted, and entries to reach a statement, before their difference is news."""
    unposted, loose, patient = found.cause("unposted"), found.cause("not_on_statement"), facts.as_of - PATIENCE
    old = [each for each in loose.items if each.date <= min(found.as_of or patient, patient)]
    recent = loose.amount - sum(each.amount for each in old) if len(old) < len(loose.items) else 0
    rest = found.to_clear - unposted.amount - recent
    waited = unposted.amount and any(each.date <= patient for each in unposted.items)
    if found.bank is None or not (rest or (found.difference and waited)):
        return {}
    others = (each for each in found.causes if each.kind not in (*TIMING, "unposted"))
    cause = max(others, key=lambda each: abs(each.amount), default=None)
    return {
        "bank": found.bank,
        "books": found.books,
        "sum": abs(found.bank - found.books),
        "date": (found.as_of or facts.as_of).isoformat(),
        "cause": (cause.kind if cause else "unexplained") if rest else "unposted",
        **_stake(facts, rest or unposted.amount, found.currency),
    }


def _gap(facts: Facts, found: Reconciliation, gap: Gap) -> dict[str, str | int]:
    """The reconciliation judges whether one is missing. The next statement is given time to come."""
    days, ended = (gap.last - gap.first).days + 1, gap.last >= facts.as_of
    if not gap.missing or (ended and not gap.jump and days <= STALE_DAYS):
        return {}
    values: dict[str, str | int] = {"first_date": gap.first.isoformat(), "date": gap.last.isoformat()}
    return values | {"cause": "ended" if ended else ""} | (_stake(facts, gap.jump, found.currency) if gap.jump else {})


def _stake(facts: Facts, amount: int, currency: str) -> dict[str, int]:
    """A foreign sum at the latest rate that anyone gave. It only ranks a finding, so an old rate will do."""
    if currency == facts.currency:
        return {"stake": abs(amount)}
    rates = (each.rate for each in facts.financials.ledger.currencies.rates() if each.currency == currency)
    shift = Decimal(10) ** (places(facts.currency) - places(currency))
    return next(({"stake": round(abs(amount) * rate * shift)} for rate in rates), {})
