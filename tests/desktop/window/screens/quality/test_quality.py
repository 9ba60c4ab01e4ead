import pytest

from desktop.drawing.charts import Bar, BarChart
from desktop.drawing.painter import ticks
from models.catalogue import DEFAULT_DRAFT
from tests.support.office import ODD_QUESTION, send_as


def open_tab(launch, office, tab):
    driver = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("admin")
    driver.go("quality")
    driver.shown.open(tab)
    driver.rest()
    return driver, driver.shown.shown


def test_an_admin_picks_a_level_and_renews_it_when_stale(launch, office):
    driver, tab = open_tab(launch, office, "confidence")
    assert "own examples" in tab.source.text() and "Bold" in tab.chart.accessibleDescription()
    assert not tab.chart.grab().isNull()
    tab.buttons["middle"].click()
    driver.rest()
    assert tab.chosen.text().startswith("Middle: chosen by admin") and not tab.buttons["middle"].isEnabled()

    office.workspace.settings.use_model(office.admin, DEFAULT_DRAFT)
    driver.until(tab.stale.isVisible)
    driver.rest()
    driver.click("Renew with these figures")
    assert not tab.stale.isVisible() and office.workspace.search_calibration.thresholds.active().version == 2


def test_an_admin_rewords_a_correction_and_erasure_clears_the_screen(launch, office):
    view = send_as(office, ODD_QUESTION, "card-replacement", sender="kim@example.com")
    driver, tab = open_tab(launch, office, "examples")
    assert tab.question.text() == ODD_QUESTION
    tab.question.clear()
    driver.type(tab.question, "Is the card of John Smith posted?")
    driver.click("Learn this question")
    assert "personal data" in tab.notice.text() and "John" in tab.question.text()
    tab.question.clear()
    driver.type(tab.question, "Is my order posted?")
    driver.click("Learn this question")
    assert [(line.title, line.tags[0][0]) for line in tab.list.lines] == [("Is my order posted?", "In use")]
    office.workspace.erasure.erase(office.admin, view.customer_id)
    driver.until(lambda: not tab.list.lines)


@pytest.mark.parametrize(
    ("highest", "last", "count"), [(0, 1, 2), (1, 1, 6), (0.031, 0.04, 5), (0.1, 0.1, 6), (730, 800, 5)]
)
def test_an_axis_ends_on_a_round_step(highest, last, count):
    assert (ticks(highest)[-1], len(ticks(highest))) == (pytest.approx(last), count)


def test_bars_are_told_in_words(qtbot):
    chart = BarChart("Outcomes")
    qtbot.addWidget(chart)
    chart.show_bars([Bar("Right", 0.925, "good"), Bar("Wrong", 0, text="none")])
    assert chart.accessibleDescription() == "Right: 92.5%; Wrong: none" and not chart.grab().isNull()
