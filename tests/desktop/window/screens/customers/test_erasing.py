from datetime import timedelta

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from desktop.window.screens.customers.erasing import ActDialog, Confirmation, ErasureControls, RetentionCard
from engine.base.values import now


@pytest.fixture
def admin(launch, office):
    return launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("admin")


def shown(driver, kind):
    widget = kind(driver.page._session)
    widget.setParent(driver.window)
    widget.show()
    driver.rest()
    return widget


def test_an_admin_holds_releases_erases_and_saves_the_act(admin, office, tmp_path, monkeypatch, qtbot):
    subject = office.draft("What are your opening hours?", sender="anna@example.org").customer_id
    controls = shown(admin, ErasureControls)
    controls.show_customer(subject)
    admin.type(controls.reason, "claim 7")
    admin.click("Place a hold", controls)
    assert not controls.erase.isEnabled()
    admin.click("Release the hold", controls)
    admin.click("Erase this customer…", controls)
    dialog = admin.dialog(Confirmation)
    assert dialog.focusWidget() is dialog.cancel
    qtbot.keyClick(dialog.cancel, Qt.Key.Key_Return)
    admin.rest()
    assert office.workspace.erasure.history(office.admin) == []
    with qtbot.waitSignal(controls.erased):
        admin.click("Erase for good", dialog)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    admin.click("Save the act and the log extract…", admin.dialog(ActDialog))
    assert "anna@example.org" in (tmp_path / "erasure-1-act.html").read_text("utf-8")
    admin.go("audit")
    assert "R-1 · Case erased" in [line.title for line in admin.shown.shown.list.lines]


def test_an_admin_sweeps_what_is_due(admin, office, monkeypatch):
    office.replies.dismiss(office.drafter, office.draft("Thanks!", sender="anna@example.org").id)
    monkeypatch.setattr("engine.privacy.retention.now", lambda: now() + timedelta(days=40_000))
    card = shown(admin, RetentionCard)
    admin.click("Sweep now…", card)
    admin.click("Erase for good", admin.dialog(Confirmation))
    assert admin.dialog(ActDialog) and not card.sweep.isEnabled()
    assert [line.text for line in card.past.lines] == ["Erased: 1 customer record, 1 case, 0 outbox files."]


def test_pasting_an_erased_message_says_so(admin, office):
    admin.paste("What are your opening hours?")
    office.workspace.erasure.erase(office.admin, 1)
    admin.paste("What are your opening hours?")
    assert "was erased" in admin.page.notice.text()
    assert office.replies.cases.counts() == {"erased": 1}
