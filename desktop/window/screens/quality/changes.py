"""Changes: each new model, knowledge base or policy, with its trial, its share of cases and its way back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QSplitter, QWidget

from desktop.window.screens.quality.golden import GoldenCard
from desktop.window.session import Screen, Session
from desktop.window.widgets.case_text import moment
from desktop.window.widgets.controls import (
    STRETCH,
    Banner,
    button,
    card,
    chip,
    clear,
    column,
    frame,
    label,
    row,
    scrolling,
    table,
)
from desktop.window.widgets.lists import Line, LineList
from desktop.window.widgets.runner import Runner
from desktop.window.widgets.texts import MarkedText, marked
from desktop.wording import changes as words
from desktop.wording.evaluation import grade_words
from desktop.wording.i18n import tr
from engine.base.person import Person
from engine.core.versions import publishers
from engine.policy.change import Change
from engine.quality.changes.differences import changed_lines
from engine.quality.changes.service import ChangeView, Trial
from engine.quality.evaluation import results
from engine.quality.evaluation.golden import GoldenSet

GOLDEN = "golden"
LISTED, SHOWN, LINES = 200, 20, 2000
TONES = {"proposed": "warning", "rolling": "info", "complete": "good"}


@dataclass(frozen=True)
class Page:
    changes: list[Change]
    golden: GoldenSet | None
    view: ChangeView | None
    sample: bool  # there is no golden set, and a shipped one fits


class ChangesTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._changes = session, session.workspace.changes
        self._wanted, self._shown = "", SHOWN
        self.page: Page | None = None
        self.list, self.notice = LineList(tr("Changes"), 3), Banner()
        self.list.picked.connect(self._pick)
        self.runner = Runner(session, self.notice)
        self.golden, self._body = GoldenCard(session, self.runner), column(gap=12)
        self.notice.setProperty("role", "strip")
        detail = scrolling(column(self.golden, self._body, STRETCH, gap=0, margin=20))
        split = QSplitter(childrenCollapsible=False, handleWidth=1)
        split.addWidget(frame(column(self.list, margin=6), "column"))
        split.addWidget(frame(column(self.notice, detail, self.runner, gap=0)))
        split.setStretchFactor(1, 1)
        split.setSizes([320, 820])
        self.setLayout(column(split))

    def enter(self, place: str, case: str) -> None:
        self.refresh()

    def refresh(self) -> None:
        wanted = self._wanted

        def read(by: Person) -> Page:
            changes = self._changes.listing(by, LISTED)
            key = wanted or next((change.id for change in changes if change.open), GOLDEN)
            golden, view = self._changes.evaluation.golden(by), None if key == GOLDEN else self._changes.view(by, key)
            return Page(changes, golden, view, not golden and bool(self._changes.evaluation.sample_name()))

        def arrived(page: Page) -> None:
            if wanted == self._wanted and page != self.page:
                self._show(page)

        self._session.ask(self, read, arrived, self.notice.fail)

    def _pick(self, key: str) -> None:
        self._wanted, self._shown = key, SHOWN
        self.notice.hide()
        self.refresh()

    def _show(self, page: Page) -> None:
        self.page, self._wanted = page, page.view.change.id if page.view else GOLDEN
        size = tr("Test messages: {count}", count=len(page.golden.items)) if page.golden else tr("Not loaded yet")
        self.list.show_lines([Line(GOLDEN, tr("Golden set"), "", size), *map(_line, page.changes)], self._wanted)
        self.golden.show_set(page.golden, sample=page.sample)
        self.golden.setVisible(not page.view)
        clear(self._body)
        for widget in self._parts(page.view, page.golden) if page.view else ():
            self._body.addWidget(widget)
            widget.show()  # at once, or the page would shrink for a moment and lose its place

    def _parts(self, view: ChangeView, golden: GoldenSet | None) -> Iterator[QWidget]:
        change = view.change
        state = chip(words.state(change), TONES.get(change.state, "plain"))
        yield frame(row(label(words.title(change), "title", wrap=False), STRETCH, state))
        yield card(label(words.next_step(view) or _about(change)), row(*self._buttons(view), STRETCH))
        if change.started:
            yield card(label(tr("How cases fare"), "strong"), table(words.fares(view.old, view.new)))
        yield card(label(tr("What changes"), "strong"), _differences(view))
        if trial := view.trial:
            counts = [(grade_words(g), str(trial.before[g]), str(trial.after[g])) for g in results.GRADES]
            head = "", tr("Without it"), tr("With the change")
            yield card(label(tr("Trial on the golden set"), "strong"), table([head, *counts]))
            texts = {item.name: item.text for item in golden.items} if golden and golden.sha256 == trial.golden else {}
            yield from self._compared(view, trial, texts)

    def _buttons(self, view: ChangeView) -> Iterator[QWidget]:
        change, changes = view.change, self._changes
        if not self._session.has_role(*publishers(change.kind)):
            if change.open:
                yield label(tr("Only an admin takes this change further."), "muted", wrap=False)
            return
        if change.open and (view.void or not view.trial):
            start = partial(
                self.runner.start, lambda by, *watch: changes.try_out(by, change.id, *watch), lambda _: None
            )
            yield button(tr("Try on the golden set"), start, "primary")
        elif (stage := change.next_stage) and not (view.unaccepted or view.behind):
            text = tr("Go live for all new cases") if stage == 100 else tr("Go live for {percent}%", percent=stage)
            means = tr("This version will draft {percent}% of new cases. You can roll it back.", percent=stage)
            go = partial(self._act, lambda by: changes.advance(by, change.id, stage))
            yield button(text, partial(self._confirm, text, means, go), "primary")
        if view.reversible:
            text = tr("Withdraw the change") if change.state == "proposed" else tr("Roll back")
            after = tr(
                "New cases will get what was live before this change. Cases already started keep their versions."
            )
            back = partial(self._act, lambda by: changes.roll_back(by, change.id))
            yield button(text, partial(self._confirm, text, after, back), "danger")

    def _compared(self, view: ChangeView, trial: Trial, texts: dict[str, str]) -> Iterator[QWidget]:
        found, change = trial.comparison, view.change
        groups = found.regressions, found.fixes, found.changed_replies
        acts = change.open and not view.void and self._session.has_role(*publishers(change.kind))
        for heading, items in zip(words.GROUPS, groups, strict=True):
            yield label(tr(heading, count=len(items)), "strong")
            for item in items[: self._shown]:
                ends: list[QWidget] = []
                if who := change.accepted.get(item.name):
                    ends = [chip(tr("Accepted by {name}", name=who), "plain")]
                elif item.name in view.unaccepted and acts:
                    accept = partial(self._changes.accept, change_id=change.id, names=[item.name], seen=trial.at)
                    ends = [button(tr("Accept this regression"), partial(self._act, accept))]
                    ends[0].setAccessibleDescription(item.name)
                yield _item(item, texts.get(item.name, ""), ends)
            if len(items) > self._shown:
                yield button(tr("Show more of them"), self._more, "quiet")

    def _more(self) -> None:
        self._shown += SHOWN
        if self.page:
            self._show(self.page)

    def _confirm(self, title: str, text: str, act: Callable[[], object]) -> None:
        """Away from the button, which is the next stage's a moment later: a double click must not take two steps."""
        self.notice.tell(
            "warning", text, button(tr("Cancel"), self.notice.hide), button(tr("Sign this step"), act), title=title
        )

    def _act(self, call: Callable[[Person], object]) -> None:
        self.list.setFocus()  # the pressed button is about to go, and the page would scroll to the next one
        self.notice.hide()
        self._session.ask(self, call, lambda _: self._session.changed.emit(), self.notice.fail)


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


def _item(item: results.ChangedItem, message: str, ends: list[QWidget]) -> QWidget:
    top = row(label(item.name, "strong"), *ends)
    top.setStretch(0, 1)
    body: list[QWidget] = [label(message[:600], "muted", selectable=True)] if message else []
    body.append(label(words.outcomes(item)))
    if lines := changed_lines(item.before.reply, item.after.reply):
        body.append(marked(tr("Reply"), lines))
    return card(top, *body)
