"""Customers: a search and its results, beside one customer's record or the office's own duties."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSplitter, QStackedWidget

from desktop.window.screens.customers import forms
from desktop.window.screens.customers.erasing import RetentionCard
from desktop.window.screens.customers.identity import SharedCard
from desktop.window.screens.customers.record import REQUESTS, Record
from desktop.window.screens.customers.shadow import ShadowCard
from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import STRETCH, Banner, button, column, field, frame, label, row, scrolling
from desktop.window.widgets.lists import LineList
from desktop.wording.i18n import tr
from engine.base.errors import InputError
from engine.base.person import STAFF, Person, Role
from engine.customers.contacts import Sender
from engine.privacy.access import Dossier
from engine.privacy.customer_search import Customer, Match

TYPING_MS = 350


class CustomersScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._customers = session, session.workspace.customers
        self.subject: int | None = None
        self._request, self.shared = "", SharedCard(session)
        self.problem, self.origin = Banner(), Banner()
        self.search = field(tr("Find a person"), hint=tr("Name, email, phone or number"))
        self.list, self.record, self.shadow = LineList(tr("Customers"), 3), Record(session), ShadowCard(session)
        self._typing = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._typing.timeout.connect(self._find)
        self.search.textEdited.connect(lambda: self._typing.start())
        self.search.returnPressed.connect(self._find)
        self.list.picked.connect(self._picked)
        self.record.moved.connect(self._landed)
        self.record.settled.connect(self._settled)
        self.record.erasure.erased.connect(self._erased)

        hint = label(tr("Find a person to see their consents and cases, or to export or erase their data."), "muted")
        duties = label(tr("Reports and retention"), "title"), hint, RetentionCard(session), self.shared, self.shadow
        self._duties = scrolling(column(*duties, STRETCH, gap=12, margin=20))
        self._detail = QStackedWidget()
        self._detail.addWidget(self._duties)
        self._detail.addWidget(self.record)
        self.origin.setProperty("role", "strip")

        new = button(tr("New customer"), lambda: forms.add(self, session, None, self._landed), "quiet")
        top = column(row(label(tr("Customers"), "title", wrap=False), STRETCH, new), self.search, margin=6)
        home = button(tr("Reports and retention"), lambda: self._picked(""), "quiet")
        people = frame(column(top, self.problem, self.list, home, margin=6), "column")
        split = QSplitter(childrenCollapsible=False, handleWidth=1)
        split.addWidget(people)
        split.addWidget(frame(column(self.origin, self._detail, gap=0)))
        split.setStretchFactor(1, 1)
        split.setSizes([340, 800])
        self.setLayout(column(split))

    def enter(self, place: str, case: str) -> None:
        """After the case may stand what its customer asked for, as in R-4/data_erase."""
        self.origin.hide()
        self.case, _, request = case.partition("/")
        if self.case:
            self.search.clear()
            self._follow(self.case, request)
        else:
            self._open(self.subject)
        self._find()
        self.search.setFocus()

    def refresh(self) -> None:
        self._find()
        self._load()

    def _find(self) -> None:
        self._typing.stop()
        text = self.search.text()

        def show(matches: list[Match]) -> None:
            if text == self.search.text():
                first = tr("Customers appear here as their messages come in.")
                self.list.empty_text = tr("Nobody was found.") if text.strip() else first
                self.problem.hide()
                self.list.show_lines([forms.line_of(match) for match in matches], str(self.subject))

        self._session.ask(self, lambda by: self._customers.find(by, text), show, self.problem.fail)

    def _picked(self, key: str) -> None:
        """A customer's number, the id of a case that has no customer, or nothing."""
        self.origin.hide()
        self.case = "" if key.isdigit() else key
        self._open(int(key) if key.isdigit() else None)
        if self.case:
            self._follow(self.case)

    def _landed(self, customer: object) -> None:
        assert isinstance(customer, Customer)
        self.search.clear()
        self._picked(str(customer.number))

    def _settled(self, subject: int) -> None:
        if self.case:
            self._follow(self.case, self._request)
        else:
            self._open(subject)

    def _erased(self) -> None:
        """The controls own the dialog of the destruction act, so they are hidden and never replaced."""
        self._picked("")
        self.search.clear()
        self._find()

    def _follow(self, case: str, request: str = "") -> None:
        def read(by: Person) -> tuple[int | None, Sender]:
            return self._customers.of_case(by, case), self._customers.sender(by, case)

        def arrived(found: tuple[int | None, Sender]) -> None:
            if case != self.case:
                return
            subject, sender = found
            self._open(subject)
            buttons = [
                button(tr("Attach to another customer"), lambda: self._attach(case, subject, request)),
                button(tr("Back to the case"), lambda: self._session.wanted.emit("inbox", case), "quiet"),
            ]
            linked = tr("The customer of case {case}.", case=case)
            words = linked if subject else tr("Case {case} is not linked to a customer yet.", case=case)
            if subject and request == "data_erase" and not self._session.has_role(Role.ADMIN):
                words += " " + tr("Only an admin can erase their data.")
            elif subject and request in REQUESTS:
                buttons.insert(0, button(tr(REQUESTS[request]), lambda: self.record.meet(request), "primary"))
            elif sender.reply_to:
                words += " " + tr("Its reply is addressed to {address}.", address=sender.address)
                contact = min(sender.reply_to, key=lambda each: "@" not in each)
                readdress = partial(self._readdress, case, contact)
                buttons.insert(0, button(tr("Reply to {contact}", contact=contact), readdress, "primary"))
            self.origin.tell("info", words, *(buttons if self._session.has_role(*STAFF) else []))

        self._request = request
        self._session.ask(self, read, arrived, self.origin.fail)

    def _readdress(self, case: str, contact: str) -> None:
        def done(_: None) -> None:
            self._session.changed.emit()
            self._session.wanted.emit("inbox", case)

        self._session.ask(
            self, lambda by: self._customers.contacts.readdress(by, case, contact), done, self.origin.fail
        )

    def _attach(self, case: str, subject: int | None, request: str) -> None:
        def assign(by: Person, other: int) -> None:
            self._session.replies.assign(by, case, other)

        about = tr("Case {case} will follow that customer's consent, and be exported and erased with them.", case=case)
        words = tr("Attach the case"), about
        forms.pick(self, self._session, words, subject, assign, lambda _: self._follow(case, request))

    def _open(self, subject: int | None) -> None:
        self.subject = subject
        self.record.forget()  # so that mentions are searched for again, and no button acts on the last customer
        self.list.select(str(subject))
        if subject is None:
            self._detail.setCurrentWidget(self._duties)
        self._load()

    def _load(self) -> None:
        if (subject := self.subject) is None:
            self.shared.refresh()
            return

        def show(held: Dossier) -> None:
            if subject == self.subject:
                self.record.show_dossier(held)
                self._detail.setCurrentWidget(self.record)

        def failed(error: Exception) -> None:
            if subject != self.subject:
                return
            if isinstance(error, InputError):  # erased or merged meanwhile
                self._erased()
                self.origin.tell("info", tr("This record has been erased or merged into another."))
            else:
                self.origin.fail(error)

        access = self._session.workspace.access
        self._session.ask(self, lambda by: access.dossier(by, subject, elsewhere=False), show, failed)
