from threading import Event

import pytest
from PySide6.QtCore import Qt

from desktop.window.widgets.forms import Form
from engine.base.person import Role
from models.errors import CancelledError
from tests.support.changed import HOURS
from tests.support.office import PASSWORD, send_as


@pytest.fixture
def auditor(launch, office):
    office.workspace.users.add(office.admin, "auditor", PASSWORD, [Role.AUDITOR])
    send_as(office, f"{HOURS} Thanks, Maria Gonzalez", sender="maria@example.org")
    return launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("auditor")


def choose(user, box, code):
    box.setCurrentIndex(box.findData(code))
    box.activated.emit(box.currentIndex())
    user.rest()


def reveal(user):
    user.click("Show the customer's text")
    user.click("Record and show", user.dialog(Form))
    user.rest()
    assert "Gonzalez" in repr(user.shown.shown.sections)


def test_an_auditor_finds_a_signature_asks_why_reads_and_replays(auditor, office):
    timeline = auditor.shown.shown
    choose(auditor, timeline.filters.person, "drafter")
    choose(auditor, timeline.filters.step, "approve")
    assert [line.title for line in timeline.list.lines] == ["R-1 · Reply signed"]
    auditor.click("Why did we say this?")
    why = auditor.shown.shown
    assert why.title.text() == "R-1 · Ready to send" and "Gonzalez" not in repr(why.sections)
    reveal(auditor)
    auditor.click("Replay")
    assert why.result.text().startswith("Identical")
    auditor.shown.bar.setCurrentIndex(0)
    assert "Gonzalez" not in repr(why.sections)
    auditor.shown.bar.setCurrentIndex(1)
    auditor.rest()
    reveal(auditor)
    assert len(office.workspace.audit_log.records(step="reveal")) == 2
    office.workspace.erasure.erase(office.admin, office.replies.view(office.admin, "R-1").customer_id)
    auditor.until(lambda: why.title.text() == "R-1 · Erased")
    assert "Gonzalez" not in repr(why.sections) and "Show the customer's text" not in auditor.buttons()


def test_a_day_filters_and_a_wrong_one_is_explained(auditor):
    timeline = auditor.shown.shown
    auditor.type(timeline.filters.until, "01.01.2001")
    auditor.press(Qt.Key.Key_Return)
    assert not timeline.list.lines
    auditor.type(timeline.filters.since, "March")
    auditor.press(Qt.Key.Key_Return)
    assert "Write a date like" in timeline.problem.text()
    auditor.click("All records")
    assert timeline.list.lines and not timeline.problem.isVisible()


def test_a_long_log_is_checked_only_on_request(launch, office, monkeypatch):
    monkeypatch.setattr("desktop.window.screens.audit.chain.SHORT", 3)
    monkeypatch.setattr("engine.proof.log_reader.BATCH", 2)
    user = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("admin")
    user.go("audit")
    assert "checked when you ask" in user.shown.shown.chain.text()
    user.click("Check the chain")
    assert f"Chain verified\n{office.workspace.log_reader.length()} records were" in user.shown.shown.chain.text()
    stop = Event()
    with pytest.raises(CancelledError):
        office.workspace.log_reader.verify(office.admin, lambda done, total: done < 4 or stop.set(), stop)
