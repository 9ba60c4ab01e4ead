"""Second look: the sampled replies that have gone, one at a time, and what the sample has found so far."""

from PySide6.QtWidgets import QApplication

from desktop.window.session import Session
from desktop.window.widgets.case_text import MessageCard, source_of
from desktop.window.widgets.controls import (
    STRETCH,
    Banner,
    button,
    card,
    column,
    delayed,
    field,
    frame,
    label,
    refill,
    row,
    table,
)
from desktop.window.widgets.lists import Line, LineList
from desktop.window.widgets.page import Page
from desktop.window.widgets.texts import MarkedText, legend, marks
from desktop.wording import changes as words
from desktop.wording import labels, moment, tr
from engine.api import quality
from engine.api.quality import Look, LookState, Sample


class SecondLookTab(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._wanted = ""
        self.sample: Sample | None = None
        self.list, self.finding = LineList(tr("Second look"), 3), Banner()
        self.list.empty_text = tr(
            "Nothing waits for you. A sample of the replies that one person released comes here afterwards."
        )
        self.list.picked.connect(self._pick)
        self.message, self.reply = MessageCard(240), MarkedText(tr("Reply"))
        self.note = field(tr("What is wrong"), hint=tr("What is wrong, if anything"))
        self.note.textChanged.connect(self._arm)
        # The second half of a double click must not sign the next reply unread.
        self._pause = delayed(self, QApplication.doubleClickInterval(), self._arm)
        self.fine = button(tr("It was fine"), lambda: self._decide(None), "primary")
        self.problem = button(tr("Record a problem"), lambda: self._decide(self.note.text()), "danger")
        self._about, self._legend = label(role="heading"), row(gap=6)
        self._bar = frame(row(self.note, self.problem, self.fine, margin=12), "bar")
        reply = card(self._about, self.reply, row(self._legend, STRETCH))
        self._case = frame(column(self.finding, self.message, reply, gap=12))
        listing = self.list if session.may(quality.decide) else None
        self.lay_out(self._case, listing=listing, foot=[self._bar])
        self._case.hide()
        self._bar.hide()

    def refresh(self) -> None:
        wanted = self._wanted

        def arrived(sample: Sample) -> None:
            if wanted == self._wanted:
                self._show(sample)

        self.session.ask(self, quality.sample(wanted), arrived, self.notice.fail)

    def _pick(self, case: str) -> None:
        self._wanted = case
        self.notice.hide()
        self._bar.setEnabled(False)  # until the case that the buttons would sign is on screen
        self.refresh()

    def _show(self, sample: Sample) -> None:
        look, view = sample.look, sample.view
        self._bar.setEnabled(True)
        if sample == self.sample:
            return
        if (look.case if look else "") != self.case:
            self.note.clear()
        self.sample = sample
        self.case = self._wanted = look.case if look else ""
        self.list.show_lines([_line(each) for each in sample.looks], self.case)
        self.share = label(words.found_wrong(quality.total(sample.strata)), "strong")
        self.fill([card(self.share, table(words.strata(sample.strata)) if sample.strata else column())])
        self._case.setVisible(bool(look))
        self._bar.setVisible(bool(look and look.state == LookState.WAITING))
        self.finding.hide()
        self._arm()
        if look and view:
            self.message.show_view(view)
            self.reply.show_text(view.text, list(marks(view.parts)))
            sent = tr("{case}, released by {name} at {time}", case=look.case, name=look.drafter, time=look.sent_at)
            self._about.setText(" · ".join(filter(None, (sent, source_of(view)))))
            refill(self._legend, legend(view.parts))
            if look.note:
                self.finding.tell("error", look.note, title=tr("{name} found a problem", name=look.looked_by))

    def _arm(self) -> None:
        """A typed note is never thrown away by the other button."""
        noted = bool(self.note.text().strip())
        self.problem.setEnabled(noted)
        self.fine.setEnabled(not noted and not self._pause.isActive())

    def _decide(self, problem: str | None) -> None:
        case = self.case

        def decided(verdict: LookState) -> None:
            self._wanted = ""
            self._pause.start()
            self.notice.tell("good", f"{case}: {labels.verdict(verdict)}")

        def refused(error: Exception) -> None:
            self.notice.fail(error)
            self.refresh()

        self._bar.setEnabled(False)
        self.session.ask(self, quality.decide(case, problem=problem), decided, refused)


def _line(look: Look) -> Line:
    tag = (tr("Not read yet"), "warning") if look.state == LookState.WAITING else (labels.verdict(look.state), "error")
    return Line(look.case, look.title, moment(look.sent_at), f"{look.case} · {look.drafter}", (tag,))
