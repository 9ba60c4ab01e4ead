from threading import Event

from desktop.window.installation import Installation
from desktop.window.shell.sign_in import RecoveryCode, SetUp, SignIn
from desktop.window.widgets.installing import Installer
from engine.admin.setup import recover
from engine.api.admin import ModelChoice
from engine.core import keyring
from engine.runtime import Runtime
from models.cache import ModelCache
from models.catalogue import QUICK_DRAFT
from tests.support.office import PASSWORD


def fill(user, password, again):
    for box, text in ((user.page.password, password), (user.page.again, again)):
        box.clear()
        user.type(box, text)
    user.click("Create the workspace")


def test_first_run_in_russian_with_no_models(launch, tmp_path):
    home = tmp_path / "home"
    user = launch(home, runtime=Runtime(ModelCache(tmp_path / "models")))
    user.type(user.page.name, "Анна")
    user.page.starts["clinic", "clinic"].click()
    user.click("Русский")
    fill(user, PASSWORD, "something else")
    assert "не совпадают" in user.page.problem.text()
    fill(user, "short", "short")
    assert isinstance(user.page, SetUp) and "10" in user.page.problem.text() and not keyring.exists(home)
    fill(user, PASSWORD, PASSWORD)

    code = user.page.code.text()
    assert not user.window.close() and isinstance(user.page, RecoveryCode) and not user.page.go_on.isEnabled()
    user.page.kept.click()
    user.click("Next step")
    user.page.currentWidget().alone.click()
    user.click("Next step")
    folders = user.page.currentWidget()
    folders.checkpoints.box.setText(str(home / "inside"))
    user.click("Next step")
    assert user.page.currentWidget() is folders and folders.problem.isVisible()
    folders.checkpoints.box.setText(str(tmp_path / "checkpoints"))
    folders.backups.box.setText(str(tmp_path / "backups"))
    user.click("Next step")
    assert "Скачать" in user.buttons()
    user.click("Open the desk")
    workspace = user.host.workspace
    assert workspace.policies.active().single_signer
    assert (workspace.checkpoints.folder, workspace.backups.folder) == (tmp_path / "checkpoints", tmp_path / "backups")
    assert workspace.settings.language == "ru"
    assert {entry.language for entry in workspace.knowledge.active().entries.values()} == {"ru"}
    assert user.page.installer.isVisible() and not (tmp_path / "models").exists()
    assert recover(home, code, "Анна", "another password").name == "Анна"


def test_a_wrong_password_is_a_banner(launch, office):
    user = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("drafter", "not the password")
    assert isinstance(user.page, SignIn) and "password" in user.page.problem.text()
    user.sign_in("drafter")
    assert user.window.session.user.name == "drafter"


def test_models_are_added_from_a_folder(launch, tmp_path, qtbot):
    cache = ModelCache(tmp_path / "models")
    user = launch(tmp_path / "home", runtime=Runtime(cache))
    installation = Installation(user.window, user.window.tasks, user.client)
    installer = Installer(user.window, installation)
    installation.need(ModelChoice(active=QUICK_DRAFT, offer=None, missing=[QUICK_DRAFT]))
    user.window.setCentralWidget(installer)
    (tmp_path / "empty").mkdir()
    installation.add_from(tmp_path / "empty")
    user.rest()
    assert "no model" in installer.problem.text() and installer.download.isVisible()
    with qtbot.waitSignal(installation.installed, timeout=60_000):
        installation.add_from(ModelCache().path(QUICK_DRAFT))
    assert cache.has(QUICK_DRAFT) and installer.isHidden() and installation.progress[2] == 1000


def test_a_download_goes_on_through_a_change_of_language(launch, office, tmp_path):
    cache, gate, pulled = ModelCache(tmp_path / "models"), Event(), []

    def pull(name, progress):
        progress("download", 1, 4)
        assert gate.wait(60)
        progress("download", 4, 4)
        pulled.append(name)

    cache.pull = pull
    user = launch(office.workspace.home, runtime=Runtime(cache)).sign_in("drafter")
    user.click("Download", rest=False)
    user.until(lambda: user.page.installer.bar.value() == 250)
    user.click("Русский", rest=False)
    user.until(lambda: "Остановить" in user.buttons())
    assert user.page.installer.bar.value() == 250
    gate.set()
    user.rest()
    assert pulled == user.window.session.installation.missing != []
