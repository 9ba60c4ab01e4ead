SENTENCE = "Thank you for asking whether we are open on Saturday."


def test_one_button_tailors_a_reply_and_takes_it_back(desk, office):
    office.model.answer = {"sentence": SENTENCE}
    desk.paste("Are you open on Saturday?")
    plain = desk.pane.editor.text.text()
    desk.more("Tailor")
    assert SENTENCE in desk.pane.editor.text.text() and "Release" not in desk.buttons()
    desk.more("Approved wording")
    assert desk.pane.editor.text.text() == plain and "Release" in desk.buttons()

    office.model.answer = {"sentence": "Thank you for asking about your waived fee."}
    desk.more("Tailor")
    assert "stays in approved wording" in desk.pane.status.text() and "Release" in desk.buttons()
