"""Statement lines that the books have already, from a journal or as a transfer's other side, need no posting."""

import json
import time
from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import NamedTuple

from engine.base import ConflictError, InputError, Person
from engine.core.workflow import Case, Cases, Outcome, runner
from engine.ledger.bank_accounts import BANK, BankAccounts
from engine.ledger.journal import Ledger
from engine.ledger.totals import totals
from engine.ledger.twins import FAR, BankLine, Side, Twins, days_around
from engine.payments import queries
from engine.payments.data import Payment, PaymentState
from engine.payments.records import Match, Ranking
from engine.payments.transfers import FarSide, Transfers
from engine.store.connection import AMONG
from engine.store.long_work import PAUSE, LongWork

_PART = 1000
_REVERSED = (
    "SELECT payment FROM entries CROSS JOIN bank_lines ON entry = reverses WHERE reverses > 0 AND standing = 'paired'"
)
# Those that shared an entry with a line which has left it.
_INCOMPLETE = (
    "SELECT payment FROM bank_lines WHERE (entry, position) IN (SELECT entry, position FROM bank_lines"
    " CROSS JOIN lines USING (entry, position) WHERE standing = 'paired' AND entry > 0 AND other IS NULL"
    " GROUP BY 1, 2 HAVING sum(bank_lines.amount) != lines.amount)"
)


class Link(NamedTuple):
    place: tuple[int, int] | None  # the ledger's entry and its line: none while a transfer waits to be posted
    other: int | None = None  # the payment that posts that transfer


class Pairings:
    def __init__(self, cases: Cases[Payment], ledger: Ledger) -> None:
        self._cases, self._ledger, self._store = cases, ledger, cases.store

    def settle(self) -> set[str]:
        """Call after whatever changes statements, bank entries or transfers. Gives the payments that it paired."""
        if self._must_wait() or not self._store.value("SELECT 1 FROM bank_statements"):
            return set()  # the end of that work calls it again
        (accounts := BankAccounts(self._store)).pin()
        twins, transfers = Twins(self._ledger, accounts), Transfers(self._ledger, accounts)
        self._release(self._fallen(accounts))
        self._release(self._store.column(_INCOMPLETE))
        query = "SELECT amount, min(date), max(date) FROM bank_lines WHERE entry IS NULL GROUP BY 1"
        if not (loose := self._store.db.execute(query).fetchall()):
            return set()
        amounts, firsts, lasts = zip(*loose, strict=True)
        days = date.fromisoformat(min(firsts)), date.fromisoformat(max(lasts))
        journal, far = twins.journal(amounts, *days), {each.key: each for each in transfers.far_sides(amounts, *days)}
        self._follow(twins.lines("entry IS NULL AND other IS NOT NULL"), far)
        sums = json.dumps([*{each.amount for each in (*journal, *far.values())}])
        lines = [
            each for each in twins.lines(f"entry IS NULL AND other IS NULL AND amount {AMONG}", sums) if not each.apart
        ]
        leads = set(self._store.column("SELECT other FROM bank_lines WHERE other IS NOT NULL"))
        links: dict[int, Link] = {}
        # One that a person has set aside may be a repeat, so it has only what the others leave.
        for standing in ("open", "aside"):
            taken = {link.place for link in links.values()}
            free = [each for each in journal if each.key not in taken]
            for line, booked in twins.among((each for each in lines if each.standing == standing), free):
                links[line.key] = Link(booked.key)
        rest = [each for each in lines if each.key not in links]
        found = transfers.other_sides(rest, [each for each in far.values() if each.key not in leads])
        # Where both sides are matched to each other, the one that came first posts.
        for line, side in sorted(found, key=lambda pair: (pair[1].date, pair[1].amount < 0)):
            if side.key not in links and line.key not in leads:
                links[line.key] = Link(side.place, side.key)
                leads.add(side.key)
        paired = self._pair(links)
        return paired | self.settle() if far.keys() & {queries.number_of(case) for case in paired} else paired

    def advised(self, rankings: dict[int, Ranking]) -> dict[int, Ranking]:
        """By their payments' numbers: with likely transfers, and a doubt where a journal may have the line."""
        twins = Twins(self._ledger, accounts := BankAccounts(self._store))
        rankings, ranked = Transfers(self._ledger, accounts).proposed(rankings), json.dumps([*rankings])
        query = f"SELECT json_group_array(DISTINCT amount), min(date), max(date) FROM bank_lines WHERE payment {AMONG}"
        amounts, *days = self._store.db.execute(query, [ranked]).fetchone()
        if not days[0]:
            return rankings
        (since, until), own = map(date.fromisoformat, days), f"payment {AMONG} AND NOT apart"
        near = []
        if journal := twins.journal(json.loads(amounts), since, until):
            sums = json.dumps([each.amount for each in journal])
            near = twins.near(twins.lines(f"{own} AND amount {AMONG}", ranked, sums), journal)
        doubted, taken = {line.key for line, _ in near}, {booked.key for _, booked in near}
        if rest := [each for each in twins.unheld(since, until) if each.key not in taken]:
            # A line's fellows may be decided already.
            lines = twins.lines("entry IS NULL AND other IS NULL AND date BETWEEN ? AND ?", *days_around(since, until))
            doubted |= {line.key for group, _ in totals(lines, rest) for line in group if not line.apart}
        for key in doubted & rankings.keys():
            rankings[key] = rankings[key].but(doubts=(*rankings[key].doubts, "maybe_journal"), certain=False)
        return rankings

    def pair(self, by: Person, cases: Sequence[Case[Payment]], entry: int) -> None:
        """A person's word that one line of this entry holds these payments. Call in a transaction."""
        twins, lines = Twins(self._ledger, accounts := BankAccounts(self._store)), []
        for case in cases:
            if not (own := twins.lines("payment = ? AND entry IS NULL AND other IS NULL", case.number)):
                raise ConflictError("Payment {case} is in the books already.", case=case.id)
            lines += own

        def holds(booked: Side, line: BankLine) -> bool:
            alike = booked.currency == line.currency and booked.amount * line.amount > 0
            return alike and accounts.may_be_one(line.account, booked.account)

        day = self._store.value("SELECT date FROM entries WHERE id = ?", min(abs(entry), 2**62))
        free = twins.journal([sum(each.amount for each in lines)], *[date.fromisoformat(day)] * 2) if day else []
        if not (booked := next((e for e in free if e.key[0] == entry and all(holds(e, it) for it in lines)), None)):
            raise InputError(
                "Entry {entry} has no line of this sum on this bank account, or another payment has it."
                " If it is the total of several payments, name them all.",
                entry=entry,
            )
        if any(abs((each.date - booked.date).days) > FAR for each in lines):
            raise InputError(
                "Entry {entry} is more than {limit} days from the payment, so it is another one.",
                entry=entry,
                limit=FAR,
            )
        for case in cases:
            self._cases.act(case, by, "pair", self._outcome(case, Link(booked.key), case is not cases[0]), signed=True)
            self.changed(case)

    def settle_after(self) -> None:
        """Call in a transaction: it is settled once that has committed."""
        self._store.after_commit("pairings", self.settle)

    def changed(self, case: Case[Payment]) -> None:
        """Call in the transaction that changes a match. A transfer's other side follows, as do a total's others."""
        if (case.data.match and self._is_bank(case.data.match.account)) or self._is_shared(case):
            self.settle_after()

    def is_booked_as(self, case: Case[Payment], match: Match) -> bool:
        """Whether the books have this very transfer from elsewhere. Any other match of a paired line is refused."""
        query = "SELECT standing, entry, other FROM bank_lines WHERE payment = ?"
        standing, entry, other = self._store.db.execute(query, [case.number]).fetchone()
        if standing != "paired":
            return False
        account = match.account and self._ledger.chart.find(match.account).id
        if other and account != Twins(self._ledger).lines("payment = ?", other)[0].account:
            raise InputError(
                "{case} is the other side of the transfer {other}, so it needs no posting."
                " If it is not, undo that first.",
                case=case.id,
                other=queries.case_id(other),
            )
        query = "SELECT 1 FROM lines WHERE entry = ? AND account = ?"
        if not (other or (self._is_bank(account) and self._store.value(query, entry, account))):
            raise InputError(
                "The books have {case} already, as entry {entry}. If it is a second payment, undo that first.",
                case=case.id,
                entry=entry,
            )
        return True

    def completed(self, case: Case[Payment], match: Match) -> Match:
        """A person's match as it is kept. Call in the transaction that keeps it."""
        self.changed(case)
        if self._is_bank(match.account):
            self._store.db.execute("UPDATE bank_lines SET apart = 0 WHERE payment = ?", [case.number])
            self.settle_after()
            match = Transfers(self._ledger, BankAccounts(self._store)).completed(case, match)
            if match.worth and not match.shares:
                return match
        return match.but(currency="") if match.currency else match

    def _must_wait(self) -> bool:
        """For a long statement or posting, whose payments must stay as they are."""
        return any(LongWork(self._store, kind).unfinished() for kind in ("statement", "post"))

    def _is_shared(self, case: Case[Payment]) -> bool:
        query = (
            "SELECT 1 FROM bank_lines AS own CROSS JOIN bank_lines AS fellow USING (entry, position)"
            " WHERE own.payment = ? AND fellow.payment != own.payment"
        )
        return bool(self._store.value(query, case.number))

    def _is_bank(self, account: str) -> bool:
        query = "SELECT 1 FROM ledger_accounts WHERE id = ? AND use = 'bank'"
        return account == BANK or bool(account and self._store.value(query, account))

    def _fallen(self, accounts: BankAccounts) -> list[int]:
        """Paired lines whose entry is reversed, or whose statement is now of another account."""
        found, paired = self._store.column(_REVERSED), "FROM bank_lines WHERE standing = 'paired' AND entry > 0"
        for statement, account in self._store.db.execute(f"SELECT DISTINCT statement, account {paired}").fetchall():
            if not accounts.may_be_one(accounts.sources[statement].account, account):
                query = f"SELECT payment {paired} AND statement = ? AND account = ?"
                found += self._store.column(query, statement, account)
        return sorted({*found})

    def _release(self, payments: Sequence[int]) -> None:
        """What held these is gone, so they return for review."""
        forget = "UPDATE bank_lines SET apart = 0 WHERE payment = ?"
        moves = [
            (case, [("unpair", Outcome(PaymentState.PARSED, case.data, "done", on_commit=undo))])
            for case in self._cases.many(map(queries.case_id, payments))
            for undo in [partial(self._store.db.execute, forget, [case.number])]
        ]
        self._commit(moves)

    def _follow(self, waiting: Sequence[BankLine], far: dict[int, FarSide]) -> None:
        """The other sides of transfers that were not posted: these may be so now, or may have been undone."""
        fallen, posted = [], []
        for line in waiting:
            side = far.get(line.other or 0)
            if not side or (side.account, side.currency, side.amount) != (line.account, line.currency, line.amount):
                fallen.append(line.key)
            elif side.place:
                posted.append((line.key, Link(side.place, side.key)))
        self._release(fallen)
        if posted:
            with self._store.transaction():
                for payment, link in posted:
                    self._link(payment, link)

    def _pair(self, links: dict[int, Link]) -> set[str]:
        cases = self._cases.many(map(queries.case_id, sorted(links)))
        cases = [case for case in cases if "pair" in self._cases.workflow.allowed(case.state)]
        left = self._commit([(case, [("pair", self._outcome(case, links[case.number]))]) for case in cases])
        return {case.id for case in cases} - left

    def _outcome(self, case: Case[Payment], link: Link, joins: bool = False) -> Outcome[Payment]:
        def is_free() -> bool:
            query = "SELECT 1 FROM bank_lines WHERE (entry = ? AND position = ?) OR other = ?"
            taken = not joins and self._store.value(query, *(link.place or (0, 0)), link.other)
            return not (taken or self._must_wait())

        by = {"other": queries.case_id(link.other)} if link.other else {"entry": link.place and link.place[0]}
        return Outcome(
            PaymentState.SET_ASIDE,
            case.data.but(match=None, matched_by=""),
            "set_aside",
            ("other_side" if link.other else "in_journal",),
            details={"was": case.state, **by},
            precondition=is_free,
            on_commit=partial(self._link, case.number, link),
        )

    def _link(self, payment: int, link: Link) -> None:
        self._store.db.execute(
            "UPDATE bank_lines SET standing = 'paired', other = ?, (entry, position, account, booked) ="
            " (SELECT entry, position, account, date FROM lines WHERE entry = ? AND position = ?)"
            " WHERE payment = ? AND standing IN ('aside', 'paired')",
            [link.other, *(link.place or (0, 0)), payment],
        )

    def _commit(self, moves: Sequence[tuple[Case[Payment], list[tuple[str, Outcome[Payment]]]]]) -> set[str]:
        """In turns with colleagues. Gives the cases that one of them has changed meanwhile."""
        left: set[str] = set()
        for start in range(0, len(moves), _PART):
            time.sleep(PAUSE if start else 0)
            with self._store.bulk():
                left.update(self._cases.commit_many(runner.SYSTEM, moves[start : start + _PART]))
        return left
