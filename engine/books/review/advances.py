"""Money that stands as an advance to a vendor who never bills: a cost that the profit lacks, or money to ask back."""

from collections import defaultdict
from datetime import date

from engine.books.review.facts import Facts
from engine.books.review.records import Evidence, Sighting
from engine.ledger.names import fold
from engine.ledger.records import Figure, Rows

KIND = "idle_advance"
IDLE_DAYS = 60
# A payment may come before a vendor is known. Its line then has no party, and the name in its memo.
_ADVANCES = (
    "SELECT coalesce(name, memo), party, entry, date, amount, account FROM lines LEFT JOIN parties ON id = party"
    " WHERE currency = ? AND date <= ? AND account IN (SELECT id FROM ledger_accounts WHERE use = 'vendor_credit')"
    " ORDER BY date, entry"
)
_BILLED = (
    "SELECT name, max(date) FROM documents CROSS JOIN parties ON parties.id = party"
    " WHERE documents.kind = 'bill' AND date <= ? AND documents.id IN (SELECT id FROM standing_documents) GROUP BY 1"
)


def examine(facts: Facts) -> tuple[list[Sighting], dict[tuple[str, str], Evidence]]:
    db, day = facts.financials.store.db, facts.as_of.isoformat()
    standing: dict[str, list[tuple[str, int | None, int, str, int, str]]] = defaultdict(list)
    balance: dict[str, int] = defaultdict(int)
    for line in db.execute(_ADVANCES, [facts.currency, day]):
        standing[vendor := fold(line[0])].append(line)
        balance[vendor] += line[4]
        if balance[vendor] <= 0:
            standing[vendor].clear()
    proofs = {(KIND, each.sighting.subject): Evidence(code="advance_used") for each in facts.owned("treasurer", KIND)}
    billed = {fold(name): last for name, last in db.execute(_BILLED, [day])} if balance else {}
    sightings = []
    for vendor, lines in standing.items():
        if not (lines and vendor):
            continue
        names, parties, entries, days, amounts, accounts = zip(*lines, strict=True)
        if billed.get(vendor, "") >= days[0]:
            proofs[KIND, names[0]] = Evidence(code="vendor_billed", values={"date": billed[vendor]})
        elif (facts.as_of - date.fromisoformat(days[0])).days >= IDLE_DAYS:
            party = parties[0] if len(set(parties)) == 1 else None
            rows = Rows(currency=facts.currency, entries=entries, accounts=(*sorted(set(accounts)),), party=party)
            amount = Figure(amount=sum(amounts), rows=rows)
            sightings.append(Sighting.of(KIND, names[0], amount, party=names[0], date=days[0], stake=balance[vendor]))
    return sightings, proofs
