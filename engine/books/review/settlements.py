"""How an invoice came to have nothing left on it: it was paid, credited, or given up."""

import re
from functools import cached_property

from engine.books.review.facts import Facts
from engine.books.review.records import Evidence
from engine.ledger.records import Account, Figure, Rows

_PROVISION = re.compile(r"doubtful|bad debt|allowance|provision|сомнительн|\(63(?:\.\w+)*\)", re.I)
_OWED = {"payable", "customer_credit", "suspense"}


class Reader:
    def __init__(self, facts: Facts) -> None:
        self._facts, self._db = facts, facts.financials.store.db

    def evidence(self, document: int, proof: Evidence) -> Evidence:
        """`proof` names the entries that took the invoice to zero."""
        unpaid: dict[str, list[int]] = {"invoice_written_off": [], "invoice_credited": []}
        for entry in proof.entries:
            query = "SELECT account, document FROM lines WHERE entry = ? AND amount > 0"
            debits = [(self._chart[account], its) for account, its in self._db.execute(query, [entry])]
            if any(its and account.use == "receivable" for account, its in debits):
                unpaid["invoice_credited"].append(entry)
            elif not any(_is_money(each) for each, _ in debits) and any(_is_loss(each) for each, _ in debits):
                unpaid["invoice_written_off"].append(entry)
        for code, entries in unpaid.items():
            if entries:
                currency = self._facts.financials.store.value("SELECT currency FROM documents WHERE id = ?", document)
                rows = Rows(currency=currency, entries=tuple(entries), documents=(document,))
                amount = Figure(amount=-self._facts.financials.total(rows), rows=rows)
                return proof.but(code=code, figures={"amount": amount})
        return proof.but(code="invoice_settled")

    @cached_property
    def _chart(self) -> dict[str, Account]:
        return {each.id: each for each in self._facts.financials.ledger.chart.accounts()}


def _is_loss(account: Account) -> bool:
    return account.type in ("expense", "income", "equity") or bool(_PROVISION.search(account.name))


def _is_money(account: Account) -> bool:
    """Or something that the firm took in its place. A fee beside it does not make a payment a write-off."""
    return account.use in _OWED or (account.type == "asset" and not _is_loss(account))
