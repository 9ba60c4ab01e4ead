"""Wires the parts on an open store: the only place that does."""

import gc

from engine.backup.service import Backups
from engine.books.close.module import CloseModule
from engine.books.close.service import Closes
from engine.books.corrections import Corrections
from engine.books.entries.manual import ManualEntries
from engine.books.entries.new_accounts import NewAccounts
from engine.books.entries.opening import OpeningBalances
from engine.books.entries.reading import Journal
from engine.books.files import BooksFiles
from engine.books.overview import BooksOverview
from engine.books.questions.service import BooksAssistant
from engine.books.rates import Rates
from engine.books.reconciliation.service import Bank
from engine.books.review.dismissals import Dismissals
from engine.books.review.module import ReviewModule
from engine.books.review.service import Reviews
from engine.books.vat import Vat
from engine.core import Core, rights
from engine.core.calibration.thresholds import Thresholds
from engine.core.notices import Calendar, Notices
from engine.core.role_upgrade import RoleUpgrade
from engine.core.versions import Versions
from engine.core.workflow import Cases
from engine.core.workflow.module import Member, Workflows
from engine.core.workflow.runner import SYSTEM
from engine.customers.consent import Consents
from engine.customers.contacts import Contacts
from engine.customers.holds import Holds
from engine.customers.links import Links
from engine.customers.register import CustomerRegister
from engine.intake.file_queue import FileQueue
from engine.intake.inbox import Inbox
from engine.intake.shadow import Shadow
from engine.knowledge.bases import Knowledge
from engine.ledger.financial_statements import FinancialStatements
from engine.ledger.invoices import Invoices
from engine.ledger.journal import Ledger
from engine.payments.batches.module import BatchModule
from engine.payments.batches.posting import Books
from engine.payments.batches.service import Batches
from engine.payments.booking.service import BookingRules
from engine.payments.calibration import MatchCalibration
from engine.payments.confirming import Confirmations
from engine.payments.imports import Imports
from engine.payments.module import PaymentModule
from engine.payments.reference_reader import ReferenceReader
from engine.payments.service import Payments
from engine.payments.statement_import import StatementImporter
from engine.payments.workflow import PAYMENTS
from engine.policy.rules import Policies
from engine.privacy import link_upgrade
from engine.privacy.access import Access
from engine.privacy.customer_search import Customers
from engine.privacy.erasure import Erasure
from engine.privacy.retention import Retention
from engine.proof.archive import Archive
from engine.proof.bundles import Bundles
from engine.proof.checkpoints import Checkpoints, Keys
from engine.proof.explaining import Explanations
from engine.proof.log_reader import AuditLogReader
from engine.quality.authoring.gaps import Gaps
from engine.quality.authoring.service import Authoring
from engine.quality.authoring.suggestions import Suggestions
from engine.quality.changes.policy_form import PolicyForm
from engine.quality.changes.service import Changes
from engine.quality.evaluation.service import Evaluation
from engine.replies.calibration import SearchCalibration
from engine.replies.case_search import CaseSearch
from engine.replies.context import Context
from engine.replies.draft_queue import DraftQueue
from engine.replies.learning import Learning
from engine.replies.manual_drafting import ManualDrafting
from engine.replies.module import ReplyModule
from engine.replies.outbox.service import Outbox
from engine.replies.overview import Overview
from engine.replies.reader import MessageReader
from engine.replies.second_look import SecondLooks
from engine.replies.service import Replies
from engine.replies.workflow import REPLIES
from engine.runtime import Runtime
from engine.store import Store

WORKFLOWS: tuple[type[Member], ...] = (ReplyModule, PaymentModule, BatchModule, ReviewModule, CloseModule)


class Workspace:
    def __init__(self, store: Store, runtime: Runtime | None) -> None:
        # A statement is tens of thousands of values at once. At its default pace the collector doubles a run's time.
        gc.set_threshold(50_000)
        self.core = core = Core.of(store)
        self.store, self.home, self.runtime = store, store.home, runtime or Runtime()
        self.audit_log, self.users, self.settings = core.audit_log, core.users, core.settings
        self.checkpoints = Checkpoints(core, Keys(core))
        self.knowledge = Knowledge(core, Versions(core, "kb"), self.runtime.cache)
        self.policies = Policies(Versions(core, "policy"))
        self.backups = Backups(core)
        self.inbox = Inbox(core)
        self.overview = Overview(core)
        self.ledger = Ledger(store)
        self.invoices = Invoices(core, self.ledger)
        self.financial_statements = FinancialStatements(core, self.ledger, self.invoices)
        self.match_calibration = MatchCalibration(core, self.ledger, Thresholds(core, "payment"))
        payments = Cases(store, core.audit_log, PAYMENTS)
        self.statements = StatementImporter(core, payments, self.ledger, self.invoices)
        books, reader = Books(self.ledger, self.invoices, payments), ReferenceReader(core, self.runtime, self.policies)
        self.batches = Batches(core, books, self.policies)
        self.booking_rules = BookingRules(core, self.ledger, payments)
        self.payments = Payments(core, books, self.match_calibration, reader, self.batches, self.booking_rules)
        self.confirmations = Confirmations(core, self.payments, self.booking_rules)
        self.imports = Imports(core, books, self.batches)
        self.books_files = BooksFiles(core, self.ledger, self.invoices, self.batches.imports)
        self.rates = Rates(core, self.ledger, self.financial_statements)
        self.bank = Bank(core, self.financial_statements, self.payments, self.batches)
        self.vat = Vat(core, self.ledger, self.financial_statements)
        self.corrections = Corrections(core, self.ledger, self.invoices, self.batches)
        self.closes = Closes(core, self.financial_statements, self.batches, self.corrections, self.policies)
        self.reviews = Reviews(core, self.ledger, self.financial_statements, self.closes.cases)
        self.dismissals = Dismissals(core)
        self.assistant = BooksAssistant(core, self.reviews, self.closes.cases, self.runtime)
        self.books = BooksOverview(core, self.ledger, self.financial_statements, self.reviews, self.closes)
        self.journal = Journal(core, self.financial_statements, self.batches, self.closes.cases)
        self.manual_entries = ManualEntries(core, self.financial_statements, self.batches)
        self.new_accounts = NewAccounts(core, self.books_files)
        self.opening_balances = OpeningBalances(core, self.ledger, self.batches, self.new_accounts)
        self.register = CustomerRegister(core)
        self.consents = Consents(core, self.register, lambda by, customer_id: self.workflows.stop_for(by, customer_id))
        cases = Cases(store, core.audit_log, REPLIES)
        self.holds = Holds(core, self.register)
        self.links = Links(core, cases, self.register, self.consents, self.holds)
        parts = self.knowledge, self.policies, self.register, self.consents, self.links, self.runtime
        context = Context(core.settings, core.users, cases, *parts, Thresholds(core, "reply"))
        self.replies, self.message_reader = Replies(core, context, cases), MessageReader(core, context)
        self.draft_queue = DraftQueue(core, self.replies, self.message_reader, self.runtime)
        self.file_queue = FileQueue(core, self.replies, self.inbox, self.draft_queue)
        self.case_search = CaseSearch(core, cases, self.register, self.policies)
        self.outbox = Outbox(core, context)
        self.manual_drafting = ManualDrafting(core, context, cases, self.replies)
        self.search_calibration, self.learning = SearchCalibration(core, context), Learning(core, context, cases)
        self.evaluation = Evaluation(core, context, self.knowledge, self.policies, self.runtime)
        self.changes = Changes(core, self.evaluation, self.knowledge, self.policies, context.pins)
        self.second_looks, self.gaps = SecondLooks(core, cases), Gaps(core, context, self.knowledge, self.runtime)
        self.policy_form = PolicyForm(core, self.policies, self.changes)
        self.authoring = Authoring(core, self.knowledge, self.changes, self.runtime, context.pins)
        self.suggestions = Suggestions(core, self.authoring, self.runtime)
        self.workflows: Workflows = Workflows(
            core, [kind.built_from(context, *vars(self).values()) for kind in WORKFLOWS]
        )
        self.log_reader = AuditLogReader(core, self.checkpoints, self.workflows)
        self.explanations = Explanations(core, self.workflows)
        self.archive, self.bundles = Archive(core), Bundles(core, self.checkpoints, self.workflows)
        filing = self.links, cases, self.register, self.consents
        self.customers, self.contacts = Customers(core, *filing, self.workflows), Contacts(core, *filing)
        records = self.customers, self.links, self.register, self.consents, self.holds
        self.access = Access(core, self.workflows, *records, self.policies, self.runtime)
        erasing = self.customers, self.access, self.holds, self.backups, self.register
        self.erasure = Erasure(core, self.workflows, *erasing)
        self.retention = Retention(core, self.workflows, self.erasure, self.policies, self.consents, self.holds)
        self.shadow = Shadow(core, self.message_reader)
        self.calendar = Calendar(core)
        self.role_upgrade = RoleUpgrade(core)
        tellers = self.calendar, self.backups, self.outbox, self.inbox, self.role_upgrade, self.customers, self.books
        self.notices = Notices(core, *(each.notices for each in tellers))

    def resume(self) -> None:
        """Finishes what a killed process left undone."""
        self.erasure.resume()
        for workflow in self.workflows:
            workflow.resume()
        self.backups.expire(SYSTEM)

    def upgrade(self) -> None:
        """What a migration leaves for code to do. Each part does nothing once it is done."""
        for workflow in self.workflows:
            workflow.cases.upgrade()
        self.role_upgrade.upgrade()
        link_upgrade.upgrade(self.links)
        rights.note_earlier(self.store)

    def keep_house(self) -> None:
        """At each command's sign-in, and every minute while the window is open."""
        self.outbox.tidy()
        self.backups.keep_up()

    def close(self) -> None:
        self.core.jobs.close()
        self.checkpoints.keep_up()
        self.store.close()
