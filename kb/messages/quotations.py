"""Earlier mail inside a message: what a mail program quoted is cut, and what somebody passes on is kept.

Cutting a sender's words is worse than reading a quotation, so a heading counts only with a mark that prose lacks.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kb.dates import weekdays
from kb.messages.excerpt import Excerpt
from kb.messages.footers import below_sign_off, is_personal, says_something, unsigned
from kb.text import any_of

MOST_DEPTH = 4  # of forwards inside quotation marks inside each other
LONGEST_HEADING = 400
MOST_WRAPPED = 3  # lines of one heading, or of one of its fields
MOST_FIELDS = 12
FULL_LINE = 60  # a mail program may have broken a line of this length


_ADDRESS = r"(?:\w@\w|\[EMAIL_\d+\])"
_BRIEF_DAY = rf"(?:{'|'.join([*weekdays('en', 'abbreviated'), *weekdays('ru', 'abbreviated')])})\.?,"
_FULL_DAY = "|".join(re.sub("а$", "[ау]", name) for name in (*weekdays("en"), *weekdays("ru")))  # "в среду"
_DAY = rf"(?:{_BRIEF_DAY}|(?:{_FULL_DAY}),)"
_WROTE = r"\b(?:wrote|writes|schrieb|écrit|escribió|пишет|(?:на)?писал[аи]?)\b(?: ?\(-?а\))?"
_ORIGINAL = r"(?:original (?:message|e-?mail)|reply message|(?:исходное|оригинальное) (?:сообщение|письмо))"
_FIELDS = {
    "from": "from|от|от кого|отправитель|von|de",
    "sent": "sent|отправлено|gesendet|envoyé",
    "date": "date|дата|datum",
    "to": "to|кому|получатель|an|à",
    "subject": "subject|тема|betreff|objet",
    "other": "b?cc|reply-to|importance|attachments|organization|копия|обратный адрес|ответ-кому|важность|вложения",
    "message": "message(?: body)?|comments?|question|phone|сообщение|комментарий|вопрос|телефон",  # only a form's
}
_FIELD = any_of(r"\*{0,2}(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _FIELDS.items()) + r")\*{0,2} ?:\**")
_GLUED_SUBJECT = any_of(rf"\s(?:{_FIELDS['subject']}): ?")
_HAS_ADDRESS, _HAS_WROTE = any_of(_ADDRESS), any_of(_WROTE)
_TIME, _YEAR = re.compile(r"\d:\d\d"), re.compile(r"\b20\d\d|\b\d\d?[./]\d\d?[./]\d\d\b")
_OPENS = any_of(rf"\W{{0,6}}(?:(?:on|am|le|el|во?) )?(?:{_DAY}|\d|[a-z]{{3,9}}\.? \d)|вы писали|quoting|цитирую")
_OPENS_BRIEFLY = any_of(rf"(?:on )?{_BRIEF_DAY}")
_ENDS_WITH_AUTHOR = any_of(rf"{_ADDRESS}\S{{0,200}} ?[>)] ?:$|[ T][+-]\d\d:?\d\d .{{0,160}}{_ADDRESS}\S{{0,80}} ?:$")
_ENDS_WITH_VERB = any_of(rf"{_WROTE} ?(?::\*?|-{{2,}})$")
_NAME_WROTE = any_of(
    rf"(?:[^\s<]{{1,40}}(?<![a-zа-я]{{4}}\.) ){{0,8}}<? ?\S{{0,80}}{_ADDRESS}\S{{0,200}} ?>? {_WROTE}:$"
)
_SHORTLY_WROTE = any_of(rf"(?:\S{{1,40}}(?<![a-zа-я]{{4}}\.) ){{1,4}}{_WROTE}:$")
_QUOTING = any_of(r"quoting |цитирую ")
_WEEKDAY = any_of(r"day\b", *weekdays("ru"))
_TOLD = any_of(r"[?!]|\b(?:my|me|our|what|мне|нам|мо[йяи]|что)\b")
_REPLY_MARK = any_of(rf"[-_=*—]{{2,}} ?{_ORIGINAL}|\W*(?:please )?(?:type your )?reply above this line")
_FORWARD_MARK = any_of(
    r"\W{0,30}(?:(?:begin |this is a )?forwarded (?:message|mail)|forwarded by .{1,120}--"
    r"|(?:начало |это )?(?:пересылаем|пересланн|переадресованн|перенаправленн)(?:ое|ого) (?:сообщени[ея]|письм[оа]))"
    r"(?: (?:from|от) .{1,120}(?:--|:))?\W{0,30}$"
)
_RULE = any_of(r"[-_=*—]{5,}$|=+8<=|\W{2,30}(?:end (?:of )?forwarded message|конец пере\w+ (?:сообщения|письма))\W*$")
# Yahoo and Samsung run the heading on from the sender's last word, and the quotation on from the heading.
_GLUED = any_of(
    rf"(?<=[^\n>\-_ ]) ?(?=-{{4,9}} ?{_ORIGINAL})"
    rf"|(?<=[^\n>\-]) (?=(?:on|во?) {_DAY} [^\n?!]{{0,60}}\d:\d\d[^\n?!]{{0,160}}{_WROTE}:)"
    rf"|(?<=[\w.?!])(?-i:(?=Sent from |Отправлено (?:с|из) ))"
    rf"|(?<=----)(?=(?:{_FIELDS['from']}):)"
    r"|(?:(?<=> wrote:)|(?<=> написал\(а\):)|(?<=> написал\(-а\):)) "
)
_MARKS = re.compile(r"> ?")
_INITIALS = re.compile(r"(?:[^\W\d]{1,3}|\[PERSON_\d+\])>+(?: |$)")  # The Bat! puts the author's before the mark
_MORE_THAN = re.compile(r">=? ?[$£€]?\d")
_POINTS_BELOW = any_of(
    r"\b(?:see|find|read|answer\w*|comments?|repl(?:y|ies)|responses?)\b[^.?!\n]{0,30}"
    r"\b(?:below|inline|in (?:red|blue))\b"
    r"|\bforward(?:ed|ing)\b|\bfyi\b|\bpassing (?:this|it) on\b|\bпересыла\w+|\bперенаправля\w+"
    r"|\b(?:см\.?|смотрите|ответ\w*|комментари\w*) [^.?!\n]{0,30}?\b(?:ниже|по тексту|в тексте|красным)\b"
)
_OF_ME, _OF_YOU = any_of(r"\b(?:my|мо[йяеиюё]|мне|меня)\b"), any_of(r"\b(?:your|ваш\w{0,3})\b")
_AS_I = any_of(r"\b(?:i|я)\b")
_TO_THE_READER = any_of(r"\b(?:your?|вы|ва[мс]|вами|ваш\w{0,3})\b")
_IN_CASE = any_of(
    r"\b(?:(?:if|should) (?:your?|this is|it is)"
    r"|(?:in an|for an?|for|in case of|in the event of) (?:\w{1,12} )?emergenc\w+"
    r"|если (?:вы|вам|у вас|ваш\w{0,3})|в случае|(?:в|при) (?:экстренн|неотложн)\w+|при (?=.{0,120}\d\d))\b"
)
_ADVISES = any_of(
    r"\b(?:call|dial|ring|phone|contact|go to|seek|attend|report"
    r"|(?:по)?звоните|обра(?:титесь|щайтесь)|вызо?[вы]\w{0,3}те|сообщите)\b"
)
_STANDING = any_of(
    r"\bdo not reply\b|\bfollow us\b|\byou can (?:\w{1,12} ){1,5}online\b|\bне отвечайте на\b|\bподписывайтесь\b|"
    r"\bnever (?:ask|share|give|tell)\b|\bникогда не (?:запраш|спраш|прос|сообщайте)|\bникому не \w+те\b"
)
_OF_ANOTHER = any_of(
    r"(?<!your )\b(?:me|s?he|him|her|mum|mom|dad|grand\w+|baby|она?|ему|ей|него|не[её]|мам[аыеу]|пап[аыеу])\b"
)
_INQUIRES = any_of(r"\b(?:me|i|we|я|нам|можно|подскажите)\b")
_NO_QUESTION = any_of(r"\b(?:any(?:thing)? (?:else|(?:\w+ )?questions)|questions|вопросы)\?$")
# A program sets the time off from the author, and knows neither their calling nor their sex.
_AS_A_PROGRAM = re.compile(r"\d:\d\d(?: ?[APap]\.?[Mm]\.?)?(?: [\w+():-]{1,12})?(?:, (?:you |[^a-zа-яё])|:$)|\(-?а\)")
_OLD_SUBJECT = any_of(r"\W*(?:re|отв|ответ|на):")
_WHOLE_LINE = re.compile(r"\n(?=[^a-zа-яё])")
_LINE, _PARAGRAPH = re.compile(r"\n"), re.compile(r"\n{2,}")


@dataclass(frozen=True)
class _Heading:
    end: int  # the line after it
    forward: bool
    names_author: bool  # in a sentence, and not in a field
    subject: tuple[int, int] | None  # the line and the column at which the subject's words start
    glued: bool  # the mail's text runs on from its subject


def own_words(text: Excerpt, *, forwarded: bool = False) -> Excerpt:
    """One letter without quotations, signatures and footers. `forwarded`: its subject says that it is passed on."""
    lines = [*text.sub(_GLUED, "\n").split(_LINE)]
    return Excerpt.joined((each for each in _letters(lines, forwarded, MOST_DEPTH) if each.text.strip()), "\n\n")


def under_headings(text: Excerpt) -> Excerpt:
    """All that follows a mail's heading with no marks: a quotation, a forward or the sender's words. No footers."""
    lines = [*text.sub(_GLUED, "\n").split(_LINE)]
    texts = [line.text for line in lines]
    first = next((at for at in range(len(texts)) if _heading(texts, at)), len(texts))
    return Excerpt.joined((unsigned(each, said=True) for each in _unmarked_letters(lines, texts, first)), "\n\n")


def sounds_official(text: str) -> bool:
    """Standing advice, as in "If you have chest pain, call 999", from somebody who tells nothing of their own."""
    advises = _STANDING.search(text) or (_IN_CASE.search(text) and _ADVISES.search(text))
    return bool(advises) and not (is_personal(text) or _asks_the_office(text) or _OF_ANOTHER.search(text))


def speaks_to_reader(text: str) -> bool:
    """As an office does to a customer: "We are sorry for your loss"."""
    return bool(_TO_THE_READER.search(text)) and not (
        _AS_I.search(text) or _OF_ME.search(text) or _OF_ANOTHER.search(text)
    )


def _letters(lines: Sequence[Excerpt], forwarded: bool, depth: int) -> Iterator[Excerpt]:
    """Each stretch that the sender wrote or passes on, in order."""
    texts, written = [line.text for line in lines], list[Excerpt]()
    at, said, headed = 0, False, False
    while at < len(lines):
        marked = _is_quoted(texts, at, headed=headed)
        if not (heading := None if marked else _heading(texts, at)) and not marked:
            written += [] if _RULE.match(texts[at]) else [lines[at]]
            at += 1
            continue
        own, written = unsigned(Excerpt.joined(written, "\n"), said=said), []
        said = said or says_something(own.text)
        yield own
        if heading:
            at, passed_on, forwarded, headed = _filled(texts, heading.end), forwarded or heading.forward, False, True
        else:
            passed_on = bool(_FORWARD_MARK.match(texts[at]))
        if not heading or (at < len(lines) and _is_quoted(texts, at, headed=True)):
            start, at = at, _below_quotation(texts, at, headed=headed)
            if passed_on:
                yield from _inside_marks(lines[start:at], depth)
                said = True
        elif passed_on or _POINTS_BELOW.search(own.text) or not (said or _is_answered_below(lines, texts, at)):
            if heading.subject:
                # With nothing above it, the heading may be a form's, and its subject the customer's.
                subject = lines[heading.subject[0]][heading.subject[1] :].strip()
                if heading.glued or not (passed_on or said or _OLD_SUBJECT.match(subject.text)):
                    yield subject
            said = headed = False
        else:
            end = _unmarked_to(texts, at)
            # If the marks only start further down, the lines above them are the sender's.
            if not (heading.names_author and end < len(texts) and texts[end].startswith(">")):
                for place, letter in enumerate(_unmarked_letters(lines, texts, at)):
                    yield from _added_to(letter, first=not place)
                return
    yield unsigned(Excerpt.joined(written, "\n"), said=said)


def _inside_marks(quoted: Sequence[Excerpt], depth: int) -> Iterator[Excerpt]:
    """Apple Mail and Mail.ru mark a forwarded mail as they mark a quoted one."""
    lines = [line[mark.end() :] if (mark := _MARKS.match(line.text)) else line for line in quoted]
    texts = [line.text for line in lines]
    lines = lines[_fields(texts, _filled(texts, 0))[1] :]
    yield from _letters(lines, False, depth - 1) if depth else [Excerpt.joined(lines, "\n")]


def _unmarked_to(texts: Sequence[str], start: int) -> int:
    """The next line that is marked as quoted, or heads another mail."""
    ends = (at for at in range(start, len(texts)) if texts[at].startswith(">") or _heading(texts, at))
    return next(ends, len(texts))


def _unmarked_letters(lines: Sequence[Excerpt], texts: Sequence[str], at: int) -> Iterator[Excerpt]:
    """The text from `at` on, parted by the headings and marked quotations, which are left out."""
    while at < len(lines):
        end = _unmarked_to(texts, at)
        if end > at:
            yield Excerpt.joined((line for line in lines[at:end] if not _RULE.match(line.text)), "\n")
        if end < len(lines) and texts[end].startswith(">"):
            at = _below_quotation(texts, end, headed=True)
        else:
            at = heading.end if end < len(lines) and (heading := _heading(texts, end)) else len(lines)


def _is_answered_below(lines: Sequence[Excerpt], texts: Sequence[str], at: int) -> bool:
    """With nothing above it, an office's letter to "you" is only quoted if somebody writes on under its signature."""
    letter, below = below_sign_off(Excerpt.joined(lines[at : _unmarked_to(texts, at)], "\n"))
    offices = _TO_THE_READER.search(letter.text) and "?" not in letter.text and not is_personal(letter.text)
    return bool(offices) and any(says_something(each.text) for each in _written_below(below))


def _added_to(quoted: Excerpt, *, first: bool) -> Iterator[Excerpt]:
    """Nothing marks where such a quotation ends, so it is taken to end with its signature."""
    letter, below = below_sign_off(quoted)
    yield from _typed_into(letter) if first else ()
    yield from _written_below(below)


def _written_below(below: Excerpt) -> Iterator[Excerpt]:
    """Not the quoted letter's own footer."""
    for paragraph in below.split(_PARAGRAPH):
        kept = (line for line in paragraph.split(_WHOLE_LINE) if not sounds_official(line.text))
        yield Excerpt.joined(kept, "\n")


def _asks_the_office(text: str) -> bool:
    """An approved answer may stand under its question, so the question must come last."""
    asks = text.rstrip().endswith("?") and not _NO_QUESTION.search(text.rstrip())
    return asks and bool(_INQUIRES.search(text) or not _TO_THE_READER.search(text))


def _typed_into(letter: Excerpt) -> Iterator[Excerpt]:
    """Under a letter about "your visit", "my visit" is the reader's, and so is a question to the office."""
    to_the_customer = False
    for paragraph in letter.split(_PARAGRAPH):
        mine, yours = _OF_ME.search(paragraph.text), _OF_YOU.search(paragraph.text)
        if to_the_customer and (mine or _asks_the_office(paragraph.text)) and not yours:
            yield unsigned(paragraph, said=True)
        elif not to_the_customer and (mine or (_AS_I.search(paragraph.text) and not yours)):
            return  # their own earlier letter
        to_the_customer = to_the_customer or says_something(paragraph.text)


def _filled(texts: Sequence[str], at: int) -> int:
    """The first line from `at` that holds more than a rule."""
    while at < len(texts) and (not texts[at] or _RULE.match(texts[at])):
        at += 1
    return at


def _is_quoted(texts: Sequence[str], at: int, *, headed: bool) -> bool:
    if _MORE_THAN.match(texts[at]) and not headed:  # ">39 since last night"
        return any(text.startswith(">") for text in (*texts[max(0, at - 1) : at], *texts[at + 1 : at + 2]))
    return texts[at].startswith(">") or bool(headed and _INITIALS.match(texts[at]))


def _below_quotation(texts: Sequence[str], at: int, *, headed: bool) -> int:
    at += 1
    while at < len(texts) and (not texts[at] or _is_quoted(texts, at, headed=headed) or _is_broken_off(texts, at)):
        at += 1
    return at


def _is_broken_off(texts: Sequence[str], at: int) -> bool:
    """A server that wraps a quoted line again leaves its last words without a mark."""
    above, words = texts[at - 1], texts[at].split()
    if not (
        above.startswith(">") and above.rpartition(" ")[2].islower() and above[-1].isalpha() and words[0].islower()
    ):
        return False
    goes_on = at + 1 < len(texts) and texts[at + 1].startswith(">")
    return len(words) == 1 or (goes_on and len(above) >= FULL_LINE and len(words) <= MOST_WRAPPED)


def _heading(texts: Sequence[str], at: int) -> _Heading | None:
    """Any of a mark such as "Original Message", a block of fields and a line that names the author, in this order."""
    if not texts[at]:
        return None
    forward = len(texts[at]) <= LONGEST_HEADING and bool(_FORWARD_MARK.match(texts[at]))
    marked = forward or bool(_REPLY_MARK.match(texts[at]))
    start = _filled(texts, at + 1) if marked else at
    fields, end = _fields(texts, start)
    # Under a block that is whole, such a line would head the quoted mail's own quotation.
    named = None if "from" in fields else _attribution(texts, end)
    if not (marked or named or _heads_a_mail(fields, texts[start:end])):
        return None
    glued = _GLUED_SUBJECT.search(texts[start]) if [*fields] == ["from"] else None
    subject = (start, glued.end()) if glued else fields.get("subject")
    return _Heading(named or end, forward, bool(named), subject, bool(glued))


def _fields(texts: Sequence[str], at: int) -> tuple[dict[str, tuple[int, int]], int]:
    """Where each field's value starts, and the line after the last. A form's own field is named, and ends them."""
    found: dict[str, tuple[int, int]] = {}
    end = at
    for _ in range(MOST_FIELDS):
        if at >= len(texts) or not (field := _FIELD.match(texts[at])) or not field.lastgroup:
            break
        if field.lastgroup in found and field.lastgroup != "other":
            break
        found[field.lastgroup] = at, field.end()
        if field.lastgroup == "message":
            break
        at = end = at + 1
        while at < min(len(texts), end + MOST_WRAPPED) and not _FIELD.match(texts[at]) and _continues(texts, at):
            at += 1
    return found, end


def _continues(texts: Sequence[str], at: int) -> bool:
    above = texts[at - 1]
    wrapped = len(above) >= FULL_LINE or above.endswith((":", "<", ";", ",")) or _HAS_ADDRESS.search(texts[at])
    return bool(above and (wrapped or not texts[at]))


def _heads_a_mail(fields: dict[str, tuple[int, int]], lines: Sequence[str]) -> bool:
    """Not "From: savings, To: current, Date: 5 March", and not a form."""
    if "from" not in fields or "message" in fields:
        return False
    block = "\n".join(line[:LONGEST_HEADING] for line in lines)
    address, timed, titled = _HAS_ADDRESS.search(block), _TIME.search(block), "subject" in fields
    if "sent" in fields:
        return bool(address or timed or titled or _WEEKDAY.search(block))
    return len(fields.keys() & {"date", "to", "subject"}) > 1 and bool(address or (timed and titled))


def _attribution(texts: Sequence[str], at: int) -> int | None:
    """The line after "On Monday, the clinic wrote:", however it is wrapped."""
    line = ""
    for end, text in enumerate(texts[at : at + MOST_WRAPPED], at + 1):
        dated = _OPENS.match(line) and _TIME.search(line) and (_YEAR.search(line) or _OPENS_BRIEFLY.match(line))
        if line and not (line.endswith("<") or _ENDS_WITH_VERB.match(text) or (dated and not _OPENS.match(text))):
            return None
        line = f"{line} {text}".strip()
        if not text or len(line) > LONGEST_HEADING:
            return None
        if line.endswith(":") or _ENDS_WITH_VERB.search(line):
            below = next(filter(None, texts[end : end + MOST_WRAPPED]), "")
            return end if _names_an_author(line, marked=below.startswith(">") or bool(_INITIALS.match(below))) else None
    return None


def _names_an_author(line: str, *, marked: bool) -> bool:
    """`marked`: a marked quotation follows, so that a mistake would cut this line alone."""
    opens, address, timed = _OPENS.match(line), _HAS_ADDRESS.search(line), _TIME.search(line)
    if _TOLD.search(line) and not (opens and address and timed):
        return False
    if timed and not (address or marked or _AS_A_PROGRAM.search(line) or _OPENS_BRIEFLY.match(line)):
        return False
    if timed and _YEAR.search(line) and (_HAS_WROTE.search(line) or (opens and marked)):
        return True
    if not opens:
        return bool(_NAME_WROTE.match(line) or (marked and _SHORTLY_WROTE.match(line)))
    if _ENDS_WITH_VERB.search(line):
        return bool(address or marked or _OPENS_BRIEFLY.match(line))
    return bool(_ENDS_WITH_AUTHOR.search(line) and (timed or _YEAR.search(line) or _QUOTING.match(line)))
