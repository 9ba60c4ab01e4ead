"""The journal: manual entries, opening balances, the chart, the trial balance and an account's ledger."""

from engine.api.calls import command, query
from engine.books.entries.balance_table import Balance, BalanceFile
from engine.books.entries.manual import MAX_LINES, EntryLine, ManualEntries, TypedEntry
from engine.books.entries.new_accounts import NewAccounts, NewType
from engine.books.entries.opening import Balances, OpeningBalances, OpeningState, SentBalances
from engine.books.entries.reading import TRIAL_SUMS, ChartList, Choices, Journal, JournalEntry, JournalPage
from engine.books.entries.typed import read_sum
from engine.ledger.account_ledger import AccountLedger, LedgerLine
from engine.ledger.journal_search import Search
from engine.ledger.trial_balance import TrialBalance, sides

entries = query.slow(Journal.entries)
entry = query(Journal.entry)
unposted = query(Journal.unposted)
accounts = query(Journal.accounts)
choices = query.slow(Journal.choices)
trial_balance = query(Journal.trial_balance)
ledger = query.slow(Journal.account_ledger)
save_entries = command.slow(Journal.save_entries)
save_ledger = command.slow(Journal.save_ledger)
save_trial_balance = command.slow(Journal.save_trial_balance)

propose_entry = command(ManualEntries.propose)
add_account = command.slow(NewAccounts.add)

opening = query(OpeningBalances.state)
read_balances = query.slow(OpeningBalances.read_file)
propose_opening = command.slow(OpeningBalances.propose)
