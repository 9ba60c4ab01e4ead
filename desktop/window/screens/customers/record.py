"""One customer: details, consents, cases, and the cases of others that mention them."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from desktop.window.screens.customers import forms, identity
from desktop.window.screens.customers.erasing import ErasureControls
from desktop.window.screens.customers.forms import line
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, Item, button, card, clear, column, label, row, scrolling
from desktop.window.widgets.folders import FOLDERS
from desktop.wording import N_, day, labels, tr
from desktop.wording import customers as words
from engine.api import customers, replies
from engine.api.customers import Customer, Dossier, Elsewhere, Suggestion

SHOWN = 30  # of each list; the report has them all
REQUESTS = {
    "data_access": N_("Export their data"),
    "data_erase": N_("Erase this customer…"),
    "data_stop": N_("Record withdrawal"),
}


class Record(QWidget):
    moved = Signal(object)  # to this Customer, by a merge or a split
    settled = Signal(int)  # a suggested contact was confirmed for this customer

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.held: Dossier | None = None
        self.notice, self.erasure = Banner(), ErasureControls(session)
        self._top, self._cards, self._elsewhere = column(gap=6), column(gap=12), column()
        lines = column(self._top, self.notice, self._cards, self._elsewhere, self.erasure, STRETCH, gap=12, margin=20)
        self.setLayout(column(scrolling(lines)))

    def show_dossier(self, held: Dossier) -> None:
        before, self.held, customer = self.held, held, held.customer
        if before and before.but(made_at=held.made_at) == held:
            return  # rebuilding would take the focus from a button
        if not before and self._session.may(customers.holds, customers.erase):  # `forget` comes between two customers
            self.erasure.show_customer(customer.number)
            self.erasure.show()
        for layout in (self._top, self._cards, self._elsewhere):
            clear(layout)
        buttons = [button(tr("Export their data"), partial(self.meet, "data_access"))]
        if self._session.may(customers.merge, customers.split):
            buttons.append(button(tr("Merge records"), partial(self._merge, customer)))
            if customer.can_be_split:
                split = partial(forms.split, self, self._session, held, self.moved.emit)
                buttons.append(button(tr("Split…"), split))
        self._top.addWidget(label(words.title_of(customer), "title", selectable=True))
        self._top.addLayout(line(tr("Customer {number}", number=customer.number), "", *buttons))
        cards = [identity.suggested(held, self._confirm, self._decline)] if held.suggestions else []
        cards += [self._details(held), self._consents(held), self._cases(held)]
        cards += [identity.writers(self, self._session, held)] if held.sources else []
        for each in cards:
            self._cards.addWidget(each)
        show = partial(self._show_elsewhere, customer)
        self._session.ask(self, customers.elsewhere(customer.number), show, self.notice.fail)

    def meet(self, request: str) -> None:
        """Begins what the customer asked for. Each of these asks before it acts."""
        if not self.held:
            return
        if request == "data_access":
            identity.export(self, self._session, self.held, self.notice)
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
            removable = detail in (*customer.registered, *customer.contacts)
            remove = [button(tr("Remove"), partial(self._remove, customer, detail), "quiet")] if removable else []
            lines.append(line(detail, "", *remove))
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
        for each in reversed(held.consents[-SHOWN:]):
            more = " · ".join(filter(None, (each.purpose, each.evidence, each.recorded_by)))
            lines.append(line(f"{day(each.day)} · {words.consent_words(each)}", more))
        head = row(label(tr("Consents"), "heading", wrap=False), STRETCH, *buttons)
        made = card(head, *(lines or [label(tr("None on record"), "muted")]))
        if customer.withdrawn:
            stopped.tell("error", tr("No reply is drafted or sent until they consent again."))
        return made

    def _cases(self, held: Dossier) -> QWidget:
        lines: list[Item] = []
        for case in reversed(held.cases[-SHOWN:]):
            about = [case.id, day(case.received), labels.state(case.state)]
            about += [labels.basis(case.basis)] if case.basis else []
            text = " ".join((case.message.subject or case.message.text)[:400].split())
            start = text[:80] + "…" * (len(text) > 80)
            lines.append(line(start, " · ".join(about), *self._opener(case.id, case.state)))
        return self._listing(tr("Their cases"), lines or [label(tr("None on record"), "muted")], len(held.cases))

    def _show_elsewhere(self, customer: Customer, found: tuple[Elsewhere, ...]) -> None:
        if not self.held or self.held.customer != customer:
            return
        clear(self._elsewhere)
        lines = [
            line(f"{each.id} · {day(each.received)}", "", *self._opener(each.id, each.state))
            for each in reversed(found[-SHOWN:])
        ]
        if lines:
            why = label(tr("The report lists these without their text, which is another person's data."), "muted")
            self._elsewhere.addWidget(self._listing(tr("Mentions in other people's cases"), [why, *lines], len(found)))

    @staticmethod
    def _listing(title: str, lines: list[Item], total: int) -> QWidget:
        older = N_("{count} older one is listed in the report.", "{count} older ones are listed in the report.")
        more = [label(tr(older, count=total - SHOWN), "small")] if total > SHOWN else []
        return card(label(title, "heading"), *lines, *more)

    def _opener(self, case: str, state: str) -> list[QPushButton]:
        place = next((key for key, folder in FOLDERS.items() if state in folder.states), "inbox")
        opener = button(tr("Open {case}", case=case), lambda: self._session.wanted.emit(place, case), "quiet")
        return [opener] if self._session.may(replies.view) else []

    def _remove(self, customer: Customer, detail: str) -> None:
        removed = tr("Removed from the record: {detail}", detail=detail)
        remove = customers.remove(customer.number, detail)
        self._session.ask(self, remove, lambda _: self.notice.tell("good", removed), self.notice.fail)

    def _merge(self, customer: Customer) -> None:
        about = tr(
            "Choose the other record of {name}. All cases, consents and holds move into it. This cannot be undone.",
            name=words.title_of(customer),
        )
        merge = partial(customers.merge, customer.number)
        forms.pick(self, self._session, tr("Merge records"), about, customer.number, merge, self.moved.emit)

    def _confirm(self, found: Suggestion) -> None:
        self._session.ask(self, customers.confirm(found.customer, found.contact), self.settled.emit, self.notice.fail)

    def _decline(self, found: Suggestion) -> None:
        self._session.ask(self, customers.decline(found.customer, found.contact), lambda _: None, self.notice.fail)
