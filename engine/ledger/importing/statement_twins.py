"""A journal that comes after a statement books only what the posted payments have not."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.base import Note
from engine.formats.notes import naming
from engine.ledger.chart import standard
from engine.ledger.importing.parsed_books import Leg, Named, Voucher
from engine.ledger.journal import Ledger
from engine.ledger.records import Account, Entry, Line
from engine.ledger.twins import LEFT_OUT, Side, Twin, Twins

_DEBTS = ("receivable", "payable")
_Keyed = tuple[str, Voucher]


def without_twins(
    ledger: Ledger, find: Callable[[Named], Account], vouchers: Sequence[_Keyed]
) -> tuple[list[_Keyed], list[Note]]:
    """Call in the import's transaction. What is left out is kept, in case they were two payments after all."""
    if not ledger.store.value("SELECT 1 FROM bank_lines WHERE standing = 'posted'"):
        return list(vouchers), []
    sides = [side for key, voucher in vouchers for side in _sides(key, voucher, find)]
    twins: dict[str, dict[int, Twin]] = defaultdict(dict)
    for (key, place), twin in Twins(ledger).of(sides).items():
        twins[key][place] = twin
    kept, moved = [], []
    for key, voucher in vouchers:
        legs = _book_once(ledger, find, key, voucher, twins[key]) if key in twins else voucher.legs
        kept += [(key, replace(voucher, legs=legs))] if legs or key not in twins else []
        moved += [f"P-{each.payment}" for each in twins.get(key, {}).values() if legs]
    return kept, naming(
        "These posted payments are in the journal too, and are booked once: {names} ({count} in all).",
        [f"P-{each.payment}" for own in twins.values() for each in own.values()],
    ) + naming("The journal has other accounts for {names} ({count} in all). They move to those.", moved)


def _sides(key: str, voucher: Voucher, find: Callable[[Named], Account]) -> list[Side]:
    accounts = [find(leg.account) for leg in voucher.legs]
    name = " ".join(dict.fromkeys(leg.party for leg in voucher.legs))
    about = (
        name,
        " ".join([voucher.memo, *(leg.memo for leg in voucher.legs)]),
        any(e.type == "equity" for e in accounts),
    )
    return [
        Side((key, place), account.id, voucher.currency, leg.amount, voucher.date, *about)
        for place, (leg, account) in enumerate(zip(voucher.legs, accounts, strict=True))
        if account.use == "bank"
    ]


def _book_once(
    ledger: Ledger, find: Callable[[Named], Account], key: str, voucher: Voucher, twins: dict[int, Twin]
) -> list[Leg]:
    """The journal's accounts hold, as if it had come first. But a payment that settles a debt stays as it is."""
    legs = [leg for place, leg in enumerate(voucher.legs) if place not in twins]
    lines, uses = [e for twin in twins.values() for e in twin.entry.lines[1:]], {find(e.account).use for e in legs}
    exchanged = any(line.account == standard("exchange") for line in lines)
    settles = any(line.document or find(Named(id=line.account)).use == "customer_credit" for line in lines)
    if exchanged or (settles and uses.isdisjoint(("bank", *_DEBTS))):
        legs = []
    else:
        legs += [Leg(Named(id=line.account), -line.amount, memo=line.memo) for line in lines]
        legs = _netted(legs, lambda leg: account.use if (account := find(leg.account)).use in _DEBTS else account.id)
    whole = [Line(account=find(e.account).id, amount=e.amount, memo=e.party or e.memo) for e in voucher.legs]
    for place, (payment, posted) in twins.items():
        copy = [whole[place], *(line.but(document=None) for line in posted.lines[1:])]
        entry = Entry(
            key=ledger.next_key(f"{LEFT_OUT}{key}:{payment}"),
            date=voucher.date,
            currency=voucher.currency,
            kind="journal",
            memo=" · ".join(filter(None, (voucher.number, voucher.memo))),
            lines=tuple(copy if legs or len(twins) > 1 else whole),
        )
        row = [entry.key, payment, bool(legs), entry.model_dump_json()]
        ledger.store.db.execute("INSERT INTO journal_twins VALUES (?, ?, ?, ?)", row)
    return legs


def _netted(legs: Sequence[Leg], key: Callable[[Leg], str]) -> list[Leg]:
    sums, first = Counter[str](), dict[str, Leg]()
    for leg in legs:
        sums[key(leg)] += leg.amount
        first.setdefault(key(leg), leg)
    return [leg._replace(amount=sums[name]) for name, leg in first.items() if sums[name]]
