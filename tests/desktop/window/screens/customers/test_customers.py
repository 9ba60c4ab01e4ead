from threading import Event

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLabel, QPushButton

from desktop.window.screens.customers.erasing import ActDialog
from desktop.window.widgets.forms import Form
from desktop.wording.figures import day
from engine.replies.reader import MessageReader

HOURS = "What are your opening hours?"


def words(desk):
    return "\n".join(each.text() for each in desk.shown.findChildren(QLabel) if each.isVisible())


def fill(desk, verb, *texts):
    form = desk.dialog(Form)
    for box, text in zip(form.controls, texts, strict=False):
        box.clear()
        desk.type(box, text)
    desk.click(verb, form)
    return form


def test_finding_a_person_recording_consent_and_exporting(desk, office, tmp_path, monkeypatch):
    own = office.draft(HOURS, sender="Анна Петрова <anna@example.com>")
    other = office.draft("Передайте карту Анне Петровой", sender="bob@example.com")
    desk.go("customers")
    desk.type(desk.shown.search, "петрову анну")
    desk.press(Qt.Key.Key_Return)
    desk.pick(desk.shown.list, str(own.customer_id))
    assert f"Open {other.id}" in desk.buttons()

    desk.click("Record consent")
    form = fill(desk, "Save", "Replies", "Form 7", "tomorrow")
    assert "Write a date like" in form.problem.text()
    fill(desk, "Save", "Replies", "Form 7", "01.03.2024")
    assert "1\xa0Mar\xa02024 · Consent given" in words(desk)
    desk.click("Record withdrawal")
    fill(desk, "Record withdrawal")
    assert f"{own.id} · {day(own.created_at)} · Refused by policy" in words(desk)

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "a.html"), ""))
    desk.click("Export their data")
    assert "Анна Петрова · anna@example.com · 1 message (R-1)" in words(desk) and not (tmp_path / "a.html").exists()
    fill(desk, "Save the report")
    assert "Form 7" in (tmp_path / "a.html").read_text("utf-8")


def test_attaching_a_case_to_a_new_customer(desk, office):
    case = office.draft(HOURS)
    desk.go("customers")
    desk.click("New customer")
    fill(desk, "Save", "Anna Lee")
    anna = desk.shown.customer_id
    desk.window.session.wanted.emit("customers", case.id)
    desk.rest()
    assert desk.shown.customer_id == case.customer_id != anna
    desk.click("Attach to another customer")
    desk.pick(desk.dialog(Form).controls[1], str(anna))
    fill(desk, "Attach the case")
    assert desk.shown.customer_id == office.replies.view(office.drafter, case.id).customer_id == anna


def test_a_forms_message_is_answered_at_the_contact_that_staff_confirm(desk, office):
    anna = office.draft(HOURS, sender="anna@example.com")
    case = office.draft(f"{HOURS} Write to anna@example.com or call 07700 900456.", sender="noreply@site.example")
    desk.window.session.wanted.emit("inbox", case.id)
    desk.rest()
    assert "The sender identifies nobody: this is a no-reply address." in words(desk)
    desk.click("Who is this?")
    declined = [b for b in desk.shown.findChildren(QPushButton) if b.accessibleName() == "Not theirs: 7700900456"]
    declined[-1].click()
    desk.rest()
    desk.click("It is theirs")
    assert desk.shown.customer_id == anna.customer_id and "Suggested" not in words(desk)
    desk.click("Reply to anna@example.com")
    assert (desk.pane.view.id, desk.pane.view.message.sender) == (case.id, "anna@example.com")


def test_splitting_a_record_and_marking_its_address(launch, office):
    cases = [office.draft(HOURS, sender="willow@example.com") for _ in range(3)]
    office.workspace.consents.withdraw(office.admin, cases[0].customer_id)
    desk = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("admin")
    desk.go("customers")
    desk.click("Mark an address…")
    fill(desk, "Mark as shared", "willow@example.com")
    assert len({office.replies.cases.get(case.id).customer_id for case in cases}) == 3
    desk.click("One person's…")
    fill(desk, "Mark as personal")
    (subject,) = {office.replies.cases.get(case.id).customer_id for case in cases}
    desk.pick(desk.shown.list, str(subject))
    desk.click("Split…")
    assert "Choose the cases" in fill(desk, "Split the record").problem.text()
    desk.dialog(Form).findChildren(QCheckBox)[1].setChecked(True)
    fill(desk, "Split the record")
    new = desk.shown.record.held
    assert ([case.id for case in new.cases], new.customer.withdrawn) == ([cases[1].id], True)


def test_a_record_merged_elsewhere_leaves_the_screen(desk, office):
    one, two = (office.workspace.customers.add(office.admin, name).number for name in ("Anna Lee", "A. Lee"))
    desk.go("customers")
    desk.pick(desk.shown.list, str(one))
    office.workspace.customers.merge(office.admin, one, two)
    desk.until(lambda: "erased or merged" in words(desk))
    assert "Anna Lee" not in words(desk)


def test_an_erased_customer_leaves_the_screen_and_the_act_is_offered(launch, office):
    anna = office.workspace.customers.add(office.admin, "Anna Lee").number
    desk = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("admin")
    desk.go("customers")
    desk.pick(desk.shown.list, str(anna))
    desk.click("Erase this customer…")
    desk.click("Erase for good")
    assert (desk.shown.customer_id, desk.shown.list.lines) == (None, [])
    assert desk.dialog(ActDialog)


def test_the_shadow_report_can_be_stopped(desk, tmp_path, monkeypatch):
    (past := tmp_path / "past").mkdir()
    (past / "a.jsonl").write_text('{"text": "Write to anna@example.com"}\n' * 3)
    (past / "b.pdf").touch()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(past))
    desk.go("customers")
    stopped, triage = Event(), MessageReader.triage
    monkeypatch.setattr(MessageReader, "triage", lambda *a, **k: stopped.wait(60) and triage(*a, **k))
    desk.click("Choose a folder", rest=False)
    desk.click("Stop", rest=False)
    stopped.set()
    desk.rest()
    assert "Stopped early" in words(desk)
    desk.click("Choose a folder")
    assert "With personal data: 3 (100%)" in words(desk)
    assert "b.pdf" in words(desk)
