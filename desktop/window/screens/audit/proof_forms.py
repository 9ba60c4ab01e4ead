"""The dialogs of the Proof tab."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QSpinBox, QWidget

from desktop.reports.audit import wording
from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, captioned, choice, column, field, frame, row
from desktop.window.widgets.forms import Form, PathBox, typed_day
from desktop.wording import N_, day, tr
from engine.api import InputError, audit, now, today
from engine.api.audit import MAX_DAYS, MAX_SAMPLE, BundleVerdict, Summary, Target
from engine.api.calls import Request

SCOPES = {
    "whole": N_("The whole log"),
    "period": N_("One period"),
    "case": N_("One case"),
    "texts": N_("One case, with its texts"),
    "sample": N_("A period, with the texts of a random sample"),
}


class Scope(QWidget):
    """What to export, with only the fields that the choice needs."""

    def __init__(self, case: str) -> None:
        super().__init__()
        self.setAccessibleName(tr("What to export"))
        self.choice = choice(self.accessibleName(), {key: tr(words) for key, words in SCOPES.items()})
        self.setFocusProxy(self.choice)
        self.since = field(tr("First day"), day(today().replace(day=1)))
        self.until = field(tr("Last day"), day(today()))
        self.case = field(tr("Case number"), case, hint=tr("Case number, such as R-17"))
        self.count = QSpinBox(minimum=1, maximum=MAX_SAMPLE, value=10)
        self.count.setAccessibleName(tr("Cases in the sample"))
        self.reason, warning = field(tr("Why the texts are needed")), Banner()
        warning.tell(
            "warning", tr("This bundle will hold personal data. It is never archived, and your request is recorded.")
        )
        self._parts = {
            frame(row(captioned(self.since), captioned(self.until))): ("period", "sample"),
            frame(captioned(self.case)): ("case", "texts"),
            frame(captioned(self.count)): ("sample",),
            frame(column(captioned(self.reason), warning, gap=12)): ("texts", "sample"),
        }
        self.setLayout(column(self.choice, *self._parts, gap=12))
        self.choice.currentIndexChanged.connect(self._fit)
        self._fit()

    def options(self) -> dict[str, Any]:
        scope, case = self.choice.currentData(), self.case.text().strip()
        options: dict[str, Any] = {}
        if scope in ("period", "sample"):
            options |= {"since": typed_day(self.since), "until": typed_day(self.until)}
        if scope in ("case", "texts"):
            if not case:
                raise InputError("Type the case's number.")
            options["case"] = case
        if scope in ("texts", "sample"):
            options["disclose"] = ("case", case) if scope == "texts" else ("sample", self.count.value())
            options["reason"] = self.reason.text()
        return options

    def _fit(self) -> None:
        for part, scopes in self._parts.items():
            part.setVisible(self.choice.currentData() in scopes)
        if self.isVisible():
            for widget in (self, self.window()):
                if layout := widget.layout():
                    layout.activate()
            self.window().adjustSize()


def export(parent: QWidget, session: Session, done: Callable[[Summary], object]) -> None:
    scope, place = Scope(session.last_case), PathBox(tr("Folder to put the bundle in"), folder=True)
    place.box.setText(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))

    def prepare() -> Request[Summary]:
        folder = place.needed() / f"countersign-audit-{now().astimezone():%Y-%m-%d-%H%M%S}"
        return audit.begin_bundle(folder, wording(), **scope.options())

    about = tr("A new folder with the log, a readable report and instructions to check its signature.")
    Form(parent, session, tr("Export a bundle"), about, scope, place).ask(tr("Export"), prepare, done)


def verify(parent: QWidget, session: Session, done: Callable[[BundleVerdict], object]) -> None:
    bundle = PathBox(tr("The bundle's folder"), folder=True)
    key = PathBox(tr("Key file (optional)"), folder=False, hint=tr("Without it, the signer is unconfirmed"))
    earlier = PathBox(tr("Earlier checkpoint or bundle (optional)"), folder=False)
    about = tr("An earlier checkpoint proves that history was only added to since.")
    form = Form(parent, session, tr("Verify a bundle"), about, bundle, key, earlier)
    form.ask(tr("Verify"), lambda: audit.verify_bundle(bundle.needed(), key.path(), earlier.path()), done)


def checkpoints_folder(parent: QWidget, session: Session, current: Path | None) -> None:
    place = PathBox(tr("Folder for checkpoints"), folder=True, text=str(current or ""))
    about = tr("Choose another disk or a shared folder, which the users of this computer cannot rewrite.")
    form = Form(parent, session, tr("Checkpoints"), about, place)
    form.ask(tr("Save"), lambda: audit.set_checkpoint_folder(place.needed()))


def rotate(parent: QWidget, session: Session, done: Callable[[object], object]) -> None:
    about = tr("New bundles and checkpoints are signed with a new key. Hand that key to your auditor afterwards.")
    form = Form(parent, session, tr("Replace the key"), about)
    form.ask(tr("Replace the key"), audit.replace_key, done)


def archive(parent: QWidget, session: Session, current: Target | None) -> None:
    shown = current or Target("", "", "", "", 365)
    endpoint = field(tr("Server address"), shown.endpoint, hint="https://archive.example:9000")
    bucket, region = field(tr("Bucket"), shown.bucket), field(tr("Region"), shown.region)
    access, secret = field(tr("Access key"), shown.access_key), field(tr("Secret key"), secret=True)
    days = QSpinBox(minimum=1, maximum=MAX_DAYS, value=shown.days)
    days.setAccessibleName(tr("Days that each bundle is locked"))
    authority = PathBox(tr("Certificate authority's file (optional)"), folder=False, text=shown.ca_file)

    def prepare() -> Request[Target]:
        where = endpoint.text(), bucket.text(), access.text(), secret.text()
        return audit.set_archive(Target(*where, days.value(), region.text(), str(authority.path() or "")))

    about = tr("Your own S3 bucket with Object Lock. Nobody can shorten a lock afterwards.")
    boxes = endpoint, bucket, access, secret, days, region, authority
    Form(parent, session, tr("Write-once archive"), about, *boxes).ask(tr("Check and save"), prepare)
