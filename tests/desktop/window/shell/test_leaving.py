"""The outbox, the watched folder and the clipboard, as staff meet them."""

import time
from datetime import timedelta
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QFileDialog

from desktop.window.shell import locking
from desktop.window.widgets import clipboard
from engine.base.person import Role
from engine.base.values import now
from engine.intake import inbox
from tests.desktop.window.driver import CTRL
from tests.support.office import PASSWORD, send_as

HOURS = "What are your opening hours?"


def test_a_reply_is_opened_missed_written_again_and_copied(desk, office, monkeypatch):
    first, _ = (send_as(office, HOURS, sender="anna@example.org") for _ in range(2))
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
    desk.go("sent")
    desk.click("Open in the mail program")
    assert "leaves the outbox in a few minutes" in desk.pane.status.text() and len(office.outbox()) == 2

    with monkeypatch.context() as patch:
        patch.setattr("engine.replies.outbox.tidying.now", lambda: now() + timedelta(days=6))
        office.workspace.outbox.tidy()
    desk.window.session.changed.emit()
    desk.rest()
    lines = desk.shown.list.lines
    assert [(line.key, line.tags[0][0]) for line in lines] == [("R-1", "Never collected"), ("R-2", "Ready to send")]
    desk.pick(desk.shown.list, "R-1")
    assert "may have had no answer" in desk.pane.status.text() and "Mark as sent" in desk.buttons()
    desk.click("Write to the outbox again")
    assert office.outbox() == [first.file] and "Open in the mail program" in desk.buttons()
    desk.more("Copy the reply")
    assert QGuiApplication.clipboard().text() == first.text and office.outbox() == []
    assert "has left the outbox" in desk.pane.status.text()


def test_a_holding_reply_is_collected_too(launch, make_office):
    office = make_office("clinic-en")
    desk = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("drafter")
    desk.paste("Should I stop taking amoxicillin?")
    desk.click("Release the holding reply")
    assert "R-1-holding.txt" in desk.pane.went.text()
    desk.more("Mark the holding reply as sent")
    assert office.outbox() == [] and "was collected" in desk.pane.went.text()
    desk.more("Write the holding reply to the outbox again")
    assert [path.name for path in office.outbox()] == ["R-1-holding.txt"]


def test_a_trainee_is_told_why_there_is_no_release_button(launch, office):
    office.workspace.users.add(office.admin, "new", PASSWORD, [Role.TRAINEE])
    desk = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("new")
    desk.paste(HOURS)
    assert desk.pane.offers.trainee.isVisible() and not {"Release", "Release and copy"} & desk.buttons().keys()
    desk.press(Qt.Key.Key_Return, CTRL)
    assert "trainee does not release" in desk.pane.problem.text() and office.outbox() == []
    office.replies.approve(office.drafter, "R-1")
    desk.until(lambda: "Copy the reply" in desk.buttons())
    assert not desk.pane.offers.trainee.isVisible() and "Mark as sent" not in desk.menu()


@pytest.mark.parametrize("button", ["Lock now", "Switch user"])
def test_the_clipboard_is_cleared_when_a_person_leaves(desk, button):
    desk.paste(HOURS)
    desk.click("Release and copy")
    assert QGuiApplication.clipboard().text()
    desk.click(button)
    assert not QGuiApplication.clipboard().text()


def test_closing_the_window_spares_a_fresh_copy_and_another_programs(desk, monkeypatch):
    desk.paste(HOURS)
    desk.click("Release and copy")
    ours, system = clipboard.Clipboard.of(desk.window.session), QGuiApplication.clipboard()
    ours.on_quit()
    assert system.text() == desk.pane.view.text
    monkeypatch.setattr(clipboard, "PASTE_SECONDS", 0)
    ours.on_quit()
    assert not system.text()
    system.setText("From a spreadsheet")
    monkeypatch.setattr(system, "ownsClipboard", lambda: False)
    ours.on_quit()
    assert system.text() == "From a spreadsheet"


@pytest.mark.parametrize(("wall", "steady"), [(0, 901), (-86_400, 5), (901, 5)], ids=["held back", "set back", "slept"])
def test_no_clock_keeps_the_desk_unlocked(desk, monkeypatch, wall, steady):
    clocks = SimpleNamespace(time=lambda: time.time() + wall, monotonic=lambda: time.monotonic() + steady)
    desk.page.navigation.setFocus()
    monkeypatch.setattr(locking, "time", clocks)
    desk.press(Qt.Key.Key_Down)
    assert desk.page.lock.cover.isVisible() and desk.page.place == "inbox"


def test_the_admin_chooses_what_becomes_of_watched_files(launch, office, tmp_path, monkeypatch):
    desk = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("admin")
    strip, folder = desk.page.importing, tmp_path / "in"
    folder.mkdir()
    (folder / "a.txt").write_text(HOURS)
    (folder / "b.eml").write_text("From: tom@mail.example\nContent-Type: image/jpeg\n\nphoto")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    monkeypatch.setattr(inbox, "QUIET_SECONDS", 0)
    monkeypatch.setattr(inbox, "SETTLED_SECONDS", 0)
    desk.click("Folder…")
    desk.click("Choose a folder to watch…", strip.inbox)
    desk.click("Save", strip.inbox)
    assert "moved away or deleted" in strip.inbox.problem.text()
    strip.inbox.deleting.click()
    desk.click("Save", strip.inbox, rest=False)
    desk.until(lambda: strip.status.text() == "2 new cases  ·  1 file left in the folder")
    assert [*folder.iterdir()] == [folder / "b.eml"] and "b.eml: The file holds more" in strip.details.text()
