from datetime import date
from typing import get_args

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel

from desktop.window.widgets.forms import Form
from desktop.wording import cases, labels
from desktop.wording.figures import day
from engine.base.person import Role
from engine.language.risks import RISK_OF, Risk
from engine.replies.data import Concern
from engine.replies.views import Asked
from tests.support.office import PASSWORD

HOURS = "What are your opening hours?"
ZOO = "Which animals live in the city zoo?"
COURT = "I will take you to <b>court</b> with my lawyer."
SCAM = "A man from your security department is on the phone and tells me to move my savings to a safe account."
CHEST = "I have crushing chest pain and cannot breathe."


def main(desk):
    return [title for title, each in desk.buttons(desk.pane).items() if each.property("role") == "primary"]


def top(desk, widget):
    return widget.mapTo(desk.window, QPoint()).y()


def concern(sign, sentence="Words."):
    return Concern(risk=RISK_OF[sign], sign=sign, sentence=sentence)


def test_every_sign_and_risk_has_words():
    assert cases.CONCERNS.keys() == RISK_OF.keys() and labels.RISKS.keys() == set(get_args(Risk))


def test_an_ordinary_case_has_its_answer_one_main_button_and_a_menu(desk):
    desk.paste(HOURS)
    pane = desk.pane
    assert not pane.concerns.isVisible() and pane.questions.text() == f"{HOURS}\nAnswered: {pane.view.entry.title}"
    assert main(desk) == ["Release"] and pane.status.text() == "Draft ready"
    assert {"No reply needed", "Draft again", "History"} <= desk.menu().keys() - desk.buttons().keys()
    desk.click("Release")
    assert pane.status.text().startswith("Ready to send\n") and "send it from there" in pane.status.text()
    assert main(desk) == ["Copy the reply"]


def test_what_is_serious_comes_first_and_once_for_the_drafter_and_the_approver(desk):
    desk.paste(f"{HOURS} {COURT}")
    pane = desk.pane
    assert "Legal action is mentioned" in pane.concerns.text() and pane.concerns.text().count(COURT) == 1
    assert pane.status.text() == "Needs a second signature" and main(desk) == ["Second signature…"]
    assert top(desk, pane.concerns) < top(desk, pane.questions) < top(desk, pane.editor) < top(desk, pane.status)
    desk.click("Second signature…")
    assert desk.dialog().concerns.text() == pane.concerns.text() and not desk.dialog().why.isVisible()


def test_a_question_with_no_answer_is_named_until_someone_answers_it(desk):
    desk.paste(f"{HOURS} {ZOO}")
    pane = desk.pane
    assert f"{ZOO}\nNot answered" in pane.questions.text() and pane.status.text() == "Needs a person"
    assert main(desk) == ["Use this draft"] and "Add…" in desk.buttons()
    desk.write(" Please ask the zoo.")
    pane.editor.settle(bool)
    desk.rest()
    assert "Not answered" not in pane.questions.text() and main(desk) == ["Release"]


def test_a_scam_is_not_called_other_fraud(desk):
    desk.paste(SCAM)
    assert "A scam may be under way" in desk.pane.concerns.text() and "theft" not in desk.pane.concerns.text()
    assert desk.pane.status.text() == "Needs a person"


def test_thanks_need_no_reply(desk):
    desk.paste("Thank you very much!")
    assert main(desk) == ["No reply needed"] and not desk.pane.suggestions.isVisible()
    desk.click("No reply needed")
    assert desk.pane.view.state == "dismissed" and main(desk) == ["Draft again"]


def test_a_request_about_data_has_a_date_and_leads_to_the_act(desk, office):
    case = office.draft("Please delete all my personal data.", sender="tom@mail.example")
    desk.page.go("inbox", case.id)
    desk.rest()
    assert f"erase their data · due by {day(case.due)}" in desk.pane.concerns.text()
    desk.click("Erasure…")
    assert desk.shown.customer_id == case.customer_id and "Only an admin" in desk.shown.origin.text()
    desk.page.go("customers", f"{case.id}/data_stop")
    desk.rest()
    desk.click("Record withdrawal", desk.shown.origin)
    assert desk.dialog(Form)


def test_a_bank_has_no_clinician_and_an_approver_takes_back_a_false_alarm(launch, office):
    office.workspace.users.add(office.admin, "both", PASSWORD, [Role.CLINICIAN, Role.APPROVER])
    case = office.draft(CHEST)
    desk = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("both")
    assert desk.page.place == "sign" and "clinician" not in [line.key for line in desk.page.navigation.lines]
    desk.go("inbox")
    assert desk.pane.case == case.id and main(desk) == ["Release the emergency reply"]
    assert not [each for each in desk.pane.findChildren(QLabel) if each.isVisible() and "clinician" in each.text()]
    desk.more("False alarm")
    assert "emergency" not in desk.pane.concerns.text()


@pytest.mark.parametrize("language", ["English", "Русский"])
def test_the_reply_and_the_main_button_stay_in_view_however_much_is_said(desk, language):
    desk.paste(f"{HOURS} {ZOO} {COURT} This is unacceptable, I want to complain. My card was stolen!")
    if language in desk.buttons():
        desk.click(language)
    desk.window.resize(1366, 700)
    pane = desk.pane
    long = [concern(sign, f"{sign}{'x' * 500}") for sign in ("legal", "complaint", "bereavement", "data_access")]
    pane.show_view(pane.view.but(concerns=tuple(long)))
    desk.rest()
    (title,) = main(desk)
    assert pane.editor.text.visibleRegion().boundingRect().height() >= 150
    assert desk.buttons()[title].visibleRegion().boundingRect() == desk.buttons()[title].rect()
    assert desk.window.width() == 1366 and not pane.body.above.horizontalScrollBar().maximum()


def test_each_doubt_has_its_words_and_an_older_case_keeps_its_reasons(office):
    view = office.draft(HOURS).but(state="needs_staff")
    asked = (Asked("A?", view.entry, "unsure"), Asked("B?", None, "own_case"), Asked("C?", None, "negated"))
    doubted = view.but(asked=asked, reasons=("check_answer", "question_unanswered", "large_amount"))
    words = [point.words for point in cases.points(doubted)]
    assert words[0].startswith("Check that this") and "their own case" in words[1] and "not to" in words[2]
    assert cases.other_reasons(doubted) == ("large_amount",)

    older = view.but(asked=(), unanswered=(ZOO,), reasons=("legal_threat", "question_unanswered"))
    assert [point.verdict for point in cases.points(older)] == ["open", "answered"]
    assert cases.other_reasons(older) == ("legal_threat",)

    late = view.but(concerns=(concern("complaint"),), due=date(2020, 1, 2), foreign=("Hola, ¿qué tal?",))
    assert [each.title for each in cases.matters(late)] == [
        "A complaint · overdue since 2\xa0Jan\xa02020",
        "Words in another language",
    ]
