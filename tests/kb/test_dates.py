from datetime import date

import pytest

from kb import dates
from kb.content.days import parse_day
from kb.errors import KbError


def test_babel_gives_the_names_that_old_drafts_were_made_with():
    assert " ".join(dates.months("en")) == (
        "january february march april may june july august september october november december"
    )
    assert " ".join(dates.months("ru")) == (
        "января февраля марта апреля мая июня июля августа сентября октября ноября декабря"
    )
    assert " ".join(dates.weekdays("ru")) == "понедельник вторник среда четверг пятница суббота воскресенье"
    brief = dates.weekdays("en", "abbreviated") + dates.weekdays("ru", "abbreviated")
    assert " ".join(brief) == "mon tue wed thu fri sat sun пн вт ср чт пт сб вс"


def test_a_month_is_known_in_any_case_and_language():
    words = ["03", "sept", "mrz", "oktober", "мае", "маю", "май", "мартом", "январем"]
    assert [dates.month_number(word) for word in words] == [3, 9, 3, 10, 5, 5, 5, 3, 1]


@pytest.mark.parametrize(
    ("text", "day"),
    [("31.12.99", date(2099, 12, 31)), ("9999-12-31", date.max), ("14 марта 2027", date(2027, 3, 14))],
)
def test_a_page_may_end_far_ahead_and_name_a_russian_month(text, day):
    assert parse_day(text) == day


@pytest.mark.parametrize(
    ("text", "why"),
    [("03/04/2027", "either way"), ("14-15 March", "cannot be read"), ("30.02.2027", "cannot"), ("46000", "bare")],
)
def test_a_page_takes_no_doubtful_day(text, why):
    with pytest.raises(KbError, match=why):
        parse_day(text)
