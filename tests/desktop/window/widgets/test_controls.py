from desktop.window.widgets.controls import Banner, card


def test_a_banner_told_before_it_is_placed_opens_no_window_and_shows_with_its_card(qtbot):
    told, silent = Banner(), Banner()
    told.tell("warning", "Look")
    assert not told.isVisible()
    qtbot.addWidget(holder := card(told, silent))
    holder.show()
    assert (told.isVisible(), silent.isVisible()) == (True, False)
