from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from desktop.window.widgets.forms import Form
from tests.support.s3 import new_bucket


def open_proof(launch, office, name="admin"):
    app = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in(name)
    app.go("audit")
    bar = app.shown.bar
    place = next(at for at in range(bar.count()) if bar.tabText(at) == "Proof")
    app.qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(place).center())
    app.rest()
    return app, app.shown.shown


def fill(app, title, *texts):
    app.click(title)
    form = app.dialog(Form)
    for control, text in zip(form.controls, texts, strict=False):
        if text is not None:
            box = getattr(control, "box", control)
            box.clear()
            app.type(box, str(text))
    return form


def test_an_admin_hands_an_auditor_a_bundle_and_its_key(launch, office, tmp_path):
    case = office.draft("What is the deposit rate?").id
    app, tab = open_proof(launch, office)
    assert "No folder is chosen" in tab.alarm.text()
    app.click("Save", fill(app, "Choose the folder", tmp_path / "points"))
    office.draft("When do you open?")
    app.click("Write a checkpoint now")
    assert tab.coverage.text().startswith("0 records are not") and not tab.alarm.isVisible()

    form = fill(app, "Export a bundle", None, tmp_path / "out")
    scope = form.controls[0]
    scope.choice.setCurrentText("One case, with its texts")
    scope.case.clear()
    app.type(scope.case, case)
    app.click("Export", form)
    assert "Give a reason" in form.problem.text() and scope.case.text() == case
    app.type(scope.reason, "Inspection")
    app.click("Export", form)
    [bundle] = (tmp_path / "out").iterdir()
    assert "personal data" in tab.notice.text() and str(bundle) in tab.notice.text()
    assert "Partial" in (bundle / "data/report.html").read_text()

    app.click("Verify", fill(app, "Verify a bundle", bundle))
    assert "unconfirmed" in tab.notice.text() and "partial" in tab.notice.text()
    key = tmp_path / "allowed_signers"
    app.click("Copy the key")
    key.write_text(QGuiApplication.clipboard().text())
    app.click("Verify", fill(app, "Verify a bundle", bundle, key))
    assert "signed with that key" in tab.notice.text()

    app.click("Replace the key", fill(app, "Replace the key"))
    assert tab.key.text() != key.read_text()
    key.write_text(tab.key.text())
    app.click("Verify", fill(app, "Verify a bundle", bundle, key))
    assert "another key" in tab.notice.text()


def test_an_auditor_exports_but_changes_no_setting(launch, make_office, tmp_path):
    office = make_office(None)
    office.workspace.users.set_roles(office.admin, "approver", ["auditor"])
    app, tab = open_proof(launch, office, "approver")
    assert not {"Replace the key", "Choose the folder", "Set up the archive"} & app.buttons().keys()
    app.click("Export", fill(app, "Export a bundle", None, tmp_path / "out"))
    assert "Bundle exported" in tab.notice.text() and not tab.archived.isVisible()


def test_an_export_goes_on_to_the_archive(launch, make_office, tmp_path):
    target, client = new_bucket()
    app, tab = open_proof(launch, make_office(None))
    form = fill(app, "Set up the archive", target.endpoint, target.bucket, target.access_key, target.secret_key)
    app.click("Check and save", form)
    app.click("Export", fill(app, "Export a bundle", None, tmp_path / "out"))
    assert "locked until" in tab.archived.text()
    assert len(client.list_objects_v2(Bucket=target.bucket)["Contents"]) == 1
    app.click("Stop archiving", fill(app, "Stop archiving"))
    assert "No archive" in tab.archive.text()
