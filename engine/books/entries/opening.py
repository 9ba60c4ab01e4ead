"""Opening balances: what a bookkeeper states, and the entries that bring the books to it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from engine.base import ConflictError, InputError, Month, Note, Person, RefusedError, Role, Value, today
from engine.base.money import money, to_decimal, to_minor
from engine.books.entries.balance_table import MAX_ACCOUNTS, Balance, BalanceFile, read_balances
from engine.books.entries.new_accounts import NewAccounts
from engine.books.entries.typed import Accounts, Sum, read_sides, read_sum, words
from engine.core import Core, Service, needs
from engine.formats.currencies import read_currency
from engine.formats.notes import located, naming
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.ledger import opening
from engine.ledger.chart import standard
from engine.ledger.credits import PAID_AHEAD
from engine.ledger.invoices import READERS, entry_key
from engine.ledger.journal import Ledger
from engine.ledger.opening import CONTROL_USE, UNLISTED, WITHIN, Held, Opening
from engine.ledger.records import COUNTED, TRANSLATION, Account, DocumentKind, Entry, Line, Original, side
from engine.ledger.trial_balance import in_order
from engine.ledger.vat_accounts import is_vat
from engine.payments.batches.data import BatchItem, BatchState
from engine.payments.batches.service import Batches
from engine.store.connection import AMONG

SETTING = "opening_balances"  # the set that was sent last
_COUNTED_AFTER = (
    "SELECT payment FROM bank_lines CROSS JOIN entries ON id = entry WHERE standing = 'posted' AND bank_lines.date > ?"
    f" AND EXISTS (SELECT 1 FROM entries AS its WHERE its.key = entries.key || '{COUNTED}')"
)
_MEMOS = {  # in the workspace's language, as the built-in accounts are
    "entry": ("Opening balances", "Начальные остатки"),
    "rest": ("The rest, which the given balances leave", "Разница, оставшаяся от введённых остатков"),
    "foreign": ("Against the foreign balances", "По валютным остаткам"),
    "held": ("Should be {0}; the books have {1}", "Должно быть {0}; в учёте {1}"),
}


class Balances(Value):
    day: date  # at its end; but the first of a month means its start
    lines: tuple[Balance, ...]
    whole: bool = False  # every account that it does not name is zero
    rest: str = ""  # the equity account that takes what does not balance
    currency: str = ""  # for books that have none yet


class _Kept(Value):
    balances: Balances
    batch: str  # their own, or that of the accounts that they need


@dataclass(frozen=True)
class OpeningState:
    sent: Balances | None  # the latest, whatever became of it
    day: date | None  # of those in force
    batch: str
    warnings: list[Note]  # why they should be sent again


@dataclass(frozen=True)
class SentBalances:
    batch: str
    notes: list[Note]


@dataclass
class _Stated:
    account: Account
    own: int | None = None  # in the books' currency, with the worth of `foreign`
    foreign: Original | None = None


class OpeningBalances(Service):
    def __init__(self, core: Core, ledger: Ledger, batches: Batches, accounts: NewAccounts) -> None:
        super().__init__(core)
        self.ledger, self.batches, self.accounts = ledger, batches, accounts

    @needs(*READERS)
    def state(self, by: Person) -> OpeningState:
        found, names = opening.in_force(self.store), self.ledger.chart.names()
        warnings = naming(
            "Later postings are dated before the opening balances, and have changed them on: {names} ({count} in all)."
            " Unless those are corrections, send the opening balances again.",
            [names[each] for each in (found.moved(self.store, self.ledger.currency) if found else ())],
        )
        if kept := (stored := self.store.setting(SETTING)) and _Kept.model_validate(stored):
            case = self.batches.cases.get(kept.batch)
            if case.state == (BatchState.VOID if case.data.purpose == "opening" else BatchState.VERIFIED):
                warnings.append(Note("The opening balances that you gave are not in the books yet. Send them again."))
        return OpeningState(
            kept.balances if kept else None, found.day if found else None, found.batch if found else "", warnings
        )

    @needs(Role.BOOKKEEPER)
    def read_file(self, by: Person, path: Path, day: date | None = None, answers: Answers = NO_ANSWERS) -> BalanceFile:
        """Stores nothing. `day` chooses between a table's opening and closing balances."""
        chart = Accounts(self.ledger.chart.current())
        return read_balances(path, chart, self.ledger.currency, day and end_of(day), answers)

    @needs(Role.BOOKKEEPER)
    def propose(self, by: Person, balances: Balances) -> SentBalances:
        """Accounts that the chart lacks go for a signature first, and the balances are kept to be sent again."""
        self._expect_day(end_of(balances.day), opening.in_force(self.store))
        chart = Accounts(known := self.ledger.chart.current())
        self._stated(balances.lines, chart, self._currency(balances), end_of(balances.day))
        new = list(chart.by_id.values())[len(known) :]
        notes = naming(
            "The chart lacks these accounts, so they go for a signature first: {names} ({count} in all). Once they are"
            " signed, send the opening balances again. What you gave is kept.",
            [each.title for each in new],
        )
        batch = self.accounts.send(by, new) if new else ""
        with self.store.transaction():
            self.users.require(by, Role.BOOKKEEPER)
            sent = SentBalances(batch, notes) if new else self._propose(by, balances)
            self.store.set_setting(SETTING, _Kept(balances=balances, batch=sent.batch).model_dump(mode="json"))
        return sent

    def _propose(self, by: Person, balances: Balances) -> SentBalances:
        day, earlier, currency = end_of(balances.day), opening.in_force(self.store), self._currency(balances)
        self._expect_day(day, earlier)
        chart = Accounts(self.ledger.chart.current())
        stated = self._stated(balances.lines, chart, currency, day)
        rest = chart.find(balances.rest or standard("opening"))
        if rest.type != "equity":
            raise InputError("The rest goes to an equity account, and {account} is not one.", account=rest.name)
        given = {key: each.own or 0 for key, each in stated.items()}
        books, booked = Held(self.store, day), self.ledger.periods.first_open(day)
        held = books.by("account", currency)
        targets = self._targets(given, chart, day, books, earlier, whole=balances.whole)
        kept = [note for kind in CONTROL_USE for note in self._keep_forgotten(kind, targets, chart, day, books)]
        # A closed year's income and costs cannot change, and are not this year's.
        past = [key for key in targets if booked.year > day.year and chart.by_id[key].type in ("income", "expense")]
        earned = sum(targets.pop(key) - held[key] for key in past)
        stem = opening.stem(self.store, day, booked)
        self._expect_none_waiting()
        entries = [e for each in stated.values() for e in self._foreign(each, rest, stem, books, booked, currency)]
        valued = {line.account for entry in entries for line in entry.lines}
        for line in (line for entry in entries if entry.currency == currency for line in entry.lines):
            held[line.account] += line.amount
        lines = [
            self._line(each.id, targets[each.id], held[each.id], currency)
            for each in in_order(list(chart.by_id.values()))
            if each.id in targets and each != rest and not (each.id in valued and targets[each.id] == held[each.id])
        ]
        left = -sum(line.amount for line in lines)
        # Foreign sums have entries of their own, which pass through the same account, so that the rest is one figure.
        passed = sum(e.lines[0].amount for e in entries if e.currency == currency)
        lines += [Line(account=rest.id, amount=passed, memo=self._memo("foreign"))] if entries else []
        own = (*lines, Line(account=rest.id, amount=left - passed, memo=self._memo("rest") if left != passed else ""))
        entries.insert(0, self._entry(self.ledger.next_key(stem), booked, currency, own))
        if not any(line.amount for entry in entries for line in entry.lines):
            raise RefusedError("The books already have these balances on {day}, so there is nothing to sign.", day=day)
        batch = self.batches.propose(by, "opening", [BatchItem(entries=tuple(entries))])
        notes = naming(
            "The books already have entries up to that day on {names} ({count} in all). Only the difference is posted.",
            [chart.by_id[line.account].title for line in lines if line.memo and line.account != rest.id],
        )
        if booked != day:
            late = Note(
                "{month} is closed, so the difference is posted on {first}.", month=Month(month=day), first=booked
            )
            notes = [late]
        if earned:
            notes.append(Note("What changes in the result of a closed year goes to {account}.", account=rest.title))
        if unexplained := held[rest.id] + left - earned - given.get(rest.id, 0):
            left_over = money(abs(unexplained), currency)
            notes.insert(
                0, Note("What does not balance, {amount}, goes to {account}.", amount=left_over, account=rest.title)
            )
        return SentBalances(batch.id, notes + kept)

    def _currency(self, balances: Balances) -> str:
        own = self.ledger.currency
        if not (currency := read_currency(balances.currency.strip().upper(), own)):
            raise InputError("The books' currency is not chosen yet. Choose it, as in `books currency EUR`.")
        if own not in ("", currency):
            raise InputError("The books are kept in {currency}, so give the balances in it.", currency=own)
        return currency

    def _expect_day(self, day: date, earlier: Opening | None) -> None:
        if day > today():
            raise InputError("{day} is yet to come. Give the balances of a day that is past.", day=day)
        if self.ledger.periods.is_locked(day) and not earlier:
            raise InputError(
                "{month} is closed, so its balances cannot change. Reopen it, or make a journal entry on {first}.",
                month=Month(month=day),
                first=self.ledger.periods.first_open(day),
            )
        if earlier and earlier.day != day:
            raise RefusedError(
                "The books have opening balances as of {day}. Correct them for that day, or reverse {case} first.",
                day=earlier.day,
                case=earlier.batch,
            )
        if earlier and earlier.booked > (first := self.ledger.periods.first_open(day)):
            raise RefusedError(
                "{case} corrected these balances on {day}, after a close that has been reopened since. Reverse it"
                " first, so that the whole correction is posted on {first}.",
                case=earlier.batch,
                day=earlier.booked,
                first=first,
            )
        if payment := self.store.value(_COUNTED_AFTER, day.isoformat()):
            raise RefusedError(
                "{case} was posted as a part of earlier opening balances, and is dated after this day. Reverse it"
                " first.",
                case=f"P-{payment}",
            )
        if lacking := self.ledger.untranslated(until=day):
            raise InputError(
                "The books have entries in {currency} up to that day with no rate. Correct those first.",
                currency=lacking[0].entry.currency,
            )
        query = (
            "SELECT number FROM carried_lines JOIN documents_in_journal USING (document)"
            " JOIN standing_documents ON id = document WHERE line = ? AND entry = '' AND date > ?"
        )
        if number := self.store.value(query, WITHIN, day.isoformat()):
            raise RefusedError(
                "{number} was taken as a part of earlier opening balances, and is dated after this day. Take back its"
                " import first.",
                number=number,
            )

    def _expect_none_waiting(self) -> None:
        for case, items in self.batches.waiting_items("opening"):
            entry = next(each for item in items for each in item.entries)
            if opening.is_current(self.store, entry):
                raise ConflictError("Opening balances already wait for a signature, as {case}.", case=case)
            self.batches.void_waiting("books_changed", [case])

    def _stated(self, lines: Sequence[Balance], chart: Accounts, currency: str, day: date) -> dict[str, _Stated]:
        """An account has one figure in the books' currency, and may have a foreign sum of which that is the worth."""
        if not 0 < len(lines) <= MAX_ACCOUNTS:
            raise InputError("Give the balances of 1 to {limit} accounts.", limit=MAX_ACCOUNTS)
        stated: dict[str, _Stated] = {}
        for number, line in enumerate(lines, 1):
            with located("Line {number}: {cause}", number=number):
                each = stated.setdefault((account := _account(line, chart)).id, _Stated(account))
                sums = [read_sides(line, currency)] if (line.debit + line.credit).strip() else []
                if line.foreign.strip():
                    amount, code = read_sum(line.foreign, "")
                    if code in ("", currency):
                        raise InputError("Write a foreign sum with its currency, such as 1000 USD.")
                    sums.append(Sum(-abs(amount) if sums and sums[0].amount < 0 else amount, code))
                if not sums:
                    raise InputError("The amount is missing.")
                for amount, code in sums:
                    if (each.own if code in ("", currency) else each.foreign) is not None:
                        raise InputError("{account} is given twice.", account=account.name)
                    if code in ("", currency):
                        each.own = to_minor(amount, currency)
                    else:
                        each.foreign = Original(currency=code, amount=to_minor(amount, code))
        for each in stated.values():
            self._value(each, currency, day)
        return stated

    def _value(self, stated: _Stated, currency: str, day: date) -> None:
        if not (foreign := stated.foreign):
            return
        self.ledger.currencies.expect_chosen()
        if stated.own is None:
            if not (rate := self.ledger.currencies.rate("", foreign.currency, day)):
                raise InputError(
                    "Give what {amount} on {account} is worth in {own}, or a rate for {day}.",
                    amount=money(abs(foreign.amount), foreign.currency),
                    account=stated.account.name,
                    own=currency,
                    day=day,
                )
            worth = to_decimal(foreign.amount, foreign.currency) * rate
            stated.own = to_minor(worth.quantize(to_decimal(1, currency), "ROUND_HALF_UP"), currency)
        if stated.own * foreign.amount < 0:
            raise InputError(
                "The foreign sum on {account} and its worth are on different sides.", account=stated.account.name
            )
        if stated.account.use in CONTROL_USE.values():  # a foreign debt comes with its invoice or bill
            stated.foreign = None

    def _targets(
        self, given: dict[str, int], chart: Accounts, day: date, books: Held, earlier: Opening | None, *, whole: bool
    ) -> dict[str, int]:
        """What each account that this set concerns should hold."""
        set_before = earlier.posted if earlier else {}
        on_documents = books.by("account", self.ledger.currency, f"NOT {UNLISTED}")
        held = [
            key for key, amount in books.by("account", self.ledger.currency).items() if amount and key != PAID_AHEAD
        ]
        targets = dict.fromkeys(held if whole else (), 0) | given
        for kind, use in CONTROL_USE.items():
            pool = [each.id for each in chart.by_id.values() if each.use == use]
            if not ((named := [key for key in pool if key in given]) or whole):
                continue
            # An invoice stays on its own account, where its payment will come, and counts for the given one.
            main = max(named, key=lambda key: abs(given[key]), default=self.ledger.chart.usual(use))
            others = [key for key in pool if key != main and not given.get(key) and (whole or not set_before.get(key))]
            listed = {key: on_documents[key] for key in others if key in held or key in given}
            targets |= listed | {main: given.get(main, 0) - sum(listed.values())}
            for key in self._booked_to(kind, chart, day):
                if key in held and key not in set_before:
                    targets.setdefault(key, 0)
        return targets

    def _keep_forgotten(
        self, kind: DocumentKind, targets: dict[str, int], chart: Accounts, day: date, books: Held
    ) -> list[Note]:
        """Raises `targets` by the invoices or bills that they have no room for, with their income or costs and VAT."""
        currency, sign = self.ledger.currency, side(kind)
        pool = [each.id for each in chart.by_id.values() if each.use == CONTROL_USE[kind]]
        if not (stated := [key for key in pool if key in targets]):
            return []
        where, held = f"account {AMONG} AND NOT {UNLISTED}", books.by("account", currency)
        unpaid = books.by("coalesce(document, original_document)", currency, where, json.dumps(pool))
        for called_paid in self.store.column("SELECT document FROM marked_paid"):  # on a day that no file told
            del unpaid[called_paid]
        if (excess := sign * (unpaid.total() - sum(targets.get(key, held[key]) for key in pool))) <= 0:
            return []
        raised = {each: self._raised(each, currency) for each, amount in unpaid.items() if sign * amount > 0}
        own = {key: [line for line in e.lines if line.account not in pool] for key, e in raised.items() if e}
        sums = {key: min(sign * unpaid[key], -sign * sum(e.amount for e in lines)) for key, lines in own.items()}
        for document, part in (parts := opening.beyond(sums, excess)).items():
            targets[max(stated, key=lambda key: abs(targets[key]))] += sign * part
            for line in opening.scaled(own[document], -sign * part):
                targets |= {line.account: targets[line.account] + line.amount} if line.account in targets else {}
        numbers = self.store.column(f"SELECT number FROM documents WHERE id {AMONG}", json.dumps([*parts]))
        return [opening.left_over(day, money(sum(parts.values()), currency), numbers)] if parts else []

    def _raised(self, document: int, currency: str) -> Entry | None:
        """Its entry in the books' currency."""
        key = entry_key(document)
        found = (*self.ledger.read([key]).values(), *self.ledger.standing(TRANSLATION + key))
        return next((each.entry for each in found if each.entry.currency == currency), None)

    def _booked_to(self, kind: DocumentKind, chart: Accounts, day: date) -> Iterator[str]:
        """The income, costs and VAT of the invoices or bills up to this day, which the given balances already hold."""
        query = (
            "SELECT DISTINCT account FROM entries CROSS JOIN lines ON entry = id WHERE kind = ? AND entries.date <= ?"
        )
        for account in map(chart.by_id.__getitem__, self.store.column(query, kind, day.isoformat())):
            if account.type in ("income", "expense") or account.use == "taxes" or is_vat(account):
                yield account.id

    def _foreign(self, stated: _Stated, rest: Account, stem: str, books: Held, day: date, currency: str) -> list[Entry]:
        """An entry in the foreign currency, and its translation at the worth that was given."""
        if not (foreign := stated.foreign):
            return []
        account, code = stated.account.id, foreign.currency
        worth = (stated.own or 0) - books.by("account", currency, "original_currency = ?", code)[account]
        line = self._line(account, foreign.amount, books.by("account", code)[account], code)
        if not (line.amount or worth):
            return []
        valued = Line(account=account, amount=worth, original=Original(currency=code, amount=line.amount))
        against = {"account": rest.id, "memo": self._memo("foreign")}
        entry = self._entry(self.ledger.next_key(stem + account), day, code, (line, line.opposite().but(**against)))
        key, lines = self.ledger.next_key(TRANSLATION + entry.key), (valued, valued.opposite().but(**against))
        return [entry, entry.but(key=key, currency=currency, kind="translation", lines=lines)]

    def _line(self, account: str, target: int, held: int, currency: str) -> Line:
        told = self._memo("held").format(*(f"{to_decimal(each, currency):f}" for each in (target, held)))
        # On customers' credit a memo would be read as the customer's name.
        return Line(account=account, amount=target - held, memo=told if held and account != PAID_AHEAD else "")

    def _entry(self, key: str, day: date, currency: str, lines: tuple[Line, ...]) -> Entry:
        return Entry(key=key, date=day, currency=currency, kind="opening", memo=self._memo("entry"), lines=lines)

    def _memo(self, name: str) -> str:
        return _MEMOS[name][self.settings.language == "ru"]


def end_of(day: date) -> date:
    """Balances "on 1 January" are those with which the year begins."""
    return day - timedelta(1) if day.day == 1 and day > date.min else day


def _account(line: Balance, chart: Accounts) -> Account:
    if line.new and not chart.get(line.account):
        chart.hold(line.new.but(id=words(line.new.id), name=words(line.new.name)))
        return chart.find(line.new.id)
    return chart.find(line.account)
