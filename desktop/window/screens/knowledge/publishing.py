"""Review and publish: what differs from the live version, what lint says, and the way on to a trial."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from desktop.window.screens.knowledge.calculator import KINDS, NAMES
from desktop.window.screens.knowledge.form import FIELDS, INTENTS
from desktop.window.screens.knowledge.page import Page, tags, title_of, warning
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, button, card, chip, column, explain, label, row
from desktop.window.widgets.texts import marked
from desktop.wording.catalog import LANGUAGES
from desktop.wording.i18n import tr
from engine.base.person import Person
from engine.policy.change import Change
from engine.quality.authoring.form import Form
from engine.quality.authoring.service import Item, Review
from engine.quality.changes.differences import changed_lines

SHOWN = 20


class PublishTab(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.review: Review | None = None
        self._shown, self._reading, self._stale = SHOWN, False, False

    def enter(self, place: str, case: str) -> None:
        self.review, self._shown = None, SHOWN
        self.fill([label(tr("Getting ready…"), "muted")])
        super().enter(place, case)

    def refresh(self) -> None:
        self._stale = self._reading
        if not self._reading:
            self._reading, by = True, self.session.person
            # Thousands of pages take seconds, which the quick worker may not.
            self.session.tasks.model(self, lambda: self.authoring.review(by), self._arrived, self._arrived)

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
        yield from map(self._edit, review.edits[: self._shown])
        if review.notes:
            titles = {key: entry.title for key, entry in review.base.entries.items()}
            notes = [
                (label(warning(note, titles)), str(note.values.get("entry", "")))
                for note in review.notes[: self._shown]
            ]
            heading = label(tr("Warnings: {count}. They do not stop publication.", count=len(review.notes)), "strong")
            yield card(heading, *(self.linked(words, key) if key else words for words, key in notes), gap=4)
        if max(len(review.edits), len(review.notes)) > self._shown:
            yield button(tr("Show more of them"), partial(self._more, review), "quiet")

    def _summary(self, review: Review) -> QWidget:
        waiting, count = review.waiting, len(review.edits)
        buttons = [self._to_trial()] if waiting else []
        if not count:
            text = tr("There is nothing new to publish.")
        elif waiting and waiting.version == review.base.sha256:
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
            buttons.insert(0, button(tr("Publish this version"), partial(self._publish, review), "primary"))
        drop = [button(tr("Drop all edits"), self._ask_drop, "danger")] if count else []
        top = row(label(tr("Unpublished edits: {count}", count=count), "strong"))
        top.setStretch(0, 1)
        if count and review.notes:  # they stand under the edits, far from the button
            top.addWidget(chip(tr("Warnings below: {count}", count=len(review.notes)), "warning"))
        return card(top, label(text), row(*buttons, STRETCH, *drop))

    def _edit(self, item: Item) -> QWidget:
        top = self.linked(
            label(title_of(item), "strong"),
            item.id,
            label(item.by, "small", wrap=False),
            *(chip(*tag) for tag in tags(item)),
        )
        body: list[QWidget | QLayout] = [label(explain(item.problem))] if item.problem else []
        before, after = (_fields(Form.of(each) if each else None) for each in (item.live, item.entry))
        after = _fields(item.typed) if item.problem else after
        obvious = () if before and after else (tr(FIELDS["title"]), tr(FIELDS["language"]))
        for name in {**before, **after}:
            if name not in obvious and (lines := changed_lines(before.get(name, ""), after.get(name, ""))):
                body.append(column(label(name, "heading"), marked(name, lines), gap=0))
        if not item.clash:
            return card(top, *body)
        mine = button(tr("Keep my version"), partial(self._act, lambda by: self.authoring.keep_mine(by, item)))
        theirs = button(tr("Take the published one"), partial(self._act, lambda by: self.authoring.revert(by, item.id)))
        why = label(tr("This entry was published anew after the edit began. Lines with a minus are live now."))
        return card(top, why, *body, row(mine, theirs, STRETCH))

    def _more(self, review: Review) -> None:
        self._shown += SHOWN
        self.fill(self._parts(review))

    def _publish(self, review: Review) -> None:
        self.runner.start(lambda by, progress, _: self.authoring.publish(by, review.stamp, progress), self._published)

    def _published(self, change: Change) -> None:
        if not change.open:
            self.notice.tell("good", tr("Published. New cases use this version."))

    def _to_trial(self) -> QPushButton:
        return button(tr("Go to the trial"), lambda: self.session.wanted.emit("quality", "changes"))

    def _ask_drop(self) -> None:
        drop = button(tr("Yes, drop the edits"), partial(self._act, self.authoring.revert))
        text = tr("Every unpublished edit will be lost, your colleagues' too.")
        self.notice.tell("warning", text, button(tr("Cancel"), self.notice.hide), drop)

    def _act(self, call: Callable[[Person], object]) -> None:
        self.notice.hide()
        self.session.ask(self, call, lambda _: self.refresh(), self.notice.fail)


def _fields(form: Form | None) -> dict[str, str]:
    """Under the form's own captions."""
    if not form:
        return {}
    named = {"intent": tr(INTENTS[form.intent]), "language": LANGUAGES.get(form.language or "", "")}
    found = {tr(caption): named.get(name, getattr(form, name)) for name, caption in FIELDS.items()}
    if tool := dict(form.tool or {}):
        kind = f"{tr(KINDS[tool.pop('name')])}, {tool.pop('currency')}"
        rows = [*tool.pop("rates", ()), *tool.pop("items", ()), *({name: value} for name, value in tool.items())]
        found[tr("Calculator")] = "\n".join((kind, *(" · ".join(map(_cell, cells.items())) for cells in rows)))
    return found


def _cell(cell: tuple[str, object]) -> str:
    name, value = tr(NAMES[cell[0]]), cell[1]
    return name if value is True else f"{name}: {'; '.join(value) if isinstance(value, list) else value}"
