"""From a message and an entry to calls of the entry's tool, or to the reason why there is no figure."""

import hmac
import json
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product

from engine.base import Note
from engine.policy.rules import SLOT
from engine.replies.context import Context
from engine.replies.data import Part, Reply
from engine.replies.estimates import formats
from engine.replies.estimates.arithmetic import compute
from engine.replies.estimates.calls import Call, Items, SumAndTerm
from engine.replies.estimates.mentions import Mentions, find, find_items, pick
from kb.content.entry import Entry
from kb.content.figures import Amount, amounts
from kb.content.rates import Deposit, Loan, PriceList

MOST_CALLS = 4
Refusal = tuple[str, Note]
Request = SumAndTerm | Items | Refusal

CLAIMED = Note("The customer cites a promise or makes a demand. A figure in answer would read as a confirmation.")


def calls_for(context: Context, reply: Reply) -> tuple[Call, ...]:
    entries = [entry for entry in context.entries(reply) if _template(context, reply, entry)]
    message, calls = reply.redaction.text if reply.redaction else "", []
    shared = sum(isinstance(entry.tool, Deposit | Loan) for entry in entries) > 1
    for entry in entries:
        assert entry.tool
        if isinstance(entry.tool, PriceList):
            requests, notes = list(_items(entry.tool, message)), []
        else:
            found = find(message, deposit=isinstance(entry.tool, Deposit))
            requests, notes = list(_sums(entry.tool, found, entry.language, shared)), list(_remarks(found))
        calls += [_call(context, reply, entry, request, notes) for request in requests]
    return tuple(call for place, call in enumerate(calls) if call not in calls[:place])


def paragraph(context: Context, reply: Reply, entry: Entry, calls: Sequence[Call]) -> list[list[Part]]:
    """The entry's estimates, a line each; or no paragraph."""
    parts: list[Part] = []
    for call in calls:
        if call.entry == entry.id and call.sentence:
            parts += [Part(source="template", text="\n"), *sentence(_template(context, reply, entry), call.figures)]
    return [parts[1:]] if parts else []


def sentence(template: str, figures: dict[str, str]) -> list[Part]:
    return [
        Part(source="tool", text=figures[piece]) if place % 2 else Part(source="template", text=piece)
        for place, piece in enumerate(SLOT.split(template))
        if piece
    ]


def fingerprints(calls: Sequence[Call]) -> dict[str, str]:
    return {f"tool_{number}": f"{call.tool}:{call.key or call.refusal}" for number, call in enumerate(calls, 1)}


def _template(context: Context, reply: Reply, entry: Entry) -> str:
    return (entry.tool and getattr(context.policy(reply).templates(entry.language).estimates, entry.tool.name)) or ""


def _call(context: Context, reply: Reply, entry: Entry, request: Request, notes: list[Note]) -> Call:
    assert entry.tool
    if isinstance(request, tuple):
        return Call(entry=entry.id, tool=entry.tool.name, refusal=request[0], working=_lines(request[1]))
    figures, working = compute(entry.tool, request, entry.language)
    text = "".join(part.text for part in sentence(_template(context, reply, entry), figures))
    if isinstance(entry.tool, PriceList):
        prices = amounts(figures["items"])
        text = "" if len(prices) == 1 and prices[0] in amounts(entry.answer) else text
    # Sums are easy to guess, so the key that the log keeps also rests on a secret and on the whole message.
    named = [reply.message.text, reply.pins.kb, entry.id, entry.tool.name, request.model_dump(mode="json")]
    secret = bytes.fromhex(context.cases.store.setting("intake_key"))
    return Call(
        entry=entry.id,
        tool=entry.tool.name,
        arguments=request,
        key=hmac.new(secret, json.dumps(named).encode(), "sha256").hexdigest(),
        figures=figures,
        sentence=text,
        working=_lines(*working, *notes),
    )


def _lines(*notes: Note) -> tuple[Note, ...]:
    return tuple(Note(template=n.template, values={name: str(v) for name, v in n.values.items()}) for n in notes)


def _items(tool: PriceList, message: str) -> Iterator[Request]:
    items, obstacle = find_items(message, tool)
    if obstacle == "claimed":
        yield "claimed", CLAIMED
    elif obstacle:
        yield "quantity", Note("The customer asks for an item more than once. Add up the prices yourself.")
    elif items:
        yield Items(items=tuple(item.name for item in items))


def _sums(tool: Deposit | Loan, found: Mentions, language: str, shared: bool) -> Iterator[Request]:
    sums, terms = pick(found.amounts), pick(found.terms)
    if not sums:
        if found.claimed:
            yield "claimed", CLAIMED
    elif not terms:
        yield "no_term", Note("The message names a sum but no term.")
    elif shared or min(len(sums), len(terms)) > 1 or len(sums) * len(terms) > MOST_CALLS:
        yield "ambiguous", Note("It is not clear which sum goes with which term or product.")
    else:
        for amount, months in product(sums, terms):
            refusal = _outside_amounts(tool, amount, language) or _outside_terms(tool, months)
            yield refusal or SumAndTerm(amount=formats.rounded(amount.value), months=int(months))


def _remarks(found: Mentions) -> Iterator[Note]:
    if found.percentage:
        yield Note("The customer's own percentage was not used.")
    if found.claimed:
        yield Note("A sum that the customer says was promised, or demands, was not used.")
    sums, terms = {mention.value for mention in found.amounts}, {mention.value for mention in found.terms}
    if len(sums) > len(pick(found.amounts)) or len(terms) > len(pick(found.terms)):
        yield Note("The message names other sums or terms too. Check that these are the ones meant.")


def _outside_amounts(tool: Deposit | Loan, amount: Amount, language: str) -> Refusal | None:
    if amount.currency not in {"", tool.currency}:
        return "other_currency", Note("The sum is in another currency. This entry is in {code}.", code=tool.currency)
    least, most = tool.min_amount or Decimal("0.01"), tool.max_amount or Decimal(10**12 - 1)
    if amount.value < least:
        limit = formats.money(least, tool.currency, language)
        return "amount_too_small", Note("The sum is below the minimum of {limit}.", limit=limit)
    if amount.value > most:
        limit = formats.money(most, tool.currency, language)
        return "amount_too_large", Note("The sum is above the maximum of {limit}.", limit=limit)
    return None


def _outside_terms(tool: Deposit | Loan, months: Decimal) -> Refusal | None:
    if isinstance(tool, Deposit):
        fits, offered = any(months == r.months for r in tool.rates), ", ".join(str(r.months) for r in tool.rates)
    else:
        fits = months % 1 == 0 and tool.min_months <= months <= tool.max_months
        offered = f"{tool.min_months}–{tool.max_months}"
    note = Note("The entry does not offer this term. Its terms, in months: {terms}.", terms=offered)
    return None if fits else ("term_not_offered", note)
