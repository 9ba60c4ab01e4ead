"""The chart of accounts: the built-in accounts that code posts to, and any others."""

from collections.abc import Collection, Iterable

from engine.base import InputError
from engine.ledger.imports import UNDONE
from engine.ledger.names import fold
from engine.ledger.own_accounts import own_accounts, the_clear_one
from engine.ledger.records import Account, AccountType, DocumentKind
from engine.store import Store

BUILT_IN = "std."  # no other account's id may begin so, and an imported chart therefore never collides
# The uses of an account that went with its import: one that reversed entries still name, and one that nothing does.
TAKEN_BACK, _REMOVED = "taken_back", "removed"
_STANDARD: dict[str, tuple[AccountType, str, str]] = {
    "bank": ("asset", "Bank", "Расчётный счёт"),
    "receivable": ("asset", "Accounts receivable", "Расчёты с покупателями"),
    "vendor_credit": ("asset", "Paid to vendors in advance", "Авансы выданные"),
    "exchange": ("asset", "Currency exchange", "Конвертация валюты"),
    "input_vat": ("asset", "VAT on purchases", "НДС по покупкам"),
    "payable": ("liability", "Accounts payable", "Расчёты с поставщиками"),
    "customer_credit": ("liability", "Customers' credit", "Авансы полученные"),
    "suspense": ("liability", "Unidentified payments", "Невыясненные платежи"),
    "taxes": ("liability", "Taxes payable", "Расчёты по налогам"),
    "output_vat": ("liability", "VAT on sales", "НДС с продаж"),
    "accrued": ("liability", "Accrued expenses", "Начисленные расходы"),
    "capital": ("equity", "Owner's capital", "Капитал"),
    "opening": ("equity", "Opening balance equity", "Ввод начальных остатков"),
    "sales": ("income", "Sales", "Выручка"),
    "other_income": ("income", "Other income", "Прочие доходы"),
    "exchange_gain": ("income", "Exchange gains", "Положительные курсовые разницы"),
    "purchases": ("expense", "Purchases", "Закупки"),
    "wages": ("expense", "Wages", "Оплата труда"),
    "rent": ("expense", "Rent", "Аренда"),
    "bank_fees": ("expense", "Bank fees", "Комиссии банка"),
    "exchange_loss": ("expense", "Exchange losses", "Отрицательные курсовые разницы"),
    "other_expense": ("expense", "Other expenses", "Прочие расходы"),
    "uncategorised": ("expense", "Uncategorised", "Без статьи"),
}
# Fingerprints of the books leave these out, so that a close which waited through their coming can still be signed.
ADDED_LATER = frozenset(
    BUILT_IN + use for use in ("input_vat", "output_vat", "exchange_gain", "exchange_loss", "opening")
)
ADVANCE_USE: dict[DocumentKind, str] = {"invoice": "customer_credit", "bill": "vendor_credit"}


def standard(use: str) -> str:
    """The id of the built-in account for this use."""
    if use not in _STANDARD:
        raise KeyError(use)
    return BUILT_IN + use


class Chart:
    def __init__(self, store: Store) -> None:
        self.store = store

    def accounts(self) -> list[Account]:
        """All that a line may name. Until the first entry, the built-in ones follow the workspace's language."""
        rows = self.store.db.query("SELECT * FROM ledger_accounts WHERE use != ? ORDER BY rowid", [_REMOVED])
        return list(
            ({each.id: each for each in self._built_in()} | {row["id"]: Account(**row) for row in rows}).values()
        )

    def current(self) -> list[Account]:
        """Those that can be chosen and booked to."""
        return [each for each in self.accounts() if each.use != TAKEN_BACK]

    def booked(self, until: str = "9999-12") -> set[str]:
        """The ids of those with entries up to this month."""
        query = f"SELECT DISTINCT account FROM lines WHERE date < ? AND entry NOT IN {UNDONE}"
        return set(self.store.column(query, f"{until}-32")) if until else set()

    def withdraw(self, ids: Iterable[str]) -> None:
        """Call in a transaction, for accounts whose entries are all taken back."""
        named = set(self.store.column("SELECT DISTINCT account FROM lines"))
        uses = ((TAKEN_BACK if each in named else _REMOVED, each) for each in ids)
        self.store.db.conn.executemany("UPDATE ledger_accounts SET use = ? WHERE id = ?", uses)

    def names(self) -> dict[str, str]:
        return {account.id: account.name for account in self.accounts()}

    def usual(self, use: str, listed: Collection[str] = ()) -> str:
        """The id of the account that takes what is posted for this use: the firm's own clear one, else the built-in.

        Books that post to another already, the built-in one or a group, go on so until a person has moved its sum.
        Files that come with a chart follow that chart, whose ids are `listed`.
        """
        own = [each for each in self.current() if not each.id.startswith(BUILT_IN)]
        fitting, clear = [each.id for each in own_accounts(own, use)], the_clear_one(own, use)
        # A debt belongs with the firm's other debts, even where it has several accounts for them.
        is_debt, is_exchange = use in ("receivable", "payable"), use.startswith("exchange_")
        former = fitting[0] if fitting and (is_debt or (is_exchange and self._sums(fitting[0]))) else standard(use)
        if not clear or clear == former:
            return former
        sums = [] if clear in listed and not is_debt else self._sums(former)
        return former if sums and (any(sums) or not self._sums(clear)) else clear

    def exchange_difference(self, gain: bool) -> str:
        return self.usual("exchange_gain" if gain else "exchange_loss")

    def _sums(self, account: str) -> list[int]:
        """One for each currency in which it has lines."""
        query = f"SELECT sum(amount) FROM lines WHERE account = ? AND entry NOT IN {UNDONE} GROUP BY currency"
        return self.store.column(query, account)

    def find(self, text: str, prefer: AccountType | None = None) -> Account:
        """By id, else by name. `prefer` chooses between accounts that share the name."""
        accounts = self.current()
        found = [each for each in accounts if each.id == text.strip()]
        found = found or [each for each in accounts if fold(each.name) == fold(text)]
        found = [each for each in found if each.type == prefer] or found
        found = [each for each in found if not each.id.startswith(BUILT_IN)] or found
        if not found:
            raise InputError("The books have no account {account}. Check its name or id.", account=text[:100])
        if len(found) > 1:
            ids = ", ".join(each.id for each in found)
            raise InputError("Several accounts are named {account}. Give one id of: {ids}.", account=text, ids=ids)
        return found[0]

    def add(self, accounts: Iterable[Account]) -> int:
        """How many were new. A known id may take a new name or use, but never another type."""
        with self.store.transaction() as db:
            self.store_built_in()
            types = {each.id: each.type for each in self.current()}
            before = len(types)
            for each in accounts:
                if each.id.startswith(BUILT_IN) or not each.id.strip() or not each.name.strip():
                    raise InputError(
                        "An account needs a name, and an id that does not begin with {start}", start=BUILT_IN
                    )
                if types.setdefault(each.id, each.type) != each.type:
                    raise InputError("Account {account} is in the books with another type.", account=each.id)
                db.execute("UPDATE ledger_accounts SET type = ?2 WHERE id = ?1 AND type != ?2", [each.id, each.type])
                db.execute(
                    "INSERT INTO ledger_accounts VALUES (:id, :name, :type, :use)"
                    " ON CONFLICT (id) DO UPDATE SET name = excluded.name, use = excluded.use",
                    each.model_dump(),
                )
            return len(types) - before

    def store_built_in(self) -> None:
        """Call in the transaction that first refers to one."""
        query = "INSERT OR IGNORE INTO ledger_accounts VALUES (:id, :name, :type, :use)"
        self.store.db.conn.executemany(query, [each.model_dump() for each in self._built_in()])

    def _built_in(self) -> list[Account]:
        in_russian = self.store.setting("language") == "ru"
        return [
            Account(id=standard(use), name=russian if in_russian else english, type=kind, use=use)
            for use, (kind, english, russian) in _STANDARD.items()
        ]
