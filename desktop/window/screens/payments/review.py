"""The statement beside the proposals for one of its lines. Every act has a key, and leads on to the next line."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from desktop.window.screens.payments.action_bar import ActionBar
from desktop.window.screens.payments.intake import Intake
from desktop.window.screens.payments.matching import Matching
from desktop.window.screens.payments.pane import PaymentPane
from desktop.window.screens.payments.statement import StatementList
from desktop.window.session import Screen, Session
from desktop.window.widgets import controls
from desktop.window.widgets.controls import STRETCH, Banner, button, centred, column, explain, frame, label, row
from desktop.wording import matches, tr
from engine.api import payments
from engine.api.payments import Matched, PaymentPage, PaymentState, PaymentView


class ReviewTab(Screen):
    def __init__(self, session: Session, intake: Intake) -> None:
        super().__init__()
        self._session, self._keeper = session, session.may(payments.match)
        self._reading = self._again = self._returning = False
        self.notice, self.problem, self.bar = Banner("strip"), Banner("strip"), controls.progress_bar(1)
        self.matching = Matching.of(session)
        self.matching.moved.connect(self._show_progress)
        self.matching.ended.connect(self._matched)
        self.intake, self._told = intake, ""
        self.statement, self.pane = StatementList(session), PaymentPane()
        self.statement.listed.connect(self._listed)
        self.statement.moved.connect(self._moved)
        self.statement.failed.connect(self.problem.fail)
        self.acts = ActionBar(session, self.statement, self.pane)
        self._done, self._first = label(role="title"), label(role="muted")
        self._next = button(tr("Go to Posting"), lambda: session.wanted.emit("payments", "posting"))
        self._more = button(tr("Review them"), self._go_on, "primary")
        self._rest = centred(frame(column(self._done, row(self._more, self._next, STRETCH), STRETCH, gap=12)), 380)
        self._detail = controls.stack(self._rest, self.pane)
        split = controls.splitter(self.statement, self._detail, [620, 540])
        self._work, self._blank = frame(column(split, self.acts, gap=0, grow=split)), self._first_steps()
        self._body = controls.stack(self._work, self._blank)
        self.setLayout(column(self.problem, self.notice, self.bar, self._body, gap=0, grow=self._body))
        if self._keeper:
            self.statement.tools.addWidget(self.acts.sure)
            self.statement.tools.addWidget(button(f"{tr('Match again')}   F5", self._match_again, "quiet"))
            controls.shortcut(self, ["F5"], self._match_again)
        self._show_progress()

    @property
    def case(self) -> str:  # type: ignore[override]
        return self.statement.case

    def enter(self, place: str, case: str) -> None:
        self.statement.case, self._returning = case or self.statement.case, not case
        grid = self.statement.grid
        QTimer.singleShot(0, grid, grid.setFocus)  # after a change of theme the new page takes the focus first
        self.refresh()

    def refresh(self) -> None:
        self.statement.refresh()

    def match(self, told: str) -> None:
        """After an import, which `told` sums up."""
        self._told = told
        self.statement.show_filter("review")
        self.matching.start()

    def _first_steps(self) -> QWidget:
        steps = column(label(tr("No payments yet"), "title"), self._first, gap=12)
        if self._keeper:
            invoices = button(tr("Import invoices…"), self.intake.pick_invoices)
            statement = button(tr("Import a statement…"), self.intake.pick_statement, "primary")
            steps.addLayout(row(invoices, statement, STRETCH))
        steps.addStretch(1)
        return centred(frame(steps), 520)

    def _listed(self, listing: PaymentPage) -> None:
        self._body.setCurrentWidget(self._work if listing.counts["all"] else self._blank)
        self._next.setVisible(bool(listing.counts["matched"]))
        self._more.setVisible(bool(self.statement.elsewhere))
        self._done.setText(self.statement.grid.empty_text)
        self._first.setText(self._first_step(listing.invoices))
        if listing.unranked and self.notice.isHidden() and self._keeper and not self.matching.running:
            self._offer_to_go_on(
                tr("{count} line is not matched yet.", "{count} lines are not matched yet.", count=listing.unranked)
            )
        self._read()

    def _go_on(self) -> None:
        self.statement.show_filter(self.statement.elsewhere or "review")
        self.statement.grid.setFocus()

    def _first_step(self, invoices: int) -> str:
        if not self._keeper:
            return tr("Payments appear here once a bookkeeper has imported a bank statement.")
        if invoices:
            return tr(
                "The books hold {count} invoice or bill. Now import a bank statement, or drop it here.",
                "The books hold {count} invoices and bills. Now import a bank statement, or drop it here.",
                count=invoices,
            )
        return tr(
            "First import your invoices from CSV or XLSX, then a bank statement:"
            " camt.053, MT940, OFX, 1C, CSV or XLSX. You can also drop the files here."
        )

    def _offer_to_go_on(self, words: str) -> None:
        self.notice.tell("warning", words, button(tr("Continue"), self._match_again))

    def _moved(self) -> None:
        self.acts.problem.hide()
        self._read()

    def _read(self) -> None:
        """One reading at a time, so that holding an arrow key does not queue one for each line that it passes."""
        self.acts.arm()
        self._again = self._reading
        if not self.case:
            self._detail.setCurrentWidget(self._rest)
        elif not self._reading:
            self._reading = True
            self._session.ask(self, payments.view(self.case), self._show, self._show)

    def _show(self, found: PaymentView | Exception) -> None:
        self._reading = False
        if self._again:
            self._read()
        elif isinstance(found, Exception):
            self.problem.fail(found)
        elif self._returning and found.state == PaymentState.TAKEN_BACK:  # while the person was on another tab
            self.statement.show_case("")
        elif found.id == self.case:
            self._returning = False
            self.problem.hide()
            self.pane.show_view(found)
            self._detail.setCurrentWidget(self.pane)
            self.acts.arm()

    def _match_again(self) -> None:
        self._told = ""
        self.matching.start()

    def _show_progress(self) -> None:
        run = self.matching
        self.bar.setVisible(run.running and bool(run.total))
        if run.running:
            self.bar.setRange(0, max(run.total, 1))
            self.bar.setValue(run.done)
            words = tr("Stopping…") if run.cancel.is_set() else tr("Matching payments to invoices…")
            if (words := f"{self._told} {words}".strip()) != self.notice.text() or self.notice.isHidden():
                self.notice.tell("info", words, button(tr("Stop"), run.stop))  # once, or the button would slip a click

    def _matched(self, outcome: Matched | Exception) -> None:
        self.bar.hide()
        close = button(tr("Close"), self.notice.hide, "quiet")
        if isinstance(outcome, Exception):
            self.notice.tell("error", explain(outcome), close)
        elif self.matching.cancel.is_set():
            self._offer_to_go_on(tr("Matching is stopped. What was decided stays."))
        else:
            counts, words = outcome.counts, [self._told]
            if counts:
                automatic, review = counts.get(PaymentState.AUTO_MATCHED, 0), counts.get(PaymentState.NEEDS_REVIEW, 0)
                tally = tr(
                    "Matched automatically: {automatic}. To review: {review}.", automatic=automatic, review=review
                )
                words.append(tally)
            if outcome.sure:
                words.append(tr("Sure proposals: {count}. Press F4 to confirm them at once.", count=outcome.sure))
            if outcome.supported:
                words.append(matches.supported(outcome.supported))
            elif outcome.choice and outcome.choice.withdrawn:
                words.append(matches.chosen(outcome.choice))
            elif counts and not outcome.automatic:
                words.append(tr("Automatic matching is off; an admin switches it on under Automation."))
            if outcome.stale:
                words.append(matches.stale(outcome.stale))
            self.notice.tell("warning" if outcome.stale else "good", " ".join(words).strip(), close)
