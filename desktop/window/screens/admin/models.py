"""The catalogue of models: what is installed, and which one drafts."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from desktop.window.screens.admin.editing import announce
from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import STRETCH, Banner, button, card, chip, clear, column, label, row, scrolling
from desktop.wording import LANGUAGES, N_, tr, translate_message
from engine.api import admin, setup
from engine.api.admin import ModelChoice
from engine.api.setup import CATALOGUE, QUICK_DRAFT, ModelSpec

GROUPS = {True: N_("For drafting: choose one"), False: N_("For search and privacy: all needed")}


class ModelsTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._installation = session, session.installation
        self._shown: tuple[str, dict[str, Path], bool] | None = None
        self._busy = self._installation.busy
        self.cards: dict[str, QFrame] = {}
        self.notice, self.offer, self._listing = Banner(), Banner(), column()
        self.folder = button(tr("Add from a folder…"), lambda: self._installation.pick_folder(self))
        about = label(tr("Models run on this computer. Nothing is downloaded until you ask."), "muted")
        parts = self.notice, self.offer, row(about, self.folder, wide_first=True), self._listing, STRETCH
        self.setLayout(column(scrolling(column(*parts, gap=12, margin=20))))
        self._installation.changed.connect(self._progressed)

    def refresh(self) -> None:
        self._session.ask(self, admin.model_choice(), self._chosen, self.notice.fail)

    def _chosen(self, choice: ModelChoice) -> None:
        self._installation.need(choice)
        self.offer.tell("plain", translate_message(choice.offer.found) if choice.offer else "")
        self._session.ask(self, setup.installed_models(), partial(self._show, choice.active), self.notice.fail)

    def _progressed(self) -> None:
        state = self._installation
        if state.busy != self._busy:
            self._busy = state.busy
            self.notice.hide()
            if state.error and not state.missing:  # otherwise the strip above tells of it
                self.notice.fail(state.error)
            self.refresh()

    def _show(self, active: str, installed: dict[str, Path]) -> None:
        if (state := (active, installed, self._installation.busy)) == self._shown:
            return
        self._shown = state
        self.folder.setEnabled(not self._installation.busy)
        clear(self._listing)
        for drafts, title in GROUPS.items():
            self._listing.addWidget(label(tr(title), "heading"))
            for spec in CATALOGUE.values():
                if (spec.role == "draft") == drafts:
                    self.cards[spec.name] = self._card(spec, spec.name in installed, spec.name == active)
                    self._listing.addWidget(self.cards[spec.name])

    def _card(self, spec: ModelSpec, here: bool, active: bool) -> QFrame:
        facts = [tr("{size} MB on disk", size=spec.size // 10**6), spec.licence]
        facts += [", ".join(LANGUAGES.get(code, code) for code in spec.languages)]
        facts += [] if spec.tested else [tr("not tested by us")]
        facts += [tr("for a quick try only, too small for real mail")] if spec.name == QUICK_DRAFT else []
        line = row(column(label(spec.name, "strong"), label("  ·  ".join(facts), "small"), gap=2), wide_first=True)
        chips = [chip(tr("in use"), "info")] if active else []
        chips.append(chip(tr("installed"), "good") if here else chip(tr("not installed"), "plain"))
        for each in chips:
            line.addWidget(each, alignment=Qt.AlignmentFlag.AlignVCenter)
        if not here:
            title = tr("Download ({size} MB)", size=spec.download_size // 10**6)
            act = button(title, partial(self._installation.download, spec.name))
        elif spec.role == "draft" and not active:
            act = button(tr("Use this model"), partial(self._use, spec.name))
        else:
            return card(line, margin=10)
        act.setAccessibleName(f"{act.text()}: {spec.name}")
        act.setEnabled(not self._installation.busy)
        line.addWidget(act)
        return card(line, margin=10)

    def _use(self, name: str) -> None:
        self.notice.tell("plain", tr("Checking {name}…", name=name))
        self._session.ask(self, admin.use_model(name), partial(announce, self.notice, self._session), self.notice.fail)
