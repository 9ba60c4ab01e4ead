"""The dialogs of the Proof tab."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QSpinBox, QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, captioned, choice, column, field, frame, row
from desktop.window.widgets.forms import Call, Form, PathBox, typed_day
from desktop.wording.figures import day
from desktop.wording.i18n import N_, tr
from engine.base.errors import InputError
from engine.base.values import now, today
from engine.proof.archive import MAX_DAYS
from engine.proof.bucket import Target
from engine.proof.disclosure import MAX_SAMPLE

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
        self.since, self.until = field(tr("First day")), field(tr("Last day"))
        self.since.setText(day(today().replace(day=1)))
        self.until.setText(day(today()))
        self.case = field(tr("Case number"), hint=tr("Case number, such as R-17"))
        self.case.setText(case)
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


def export(parent: QWidget, session: Session, run: Callable[[Path, dict[str, Any]], Call]) -> None:
    scope, place = Scope(session.last_case), PathBox(tr("Folder to put the bundle in"), folder=True)
    place.box.setText(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))

    def prepare() -> Call:
        return run(place.needed() / f"countersign-audit-{now().astimezone():%Y-%m-%d-%H%M%S}", scope.options())

    about = tr("A new folder with the log, a readable report and instructions to check its signature.")
    Form(parent, session, tr("Export a bundle"), about, scope, place).ask(tr("Export"), prepare, slow=True)


def verify(parent: QWidget, session: Session, run: Callable[[Path, Path | None, Path | None], Call]) -> None:
    bundle = PathBox(tr("The bundle's folder"), folder=True)
    key = PathBox(tr("Key file (optional)"), folder=False, hint=tr("Without it, the signer is unconfirmed"))
    earlier = PathBox(tr("Earlier checkpoint or bundle (optional)"), folder=False)
    about = tr("An earlier checkpoint proves that history was only added to since.")
    form = Form(parent, session, tr("Verify a bundle"), about, bundle, key, earlier)
    form.ask(tr("Verify"), lambda: run(bundle.needed(), key.path(), earlier.path()), slow=True)


def checkpoints_folder(parent: QWidget, session: Session, current: Path | None) -> None:
    place = PathBox(tr("Folder for checkpoints"), folder=True)
    place.box.setText(str(current or ""))

    def prepare() -> Call:
        folder = place.needed()
        return lambda by: session.workspace.checkpoints.set_folder(by, folder)

    about = tr("Choose another disk or a shared folder, which the users of this computer cannot rewrite.")
    Form(parent, session, tr("Checkpoints"), about, place).ask(tr("Save"), prepare, slow=True)


def rotate(parent: QWidget, session: Session, done: Callable[[object], object]) -> None:
    about = tr("New bundles and checkpoints are signed with a new key. Hand that key to your auditor afterwards.")
    form = Form(parent, session, tr("Replace the key"), about)
    form.ask(tr("Replace the key"), lambda: session.workspace.checkpoints.rotate, done, slow=True)


def archive(parent: QWidget, session: Session, current: Target | None) -> None:
    shown = current or Target("", "", "", "", 365)
    endpoint, bucket = field(tr("Server address"), hint="https://archive.example:9000"), field(tr("Bucket"))
    access, secret = field(tr("Access key")), field(tr("Secret key"), secret=True)
    region, days = field(tr("Region")), QSpinBox(minimum=1, maximum=MAX_DAYS, value=shown.days)
    days.setAccessibleName(tr("Days that each bundle is locked"))
    authority = PathBox(tr("Certificate authority's file (optional)"), folder=False)
    boxes = endpoint, bucket, access, region, authority.box
    for box, text in zip(
        boxes, (shown.endpoint, shown.bucket, shown.access_key, shown.region, shown.ca_file), strict=True
    ):
        box.setText(text)

    def prepare() -> Call:
        where = endpoint.text(), bucket.text(), access.text(), secret.text()
        target = Target(*where, days.value(), region.text(), str(authority.path() or ""))
        return lambda by: session.workspace.archive.configure(by, target)

    about = tr("Your own S3 bucket with Object Lock. Nobody can shorten a lock afterwards.")
    form = Form(
        parent, session, tr("Write-once archive"), about, endpoint, bucket, access, secret, days, region, authority
    )
    form.ask(tr("Check and save"), prepare, slow=True)
