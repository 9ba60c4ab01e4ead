from datetime import timedelta
from threading import Event, current_thread, main_thread

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel

from desktop.window.screens.desk.entry_choice import ChoiceDialog
from engine.base.values import now
from engine.core.workers import Lane
from engine.formats.message import Message
from engine.store import Store
from models.errors import CancelledError, ModelFaultError
from tests.desktop.window.driver import CTRL

HOURS = "What are your opening hours?"
UNKNOWN = "Which animals live in the city zoo?"


def test_an_ordinary_message_takes_paste_and_release(desk, office):
    desk.paste(HOURS)
    shown = desk.pane.editor.text.text()
    desk.press(Qt.Key.Key_Return, CTRL)
    desk.press(Qt.Key.Key_Return, CTRL)
    assert [path.read_text() for path in office.outbox()] == [shown + "\n"]
    assert desk.shown.list.lines == []
    desk.go("sent")
    assert [line.title for line in desk.shown.list.lines] == [HOURS]
    assert desk.pane.editor.text.isReadOnly()


def test_release_to_the_clipboard_writes_no_file(desk, office):
    desk.paste(HOURS)
    desk.click("Release and copy")
    assert QGuiApplication.clipboard().text() == desk.pane.view.text
    assert desk.pane.view.state == "sent" and office.outbox() == []


def test_a_reply_that_a_colleague_has_just_released_is_not_copied(desk, office):
    desk.paste(HOURS)
    desk.window.session.changed.disconnect(desk.page.refresh)  # the news has not come yet
    office.replies.approve(office.admin, "R-1")
    desk.click("Release and copy")
    assert QGuiApplication.clipboard().text() == HOURS and "already released" in desk.pane.problem.text()


def test_waiting_times_grow_on_an_idle_desk(desk, monkeypatch):
    desk.paste(HOURS)
    monkeypatch.setattr("desktop.window.widgets.case_text.now", lambda: now() + timedelta(hours=2))
    desk.tick()
    desk.until(lambda: desk.shown.list.lines[0].corner == "2 h")


@pytest.mark.parametrize(
    ("text", "cause"), [(" \n", "empty"), ("\x01\x02PK", "binary"), ("a" * 100_001, "limit")], ids=lambda v: v[:6]
)
def test_a_bad_paste_names_its_cause(desk, office, text, cause):
    desk.paste(text)
    assert cause in desk.page.notice.text()
    assert office.replies.cases.counts() == {}


def test_a_repeat_with_no_sender_asks_whose_it_is(desk):
    desk.paste(HOURS)
    desk.paste(HOURS)
    desk.click("The same message")
    assert len(desk.shown.list.lines) == 1
    desk.paste(HOURS)
    desk.click("Another customer's")
    assert len(desk.shown.list.lines) == 2 and desk.pane.case == "R-2"


def test_the_new_message_box_keeps_its_text_until_it_is_stored(desk, office):
    box = desk.page.compose
    desk.click("New message")
    desk.type(box.sender_box, "tom@mail.example")
    desk.click("Draft a reply", box)
    assert "empty" in box.problem.text()
    desk.type(box.text, HOURS)
    desk.click("Close", box)
    desk.click("Русский")
    box = desk.page.compose
    desk.click("New message")
    desk.click("Draft a reply", box)
    assert not box.isVisible() and box.text.toPlainText() == ""
    desk.click("Release")
    assert [path.suffix for path in office.outbox()] == [".eml"]


def test_pasting_into_the_reply_opens_no_case(desk):
    desk.paste(HOURS)
    desk.write(" ")
    QGuiApplication.clipboard().setText("See you soon.")
    desk.press(Qt.Key.Key_V, CTRL)
    assert desk.pane.editor.text.text().endswith(" See you soon.")
    assert len(desk.shown.list.lines) == 1


def test_when_unsure_one_key_picks_an_entry(desk):
    desk.paste(UNKNOWN)
    second = desk.pane.view.candidates[1]
    assert desk.pane.suggestions.isVisible()
    desk.press(Qt.Key.Key_2)
    assert desk.pane.view.entry == second and second.title in desk.pane.questions.text()
    assert not desk.pane.suggestions.isVisible()


def test_any_entry_can_be_found_and_its_blanks_filled(desk, office):
    desk.paste(UNKNOWN)
    entry = next(
        e for e in office.replies.entries(office.drafter, "R-1") if "{time" in e.answer and "{date" in e.answer
    )
    desk.click("Choose an answer…")
    desk.type(desk.dialog(ChoiceDialog).finder.search, entry.title.upper())
    desk.click("Use this answer")
    blanks = desk.pane.editor.blanks
    desk.type(blanks["time"], "soonish")
    desk.press(Qt.Key.Key_Return)
    assert "needs a time" in desk.pane.problem.text()
    blanks["time"].clear()
    desk.type(blanks["time"], "14:30")
    desk.type(blanks["date"], "14 March")
    desk.press(Qt.Key.Key_Return)
    text = desk.pane.editor.text.text()
    assert "14:30" in text and "14 March" in text and "{" not in text
    assert "empty_blank" not in desk.pane.view.reasons and not desk.pane.problem.isVisible()


def test_after_a_model_fault_the_draft_can_be_tried_again(desk, office):
    office.model.fault = ModelFaultError("The model stalled.")
    desk.paste(HOURS)
    assert "The model stalled." in desk.pane.status.text()
    office.model.fault = None
    desk.click("Try again")
    assert desk.pane.view.state == "ready"


def test_a_running_draft_can_be_cancelled_and_begun_again(desk, office):
    started = Event()

    def until_cancelled(request, cancel):
        started.set()
        assert cancel.wait(60)
        raise CancelledError("Cancelled.")

    office.model.generate = until_cancelled
    desk.paste(HOURS, rest=False)
    desk.until(lambda: started.is_set() and "Cancel drafting" in desk.buttons())
    desk.click("Cancel drafting")
    assert "cancelled" in desk.pane.status.text()
    del office.model.generate
    desk.click("Draft again")
    assert desk.pane.view.state == "ready"


def test_a_dismissed_case_is_closed_and_can_be_opened_again(desk):
    desk.paste(HOURS)
    desk.more("No reply needed")
    desk.go("closed")
    assert [line.key for line in desk.shown.list.lines] == ["R-1"]
    desk.click("Draft again")
    assert desk.pane.view.state == "ready"


def test_unfinished_cases_resume_on_opening(launch, office):
    office.replies.receive(office.drafter, Message(text=HOURS))
    desk = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("drafter")
    assert desk.pane.view.state == "ready"


def test_a_pasted_message_is_drafted_before_the_backlog(launch, office, monkeypatch):
    gate = Event()
    monkeypatch.setattr(office.model, "load", lambda: gate.wait(60))
    office.replies.receive(office.drafter, Message(text=UNKNOWN))
    desk = launch(office.workspace.home, runtime=office.workspace.runtime)
    desk.sign_in("drafter", rest=False)
    desk.until(lambda: desk.window.session and "R-1" in desk.window.session.busy)
    desk.paste(HOURS, rest=False)
    desk.until(lambda: "R-2" in desk.window.session.busy)
    gate.set()
    desk.rest()
    assert [r.case for r in office.workspace.audit_log.records() if r.step == "redact"] == [
        "R-1",
        "R-2",
    ]  # newest first


def test_reading_ahead_lets_the_backlog_go_between_its_steps(launch, office, monkeypatch):
    reading, gate, order = Event(), Event(), []

    def read_ahead(reader, by, place):
        reading.set()
        gate.wait(60)
        order.append(("first", "second")[place])
        return not place

    monkeypatch.setattr("engine.replies.reader.MessageReader.read_ahead", read_ahead)
    desk = launch(office.workspace.home, runtime=office.workspace.runtime)
    desk.sign_in("drafter", rest=False)
    desk.until(reading.is_set)
    desk.occupy(Lane.BACKLOG, lambda: order.append("file"))
    gate.set()
    desk.rest()
    assert order == ["first", "file", "second"]


def test_lists_follow_another_process_with_urgent_first(desk, office):
    office.draft(HOURS)
    urgent = office.draft("My card was stolen!")
    desk.until(lambda: [line.key for line in desk.shown.list.lines] == [urgent.id, "R-1"])
    assert desk.page.navigation.lines[0].corner == "2"


def test_a_customers_markup_stays_text_and_an_emoji_does_not_shift_the_marks(desk):
    text = "🙂🙂 <b>Hi</b> <img src=x> write to tom@mail.example please"
    desk.paste(text)
    shown = desk.pane.message.text
    assert shown.text() == text
    assert "tom@mail.example" in [selection.cursor.selectedText() for selection in shown.extraSelections()]
    assert {label.textFormat() for label in desk.window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_an_unexpected_error_is_a_banner_that_quotes_nothing(desk, monkeypatch, caplog):
    def broken(message):
        raise ValueError(message.text)

    monkeypatch.setattr("engine.replies.intake.normalise", broken)
    desk.paste("Helen Marsh")
    assert "ValueError" in desk.page.notice.text()
    assert "Helen" not in desk.page.notice.text() + caplog.text


def test_the_ui_thread_never_touches_the_database(launch, office, monkeypatch):
    threads, db = set(), Store.db
    monkeypatch.setattr(Store, "db", property(lambda store: threads.add(current_thread()) or db.fget(store)))
    desk = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("drafter")
    desk.paste(HOURS + " My lawyer will hear of this.")
    desk.write(" Thanks.")
    desk.click("Second signature…")
    desk.decide("Approve and release")
    desk.more("History")
    assert threads and main_thread() not in threads


def test_language_and_theme_switch_in_place_and_fit_a_small_screen(desk):
    desk.paste(HOURS)
    desk.write(" Спасибо.")
    desk.click("Русский")
    desk.click("Dark")
    assert "Подписать" in desk.buttons() and desk.pane.editor.text.text().endswith(" Спасибо.")
    assert desk.window.palette().window().color().lightness() < 60
    assert desk.pane.body.y() < 70  # spare height goes to the reply, not to the heading
    desk.go("audit")
    assert desk.window.minimumWidth() <= 1366 and desk.window.minimumHeight() <= 700
