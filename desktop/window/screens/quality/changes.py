"""Changes: each new model, knowledge base or policy, with its trial, its share of cases and its way back."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from desktop.window.screens.quality.golden import GoldenCard
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, button, card, chip, frame, label, row, table
from desktop.window.widgets.lists import Line, LineList
from desktop.window.widgets.page import Page
from desktop.window.widgets.texts import MarkedText, marked
from desktop.wording import changes as words
from desktop.wording import moment, number, tr
from desktop.wording.evaluation import grade_words, size
from engine.api import quality
from engine.api.calls import Request
from engine.api.quality import Change, ChangesPage, ChangeView, GoldenSet, State, Trial

GOLDEN = "golden"  # the key of the list's first line
SHOWN, LINES = 20, 2000
TONES = {State.PROPOSED: "warning", State.ROLLING: "info", State.COMPLETE: "good"}


class ChangesTab(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown = SHOWN
        self._wanted: str | None = None
        self.page: ChangesPage | None = None
        self.list, self.golden = LineList(tr("Changes"), 3), GoldenCard(session, self.runner)
        self.list.picked.connect(self._pick)
        self.lay_out(self.golden, listing=self.list)

    def refresh(self) -> None:
        wanted = self._wanted

        def arrived(page: ChangesPage) -> None:
            if wanted == self._wanted and page != self.page:
                self._show(page)

        self.session.ask(self, quality.changes_page("" if wanted == GOLDEN else wanted), arrived, self.notice.fail)

    def _pick(self, key: str) -> None:
        self._wanted, self._shown = key, SHOWN
        self.notice.hide()
        self.refresh()

    def _show(self, page: ChangesPage) -> None:
        self.page, self._wanted = page, page.view.change.id if page.view else GOLDEN
        about = size(page.golden) if page.golden else tr("Not loaded yet")
        self.list.show_lines([Line(GOLDEN, tr("Golden set"), "", about), *map(_line, page.changes)], self._wanted)
        self.golden.show_set(page.golden, sample=page.sample)
        self.golden.setVisible(not page.view)
        self.fill(self._parts(page.view, page.golden) if page.view else ())

    def _parts(self, view: ChangeView, golden: GoldenSet | None) -> Iterator[QWidget]:
        change = view.change
        state = chip(words.state(change), TONES.get(change.state, "plain"))
        yield frame(row(label(words.title(change), "title", wrap=False), STRETCH, state))
        yield card(label(words.next_step(view) or _about(change)), row(*self._buttons(view), STRETCH))
        if change.started:
            yield card(label(tr("How cases fare"), "strong"), table(words.fares(view.old, view.new)))
        yield card(label(tr("What changes"), "strong"), _differences(view))
        if trial := view.trial:
            counts = [(grade_words(g), number(trial.before[g]), number(trial.after[g])) for g in quality.GRADES]
            head = "", tr("Without it"), tr("With the change")
            yield card(label(tr("Trial on the golden set"), "strong"), table([head, *counts]))
            texts = {item.name: item.text for item in golden.items} if golden and golden.sha256 == trial.golden else {}
            yield from self._compared(view, trial, texts)

    def _buttons(self, view: ChangeView) -> Iterator[QWidget]:
        change = view.change
        if not view.mine:
            if change.open:
                yield label(tr("Only an admin takes this change further."), "muted", wrap=False)
            return
        if view.to_try:
            start = partial(self.runner.start, quality.try_change(change.id), lambda _: None)
            yield button(tr("Try on the golden set"), start, "primary")
        elif stage := view.stage:
            text = tr("Go live for all new cases") if stage == 100 else tr("Go live for {percent}%", percent=stage)
            means = tr("This version will draft {percent}% of new cases. You can roll it back.", percent=stage)
            yield self._signed(text, means, quality.advance(change.id, stage), "primary")
        if view.reversible:
            text = tr("Withdraw the change") if change.state == State.PROPOSED else tr("Roll back")
            after = tr(
                "New cases will get what was live before this change. Cases already started keep their versions."
            )
            yield self._signed(text, after, quality.roll_back(change.id, change.percent), "danger")

    def _compared(self, view: ChangeView, trial: Trial, texts: dict[str, str]) -> Iterator[QWidget]:
        change = view.change
        for heading, items in words.groups(trial):
            yield label(heading, "strong")
            for item in items[: self._shown]:
                ends: list[QWidget] = []
                if who := change.accepted.get(item.name):
                    ends = [chip(tr("Accepted by {name}", name=who), "plain")]
                elif item.name in view.unaccepted and view.mine and change.open and not view.void:
                    accept = quality.accept_regressions(change.id, [item.name], seen=trial.at)
                    ends = [button(tr("Accept this regression"), partial(self._act, accept))]
                    ends[0].setAccessibleDescription(item.name)
                yield _item(item, texts.get(item.name, ""), ends)
            if len(items) > self._shown:
                yield button(tr("Show more of them"), self._more, "quiet")

    def _more(self) -> None:
        self._shown += SHOWN
        if self.page:
            self._show(self.page)

    def _signed(self, title: str, text: str, request: Request[Any], role: str) -> QWidget:
        """Signed away from the button, which is the next stage's a moment later: no double click takes two steps."""
        confirm = partial(self.notice.confirm, text, tr("Sign this step"), partial(self._act, request), title)
        return button(title, confirm, role)

    def _act(self, request: Request[Any]) -> None:
        self.list.setFocus()  # the pressed button is about to go, and the page would scroll to the next one
        self.notice.hide()
        self.session.ask(self, request, lambda _: None, self.notice.fail)


def _about(change: Change) -> str:
    return f"{change.id} · {change.by} · {moment(change.at)}"


def _line(change: Change) -> Line:
    tag = words.state(change), TONES.get(change.state, "plain")
    return Line(change.id, words.title(change), moment(change.at), f"{change.id} · {change.by}", (tag,))


def _differences(view: ChangeView) -> MarkedText:
    lines = [
        line for found in view.differences for line in (words.difference(view.change, found), *found.lines) if line
    ]
    more = [tr("`countersign changes show {change}` prints the rest.", change=view.change.id)] * (len(lines) > LINES)
    return marked(tr("What changes"), [*lines[:LINES], *more])


def _item(item: quality.ChangedItem, message: str, ends: list[QWidget]) -> QWidget:
    top = row(label(item.name, "strong"), *ends, wide_first=True)
    body: list[QWidget] = [label(message[:600], "muted", selectable=True)] if message else []
    body.append(label(words.outcomes(item)))
    if lines := quality.changed_lines(item.before.reply, item.after.reply):
        body.append(marked(tr("Reply"), lines))
    return card(top, *body)
