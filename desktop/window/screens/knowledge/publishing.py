"""Review and publish: what differs from the live version, what lint says, and the way on to a trial."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLayout, QWidget

from desktop.window.screens.knowledge.calculator import KINDS, NAMES
from desktop.window.screens.knowledge.form import FIELDS, INTENTS
from desktop.window.screens.knowledge.page import KnowledgePage, tags, title_of, warning
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, button, card, chip, column, label, row
from desktop.window.widgets.texts import marked
from desktop.wording import LANGUAGES, N_, tr, translate_message
from engine.api import knowledge
from engine.api.calls import Request
from engine.api.knowledge import Form, Review, WorkingEntry
from engine.api.quality import Change, changed_lines

SHOWN = 20


class PublishTab(KnowledgePage):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.review: Review | None = None
        self._shown, self._reading, self._stale = SHOWN, False, False
        self.lay_out()

    def enter(self, place: str, case: str) -> None:
        self.review, self._shown = None, SHOWN
        self.fill([label(tr("Getting ready…"), "muted")])
        super().enter(place, case)

    def refresh(self) -> None:
        self._stale = self._reading
        if not self._reading:
            self._reading = True
            self.session.ask(self, knowledge.review(), self._arrived, self._arrived)

    def _arrived(self, review: Review | Exception) -> None:
        self._reading = False
        if isinstance(review, Exception):
            self.notice.fail(review)
        elif not self.review or (review.stamp, review.edits) != (self.review.stamp, self.review.edits):
            self.review = review
            self.fill(self._parts(review))
        if self._stale:
            self.refresh()

    def _parts(self, review: Review) -> Iterator[QWidget]:
        yield self._summary(review)
        yield from (self._edit(item, review.stamp) for item in review.edits[: self._shown])
        if review.notes:
            lines: list[QWidget | QLayout] = []
            for note in review.notes[: self._shown]:
                words, key = label(warning(note, review.titles)), note.values.get("entry")
                lines.append(self.linked(words, str(key)) if key else words)
            heading = N_(
                "{count} warning. It does not stop publication.", "{count} warnings. They do not stop publication."
            )
            yield card(label(tr(heading, count=len(review.notes)), "strong"), *lines, gap=4)
        if max(len(review.edits), len(review.notes)) > self._shown:
            yield button(tr("Show more of them"), partial(self._more, review), "quiet")

    def _summary(self, review: Review) -> QWidget:
        waiting, count = review.waiting, len(review.edits)
        to_trial = partial(self.session.wanted.emit, "quality", "changes")
        buttons = [button(tr("Go to the trial"), to_trial)] if waiting else []
        if not count:
            text = tr("There is nothing new to publish.")
        elif waiting and waiting.version == review.version:
            text = tr(
                "This version is change {change}. Finish its trial and rollout to put it live.", change=waiting.id
            )
        elif any(item.problem or item.clash for item in review.edits):
            text = tr("Settle the marked entries below, then publish.")
        else:
            text = (
                tr("It must pass the golden set before it goes live.")
                if review.gated
                else tr("New cases will use it at once.")
            )
            if waiting:
                text += " " + tr("It replaces change {change}, proposed by {name}.", change=waiting.id, name=waiting.by)
            publish = partial(self.runner.start, knowledge.publish(review.stamp), self._published)
            buttons.insert(0, button(tr("Publish this version"), publish, "primary"))
        drop = [button(tr("Drop all edits"), partial(self._ask_drop, review.stamp), "danger")] if count else []
        edits = tr("{count} unpublished edit", "{count} unpublished edits", count=count)
        top = row(label(edits, "strong"), wide_first=True)
        if count and review.notes:  # they stand under the edits, far from the button
            below = tr("{count} warning below", "{count} warnings below", count=len(review.notes))
            top.addWidget(chip(below, "warning"))
        return card(top, label(text), row(*buttons, STRETCH, *drop))

    def _edit(self, item: WorkingEntry, seen: str) -> QWidget:
        beside = label(item.by, "small", wrap=False), *(chip(*tag) for tag in tags(item))
        top = self.linked(label(title_of(item), "strong"), item.id, *beside)
        body: list[QWidget | QLayout] = [label(translate_message(item.problem))] if item.problem else []
        before, after = (_fields(Form.of(each) if each else None) for each in (item.live, item.entry))
        after = _fields(item.typed) if item.problem else after
        obvious = () if before and after else (tr(FIELDS["title"]), tr(FIELDS["language"]))
        for name in {**before, **after}:
            if name not in obvious and (lines := changed_lines(before.get(name, ""), after.get(name, ""))):
                body.append(column(label(name, "heading"), marked(name, lines), gap=0))
        if not item.clash:
            return card(top, *body)
        mine = button(tr("Keep my version"), partial(self._act, knowledge.keep_mine(item.id, seen)))
        theirs = button(tr("Take the published one"), partial(self._act, knowledge.revert(item.id, item.stamp)))
        why = label(tr("This entry was published anew after the edit began. Lines with a minus are live now."))
        return card(top, why, *body, row(mine, theirs, STRETCH))

    def _more(self, review: Review) -> None:
        self._shown += SHOWN
        self.fill(self._parts(review))

    def _published(self, change: Change) -> None:
        if not change.open:
            self.notice.tell("good", tr("Published. New cases use this version."))

    def _ask_drop(self, seen: str) -> None:
        text = tr("Every unpublished edit will be lost, your colleagues' too.")
        self.notice.confirm(text, tr("Yes, drop the edits"), partial(self._act, knowledge.revert_all(seen)))

    def _act(self, request: Request[Any]) -> None:
        self.notice.hide()
        self.session.ask(self, request, lambda _: None, self._refused)

    def _refused(self, error: Exception) -> None:
        self.notice.fail(error)
        self.refresh()


def _fields(form: Form | None) -> dict[str, str]:
    """Under the form's own captions."""
    if not form:
        return {}
    named = {"intent": tr(INTENTS[form.intent]), "language": LANGUAGES.get(form.language or "", "")}
    found = {tr(caption): named.get(name, getattr(form, name)) for name, caption in FIELDS.items()}
    tool: dict[str, Any] = dict(form.tool or {})
    if tool:
        kind = f"{tr(KINDS[tool.pop('name')])}, {tool.pop('currency')}"
        rows = [*tool.pop("rates", ()), *tool.pop("items", ()), *({name: value} for name, value in tool.items())]
        found[tr("Calculator")] = "\n".join((kind, *(" · ".join(map(_cell, cells.items())) for cells in rows)))
    return found


def _cell(cell: tuple[str, object]) -> str:
    name, value = tr(NAMES[cell[0]]), cell[1]
    return name if value is True else f"{name}: {'; '.join(value) if isinstance(value, list) else value}"
