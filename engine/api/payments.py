"""Payments: statements and invoices on their way in, matching and its calibration, and the batches that post them."""

from dataclasses import dataclass

from engine.api.calls import command, query
from engine.base import Person
from engine.core import needs
from engine.core.calibration.curve import Point
from engine.core.calibration.thresholds import Choice
from engine.demo.payments import FOLDER as SAMPLE_FILES
from engine.formats.amounts import parse_amount, parse_percent
from engine.formats.bank.statement import Imbalance, Movement
from engine.formats.notes import NAMED
from engine.ledger.chart import BUILT_IN
from engine.ledger.imports import OTHER_BOOKS, Consequences, Import, InvoiceList
from engine.ledger.invoices import READERS, Added, Invoices
from engine.ledger.records import Account, Document, DocumentKind, Entry, Line, titled
from engine.payments.batches.builder import BatchPreview, LeftOut
from engine.payments.batches.data import Batch, BatchItem, BatchState, Total
from engine.payments.batches.module import BatchFacts, ImportTexts
from engine.payments.batches.service import Batches, BatchRow, BatchView
from engine.payments.calibration import CalibrationStatus, Evidence, MatchCalibration
from engine.payments.costs import PER, Cost, Costs
from engine.payments.data import BOOKED, OPEN, PaymentState
from engine.payments.imports import Imports
from engine.payments.levels import STARTER, TOLERATED, Goal
from engine.payments.manual_match import MAX_QUERY
from engine.payments.module import PaymentFacts, PaymentTexts
from engine.payments.offsets import Offset
from engine.payments.postings import check_match, describe, left_over, vat_in
from engine.payments.records import Basis, Match, Proposal, Share
from engine.payments.report import Report
from engine.payments.service import Payments
from engine.payments.statement_import import ImportResult, StatementImporter, StatementPreview
from engine.payments.views import Matched, PaymentPage, PaymentRow, PaymentView
from engine.payments.workflow import RUNNING, STATES, UNPOSTED
from engine.workspace import Workspace

guess_kind = query.slow(StatementImporter.guess_kind)
preview_statement = query.slow(StatementImporter.preview)
import_statement = command.slow(StatementImporter.commit)
preview_invoices = query.slow(Invoices.preview)
import_invoices = command.slow(Invoices.commit)
invoices = query(Invoices.listing)
credits = query(Invoices.credits)
imports = query(Imports.listing)
preview_take_back = query(Imports.preview)
take_back = command.slow(Imports.take_back)

match = command.backlog(Payments.match)
listing = query(Payments.listing)
page = query(Payments.page)
view = query(Payments.view)
search = query(Payments.search)
accounts = query(Payments.accounts)
split = query(Payments.split)
accept = command(Payments.accept)
unmatch = command(Payments.unmatch)
set_aside = command(Payments.set_aside)
report = query(Payments.report)

calibration = query(MatchCalibration.status)
measure = query(MatchCalibration.measure)
levels = query(MatchCalibration.choices)
calibrate = command.slow(MatchCalibration.calibrate)
calibrate_here = command.slow(MatchCalibration.calibrate_here)
choose_level = command(MatchCalibration.choose)
switch_off = command(MatchCalibration.switch_off)
set_costs = command(MatchCalibration.set_costs)

preview_batch = query.slow(Batches.preview)
batches = query(Batches.listing)
batch = query(Batches.view)
prepare = command.slow(Batches.prepare)
reverse = command.slow(Batches.reverse)
cancel_invoice = command(Batches.cancel)
apply_credit = command(Batches.apply_credit)
approve_batch = command.slow(Batches.approve)
reject_batch = command(Batches.reject)
withdraw = command(Batches.withdraw)
recheck = command.slow(Batches.recheck)
export = command.slow(Batches.export)

PREVIEW, _LISTED = "preview", 200


@dataclass(frozen=True)
class PostingPage:
    key: str  # of a batch, or PREVIEW
    stamp: int  # the audit log's length, which every change moves
    batches: list[BatchRow]
    ready: int
    preview: BatchPreview | None
    batch: BatchView | None
    offsets: list[Offset]  # beside the preview


@query
@needs(*READERS)
def posting_page(workspace: Workspace, by: Person, key: str, stamp: int = -1) -> PostingPage | None:
    """With no key, of the first batch to sign or else the preview. Nothing, where `stamp` is still true."""
    if stamp == (now := workspace.log_reader.length()):
        return None
    service = workspace.batches
    key = key or min(service.to_sign(by), default=PREVIEW)
    preview, batch = (service.preview(by), None) if key == PREVIEW else (None, service.view(by, key))
    offsets = service.offsets() if preview else []
    return PostingPage(key, now, service.listing(by, _LISTED), service.ready(by), preview, batch, offsets)


@query
@needs(*READERS)
def imports_page(workspace: Workspace, by: Person, stamp: int) -> tuple[int, list[Import]] | None:
    """With a new stamp, as for `posting_page`."""
    return None if stamp == (now := workspace.log_reader.length()) else (now, workspace.imports.listing(by))
