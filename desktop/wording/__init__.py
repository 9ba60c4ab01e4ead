"""The engine's values in words, for the window and the terminal alike."""

from desktop.wording.catalog import LANGUAGES, current_language, in_language, set_language, translated
from desktop.wording.figures import (
    NOTHING,
    SPACE,
    day,
    day_span,
    duration,
    figure,
    moment,
    money,
    month_in_sentence,
    month_name,
    month_short,
    number,
    percent,
    rounded,
)
from desktop.wording.i18n import N_, tr, translate_message
