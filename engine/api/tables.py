"""What every import of a table shares: the account of its columns and rows, its questions, and their answers."""

from engine.formats.tables.coverage import Coverage, QuestionError, spans
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.formats.text import ENCODINGS

UNREMEMBERED = ("golden", "balances")  # the kinds of table whose answers hold for one file
