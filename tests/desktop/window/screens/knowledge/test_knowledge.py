from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from engine.quality.authoring.form import Form
from kb.content.base import from_entries

HOURS = Form(id="hours", title="Hours", questions="When are you open?", answer="We open at nine.")


def words(screen):
    return "\n".join(each.text() for each in screen.findChildren(QLabel) if each.isVisible())


def test_an_owner_answers_a_frequent_question_and_publishes(launch, make_office):
    office = make_office(None)
    workspace = office.workspace
    workspace.knowledge.publish(office.admin, from_entries("Shop", "", [HOURS.entry()]))
    office.draft("Is there parking for my car? Write to anna@example.org")
    office.draft("Where can I park my car?")
    gone = office.draft("Do you sell gift vouchers?", sender="tom@example.org")
    app = launch(workspace.home, runtime=workspace.runtime).sign_in("admin")
    app.go("knowledge")
    screen = app.shown

    def tab(name):
        screen.open(name)
        app.rest()
        return screen.shown

    assert [len(gap.cases) for gap in tab("gaps").found] == [2, 1]
    assert "vouchers" in words(screen)
    assert "anna" not in words(screen)
    workspace.erasure.erase(office.admin, gone.customer_id)
    app.until(lambda: "vouchers" not in words(screen) and "park" in words(screen))

    app.click("Make an entry")
    entries = screen.shown
    assert entries.advice.text() == "The answer is missing."
    app.type(entries.form.answer, "Parking costs $5 a day. Your place is ")
    entries.form.insert_blank("number")
    calculator = entries.form.calculator
    app.qtbot.keyClick(calculator.kind, Qt.Key.Key_End)
    app.type(calculator.rows[0]["name"], "Parking")
    app.type(calculator.rows[0]["price"], "6")
    app.until(lambda: "declares 6 USD" in entries.advice.text())  # saved with no button
    calculator.rows[0]["price"].selectAll()
    app.type(calculator.rows[0]["price"], "5")

    app.type(tab("try").question, "Where can I park my car?")
    app.press(Qt.Key.Key_Return)
    assert "Parking costs $5" in words(screen)
    assert "is sure" in screen.shown.verdict.text()
    assert len(workspace.knowledge.active().entries) == 1

    tab("publish")
    assert "Hours: add example questions" in words(screen)
    app.click("Publish this version")
    added = list(workspace.knowledge.active().entries.values())[1]
    assert (added.answer, added.tool.items[0].price) == ("Parking costs $5 a day. Your place is {number}", 5)
    assert tab("gaps").found == []

    app.pick(tab("entries").list, "hours")
    app.click("Remove the entry")
    app.click("Yes, remove it")
    assert workspace.authoring.item(office.admin, "hours").state == "removed"
    app.click("Back to the published text")
    app.click("Yes, drop the edits")
    assert entries.status.text() == "As published."


def test_an_owner_ticks_the_questions_that_the_model_proposes(launch, make_office):
    office = make_office(None)
    workspace, parking = office.workspace, Form(id="parking", questions="Is there parking?", answer="Park behind us.")
    workspace.knowledge.publish(office.admin, from_entries("Shop", "", [HOURS.entry(), parking.entry()]))
    office.model.answer = {"questions": ["What time do you open?", "Are you open early?", "Where do I park my car?"]}
    app = launch(workspace.home, runtime=workspace.runtime).sign_in("admin")
    app.go("knowledge")
    app.click("Propose more questions")
    tab = app.shown.shown
    assert [*tab.boxes] == ["hours"]
    tab.boxes["hours"]["Are you open early?"].setChecked(False)
    app.click("Propose for all entries with one question")
    app.click("Add the ticked questions")
    assert {item.id: item.entry.questions[1:] for item in workspace.authoring.review(office.admin).edits} == {
        "hours": ("What time do you open?",),
        "parking": ("Where do I park my car?",),
    }
    assert tab.boxes == {} and "2 questions were added" in tab.notice.text()
