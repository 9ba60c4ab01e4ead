from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton

from desktop.window.screens.books.assistant import AnswerView, BriefCard, QuestionBox
from desktop.window.screens.books.rows import RowsDialog
from desktop.wording.books_answers import AnswerLine
from engine.ledger.records import Figure, Rows
from tests.engine.books.test_questions import trade


def test_the_owner_reads_the_brief_asks_and_opens_a_figure_by_keyboard(launch, make_office, qtbot, monkeypatch):
    opened = []
    monkeypatch.setattr(RowsDialog, "show_figure", lambda _, figure: opened.append(figure.amount))
    office = trade(make_office(None))
    desk = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("drafter")
    desk.go("books")
    card, box = desk.window.findChild(BriefCard), desk.window.findChild(QuestionBox)
    desk.until(lambda: "Nova Dental" in card.speech.text() and bool(office.model.requests))

    (example,) = (each for each in box.findChildren(QPushButton) if each.text() == "Who owes us the most?")
    example.click()
    desk.until(lambda: "O'Brien <b>Sons</b>" in box.speech.text())
    (line,) = (each for each in box.speech.findChildren(QLabel) if "Sons" in each.text())
    assert "&lt;b&gt;Sons" in line.text()
    line.setFocus()
    qtbot.keyClick(line, Qt.Key.Key_Tab)
    qtbot.keyClick(line, Qt.Key.Key_Return)
    assert opened == [200_000]

    box.question.setText("only Nova")
    qtbot.keyClick(box.question, Qt.Key.Key_Return)
    desk.until(lambda: "Following your last question: What customers owe us · Nova Dental" in box.speech.text())

    box.question.setText("cash " * 100)
    qtbot.keyClick(box.question, Qt.Key.Key_Return)
    desk.until(lambda: "300 characters" in box.banner.text())
    assert box.speech.text() == ""


def test_a_figure_takes_keys_as_soon_as_it_is_said(qtbot):
    speech, opened, figure = AnswerView(), [], Figure(amount=100, rows=Rows(currency="EUR"))
    qtbot.addWidget(speech)
    speech.rows_wanted.connect(opened.append)
    speech.resize(300, 100)
    speech.show()
    speech.activateWindow()
    qtbot.waitUntil(speech.isActiveWindow)
    speech.say([AnswerLine(["Cash: ", figure])])
    line = speech.findChild(QLabel)  # no event has been processed since
    line.setFocus()
    qtbot.keyClick(line, Qt.Key.Key_Tab)
    qtbot.keyClick(line, Qt.Key.Key_Return)
    assert opened == [figure]
