"""What a person does with the open payment. Each button shows its key."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from desktop.window.screens.payments.pane import PaymentPane, in_other_currency
from desktop.window.screens.payments.split import SplitDialog
from desktop.window.screens.payments.statement import Statement
from desktop.window.screens.payments.stopwatch import Stopwatch
from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button, column, field, label, row, shortcut
from desktop.window.widgets.forms import Form
from desktop.wording.i18n import tr
from engine.base.person import Person, Role
from engine.payments.records import Match
from engine.payments.views import PaymentView

Ended = Callable[[Exception | None], object]
NUMBERED = 9


@dataclass(frozen=True)
class Done:
    """A decision as it can be taken back: the payment before it, and the revision that it made."""

    before: PaymentView
    revision: int


class Acts(QFrame):
    def __init__(self, session: Session, statement: Statement, pane: PaymentPane) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self._session, self._payments = session, session.workspace.payments
        self._statement, self._pane, self._sending = statement, pane, False
        self._done: list[Done] = []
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
        foot = row(keys, self.last, self.undo)
        foot.setStretch(1, 1)
        self.setLayout(column(self.problem, acts, foot, gap=4, margin=8))
        self.arm()

    def arm(self) -> None:
        view, keeper = self._pane.view if self._statement.case else None, self._session.has_role(Role.BOOKKEEPER)
        actions = view.actions if view else frozenset()
        may_match = keeper and "accept_match" in actions
        shown = {
            self.accept: may_match and view and view.state != "matched",
            self.split: may_match,
            self.search: may_match,
            self.skip: view,
            self.aside: keeper and "set_aside" in actions,
            self.reopen: "unmatch" in actions and self._session.has_role(Role.BOOKKEEPER, Role.APPROVER),
            self.reverse: keeper and "reverse" in actions,
            self.why: view,
            self.undo: keeper,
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
            if match.worth is None and in_other_currency(view, match):
                self._edit(match)
            else:
                self._match(view, match)

    def _edit(self, match: Match | None) -> None:
        if view := self._ready():
            SplitDialog(self, self._session, view, match or Match(), partial(self._match, view)).ask()

    def _match(self, view: PaymentView, match: Match, ended: Ended | None = None) -> None:
        accept = partial(self._payments.accept, case_id=view.id, match=match)
        self._decide(view, accept, tr("{case} is matched.", case=view.id), ended)

    def _set_aside(self) -> None:
        if view := self._ready():
            self._decide(
                view, partial(self._payments.set_aside, case_id=view.id), tr("{case} is set aside.", case=view.id)
            )

    def _reopen(self) -> None:
        if view := self._ready():
            words = tr("{case} is back in review.", case=view.id)
            self._decide(view, partial(self._payments.unmatch, case_id=view.id), words)

    def _decide(
        self, view: PaymentView, act: Callable[..., PaymentView], words: str, ended: Ended | None = None
    ) -> None:
        seconds = self.stopwatch.seconds(view.id)

        def decided(after: PaymentView) -> None:
            self.stopwatch.forget(view.id)
            self._done.append(Done(view, after.revision))
            self.last.setText(words)
            self._statement.move_on(view.id)

        self._send(lambda by: act(by, revision=view.revision, seconds=seconds), decided, ended)

    def _undo(self) -> None:
        if self._sending or not self._done:
            return
        done, payments = self._done.pop(), self._payments
        before = done.before

        def take_back(by: Person) -> PaymentView:
            if before.match:
                return payments.accept(by, before.id, before.match, done.revision)
            return (payments.set_aside if before.state == "set_aside" else payments.unmatch)(
                by, before.id, done.revision
            )

        def undone(after: PaymentView) -> None:
            earlier = (before.id, before.revision)  # the decision before it can now be taken back in turn
            self._done = [
                Done(each.before, after.revision) if (each.before.id, each.revision) == earlier else each
                for each in self._done
            ]
            self.last.setText(tr("Undone for {case}.", case=before.id))
            self._statement.show_case(before.id)

        self._send(take_back, undone)

    def _send(
        self, call: Callable[[Person], PaymentView], done: Callable[[PaymentView], object], ended: Ended | None = None
    ) -> None:
        def answered(outcome: PaymentView | Exception) -> None:
            self._sending = False
            if ended:
                ended(outcome if isinstance(outcome, Exception) else None)
            if not isinstance(outcome, Exception):
                done(outcome)
                self._statement.grid.setFocus()
            elif not ended:
                self.problem.fail(outcome)
            self._session.changed.emit()

        self._sending = True
        self.problem.hide()
        self._session.ask(self, call, answered, answered)

    def _reverse(self) -> None:
        if not (view := self._ready()):
            return
        reason, batches = field(tr("Reason")), self._session.workspace.batches
        about = tr("An opposite entry goes to an approver. Once it is signed, the payment comes back to review.")
        form = Form(self, self._session, tr("Reverse payment {case}", case=view.id), about, reason)
        form.ask(
            tr("Prepare the reversal"),
            lambda: partial(batches.reverse, payment_id=view.id, reason=reason.text()),
            lambda _: self._session.wanted.emit("payments", "posting"),
        )

    def _explain(self) -> None:
        self._session.wanted.emit("audit", f"why/{self._statement.case}")
