from email.message import EmailMessage
from threading import Event

from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from desktop.window.shell import importing
from engine.core.workers import Lane
from engine.intake import inbox

HOURS = "What are your opening hours?"


def drop(widget, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(widget, kind(QPoint(5, 5), *how))


def test_files_are_dropped_stopped_and_watched(desk, office, tmp_path, monkeypatch):
    strip, folder, opened = desk.page.importing, tmp_path / "in", []
    folder.mkdir()
    mail = EmailMessage()
    mail["From"] = "tom@mail.example"
    mail.set_content(HOURS)
    mail.add_attachment(b"\xff\xd8", "image", "jpeg", filename="door.jpg")
    (tmp_path / "one.eml").write_bytes(mail.as_bytes())
    drop(desk.page, tmp_path / "one.eml")
    desk.until(lambda: desk.pane.case == "R-1" and desk.pane.view.state == "needs_staff")
    desk.rest()
    assert "door.jpg" in desk.pane.concerns.text() and "door.jpg" not in desk.pane.message._headers.text()
    desk.click("Use this draft")
    desk.click("Release")
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.fileName()) or True)
    desk.click("Open in the mail program")
    assert opened == ["R-1.eml"] and not strip.isVisible()

    (folder / "0.pdf").write_text("broken")
    for number in (1, 2):
        (folder / f"{number}.txt").write_text(HOURS)
    gate = Event()
    desk.occupy(Lane.MODEL, lambda: gate.wait(30))
    drop(desk.pane.editor.text.viewport(), *sorted(folder.iterdir()))
    desk.until(lambda: strip.status.text() == "Taking in messages: 0 of 3")
    desk.paste("Are you open on Saturday?", rest=False)
    desk.until(lambda: "R-2" in desk.window.session.busy)  # ahead of the batch
    desk.click("Stop", strip, rest=False)
    desk.until(strip.go_on.isVisible)
    gate.set()
    desk.rest()
    assert strip.status.text() == "Stopped, with 3 messages left"
    desk.click("Continue", strip)
    assert strip.status.text() == "2 new cases  ·  1 file not taken" and "0.pdf is damaged" in strip.details.text()
    desk.click("Close", strip)

    monkeypatch.setattr(inbox, "QUIET_SECONDS", 0)
    (folder / "0.pdf").rename(folder / "3.txt")
    office.workspace.inbox.watch(office.admin, inbox.Watch(folder, delete=True))
    desk.tick()
    desk.until(lambda: strip.status.text() == "1 new case" and not desk.window.session.busy)
    assert sum(office.replies.cases.counts().values()) == 5


def test_a_file_is_opened_in_the_encoding_that_a_person_chose(desk, tmp_path, monkeypatch):
    (tmp_path / "m.txt").write_text(f"Łódź: {HOURS}", "cp1250")

    def pick(parent, title, folder, filters):
        return [str(tmp_path / "m.txt")], next(each for each in filters.split(";;") if "Windows-1250" in each)

    monkeypatch.setattr(importing.QFileDialog, "getOpenFileNames", pick)
    desk.click("Open files…", desk.page.importing.opener)
    desk.until(lambda: desk.pane.case == "R-1")
    assert desk.pane.view.message.text == f"Łódź: {HOURS}"
