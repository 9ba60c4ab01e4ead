"""QuickBooks' items and tax rates. A line names one of these, and they name its account, often in another file."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from engine.base import Note, Value
from engine.formats.notes import counted, naming
from engine.ledger.importing.parsed_books import Leg, Named, ParsedFile
from engine.ledger.names import fold
from engine.store import Store

SETTING = "quickbooks_lists"
ITEM, RATE = "item:", "rate:"  # before the id of what a line names in place of an account
SHIPPING, DISCOUNT = "SHIPPING_ITEM_ID", "DISCOUNT"  # the first is QuickBooks' own


class Item(Value):
    name: str
    accounts: dict[str, Named]  # by the use that stands in without one: sales, purchases
    stock: bool = False


class Lists(Value):
    """Each by QuickBooks' id."""

    items: dict[str, Item] = {}  # noqa: RUF012 - pydantic copies defaults
    rates: dict[str, str] = {}  # noqa: RUF012 - the id of its agency
    agencies: dict[str, str] = {}  # noqa: RUF012 - its name
    tax_accounts: dict[str, Named] = {}  # noqa: RUF012

    def merged(self, later: "Lists") -> "Lists":
        return self.but(**{name: getattr(self, name) | entries for name, entries in later})

    def news(self, later: "Lists") -> int:
        """How many items, rates and agencies are new or changed. Accounts are counted with the chart."""
        own = ("items", "rates", "agencies")
        return sum(getattr(self, name).get(key) != each for name in own for key, each in getattr(later, name).items())


@dataclass
class Records(ParsedFile):
    """Until it is `placed`, a line's account may be an item or a rate."""

    lists: Lists = field(default_factory=Lists)
    sold: dict[str, None] = field(default_factory=dict)  # the ids of items


def with_accounts(files: Sequence[ParsedFile], store: Store) -> list[tuple[ParsedFile, int]]:
    """Each file with an account on every line, and how much it adds to the lists. Call in the import's transaction."""
    if not any(isinstance(each, Records) for each in files):
        return [(each, 0) for each in files]
    lists = before = Lists.model_validate(store.setting(SETTING, {}))
    news = []
    for each in files:
        own = each.lists if isinstance(each, Records) else Lists()
        news.append(lists.news(own))
        lists = lists.merged(own)
    if lists != before:
        store.set_setting(SETTING, lists.model_dump(mode="json"))
    return list(zip((placed(each, lists) if isinstance(each, Records) else each for each in files), news, strict=True))


def placed(records: Records, lists: Lists) -> Records:
    placer = _Placer(lists)
    papers = [replace(each, legs=placer.legs(each.legs)) for each in records.papers]
    vouchers = [replace(each, legs=placer.legs(each.legs)) for each in records.vouchers]
    notes = [
        *records.notes,
        *naming(
            "No list of items gives an account for {names} ({count} in all), so their lines go to sales or purchases."
            " To book them to their own accounts, import the Item records first or along with these.",
            list(placer.unknown),
        ),
        *counted(
            "{count} tax line goes to the built-in tax account, because the agency is not known. For the agency's"
            " own account, import the TaxRate and TaxAgency records first or along with these.",
            "{count} tax lines go to the built-in tax account, because the agency is not known. For the agency's "
            "own account, import the TaxRate and TaxAgency records first or along with these.",
            placer.unassigned,
        ),
        *sold_from_stock([item.name for key in records.sold if (item := lists.items.get(key)) and item.stock]),
    ]
    return replace(records, papers=papers, vouchers=vouchers, notes=notes)


class _Placer:
    def __init__(self, lists: Lists) -> None:
        self._lists = lists
        self.unknown: dict[str, None] = {}
        self.unassigned = 0
        # QuickBooks names an agency's account after it, and links them in no other way.
        by_name = {fold(each.name).removesuffix("payable"): each for each in lists.tax_accounts.values()}
        self._of_agency = {key: by_name.get(fold(name)) for key, name in lists.agencies.items()}

    def legs(self, legs: list[Leg]) -> list[Leg]:
        """Tax is one line for each account, so tax that is charged and reclaimed at once leaves none."""
        others, taxes = [], defaultdict[Named, int](int)
        for leg in legs:
            if leg.account.id.startswith(RATE):
                taxes[self._tax(leg.account)] += leg.amount
            else:
                others.append(leg._replace(account=self._item(leg.account)) if leg.account.id.startswith(ITEM) else leg)
        return others + [Leg(account, amount) for account, amount in taxes.items() if amount]

    def _item(self, named: Named) -> Named:
        item = self._lists.items.get(named.id.removeprefix(ITEM))
        if item and named.use in item.accounts:
            return item.accounts[named.use]
        self.unknown[named.name] = None
        return Named(use=named.use)

    def _tax(self, named: Named) -> Named:
        accounts = self._lists.tax_accounts
        if len(accounts) == 1:
            return next(iter(accounts.values()))
        own = self._of_agency.get(self._lists.rates.get(named.id.removeprefix(RATE), ""))
        self.unassigned += bool(accounts and not own)
        return own or Named(use=named.use)


def skipped(empty: int) -> list[Note]:
    return counted(
        "{count} record is skipped for a sum of zero.", "{count} records are skipped for a sum of zero.", empty
    )


def not_read(others: Counter[str]) -> list[Note]:
    kinds = ", ".join(sorted(others)[:40])
    return [Note("Not read: {kinds} ({count} in all).", kinds=kinds, count=others.total())] if others else []


def sold_from_stock(items: list[str]) -> list[Note]:
    return naming(
        "Sold from inventory: {names} ({count} in all). QuickBooks works out their cost itself and does not export it"
        " with the sale, so book the cost of goods sold with a journal entry.",
        items,
    )
