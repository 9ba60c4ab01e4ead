"""The treasurer's tools for what has happened: money in and out of the bank, and one invoice or bill."""

import json
import re
from collections import Counter
from datetime import date
from functools import partial

from engine.books.questions.records import Answer, CannotTell, Query, Statement
from engine.books.questions.snapshot import LISTED, Snapshot, period_of, shortened
from engine.ledger.invoices import entry_key
from engine.ledger.records import Document, Figure, PartyKind, Rows, side


def document(view: Snapshot, query: Query) -> Answer:
    """Digits alone also find the numbers that end in them, if none is just that."""
    asked, numbers = _parts(query.number), view.financials.store.db.execute("SELECT id, number FROM standing_documents")
    known = {each: _parts(number) for each, number in numbers}
    ids = [each for each, parts in known.items() if parts == asked]
    ids = ids or [each for each, parts in known.items() if parts[-1:] == asked]
    found = [
        each
        for each in view.financials.invoices.items(ids).values()
        if each.date <= view.today and (not query.party or each.party_id == query.party.id)
    ]
    if not found:
        raise CannotTell("no_document", number=query.number)
    facts = [line for each in reversed(found[-LISTED:]) for line in _described(view, each)]
    return Answer(facts=[*facts, Statement("more", count=len(found) - LISTED)] if len(found) > LISTED else facts)


def _parts(number: str) -> list[str]:
    return [part.lstrip("0") for part in re.findall(r"\d+|[^\W\d_]+", number.casefold())]


def _described(view: Snapshot, found: Document) -> list[Statement]:
    rows, sign = Rows(currency=found.currency, until=view.today, documents=(found.id,)), side(found.kind)
    raising = view.financials.store.db.execute("SELECT id FROM entries WHERE key = ?", [entry_key(found.id)])
    amount = view.figure(rows.but(entries=tuple(entry for (entry,) in raising)), sign)
    left = view.figure(rows, sign)
    if found.cancelled:
        state = Statement("cancelled")
    elif not left.amount:
        state = Statement("settled", day=view.financials.lines(rows, 1)[0].date)
    else:
        state = Statement("unpaid_late" if left.amount > 0 and found.due < view.today else "unpaid", amount=left)
    named = Statement(found.kind, number=found.number, name=found.party, day=found.date, due=found.due, amount=amount)
    return [named, state]


def _moved(view: Snapshot, query: Query, code: str, kind: PartyKind, sign: int) -> Answer:
    """By each entry's net effect on the bank accounts, so that a transfer between them counts neither way."""
    banks, period = view.accounts("bank"), period_of(query)
    view.expect(banks, "no_cash")
    entries = view.financials.store.db.execute(
        "SELECT entry FROM lines WHERE currency = ? AND date BETWEEN ? AND ?"
        " AND account IN (SELECT value FROM json_each(?)) GROUP BY entry HAVING sum(amount) * ? > 0",
        [view.currency, period.since.isoformat(), period.until.isoformat(), json.dumps(banks), sign],
    )
    in_bank = view.rows(period, banks).but(entries=tuple(entry for (entry,) in entries))
    rows = in_bank.but(
        accounts=tuple(each.id for each in view.financials.ledger.chart.accounts() if each.id not in banks)
    )
    if query.party:  # one payment can settle several firms' documents, so only this one's lines count
        rows = rows.but(party=query.party.id)
        total, lines = view.figure(rows, -sign), _by_day(view, rows, -sign)
        notes = [] if lines else [Statement("none_named")]
    else:
        total, lines = view.figure(in_bank, sign), _by_name(view, rows, kind, -sign)
        on_documents = view.figure(rows.but(accounts=view.accounts("receivable" if sign > 0 else "payable")), -sign)
        notes = [Statement(f"{code}_part", amount=on_documents)] if on_documents.amount not in (0, total.amount) else []
    return Answer(facts=[Statement(code, period=period, amount=total), *notes, *shortened(lines, query)])


def _by_day(view: Snapshot, rows: Rows, sign: int) -> list[Statement]:
    days = Counter[date]()
    for row in view.financials.lines(rows):
        days[row.date] += sign * row.amount
    return [
        Statement("on_day", day=day, amount=Figure(amount=amount, rows=rows.but(since=day, until=day)))
        for day, amount in days.items()
    ]


def _by_name(view: Snapshot, rows: Rows, kind: PartyKind, sign: int) -> list[Statement]:
    """By customer or vendor on the accounts where every line names one, and by account on the rest."""
    ledger = view.financials.ledger
    parties, accounts = {each.id: each.name for each in ledger.parties.listing(kind)}, ledger.chart.names()
    sums = view.financials.store.db.execute(
        "SELECT account, party, sum(amount) FROM lines WHERE entry IN (SELECT value FROM json_each(?))"
        " AND +account IN (SELECT value FROM json_each(?)) GROUP BY account, party",
        [json.dumps(rows.entries), json.dumps(rows.accounts)],
    ).fetchall()
    mixed = {account for account, party, _ in sums if party not in parties}
    named = tuple(sorted({account for account, _, _ in sums} - mixed))
    totals = Counter[tuple[tuple[str, ...], int | None]]()
    for account, party, amount in sums:
        totals[((account,), None) if account in mixed else (named, party)] += sign * amount
    return [
        Statement(
            "named",
            name=parties[party] if party else accounts[own[0]],
            amount=Figure(amount=amount, rows=rows.but(accounts=own, party=party)),
        )
        for (own, party), amount in totals.most_common()
        if amount
    ]


received = partial(_moved, code="received", kind="customer", sign=1)
paid = partial(_moved, code="paid", kind="vendor", sign=-1)
