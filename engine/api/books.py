"""The books: their figures, the daily review, questions, imports and exports, and the month-end close."""

from engine.api.calls import command, query
from engine.books.close.data import Close, CloseState, Item
from engine.books.close.preview import BalanceChange, CloseView, MonthEnd, MonthState, StatementLine
from engine.books.close.service import Closes
from engine.books.report.figures import ManagementReport
from engine.ledger.records import Account

months = query(Closes.months)
month_end = query(Closes.month_end)
close = query(Closes.view)
start_close = command(Closes.start)
leave_out = command(Closes.leave_out)
choose_account = command(Closes.choose)
approve_close = command(Closes.approve)
reject_close = command(Closes.reject)
withdraw_close = command(Closes.withdraw)
finish_close = command(Closes.retry)
reopen = command(Closes.reopen)
report = query(Closes.report)
export_report = command(Closes.export_report)
