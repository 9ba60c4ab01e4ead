"""A firm with bank accounts, statements and journals, for the tests of reconciliation."""

from datetime import date

from engine.payments.records import Match
from tests.support.bookkeeping import import_signed, post

CURRENT, SAVINGS, OTHER = "IE29AIBK93115212345678", "IE64BOFI90583812349999", "DE89370400440532013000"
CHART = f"Code,Name,Type\n1200,Current {CURRENT},Bank\n1210,Savings,Bank\n3000,Capital,Equity\n"
NOVEMBER, DECEMBER = date(2026, 11, 1), date(2026, 12, 1)


class Firm:
    def __init__(self, office, folder):
        self.office, self.workspace, self.by, self._folder = office, office.workspace, office.drafter, folder
        self.bank, self.payments, self._files = self.workspace.bank, self.workspace.payments, 0
        self.workspace.rates.choose(self.by, "EUR")

    def file(self, text):
        self._files += 1
        (path := self._folder / f"{self._files}.csv").write_text(text, "utf-8")
        return path

    def chart(self, text=CHART):
        return import_signed(self.office, [self.file(text)])

    def journal(self, *entries):
        """Each is a day of 2026, the account to debit, the one to credit, the sum and a name."""
        rows = [
            f"{self._files}{n},2026-{day},{debit},{amount},,{name},EUR\n{self._files}{n},2026-{day},{credit},,{amount},{name},EUR"
            for n, (day, debit, credit, amount, name) in enumerate(entries)
        ]
        return import_signed(
            self.office, [self.file("\n".join(["Entry,Date,Account,Debit,Credit,Name,Currency", *rows]))]
        )

    def statement(self, *lines, number="", currency="EUR", account=None):
        """Each line is a day of 2026, the counterparty, the sum, and perhaps the balance and the other's number."""
        width = len(lines[0].split(","))
        head = ",".join(["Date", "Counterparty", "Amount", "Balance", "Counterparty IBAN"][:width])
        own = ("Own account,", f"{number},") if number else ("", "")
        rows = [f"{own[0]}Currency,{head}", *(f"{own[1]}{currency},2026-{line}" for line in lines)]
        return self.take(self.file("\n".join(rows) + "\n"), account)

    def take(self, path, account=None):
        statements = self.workspace.statements
        self.preview = statements.preview(self.by, path, accounts={"": account} if account else None)
        self.taken = statements.commit(self.by, self.preview.id, confirmed=True)
        return self.taken.cases

    def book(self, cases, account="std.rent", **more):
        for case in cases:
            self.payments.accept(self.by, case, Match(account=account, **more), None)

    def post(self):
        return post(self.office)

    def sign(self, batch):
        self.workspace.batches.approve(self.office.approver, batch.id)

    def reverse(self, case):
        self.sign(self.workspace.batches.reverse(self.by, case, "A mistake"))

    def states(self):
        return {row.id: row.state for row in self.payments.listing(self.by)}

    def balances(self, currency="EUR"):
        return {key: amount / 100 for key, amount in self.workspace.ledger.balances(currency).items() if amount}

    def compared(self, month=NOVEMBER):
        """By account: the bank's balance, the books', and each cause's sum."""
        self.found = {each.account: each for each in self.bank.reconcile(self.by, month)}
        return {
            key: (each.bank and each.bank / 100, each.books / 100, {e.kind: e.amount / 100 for e in each.causes})
            for key, each in self.found.items()
        }

    def gaps(self, account, month=NOVEMBER):
        self.compared(month)
        return [(f"{each.first:%m-%d}", f"{each.last:%m-%d}", each.jump) for each in self.found[account].gaps]

    def pairs(self):
        return [(each.kind, each.case) for each in self.bank.pairs(self.by, NOVEMBER)]
