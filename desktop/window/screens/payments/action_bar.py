"""What a person does with the open payment. Each button shows its key."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from desktop.window.screens.payments.pane import PaymentPane
from desktop.window.screens.payments.split import SplitDialog
from desktop.window.screens.payments.statement import StatementList
from desktop.window.screens.payments.stopwatch import Stopwatch
from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button, column, field, label, row, shortcut
from desktop.window.widgets.forms import Form
from desktop.wording import N_, tr
from engine.api import payments
from engine.api.calls import Request
from engine.api.payments import Match, PaymentState, PaymentView

Ended = Callable[[Exception | None], object]
Decision = Request[PaymentView]
NUMBERED = 9


class ActionBar(QFrame):
    def __init__(self, session: Session, statement: StatementList, pane: PaymentPane) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self._session, self._statement, self._pane, self._sending = session, statement, pane, False
        self._done: list[tuple[PaymentView, int]] = []  # for each decision, what was before it and its revision
        self.stopwatch, self.problem, self.last = Stopwatch(pane), Banner(), label(role="small")
        self.accept = self._act(tr("Accept"), "Enter", self._accept, "primary")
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
        acts = row(self.accept, self.split, self.search, self.skip, self.aside, self.reopen, self.reverse, gap=6)
        acts.addStretch(1)
        acts.addWidget(self.why)
        keys = label(tr("1–5 choose a proposal  ·  ↑ ↓ lines  ·  ← → lists"), "small", wrap=False)
        self.last.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        foot = row(keys, self.last, self.undo, shares=(0, 1))
        self.setLayout(column(self.problem, acts, foot, gap=4, margin=8))
        self.arm()

    def arm(self) -> None:
        view, may = self._pane.view if self._statement.case else None, self._session.may
        actions = view.actions if view else frozenset()
        may_match = may(payments.accept) and "accept_match" in actions
        shown = {
            self.accept: may_match and view and view.state != PaymentState.MATCHED,
            self.split: may_match,
            self.search: may_match,
            self.skip: view,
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
        before, seen = self._done.pop()

        def undone(after: PaymentView) -> None:
            earlier = (before.id, before.revision)  # the decision before it can now be taken back in turn
            self._done = [(was, after.revision if (was.id, made) == earlier else made) for was, made in self._done]
            self.last.setText(tr("Undone for {case}.", case=before.id))
            self._statement.show_case(before.id)

        release = payments.set_aside if before.state == PaymentState.SET_ASIDE else payments.unmatch
        self._send(payments.accept(before.id, before.match, seen) if before.match else release(before.id, seen), undone)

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
