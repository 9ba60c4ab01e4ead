"""The books beside the bank: reconciliation, statements' accounts and balances, and movements that are booked once."""

from engine.api.calls import command, query
from engine.books.reconciliation.pairs import MAX_PAIRS, Pair
from engine.books.reconciliation.records import LACKING, TIMING, Cause, Gap, Item, Reconciliation
from engine.books.reconciliation.service import Bank, BankPage, StatementRow
from engine.ledger.bank_accounts import Source

page = query.slow(Bank.page)
reconcile = query.slow(Bank.reconcile)
statements = query(Bank.statements)
pairs = query.slow(Bank.pairs)

say_account = command.slow(Bank.say_account)
type_balance = command(Bank.type_balance)
pair = command(Bank.pair)
unpair = command(Bank.unpair)
