"""The books: their figures, the daily review, questions, imports and exports, and the month-end close."""

from engine.api.calls import command, query
from engine.books.close.data import LIVE, Close, CloseItem, CloseState, Signature
from engine.books.close.module import CloseFacts
from engine.books.close.months import MonthState
from engine.books.close.preview import BalanceChange, ClosePage, CloseView, StatementLine
from engine.books.close.service import Closes
from engine.books.files import BooksFiles, ExportForm, ImportPreview
from engine.books.overview import BooksOverview, BooksState, Dashboard, Sheet, SheetLine
from engine.books.questions.brief import Brief
from engine.books.questions.records import Answer, Estimate, Period, Query, Statement
from engine.books.questions.service import BooksAssistant
from engine.books.questions.tools import AS_OF_A_DAY
from engine.books.ratios import is_readable
from engine.books.reconciliation.records import Reconciliation
from engine.books.report.figures import Block, Debts, ManagementReport, Signed, add
from engine.books.report.remarks import remarks
from engine.books.report.standing import Standing, UnpostedSum
from engine.books.review.dismissals import Dismissals
from engine.books.review.materiality import Materiality
from engine.books.review.records import Dismissal, Evidence, Finding, FindingEvent, Group, Review, ReviewState, Sighting
from engine.books.review.service import REVIEWING, Reviews
from engine.formats.workbook import Cell, Workbook
from engine.ledger.exporting import ExportResult
from engine.ledger.financial_statements import AGES, LedgerRow, MonthTotals, Turnover, month_end, month_start
from engine.ledger.importing.changes import AccountChange, Balance, BookedLine, Changes, Settled
from engine.ledger.importing.parsed_books import TABLE_KINDS, ImportOutcome, Tally
from engine.ledger.invoices import READERS
from engine.ledger.names import fold
from engine.ledger.records import Account, Figure, Rows

state = query(BooksOverview.state)
dashboard = query(BooksOverview.dashboard)
sheet = query(BooksOverview.sheet)
rows = query(BooksOverview.rows)

review = command.slow(Reviews.run)
review_if_due = command.slow(Reviews.run_if_due)
start_review, start_daily_review = query(Reviews.start), query(Reviews.start_daily)  # their end is the change
latest_review = query(Reviews.latest)
findings = query(Reviews.findings)
finding_groups = query(Reviews.groups)
findings_revision = query(Reviews.revision)
dismiss, snooze = command(Dismissals.dismiss), command(Dismissals.snooze)
bring_back = command(Dismissals.bring_back)
finding = query(Reviews.finding)
finding_history = query(Reviews.history)
materiality = query(Reviews.materiality)
set_materiality = command(Reviews.set_materiality)

brief = query(BooksAssistant.brief)
refine_brief = command.backlog(BooksAssistant.refine)
ask, converse = query.slow(BooksAssistant.ask), query.slow(BooksAssistant.converse)

preview_import = query.slow(BooksFiles.preview)
commit_import = command.slow(BooksFiles.commit)
import_files = command.slow(BooksFiles.import_files)
adjusted_months = query(BooksFiles.adjusted_months)
export = command.slow(BooksFiles.export)

months = query(Closes.months)
close_page = query(Closes.page)
start_close = command(Closes.start)
adjust = command(Closes.adjust)
withdraw_close = command(Closes.withdraw)
finish_close = command(Closes.retry)
reopen = command(Closes.reopen)
report = query(Closes.report)
export_report = command(Closes.export_report)
