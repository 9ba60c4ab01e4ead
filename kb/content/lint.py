"""What is legal in a knowledge base but likely to give a wrong or missed answer."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from kb.content.base import KnowledgeBase
from kb.content.blanks import BLANK, TYPES, Blank, split_blanks
from kb.content.entry import Entry, language_of
from kb.content.llms_txt import INDEX, parse_index
from kb.content.markdown import has_markup
from kb.content.rates import PriceList, prices_in_order
from kb.errors import KbError

ENOUGH_QUESTIONS = 5
EXPIRY_WARNING = timedelta(days=14)


class Doubt(KbError):
    """Listed, and never raised."""


def lint(kb: KnowledgeBase, today: date) -> list[Doubt]:
    notes = list(_index(kb))
    for entry in kb.entries.values():
        notes += [*_wording(entry), *_blanks(entry), *_dates(entry, today), *_prices(entry)]
    return notes + list(_repeated_questions(kb))


def _index(kb: KnowledgeBase) -> Iterator[Doubt]:
    contents = parse_index(kb.files[INDEX])
    if not kb.entries:
        yield Doubt("llms.txt links to no page in its folder, so nothing can be answered.")
    for link in contents.links:
        if link.remote:
            yield Doubt("{link} is never fetched. Save it as a page in the folder and link to that.", link=link.target)
    for name in sorted(kb.files.keys() - contents.pages.keys() - {INDEX}):
        yield Doubt("{file} is not linked from llms.txt, so it is never used.", file=name)


def _wording(entry: Entry) -> Iterator[Doubt]:
    if entry.opens_with_yes_or_no:
        yield Doubt(
            "{entry}: the answer opens with yes or no, which misleads when the question is asked the other way round.",
            entry=entry.id,
        )
    if len(set(entry.questions)) < ENOUGH_QUESTIONS:
        yield Doubt(
            "{entry}: add example questions. It has {count}, and search is surer with {enough} or more.",
            entry=entry.id,
            count=len(set(entry.questions)),
            enough=ENOUGH_QUESTIONS,
        )
    text = "\n".join((entry.answer, *entry.details))
    if language_of(text) != entry.language:
        yield Doubt("{entry}: the answer is not in the language of the entry.", entry=entry.id)
    if has_markup(text):
        yield Doubt("{entry}: replies are plain text, so the customer would see the markup.", entry=entry.id)


def _blanks(entry: Entry) -> Iterator[Doubt]:
    text = "\n".join((entry.answer, *entry.details))
    for match in BLANK.finditer(text):
        if match[2] is not None and match[2].lower() not in TYPES:
            yield Doubt(
                "{entry}: the type of {blank} is unknown, so any text would do. Use one of: {types}.",
                entry=entry.id,
                blank=match[0],
                types=", ".join(TYPES),
            )
    pieces = split_blanks(text)
    if any(isinstance(piece, str) and set(piece) & set("{}") for piece in pieces):
        yield Doubt("{entry}: a brace is not part of a blank, and would be sent as it is.", entry=entry.id)
    names = [blank.name for blank in {piece for piece in pieces if isinstance(piece, Blank)}]
    for name in sorted({name for name in names if names.count(name) > 1}):
        yield Doubt("{entry}: the blank {blank} has two types. Rename one.", entry=entry.id, blank=name)


def _prices(entry: Entry) -> Iterator[Doubt]:
    if isinstance(entry.tool, PriceList) and not prices_in_order(entry.tool, "\n".join((entry.answer, *entry.details))):
        yield Doubt("{entry}: the tool's prices are not in the answer's order. Check which is whose.", entry=entry.id)


def _dates(entry: Entry, today: date) -> Iterator[Doubt]:
    if entry.valid_until and entry.valid_until < today:
        yield Doubt("{entry}: expired on {day}, and is no longer offered.", entry=entry.id, day=entry.valid_until)
    elif entry.valid_until and entry.valid_until <= today + EXPIRY_WARNING:
        yield Doubt("{entry}: will not be offered after {day}.", entry=entry.id, day=entry.valid_until)


def _repeated_questions(kb: KnowledgeBase) -> Iterator[Doubt]:
    asked: dict[str, list[Entry]] = {}
    for entry in kb.entries.values():
        for question in entry.questions:
            earlier = asked.setdefault(" ".join(re.findall(r"\w+", question.casefold())), [])
            # This year's rate and next year's rightly share their questions.
            rival = next((other for other in reversed(earlier) if _overlap(entry, other)), None)
            if rival is entry:
                yield Doubt("{entry}: “{question}” is listed twice.", entry=entry.id, question=question)
            elif rival:
                yield Doubt(
                    "{entry}: “{question}” is also a question of {other}, so search cannot choose between them.",
                    entry=entry.id,
                    question=question,
                    other=rival.id,
                )
            earlier.append(entry)


def _overlap(one: Entry, other: Entry) -> bool:
    start = max(one.valid_from or date.min, other.valid_from or date.min)
    return one.valid_on(start) and other.valid_on(start)
