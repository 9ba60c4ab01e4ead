"""Taking a statement back: its payments end, and the other statements become what they would be without it."""

import json
from collections.abc import Sequence
from itertools import groupby

from engine.base import Person, RefusedError
from engine.core.workflow import Case, Cases, Outcome, runner
from engine.formats.bank.statement import Movement
from engine.formats.notes import NAMED
from engine.ledger.bank_accounts import BankAccounts, Source
from engine.ledger.imports import Consequences
from engine.payments import queries
from engine.payments.data import BOOKED, Payment, PaymentState
from engine.payments.records import StatementLine
from engine.payments.statement_import import lookalikes, receive
from engine.payments.workflow import PAYMENTS
from engine.store.connection import AMONG


class StatementTakeBack:
    """Reads what there is to do. Make it and `run` it in one transaction."""

    def __init__(self, cases: Cases[Payment], number: int) -> None:
        self._cases, self._store, self._number = cases, cases.store, number
        self._own = cases.many(queries.of_statement(self._store, number))
        if posted := [case.id for case in self._own if case.state in BOOKED]:
            raise RefusedError(
                "Import {number} cannot be taken back, because some of its lines are posted: {cases} ({count} in all)."
                " Reverse each posting and have the reversal signed, then take the import back.",
                number=number,
                cases=", ".join(posted[:NAMED]),
                count=len(posted),
            )
        numbers = [case.number for case in self._own]
        self._left_out = queries.left_out_for(self._store, numbers)
        self._doubted = self._taken_for_repeats()
        query = f"SELECT DISTINCT batch FROM batch_items WHERE payment {AMONG}"
        self.batches = {batch for (batch,) in self._store.db.execute(query, [json.dumps(numbers)])}

    def consequences(self) -> Consequences:
        keepers: dict[str, int] = {}
        for statement, held in self._left_out.items():
            for line in held:
                keepers.setdefault(line.like, statement)
        return Consequences(
            gone=len(self._own) - len(keepers),
            kept={statement: len(list(same)) for statement, same in groupby(keepers.values())},
            decided=sum(case.state in (PaymentState.MATCHED, PaymentState.SET_ASIDE) for case in self._own),
            reopened=tuple(case.id for case in self._doubted if case.state == PaymentState.SET_ASIDE),
        )

    def run(self, by: Person) -> None:
        self._move(by, "take_back", PaymentState.TAKEN_BACK, [(case, case.data) for case in self._own])
        self._store.db.execute(
            f"DELETE FROM known_lines WHERE case_number {AMONG}", [json.dumps([case.number for case in self._own])]
        )
        for statement, doubted in groupby(self._doubted, lambda case: case.data.statement):
            self._reconsider(by, statement, list(doubted))
        for statement, held in self._left_out.items():
            self._bring_in(by, statement, held)

    def _taken_for_repeats(self) -> list[Case[Payment]]:
        """Other statements' payments that wait, or were set aside, because they looked like one of these."""
        later = self._cases.many(queries.resembling(self._store, (case.id for case in self._own)))
        # Of two that look alike, a person may as well have set aside the earlier.
        arrived = {case.data.resembles: case.created_at for case in self._own if case.data.resembles}
        aside = (case for case in self._cases.many(arrived) if case.state == PaymentState.SET_ASIDE)
        earlier = [case for case in aside if case.updated_at >= arrived[case.id]]
        found = {case.id: case for case in (*earlier, *later) if "reconsider" in PAYMENTS.allowed(case.state)}
        return sorted(found.values(), key=lambda case: (case.data.statement, case.number))

    def _reconsider(self, by: Person, statement: int, doubted: Sequence[Case[Payment]]) -> None:
        found = self._similar(statement, [(case.data.movement, case.data.entry) for case in doubted], before=statement)
        moves = [(case, case.data.but(resembles=like)) for case, like in zip(doubted, found, strict=True)]
        self._move(by, "reconsider", PaymentState.PARSED, moves)

    def _bring_in(self, by: Person, statement: int, held: Sequence[StatementLine]) -> None:
        """As its own file states them, since the lines that are taken back may have been misread."""
        known = queries.known(self._store, (line.key for line in held))
        queries.leave_out(self._store, statement, (e._replace(like=known[e.key]) for e in held if e.key in known))
        new = [line for line in held if line.key not in known]
        found = self._similar(statement, [(line.movement, line.entry) for line in new])
        new = [line._replace(like=like) for line, like in zip(new, found, strict=True)]
        runner.run_many(self._cases, None, receive(self._cases, by.name, statement, new), until=PaymentState.PARSED)

    def _similar(self, statement: int, movements: Sequence[tuple[Movement, int]], before: int = 0) -> list[str]:
        (format,) = self._store.db.execute("SELECT format FROM imports WHERE id = ?", [statement]).fetchone()
        own = {(e.named, e.currency): e for e in BankAccounts(self._store).sources.values() if e.statement == statement}

        def source_of(line: Movement) -> Source:
            return own.get((line.own_account, line.currency)) or Source(currency=line.currency)

        return lookalikes(self._store, format, movements, queries.keys_of(self._store, statement), source_of, before)

    def _move(self, by: Person, action: str, state: str, moves: Sequence[tuple[Case[Payment], Payment]]) -> None:
        def outcome(case: Case[Payment], payment: Payment) -> Outcome[Payment]:
            self._cases.check(case, action)
            return Outcome(state, payment, "done", details={"import": self._number, "was": case.state})

        self._cases.commit_many(by.name, ((case, [(action, outcome(case, payment))]) for case, payment in moves))
