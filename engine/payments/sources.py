"""What a statement's file says beside its lines: whose account it is, its days and the bank's balances."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from engine.base import Note
from engine.formats.bank.statement import Movement, Statement
from engine.ledger.bank_accounts import BANK, BankAccounts, Source
from engine.payments.queries import number_of
from engine.store import Store
from engine.store.connection import AMONG

_BALANCE = "SELECT amount FROM bank_balances WHERE statement {} AND day {} ? ORDER BY day DESC, ahead DESC LIMIT 1"


class Sources:
    """Of one file. `known` has the payments that its lines equal, if it has no other lines."""

    def __init__(self, store: Store, statement: Statement, said: Mapping[str, str], known: Sequence[str]) -> None:
        self._store, self._statement, self.accounts = store, statement, BankAccounts(store)
        own = [(each.own_account, each.currency) for each in statement.movements]
        own += [(each.account, each.currency) for each in statement.periods]
        coming = [
            Source(named=name, number=name or statement.number, currency=code) for name, code in dict.fromkeys(own)
        ]
        earlier = Counter(self.of_payments(known).values()).most_common(1)
        # The same file again: it stays where it is, unless a person says otherwise.
        self.is_repeat = bool(earlier) and not self._contradicts(earlier[0][0])
        before = earlier[0][0].account if self.is_repeat and earlier[0][0].account != BANK else ""
        coming = [each if each.named else each.but(account=before or self._continued(each)) for each in coming]
        self.placed = {(each.named, each.currency): each for each in self.accounts.place(coming, said)}

    def of(self, movement: Movement) -> Source:
        return self.placed[movement.own_account, movement.currency]

    def of_payments(self, cases: Iterable[str]) -> dict[str, Source]:
        numbers = {number_of(case): case for case in cases}
        query = f"SELECT payment, statement FROM bank_lines WHERE payment {AMONG}"
        found = self._store.db.execute(query, [json.dumps([*numbers])])
        return {numbers[payment]: self.accounts.sources[statement] for payment, statement in found}

    def notes(self) -> list[Note]:
        every = [*self.accounts.sources.values(), *self.placed.values()]
        shared = {each.number: each for each in every if each.account == BANK and not each.said}.values()
        if any(one.is_other_than(other) for one in self.placed.values() if one.account == BANK for other in shared):
            return [
                Note(
                    "Statements of several accounts all go to the built-in bank account. To keep them apart, import a"
                    " chart that has a bank account for each, with its number in the name."
                )
            ]
        return []

    def adds_anything(self) -> bool:
        """Whether it tells an account, days or balances that the books lack, though they have all its lines."""
        query = f"SELECT 1 FROM bank_periods WHERE statement {AMONG} AND first <= ? AND last >= ?"
        for period in self._statement.periods:
            ids = self._like(self.placed[period.account, period.currency])
            if not self._store.value(query, ids, period.first.isoformat(), period.last.isoformat()):
                return True
        return any(each.said for each in self.placed.values())

    def keep(self, number: int, known: Iterable[tuple[Movement, str]]) -> None:
        """Call in the import's transaction. `known` are its lines that are earlier payments, with their cases."""
        db, ids = self._store.db, {}
        for key, each in self.placed.items():
            ((ids[key],),) = db.execute(
                "INSERT INTO bank_statements (import, named, currency, number, account) VALUES (?, ?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET number = excluded.number, account = iif(account = '', ?5, account)"
                " RETURNING id",
                [number, *key, each.number, "" if each.account == BANK else each.account],
            ).fetchall()
        for period in sorted(self._statement.periods, key=lambda each: each.last):
            its, last = ids[period.account, period.currency], period.last
            db.execute("REPLACE INTO bank_periods VALUES (?, ?, ?)", [its, period.first.isoformat(), last.isoformat()])
            for day, amount in period.balances.items():
                opens = day < period.first and period.first <= last
                query = f"INSERT OR {'IGNORE' if opens else 'REPLACE'} INTO bank_balances VALUES (?, ?, ?, ?)"
                db.conn.execute(query, [its, day.isoformat(), amount, -1 if opens else (last - day).days])
        told = [each.but(id=ids[key]) for key, each in self.placed.items() if each.said]
        # An earlier file with the same lines is of the same account.
        self.accounts = BankAccounts(self._store)
        earlier = self.of_payments((cases := {case: self.of(movement) for movement, case in known}).keys())
        for old, new in {(source, cases[case]) for case, source in earlier.items()} if self.is_repeat else ():
            if not old.number and (new.said or (not old.account and new.account)):
                told.append(old.but(account=new.account))
        self.accounts.say(told)

    def _continued(self, source: Source) -> str:
        """The one account whose statements end with the balance with which this file begins."""
        own = (each for each in self._statement.periods if (each.account, each.currency) == ("", source.currency))
        day, opening = min((pair for each in own for pair in each.balances.items()), default=(None, 0))
        found = [
            account
            for account in (self.accounts.banks if day and opening else ())
            if day and self._balance(source.but(account=account), day) == opening
        ]
        return found[0] if len(found) == 1 and found[0] != BANK else ""

    def _contradicts(self, earlier: Source) -> bool:
        """Two accounts may have the very same lines, such as a month's one fee, but hardly the same balance too."""
        return earlier.is_other_than(Source(number=self._statement.number, currency="")) or any(
            self._store.value(_BALANCE.format("= ?", "="), earlier.id, day.isoformat()) not in (None, amount)
            for period in self._statement.periods
            if (period.account, period.currency) == (earlier.named, earlier.currency)
            for day, amount in sorted(period.balances.items())[:1]
        )

    def _balance(self, source: Source, day: date) -> int | None:
        found: int | None = self._store.value(_BALANCE.format(AMONG, "<="), self._like(source), day.isoformat())
        return found

    def _like(self, source: Source) -> str:
        same = (
            e for e in self.accounts.sources.values() if (e.account, e.currency) == (source.account, source.currency)
        )
        return json.dumps([each.id for each in same if not each.is_other_than(source)])
