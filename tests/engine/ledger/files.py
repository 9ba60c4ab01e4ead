"""Small files of other books, for tests of importing and exporting."""

import json

from tests.support.bookkeeping import import_signed

CHART = """Account number,Name,Type
1000,Checking,Bank
1200,Trade debtors,Accounts receivable (A/R)
2000,Suppliers,Accounts payable (A/P)
2200,VAT,Other Current Liabilities
4000,Design,Income
6000,Design,Expenses
6100,Office rent,Expenses
"""
JOURNAL = """Entry,Date,Account,Debit,Credit,Currency,Name,Document,Memo
1,2026-03-02,1200,1200.00,,EUR,Nova Dental,A-1,Logo
1,2026-03-02,4000,,1000.00,EUR,Nova Dental,A-1,Logo
1,2026-03-02,2200,,200.00,EUR,Nova Dental,A-1,Logo
2,2026-03-20,1000,700.50,,EUR,Nova Dental,A-1,Part payment
2,2026-03-20,1200,,700.50,EUR,Nova Dental,A-1,Part payment
"""
INVOICES = "Invoice number,Customer,Date,Due,Total,Currency\nA-1,Nova Dental,2026-03-02,2026-03-16,1200.00,EUR\n"


class Books:
    """An empty workspace, and a way to import text into it."""

    def __init__(self, office, folder):
        self.office, self.folder, self.workspace = office, folder, office.workspace
        self.ledger, self.files = office.workspace.ledger, office.workspace.books_files

    def write(self, *contents):
        paths = [self.folder / f"file{n}.txt" for n in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return paths

    def take(self, *contents, **options):
        return import_signed(self.office, self.write(*contents), **options)

    def offer(self, *contents, **options):
        """The batch in which they wait."""
        return self.files.import_files(self.office.drafter, self.write(*contents), **options).batch

    def sign(self, batch):
        return self.workspace.batches.approve(self.office.approver, batch)

    def sums(self):
        return {account: amount for account, amount in self.ledger.balances().items() if amount}
