"""No edit is lost, and what is released is what was on the screen."""

from threading import Event

import pytest
from PySide6.QtCore import Qt

from engine.base.errors import StorageError
from engine.core.workers import Lane
from engine.replies.service import Replies
from tests.desktop.window.driver import CTRL

HOURS = "What are your opening hours?"
WORDS = " See you soon."


@pytest.fixture
def desk(desk):
    desk.paste("Where is your branch?")
    desk.paste(HOURS)
    return desk


def stored(office):
    return office.replies.view(office.drafter, "R-2").text


def test_a_pause_saves_and_marks_the_words_without_moving_the_cursor(desk, office):
    desk.write(WORDS + " ")
    editor = desk.pane.editor
    desk.until(lambda: not editor.unsaved)
    assert stored(office).endswith(WORDS)
    assert editor.text.text().endswith(WORDS + " ") and editor.text.textCursor().atEnd()
    assert editor.text.marks[-1].name == "Staff's words" and editor.text.marks[-1].underline


@pytest.mark.parametrize("leave", ["case", "section", "paste", "user", "close"])
def test_leaving_saves_first(desk, office, leave):
    desk.write(WORDS)
    {
        "case": lambda: desk.pick(desk.shown.list, "R-1"),
        "section": lambda: desk.go("audit"),
        "paste": lambda: desk.paste("How do I open an account?"),
        "user": lambda: desk.click("Switch user"),
        "close": lambda: desk.window.close() or desk.until(desk.window.isHidden),
    }[leave]()
    assert stored(office).endswith(WORDS)


def test_typing_during_a_slow_save_is_kept(desk, office):
    gate = Event()
    desk.occupy(Lane.QUICK, lambda: gate.wait(60))
    desk.write(" See you")
    desk.pane.editor.settle(bool)
    desk.write(" soon.")
    gate.set()
    desk.rest()
    assert stored(office).endswith(WORDS) and desk.pane.editor.text.text() == stored(office)


def test_release_sends_words_typed_a_moment_before(desk, office):
    desk.write(WORDS)
    desk.press(Qt.Key.Key_Return, CTRL)
    assert office.outbox()[0].read_text().endswith(WORDS + "\n")


def test_an_edit_about_money_is_not_released_by_one_person(desk, office):
    desk.write(" The fee is $5.")
    desk.click("Release")
    assert office.outbox() == [] and "The fee is $5." in desk.dialog().new_words.text()


def test_release_refuses_a_text_that_was_changed_elsewhere(desk, office):
    desk.window.session.changed.disconnect(desk.page.refresh)  # the news has not come yet
    office.replies.edit(office.admin, "R-2", stored(office) + WORDS)
    desk.click("Release")
    assert office.outbox() == [] and "edited after you read it" in desk.pane.problem.text()


@pytest.mark.parametrize(("choice", "ending"), [("Keep mine", WORDS), ("Discard mine", " Goodbye.")])
def test_two_people_editing_get_a_choice(desk, office, choice, ending):
    desk.write(WORDS)
    office.replies.edit(office.admin, "R-2", stored(office) + " Goodbye.")
    desk.pick(desk.shown.list, "R-1")
    assert desk.pane.case == desk.shown.list.key == "R-2"
    desk.click(choice)
    assert stored(office).endswith(ending) and desk.pane.editor.text.text() == stored(office)


def test_the_window_stays_open_while_an_edit_cannot_be_saved(desk, office, monkeypatch):
    def full(*args, **options):
        raise StorageError("The disk is full.")

    desk.write(WORDS)
    with monkeypatch.context() as patch:
        patch.setattr(Replies, "revise", full)
        desk.window.close()
        desk.rest()
    assert desk.window.isVisible() and "The disk is full." in desk.pane.problem.text()
    desk.click("Try again")
    assert stored(office).endswith(WORDS)


def test_a_new_draft_asks_before_replacing_staffs_words(desk, office):
    desk.write(WORDS)
    desk.more("Draft again")
    desk.click("Keep my words")
    assert stored(office).endswith(WORDS)
    desk.more("Draft again")
    desk.click("Replace them")
    assert WORDS not in desk.pane.editor.text.text()


def test_a_no_break_space_survives_the_editor(desk, office):
    desk.write(" See\u00a0you.")
    desk.go("audit")
    assert stored(office).endswith(" See\u00a0you.")


def test_a_click_on_a_stale_screen_keeps_a_colleagues_edit(desk, office):
    desk.window.session.blockSignals(True)  # so that no refresh comes before the click
    office.replies.edit(office.approver, "R-2", stored(office) + WORDS)
    desk.more("No reply needed")
    assert "changed by someone else" in desk.pane.problem.text()
    assert office.replies.view(office.drafter, "R-2").state == "ready"
