"""Customers: a search and its results, beside one customer's record or the office's own duties."""

from functools import partial

from desktop.window.screens.customers import forms
from desktop.window.screens.customers.erasing import RetentionCard
from desktop.window.screens.customers.identity import SharedCard
from desktop.window.screens.customers.record import REQUESTS, Record
from desktop.window.screens.customers.shadow import ShadowCard
from desktop.window.session import Screen, Session
from desktop.window.widgets import controls
from desktop.window.widgets.controls import STRETCH, Banner, button, column, field, label, row, scrolling
from desktop.window.widgets.lists import LineList
from desktop.wording import tr
from engine.api import InputError, customers, replies
from engine.api.customers import Customer, Dossier, Filing, Match

TYPING_MS = 350


class CustomersScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.customer_id: int | None = None
        self._request, self.shared = "", SharedCard(session)
        self.problem, self.origin = Banner(), Banner("strip")
        self.search = field(tr("Find a person"), hint=tr("Name, email, phone or number"))
        self.list, self.record, self.shadow = LineList(tr("Customers"), 3), Record(session), ShadowCard(session)
        self._typing = controls.delayed(self, TYPING_MS, self._find)
        self.search.textEdited.connect(lambda: self._typing.start())
        self.search.returnPressed.connect(self._find)
        self.list.picked.connect(self._picked)
        self.record.moved.connect(self._landed)
        self.record.settled.connect(self._settled)
        self.record.erasure.erased.connect(self._erased)

        hint = label(tr("Find a person to see their consents and cases, or to export or erase their data."), "muted")
        retention = [RetentionCard(session)] if session.may(customers.due, customers.erasures) else []
        duties = label(tr("Reports and retention"), "title"), hint, *retention
        self._duties = scrolling(column(*duties, self.shared, self.shadow, STRETCH, gap=12, margin=20))
        self._detail = controls.stack(self._duties, self.record)

        new = button(tr("New customer"), lambda: forms.add(self, session, None, self._landed), "quiet")
        top = column(row(label(tr("Customers"), "title", wrap=False), STRETCH, new), self.search, margin=6)
        home = button(tr("Reports and retention"), lambda: self._picked(""), "quiet")
        people = column(top, self.problem, self.list, home)
        self.setLayout(controls.list_and_pane(people, self.origin, self._detail, width=340))

    def enter(self, place: str, case: str) -> None:
        """After the case may stand what its customer asked for, as in R-4/data_erase."""
        self.origin.hide()
        self.case, _, request = case.partition("/")
        if self.case:
            self.search.clear()
            self._follow(request)
        else:
            self._open(self.customer_id)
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
                self.list.show_lines([forms.line_of(match) for match in matches], str(self.customer_id))

        self._session.ask(self, customers.find(text), show, self.problem.fail)

    def _picked(self, key: str) -> None:
        """A customer's number, the id of a case that has no customer, or nothing."""
        self.origin.hide()
        self.case = "" if key.isdigit() else key
        self._open(int(key) if key.isdigit() else None)
        if self.case:
            self._follow()

    def _landed(self, customer: Customer) -> None:
        self.search.clear()
        self._picked(str(customer.number))

    def _settled(self, customer_id: int) -> None:
        if self.case:
            self._follow(self._request)
        else:
            self._open(customer_id)

    def _erased(self) -> None:
        """The controls own the dialog of the destruction act, so they are hidden and never replaced."""
        self._picked("")
        self.search.clear()
        self._find()

    def _follow(self, request: str = "") -> None:
        self._request = request
        self._session.ask(self, customers.filing(self.case), partial(self._show_filing, self.case), self.origin.fail)

    def _show_filing(self, case: str, filing: Filing) -> None:
        if case != self.case:
            return
        self._open(filing.customer_id)
        back, request = partial(self._session.wanted.emit, "inbox", case), filing.customer_id and self._request
        attach = button(tr("Attach to another customer"), partial(self._attach, case, filing))
        buttons = [attach, button(tr("Back to the case"), back, "quiet")]
        linked = tr("The customer of case {case}.", case=case)
        words = linked if filing.customer_id else tr("Case {case} is not linked to a customer yet.", case=case)
        if request == "data_erase" and not self._session.may(customers.erase):
            words += " " + tr("Only an admin can erase their data.")
        elif request in REQUESTS:
            buttons.insert(0, button(tr(REQUESTS[self._request]), partial(self.record.meet, self._request), "primary"))
        elif filing.reply_to:
            words += " " + tr("Its reply is addressed to {address}.", address=filing.address)
            change = customers.readdress(case, filing.reply_to, seen=filing.address)
            readdress = partial(self._session.ask, self, change, lambda _: back(), self.origin.fail)
            buttons.insert(0, button(tr("Reply to {contact}", contact=filing.reply_to), readdress, "primary"))
        self.origin.tell("info", words, *(buttons if self._session.may(customers.readdress) else []))

    def _attach(self, case: str, filing: Filing) -> None:
        about = tr("Case {case} will follow that customer's consent, and be exported and erased with them.", case=case)
        assign = partial(replies.assign, case, seen=filing.customer_id or 0)
        title, follow = tr("Attach the case"), lambda _: self._follow(self._request)
        forms.pick(self, self._session, title, about, filing.customer_id, assign, follow)

    def _open(self, customer_id: int | None) -> None:
        self.customer_id = customer_id
        self.record.forget()  # so that mentions are searched for again, and no button acts on the last customer
        self.list.select(str(customer_id))
        if customer_id is None:
            self._detail.setCurrentWidget(self._duties)
        self._load()

    def _load(self) -> None:
        if (customer_id := self.customer_id) is None:
            self.shared.refresh()
            return

        def show(held: Dossier) -> None:
            if customer_id == self.customer_id:
                self.record.show_dossier(held)
                self._detail.setCurrentWidget(self.record)

        def failed(error: Exception) -> None:
            if customer_id != self.customer_id:
                return
            if isinstance(error, InputError):  # erased or merged meanwhile
                self._erased()
                self.origin.tell("info", tr("This record has been erased or merged into another."))
            else:
                self.origin.fail(error)

        self._session.ask(self, customers.dossier(customer_id, elsewhere=False), show, failed)
