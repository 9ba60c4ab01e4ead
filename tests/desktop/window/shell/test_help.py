from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QTextDocument

from desktop.window.shell.help import GUIDES, MANUAL, guide
from desktop.window.shell.places import PLACES
from desktop.wording.catalog import set_language
from tests.desktop.window.driver import CTRL

Key = Qt.Key


def heading(desk):
    """The page that the manual shows, and the line at the top of its window."""
    pages = desk.window.help.pages
    assert pages.isVisible()
    top = pages.cursorForPosition(QPoint(20, 12)).block().text()
    return Path(pages.source().toLocalFile()).relative_to(MANUAL).as_posix(), top


def follow(desk, words):
    pages = desk.window.help.pages
    cursor = pages.document().find(words, 0, QTextDocument.FindFlag.FindCaseSensitively)
    cursor.setPosition(cursor.selectionStart() + 1)
    pages.setTextCursor(cursor)
    desk.qtbot.mouseClick(pages.viewport(), Qt.MouseButton.LeftButton, pos=pages.cursorRect().center())


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_place_has_a_section_of_a_guide_in_each_language(launch, language):
    set_language(language)
    for topic in {*PLACES, *GUIDES}:
        url = guide(topic)
        assert Path(url.toLocalFile()).parent.name == {"en": "guides", "ru": "ru"}[language] and url.fragment()


def test_f1_opens_the_guide_for_every_place_and_tab(launch, office):
    desk, seen = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("admin"), set()
    for place in PLACES:
        desk.page.go(place)
        desk.rest()
        bar = getattr(desk.shown, "bar", None)
        for tab in range(bar.count()) if bar else [None]:
            if bar:
                bar.setCurrentIndex(tab)
            seen.add(topic := f"{place}/{desk.shown.tab}" if bar else place)
            desk.press(Key.Key_F1)
            assert desk.window.help.isVisible() and desk.window.help.pages.source() == guide(topic)
    assert {topic for topic in GUIDES if "/" in topic} <= seen


def test_links_and_back_keep_their_place_in_the_language_of_the_window(desk):
    desk.click("Русский")
    desk.click("Help")
    assert heading(desk) == ("guides/ru/drafter.md", "Как ответить на сообщение")
    follow(desk, "Отправьте ответ")
    assert heading(desk) == ("guides/ru/drafter.md", "Отправка")
    desk.click("Go back")
    assert heading(desk) == ("guides/ru/drafter.md", "Как ответить на сообщение")
    desk.click("All guides")
    follow(desk, "Бухгалтеру")
    assert heading(desk) == ("guides/ru/bookkeeper.md", "Бухгалтеру")
    follow(desk, "Утверждающий")
    assert heading(desk) == ("guides/ru/approver.md", "Подпись под проводками")
    desk.click("Go back")
    assert heading(desk)[0] == "guides/ru/bookkeeper.md"


def test_f1_works_before_the_desk_and_behind_the_lock(launch, office, tmp_path):
    new = launch(tmp_path / "new")
    new.press(Key.Key_F1)
    assert heading(new) == ("guides/admin.md", "The first run")
    desk = launch(office.workspace.home, runtime=office.workspace.runtime)
    desk.press(Key.Key_F1)
    assert heading(desk) == ("guides/basics.md", "Signing in")
    desk.sign_in("drafter").press(Key.Key_L, CTRL)
    desk.press(Key.Key_F1)
    assert desk.window.help.pages.source() == guide("locked")


def test_nothing_outside_the_manual_is_opened(desk, tmp_path):
    (outside := tmp_path / "outside.md").write_text("# Private", "utf-8")
    desk.press(Key.Key_F1)
    window, shown = desk.window.help, heading(desk)
    for url in (
        QUrl("https://manual.invalid/page.md"),
        QUrl.fromLocalFile(outside),
        QUrl.fromLocalFile(MANUAL / "x.md"),
    ):
        window.pages.anchorClicked.emit(url)
        assert heading(desk) == shown and url.toDisplayString() in window.notice.text()
        assert window.pages.loadResource(QTextDocument.ResourceType.ImageResource, url).isNull()
