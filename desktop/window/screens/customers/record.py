"""One customer: details, consents, cases, and the cases of others that mention them."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from desktop.reports import privacy as pages
from desktop.window.screens.customers import forms, identity, splitting
from desktop.window.screens.customers.erasing import ErasureControls
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, Item, button, card, clear, column, label, row, scrolling
from desktop.window.widgets.folders import FOLDERS
from desktop.wording import labels
from desktop.wording.i18n import N_, tr
from engine.base.person import STAFF, Person
from engine.customers.contacts import MERGERS, Suggestion
from engine.privacy.access import Dossier, Elsewhere
from engine.privacy.customer_search import Customer

SHOWN = 30  # of each list; the report has them all
REQUESTS = {
    "data_access": N_("Export their data"),
    "data_erase": N_("Erase this customer…"),
    "data_stop": N_("Record withdrawal"),
}


def _line(text: str, *more: Item) -> QHBoxLayout:
    made = row(label(text, selectable=True), *more)
    made.setStretch(0, 1)
    return made


class Record(QWidget):
    moved = Signal(object)  # to this Customer, by a merge or a split
    settled = Signal(int)  # a suggested contact was confirmed for this customer

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._workspace = session, session.workspace
        self.held: Dossier | None = None
        self.notice, self.erasure = Banner(), ErasureControls(session)
        self._top, self._cards, self._elsewhere = column(gap=6), column(gap=12), column()
        lines = column(self._top, self.notice, self._cards, self._elsewhere, self.erasure, STRETCH, gap=12, margin=20)
        self.setLayout(column(scrolling(lines)))

    def show_dossier(self, held: Dossier) -> None:
        before, self.held, customer = self.held, held, held.customer
        if before and before.but(made_at=held.made_at) == held:
            return  # rebuilding would take the focus from a button
        if not before or before.customer.number != customer.number:
            self.notice.hide()
            self.erasure.show_customer(customer.number)
            self.erasure.show()
        for layout in (self._top, self._cards, self._elsewhere):
            clear(layout)
        buttons = [button(tr("Export their data"), partial(self._export, held))]
        if self._session.has_role(*MERGERS):
            buttons.append(button(tr("Merge records"), partial(self._merge, customer)))
            if len(held.cases) + len(customer.contacts) + len(customer.registered) > 1:
                split = partial(splitting.split, self, self._session, held, self.moved.emit)
                buttons.append(button(tr("Split…"), split))
        self._top.addWidget(label(pages.title_of(customer), "title", selectable=True))
        self._top.addLayout(_line(tr("Customer {number}", number=customer.number), *buttons))
        cards = [identity.suggested(held, self._confirm, self._decline)] if held.suggestions else []
        cards += [self._details(held), self._consents(held), self._cases(held)]
        cards += [identity.writers(self, self._session, held)] if held.sources else []
        for each in cards:
            self._cards.addWidget(each)
        self._session.ask(
            self,
            lambda by: self._workspace.access.elsewhere(by, customer.number),
            lambda found: self._show_elsewhere(customer, found),
            self.notice.fail,
        )

    def meet(self, request: str) -> None:
        """Begins what the customer asked for. Each of these asks before it acts."""
        if not self.held:
            return
        if request == "data_access":
            self._export(self.held)
        elif request == "data_stop":
            forms.withdraw(self, self._session, self.held.customer)
        else:
            self.erasure.erase.click()

    def forget(self) -> None:
        self.held = None
        self.notice.hide()
        self.erasure.hide()
        for layout in (self._top, self._cards, self._elsewhere):
            clear(layout)

    def _details(self, held: Dossier) -> QWidget:
        customer = held.customer
        add = button(tr("Add details"), lambda: forms.add(self, self._session, customer.number), "quiet")
        lines: list[Item] = []
        for detail in (*customer.names, *customer.contacts):
            remove = button(tr("Remove"), partial(self._remove, customer, detail), "quiet")
            remove.setAccessibleName(f"{tr('Remove')}: {detail}")
            lines.append(
                _line(detail, remove) if detail in (*customer.registered, *customer.contacts) else _line(detail)
            )
        if not customer.names:
            lines.append(label(tr("Add their full name to find other cases that mention them."), "muted"))
        return card(row(label(tr("Name and contacts"), "heading", wrap=False), STRETCH, add), *lines, gap=4)

    def _consents(self, held: Dossier) -> QWidget:
        customer = held.customer
        buttons = [button(tr("Record consent"), lambda: forms.consent(self, self._session, customer), "quiet")]
        lines: list[Item] = []
        if customer.withdrawn:
            lines.append(stopped := Banner())
        else:
            withdraw = partial(forms.withdraw, self, self._session, customer)
            buttons.append(button(tr("Record withdrawal"), withdraw, "quiet"))
        for line in reversed(held.consents[-SHOWN:]):
            more = " · ".join(filter(None, (line.purpose, line.evidence, line.recorded_by)))
            words = label(f"{pages.day(line.day)} · {pages.consent_words(line)}")
            lines.append(column(words, label(more, "small", selectable=True), gap=0))
        head = row(label(tr("Consents"), "heading", wrap=False), STRETCH, *buttons)
        made = card(head, *(lines or [label(tr("None on record"), "muted")]))
        if customer.withdrawn:
            stopped.tell("error", tr("No reply is drafted or sent until they consent again."))
        return made

    def _cases(self, held: Dossier) -> QWidget:
        lines: list[Item] = []
        for case in reversed(held.cases[-SHOWN:]):
            about = [case.id, pages.day(case.received), labels.state(case.state)]
            about += [labels.basis(case.basis)] if case.basis else []
            words = " ".join((case.message.subject or case.message.text)[:400].split())
            text = column(label(words[:80] + "…" * (len(words) > 80)), label(" · ".join(about), "small"), gap=0)
            lines.append(line := row(text, *self._opener(case.id, case.state)))
            line.setStretch(0, 1)
        return self._listing(tr("Their cases"), lines or [label(tr("None on record"), "muted")], len(held.cases))

    def _show_elsewhere(self, customer: Customer, found: tuple[Elsewhere, ...]) -> None:
        if not self.held or self.held.customer != customer:
            return
        clear(self._elsewhere)
        lines = [
            _line(f"{each.id} · {pages.day(each.received)}", *self._opener(each.id, each.state))
            for each in reversed(found[-SHOWN:])
        ]
        if lines:
            why = label(tr("The report lists these without their text, which is another person's data."), "muted")
            self._elsewhere.addWidget(self._listing(tr("Mentions in other people's cases"), [why, *lines], len(found)))

    @staticmethod
    def _listing(title: str, lines: list[Item], total: int) -> QWidget:
        more = [label(tr("Older ones, listed in the report: {count}", count=total - SHOWN), "small")]
        return card(label(title, "heading"), *lines, *(more if total > SHOWN else []))

    def _opener(self, case: str, state: str) -> list[QWidget]:
        place = next((key for key, folder in FOLDERS.items() if state in folder.states), "inbox")
        opener = button(tr("Open {case}", case=case), lambda: self._session.wanted.emit(place, case), "quiet")
        return [opener] if self._session.has_role(*STAFF) else []

    def _remove(self, customer: Customer, detail: str) -> None:
        def removed(_: object) -> None:
            self.notice.tell("good", tr("Removed from the record: {detail}", detail=detail))
            self._session.changed.emit()

        remove = partial(self._workspace.customers.remove, subject=customer.number, detail=detail)
        self._session.ask(self, remove, removed, self.notice.fail)

    def _merge(self, customer: Customer) -> None:
        about = tr(
            "Choose the other record of {name}. All cases, consents and holds move into it. This cannot be undone.",
            name=pages.title_of(customer),
        )
        forms.pick(
            self,
            self._session,
            (tr("Merge records"), about),
            customer.number,
            lambda by, other: self._workspace.customers.merge(by, customer.number, other),
            self.moved.emit,
        )

    def _confirm(self, found: Suggestion) -> None:
        def confirm(by: Person) -> int:
            return self._workspace.customers.contacts.confirm(by, found.customer, found.contact)

        def confirmed(owner: int) -> None:
            self.settled.emit(owner)
            self._session.changed.emit()

        self._session.ask(self, confirm, confirmed, self.notice.fail)

    def _decline(self, found: Suggestion) -> None:
        decline = partial(self._workspace.customers.contacts.decline, subject=found.customer, contact=found.contact)
        self._session.ask(self, decline, lambda _: self._session.changed.emit(), self.notice.fail)

    def _export(self, held: Dossier) -> None:
        identity.export(self, self._session, held, partial(self.notice.tell, "good"))
