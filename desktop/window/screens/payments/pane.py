"""One payment: what the bank said, why it stands where it does, and the proposals for it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QRadioButton, QWidget

from desktop.window.widgets.controls import STRETCH, Banner, chip, clear, column, label, repolish, row, scrolling
from desktop.wording import day, matches, money, payments, tr
from engine.api.payments import BOOKED, OPEN, Match, PaymentState, PaymentView, Proposal, left_over, titled, vat_in

SCORES = ("low_score", "small_margin", "no_threshold")  # said only where there is no plainer reason
LONGEST = 600  # characters of a name or a reference; Qt lays out longer unbroken text too slowly


def settled(view: PaymentView, match: Match) -> list[tuple[str, str]]:
    """Where each part of the payment goes, in words and as an amount."""
    movement, currency, lines = view.movement, view.currency_of(match), []
    for share in match.shares:
        item = view.items[share.document]
        words = tr("{number} of {day}", number=item.number, day=day(item.date))
        if item.party != match.party:
            words += f", {item.party}"
        amount = money(share.amount, item.currency)
        if share.amount != item.open and view.state not in BOOKED:
            amount = tr("{part} of {whole}", part=amount, whole=money(item.open, item.currency))
        lines.append((words, amount))
    if match.fee:
        lines.append((tr("Bank fee"), money(match.fee, currency)))
    if match.worth:
        title = tr("Worth in the invoices' currency") if match.shares else tr("Sum on the other account")
        lines.append((title, money(match.worth, currency)))
        lines.append((payments.implied_rate(movement, match.worth, currency), ""))
    if (match.worth or currency == movement.currency) and (left := left_over(movement, match)):
        place, tax = (
            titled(match.account, view.accounts[match.account])
            if match.account
            else payments.rest_goes_to(match.party, movement.amount),
            vat_in(left, match),
        )
        lines.append((place, money(left - tax, currency)))
        lines += [(payments.vat(match.vat_rate), money(tax, currency))] if match.vat_rate else []
    return lines


class MatchCard(QFrame):
    clicked = Signal()

    def __init__(self, title: str, corner: str, lines: list[tuple[str, str]], why: str, key: str = "") -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.mark = QRadioButton(key)
        self.mark.setAutoExclusive(False)
        self.mark.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.mark.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        head = row(self.mark, label(title, "strong"), label(corner, "small", wrap=False), shares=(0, 1))
        body = column(head, gap=3, margin=10)
        for words, amount in lines:
            body.addLayout(row(label(words), label(amount, wrap=False), wide_first=True))
        if why:
            body.addWidget(label(why, "small"))
        self.setLayout(body)
        self.mark.setVisible(bool(key))
        self.setAccessibleName(". ".join(filter(None, (title, corner, *map(" ".join, lines), why))))

    def choose(self, chosen: bool) -> None:
        self.mark.setChecked(chosen)
        self.setProperty("chosen", chosen)
        repolish(self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()


class PaymentPane(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.view: PaymentView | None = None
        self.cards: list[MatchCard] = []
        self._chosen = 0
        self.amount, self.about = label(role="title", selectable=True), label(role="small", selectable=True)
        self.payer, self.reference = label(role="strong", selectable=True), label(selectable=True)
        self.standing, self._state, self._cards = Banner(), row(), column(gap=6)
        top = row(self.amount, self._state, wide_first=True)
        head = column(top, self.payer, self.reference, self.about, gap=2)
        self._page = scrolling(column(head, self.standing, self._cards, STRETCH, gap=10, margin=14))
        self.setLayout(column(self._page))

    @property
    def match(self) -> Match | None:
        """The one that it has, else the chosen proposal's."""
        if not self.view:
            return None
        return self.view.match or (self.view.proposals[self._chosen].match if self.view.proposals else None)

    def choose(self, place: int) -> None:
        if self.view and not self.view.match and place < len(self.cards):
            self._chosen = place
            for at, each in enumerate(self.cards):
                each.choose(at == place)
            if place:
                self._page.ensureWidgetVisible(self.cards[place], 0, 8)
            else:
                self._page.verticalScrollBar().setValue(0)

    def show_view(self, view: PaymentView) -> None:
        if view == self.view:  # a refresh must not take back the person's choice
            return
        before = self.match if self.view and self.view.id == view.id else None
        self.view, self._chosen, movement = view, 0, view.movement
        self.amount.setText(money(movement.amount, movement.currency))
        self.payer.setText(movement.counterparty[:LONGEST] or tr("The statement gives no name"))
        self.reference.setText(movement.reference[:LONGEST] or tr("No reference"))
        self.about.setText("  ·  ".join(filter(None, (view.id, day(movement.date), movement.bank_account[:60]))))
        clear(self._state)
        self._state.addWidget(chip(*payments.standing(view.state)), alignment=Qt.AlignmentFlag.AlignVCenter)
        self._tell_standing(view)
        clear(self._cards)
        if view.match:
            reasons = (matches.why(each) for each in view.payment.ranking.proposals if each.match == view.match)
            title = view.match.party or tr("Where the money goes")
            self.cards = [MatchCard(title, "", settled(view, view.match), next(reasons, ""))]
        else:
            self.cards = [self._card(view, at, each) for at, each in enumerate(view.proposals)]
        for each in self.cards:
            self._cards.addWidget(each)
        if not self.cards and view.state in OPEN:
            hint = tr("No proposal. Find its invoice or bill, or book it to an account.")
            self._cards.addWidget(label(hint, "muted"))
        self._page.verticalScrollBar().setValue(0)
        self.choose(next((at for at, each in enumerate(view.proposals) if each.match == before), 0))

    def _card(self, view: PaymentView, place: int, proposal: Proposal) -> MatchCard:
        score = "" if proposal.basis else tr("fit {score} of 100", score=round(100 * proposal.score))
        lines, why = settled(view, proposal.match), matches.why(proposal)
        made = MatchCard(proposal.match.party or tr("Book to an account"), score, lines, why, str(place + 1))
        made.clicked.connect(lambda: self.choose(place))
        return made

    def _tell_standing(self, view: PaymentView) -> None:
        self.standing.hide()
        if view.sure:
            self.standing.tell("good", tr("Nothing speaks against the first proposal."))
        elif view.state == PaymentState.NEEDS_REVIEW and view.reasons:
            telling = [code for code in view.reasons if code not in SCORES] or view.reasons
            self.standing.tell("warning", " ".join(map(payments.reason, telling)))
        elif view.match:
            by = view.matched_by
            words = tr("Matched by {name}.", name=by) if by else tr("Matched automatically.")
            if view.state in BOOKED:
                words += " " + tr("Posted in batch {batch}. To change it, reverse it.", batch=view.payment.batch)
            self.standing.tell("plain", words)
        elif view.state == PaymentState.SET_ASIDE:
            why = " ".join(map(payments.reason, view.reasons)) or view.payment.note
            self.standing.tell("plain", f"{tr('This line will not be posted.')} {why}")
        elif view.state == PaymentState.TAKEN_BACK:
            self.standing.tell("plain", tr("This line was taken back with its statement, and no longer counts."))
