import shutil

from PySide6.QtWidgets import QFileDialog

from desktop.window.shell.sign_in import SetUp, SignIn
from tests.support.office import PASSWORD, scripted_runtime
from tests.support.workspaces import create_workspace


def test_a_button_backs_up_and_a_lost_workspace_is_restored(launch, make_office, tmp_path, monkeypatch):
    workspace = make_office(None).workspace
    workspace.close()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "backups"))
    user = launch(workspace.home, runtime=workspace.runtime).sign_in("admin")
    user.window.session.wanted.emit("audit", "backups")
    user.rest()
    tab = user.shown.shown
    assert "inside the workspace" in tab.warning.text()
    user.click("Choose a folder")
    tab.days.setValue(7)
    user.click("Save")
    user.click("Back up now")
    (backup,) = tab.status.backups
    assert tab.status.days == 7 and backup.path.parent == tmp_path / "backups"
    user.window.finish()
    shutil.rmtree(workspace.home)
    next(backup.path.parent.glob("tombstones-*")).unlink()

    user = launch(workspace.home, runtime=workspace.runtime)
    assert isinstance(user.page, SetUp)
    user.click("Restore a backup")
    for box, text in ((user.page.file, backup.path), (user.page.name, "admin"), (user.page.password, PASSWORD)):
        box.setText(str(text))
    user.click("Verify and restore")
    assert "tombstones" in user.page.problem.text() and user.page.risk.isVisible()
    user.page.risk.click()
    user.click("Verify and restore")
    assert isinstance(user.page, SignIn) and "Restored to" in user.page.problem.text()
    assert user.sign_in("drafter").window.session.user.name == "drafter"


def test_a_forgotten_password_is_set_with_the_recovery_code(launch, tmp_path):
    workspace, code = create_workspace(tmp_path / "home", "Анна", PASSWORD)
    workspace.close()
    user = launch(workspace.home, runtime=scripted_runtime())
    user.click("Forgot your password?")
    page = user.page
    for box, text in (
        (page.name, "анна"),
        (page.code, "wrong"),
        (page.new, "a new password"),
        (page.again, "a new password"),
    ):
        box.setText(text)
    user.click("Set the password")
    assert "recovery code is wrong" in page.problem.text()
    page.code.setText(code)
    user.click("Set the password")
    assert user.sign_in("Анна", "a new password").window.session.user.name == "Анна"
