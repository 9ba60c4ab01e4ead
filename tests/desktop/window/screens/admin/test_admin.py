from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from desktop.window.shell.sign_in import SignIn
from desktop.window.widgets.forms import Form
from engine.base.person import Role
from models.catalogue import DEFAULT_DRAFT
from tests.desktop.window.driver import CTRL
from tests.support.office import PASSWORD

NEW = "a much longer password"


def fill(user, *texts):
    form = user.dialog(Form)
    for box, text in zip(form.controls, texts, strict=False):
        box.setText(text)
    return form


def tab(user, key):
    user.shown.open(key)
    user.rest()
    return user.shown.shown


def test_an_admin_whose_model_cannot_judge_is_offered_the_default(launch, make_office):
    workspace = make_office(None).workspace
    user = launch(workspace.home, runtime=workspace.runtime).sign_in("admin")
    user.go("admin")
    assert not user.shown.shown.offer.isVisible()
    workspace.runtime.judge = lambda name: None
    user.go("inbox")
    user.go("admin")
    user.click("Models", user.shown.shown.offer)
    assert user.shown.tab == "models" and DEFAULT_DRAFT in user.shown.shown.offer.text()


def test_an_admins_morning(launch, make_office):
    office = make_office(None)
    workspace = office.workspace
    user = launch(workspace.home, runtime=workspace.runtime).sign_in("admin")
    user.go("admin")
    assert "No messages" in user.shown.shown.total.text()

    users = tab(user, "users")
    assert not users.advice.isVisible()
    user.click("Change roles", users.cards["approver"])
    for role in (Role.APPROVER, Role.AUDITOR):
        user.dialog(Form).controls[0].boxes[role].click()
    user.click("Save", user.dialog(Form))
    assert "second signature for admin." in users.advice.text()
    user.click("Add a user")
    form = fill(user, "Vera", NEW, "another")
    user.click("Add the user", form)
    assert "differ" in form.problem.text()
    fill(user, "Vera", NEW, NEW).controls[-1].boxes[Role.APPROVER].click()
    user.click("Add the user", form)
    assert workspace.users.authenticate("Vera", NEW).roles == {Role.DRAFTER, Role.APPROVER}
    assert not users.advice.isVisible()
    for name in ("drafter", "admin"):
        user.click("Disable", users.cards[name])
        user.click("Disable", user.dialog(Form))
    assert "needs an admin" in user.dialog(Form).problem.text()
    user.click("Cancel", user.dialog(Form))
    assert [each.name for each in workspace.users.list() if not each.active] == ["drafter"]

    assert "in use" in [
        each.text() for each in tab(user, "models").cards[workspace.settings.model].findChildren(QLabel)
    ]

    policy = tab(user, "policy")
    policy.controls["risk", "legal", "escalate"].click()
    user.click("Publish the policy")
    assert "Legal threats" in policy.notice.text() and "at least one" in policy.notice.text()
    policy.controls["risk", "legal", "escalate"].click()
    policy.controls["wording", "en", "closing"].setText("Call us on 555.")
    policy.controls["then", "trouble", "escalate"].click()
    user.click("Publish the policy")
    assert "Closing sentence (English)" in policy.notice.text() and "digits" in policy.notice.text()
    assert tab(user, "settings") is policy and "not saved" in policy.notice.text()
    policy.controls["wording", "en", "closing"].setText("Write to us again.")
    user.click("Publish the policy")
    live = workspace.policies.active()
    assert (live.wording.en.closing, live.rules[-1].when.topic) == ("Write to us again.", "trouble")

    tab(user, "settings").controls["idle_minutes"].setValue(2)
    user.click("Save")
    user.click("Password")
    form, lock = fill(user, PASSWORD, NEW, NEW), user.page.lock
    lock.last_input -= 100
    lock.check()
    assert not lock.cover
    lock.last_input -= 121
    lock.check()
    late = Form(user.page, user.window.session, "Opened by finished work", "")
    late.open()
    user.rest()
    shown = [each for each in user.window.findChildren(QLabel) if each.isVisible()]
    assert shown and all(map(lock.cover.isAncestorOf, shown)) and not QApplication.activeModalWidget()
    user.click("Switch user")
    assert "not saved" in lock.cover.problem.text()
    for password in (NEW, PASSWORD):
        assert not form.isVisible()
        user.type(lock.cover.password, password)
        user.click("Unlock")
        assert password == PASSWORD or lock.cover.problem.text().startswith("The current password is wrong")
    user.click("Cancel", late)
    assert form.isVisible() and form.isModal()
    user.click("Save", form)
    assert workspace.users.authenticate("admin", NEW)
    assert lock.news.isVisible()

    user.press(Qt.Key.Key_L, CTRL)
    assert lock.cover.isVisible()
    user.click("Switch user")
    assert isinstance(user.page, SignIn)
