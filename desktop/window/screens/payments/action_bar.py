"""What a person does with the open payment. Each button shows its key."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from desktop.window.screens.payments.accounts import BookDialog
from desktop.window.screens.payments.confirming import ConfirmDialog
from desktop.window.screens.payments.pane import PaymentPane
from desktop.window.screens.payments.rules import RuleDialog
from desktop.window.screens.payments.split import SplitDialog
from desktop.window.screens.payments.statement import StatementList
from desktop.window.screens.payments.stopwatch import Stopwatch
from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button, column, field, label, row, shortcut
from desktop.window.widgets.forms import Form
from desktop.wording import N_, tr
from desktop.wording import booking as booking_words
from engine.api import booking, payments
from engine.api.booking import Confirmed, Rule, SureLine, Terms
from engine.api.calls import Request
from engine.api.payments import Match, PaymentState, PaymentView

Ended = Callable[[Exception | None], object]
Decision = Request[PaymentView]
NUMBERED = 9
T = TypeVar("T")


class ActionBar(QFrame):
    def __init__(self, session: Session, statement: StatementList, pane: PaymentPane) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self._session, self._statement, self._pane, self._sending = session, statement, pane, False
        # For each decision, what was before it and its revision; or a whole list that was confirmed.
        self._done: list[tuple[PaymentView, int] | Confirmed] = []
        self.stopwatch, self.problem, self.last = Stopwatch(pane), Banner(), label(role="small")
        self.accept = self._act(tr("Accept"), "Enter", self._accept, "primary")
        self.book = self._act(tr("To an account"), "F6", self._book)
        self.rule = self._act(tr("Make a rule"), "F7", self._make_rule, "quiet")
        self.sure = self._act(tr("Confirm the sure ones"), "F4", self._offer_sure)
        self.split = self._act(tr("Split"), "F2", lambda: self._edit(self._pane.match))
        self.search = self._act(tr("Find"), "Ctrl+F", lambda: self._edit(None))
        self.skip = self._act(tr("Skip"), "↓", lambda: statement.step(1))
        self.aside = self._act(tr("Set aside"), "Del", self._set_aside)
        self.reopen = self._act(tr("Back to review"), "Backspace", self._reopen)
        self.reverse = button(tr("Reverse…"), self._reverse)
        self.why = self._act(tr("Why?"), "F3", self._explain, "quiet")
        self.undo = self._act(tr("Undo"), "Ctrl+Z", self._undo, "quiet")
        statement.grid.opened.connect(self.accept.click)
        for place in range(NUMBERED):
            shortcut(self, [str(place + 1)], partial(pane.choose, place))
        acts = row(
            self.accept, self.book, self.split, self.search, self.skip, self.aside, self.reopen, self.reverse, gap=6
        )
        acts.addStretch(1)
        acts.addWidget(self.why)
        keys = label(tr("1–5 choose a proposal  ·  ↑ ↓ lines  ·  ← → lists"), "small", wrap=False)
        self.last.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        foot = row(keys, self.last, self.rule, self.undo, shares=(0, 1))
        self.setLayout(column(self.problem, acts, foot, gap=4, margin=8))
        self.arm()

    def arm(self) -> None:
        view, may = self._pane.view if self._statement.case else None, self._session.may
        actions = view.actions if view else frozenset()
        may_match = may(payments.accept) and "accept_match" in actions
        shown = {
            self.accept: may_match and view and view.state != PaymentState.MATCHED,
            self.book: may_match,
            self.rule: may(booking.add_rule)
            and view
            and not view.target.shares
            and view.state != PaymentState.TAKEN_BACK,
            self.split: may_match,
            self.search: may_match,
            self.skip: view and view.state in payments.OPEN,
            self.aside: may(payments.set_aside) and "set_aside" in actions,
            self.reopen: may(payments.unmatch) and "unmatch" in actions,
            self.reverse: may(payments.reverse) and "reverse" in actions,
            self.why: view,
            self.undo: may(payments.accept),
        }
        for each, visible in shown.items():
            each.setVisible(bool(visible))
        self.accept.setText(f"{tr('Confirm') if view and view.match else tr('Accept')}   Enter")
        self.accept.setEnabled(bool(shown[self.accept] and self._pane.match))
        self.undo.setEnabled(bool(self._done))
        self.stopwatch.follow(self._statement.case if may_match else "")

    def _act(self, text: str, key: str, act: Callable[[], object], role: str = "") -> QPushButton:
        made = button(f"{text}   {key}", act, role)
        made.setAccessibleName(text)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the list
        if key not in ("Enter", "↓"):  # the list's own
            shortcut(made, [key], made.click)
        return made

    def _ready(self) -> PaymentView | None:
        """The payment on show, unless the list has moved on: a key never acts on what nobody has seen."""
        view = self._pane.view
        return (
            view if view and view.id == self._statement.case and not (self._sending or self._statement.busy) else None
        )

    def _accept(self) -> None:
        if (view := self._ready()) and (match := self._pane.match):
            if match.worth is None and view.currency_of(match) != view.movement.currency:
                self._edit(match)
            else:
                self._match(view, match)

    def _edit(self, match: Match | None) -> None:
        if view := self._ready():
            SplitDialog(self, self._session, view, match or Match(), partial(self._match, view)).ask()

    def _book(self) -> None:
        if view := self._ready():
            BookDialog(self, self._session, view, self._pane.match or Match(), partial(self._match, view)).ask()

    def _make_rule(self) -> None:
        def show(terms: Terms) -> None:
            RuleDialog(self, self._session, Rule(number=0, terms=terms))

        if view := self._ready():
            self._ask(booking.rule_like(view.id), show)

    def _offer_sure(self) -> None:
        def show(lines: list[SureLine]) -> None:
            if lines:
                ConfirmDialog(self, self._session, lines, confirmed)
            else:
                self.problem.tell("info", tr("No proposal is sure enough to confirm with others."))

        def confirmed(outcome: Confirmed) -> None:
            self._done += [outcome] if outcome.done else []
            self.last.setText(booking_words.confirmed(outcome))
            self._statement.show_case("" if self._statement.case in outcome.done else self._statement.case)
            self._statement.grid.setFocus()

        if not self._sending:
            self._ask(booking.sure(), show)

    def _ask(self, call: Request[T], done: Callable[[T], object]) -> None:
        """No other key acts until it is answered."""

        def answered(then: Callable[[Any], object], outcome: object) -> None:
            self._sending = False
            then(outcome)

        self._sending = True
        self.problem.hide()
        self._session.ask(self, call, partial(answered, done), partial(answered, self.problem.fail))

    def _match(self, view: PaymentView, match: Match, ended: Ended | None = None) -> None:
        self._decide(view, partial(payments.accept, view.id, match), N_("{case} is matched."), ended)

    def _set_aside(self) -> None:
        if view := self._ready():
            self._decide(view, partial(payments.set_aside, view.id), N_("{case} is set aside."))

    def _reopen(self) -> None:
        if view := self._ready():
            self._decide(view, partial(payments.unmatch, view.id), N_("{case} is back in review."))

    def _decide(self, view: PaymentView, act: Callable[..., Decision], words: str, ended: Ended | None = None) -> None:
        def decided(after: PaymentView) -> None:
            self.stopwatch.forget(view.id)
            self._done.append((view, after.revision))
            self.last.setText(tr(words, case=view.id))
            self._statement.move_on(view.id)

        self._send(act(view.revision, self.stopwatch.seconds(view.id)), decided, ended)

    def _undo(self) -> None:
        if self._sending or not self._done:
            return
        if isinstance(last := self._done.pop(), Confirmed):
            self._ask(booking.undo(last.done), self._undone_together)
            return
        before, seen = last

        def undone(after: PaymentView) -> None:
            for at, each in enumerate(self._done):  # the decision before it can now be taken back in turn
                if isinstance(each, Confirmed):
                    if each.done.get(before.id) == before.revision:
                        each.done[before.id] = after.revision
                elif (each[0].id, each[1]) == (before.id, before.revision):
                    self._done[at] = each[0], after.revision
            self.last.setText(tr("Undone for {case}.", case=before.id))
            self._statement.show_case(before.id)

        release = payments.set_aside if before.state == PaymentState.SET_ASIDE else payments.unmatch
        self._send(payments.accept(before.id, before.match, seen) if before.match else release(before.id, seen), undone)

    def _undone_together(self, outcome: Confirmed) -> None:
        self.last.setText(
            f"{tr('Back in review: {count}.', count=len(outcome.done))} {booking_words.left(outcome)}".strip()
        )
        self._statement.refresh()

    def _send(self, call: Decision, done: Callable[[PaymentView], object], ended: Ended | None = None) -> None:
        def answered(outcome: PaymentView | Exception) -> None:
            self._sending = False
            if ended:
                ended(outcome if isinstance(outcome, Exception) else None)
            if not isinstance(outcome, Exception):
                done(outcome)
                self._statement.grid.setFocus()
                return
            if not ended:
                self.problem.fail(outcome)
            self._statement.refresh()

        self._sending = True
        self.problem.hide()
        self._session.ask(self, call, answered, answered)

    def _reverse(self) -> None:
        if not (view := self._ready()):
            return
        reason = field(tr("Reason"))
        about = tr("An opposite entry goes to an approver. Once it is signed, the payment comes back to review.")
        form = Form(self, self._session, tr("Reverse payment {case}", case=view.id), about, reason)
        form.ask(
            tr("Prepare the reversal"),
            lambda: payments.reverse(view.id, reason.text()),
            lambda _: self._session.wanted.emit("payments", "posting"),
        )

    def _explain(self) -> None:
        self._session.wanted.emit("audit", f"why/{self._statement.case}")
