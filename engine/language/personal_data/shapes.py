"""Identifiers known by their shape, as patterns for Presidio. What stands before \\K is a cue, and stays visible."""

from kb.dates import months

_MONTH = rf"(?:{'|'.join(name[:3] for name in (*months('en'), *months('ru')))}|май)\p{{L}}{{0,6}}\.?"
YEAR = r"(?:19|20)\d\d"
DATE = (
    rf"(?:\d{{1,4}}[./ -]\d\d?[./ -]\d{{2,4}}|\d\d?(?:st|nd|rd|th) of the \d\d?(?:st|nd|rd|th),? \d{{2,4}}"
    rf"|\d\d?(?:st|nd|rd|th|-?го)?(?: of)?[ -]?{_MONTH}(?:,?[ -]?(?:(?:of )?{YEAR}"
    r"|\d\d\b))?"
    rf"|{_MONTH} (?:the )?\d\d?(?:st|nd|rd|th)?\b(?:,? {YEAR}|(?<=\p{{L}}),? \d\d\b(?![:.]\d))?"
    rf"|{_MONTH} {YEAR}|\d\d[./]\d\d\b|\d{{5,8}})"
)
BORN = (
    r"\b(?:born|birth ?da(?:te|y)|date of birth|year of birth|d\.?o\.?b|b-?day|родил(?:ся|ась|ись)|рожд[её]н\w{0,2}"
    r"|(?:дат|год|день|дн)\w{0,2} рожд(?:ения)?|д\. ?р|д/р|др(?!\.)|г\. ?р)\b"
    r"(?:[ :.,=(—-]{0,3}(?:is|was|on|in|the|в|я|у|меня|моя|мой|реб[её]нка|сына|дочери|пациента)\b){0,3}"
    r"[ :.,=(—-]{0,4}\n?"
)
BORN_AFTER = r"(?= ?(?:г\.? ?р\b|г/р|(?:года?|г\.?) рожд))"
_MESSENGER = (
    r"telegram|tg|skype|instagram|insta|twitter|discord|snapchat|signal|wechat|facebook|vk|user ?name|login|handle"
    r"|телеграм\w{0,3}|телег[аеу]|тг|скайп\w?|инстаграм\w{0,2}|инст[аеу]|вк|вконтакте|логин|ник"
)
_PLATE = r"[авекмнорстухabekmhopctyx]"

SHAPES: dict[str, tuple[str, ...]] = {
    # A name spelt letter by letter.
    "PERSON": (
        r"(?<![\w-])\p{L}(?:-\p{L}){3,30}(?![\w-])",
        r"\b(?:spel(?:t|led)|name(?: is)?|по буквам|фамилия)[ :,]{1,2}\K\p{L}(?:,? \p{L}\b){2,30}",
    ),
    "HANDLE": (
        r"(?<![\w@])@\p{L}[\w.]{1,31}(?<!\.)",
        rf"\b(?:{_MESSENGER})(?: (?:is|id|name|мой))?[ :—-]{{1,3}}\K(?=[a-z.]{{1,31}}[\d_]"
        r"|[a-z]{2,20}\.[a-z])[a-z][\w.]{2,31}(?<!\.)",
        rf"\b(?:{_MESSENGER}) ?: ?\K[a-z][\w.]{{2,31}}(?<!\.)(?= ?(?:[,.;\n]|$))",
    ),
    "LINK": (
        r"\b(?:https?://)?(?:www\.|m\.)?(?:t\.me|wa\.me|vk\.com|ok\.ru|fb\.com|(?:facebook|instagram|twitter|x|tiktok"
        r"|linkedin|github)\.com)/[^\s<>\"]{1,200}(?<![.,;:!?)])",
        # A link with a query or a long code in it can open one person's booking or document.
        r"\bhttps?://(?=[^\s<>\"]{0,300}?(?:\?\w{1,30}=|/[\w-]{0,60}\d{4}|/~))[^\s<>\"]{1,500}(?<![.,;:!?)])",
    ),
    "CARD": (
        r"(?<![\d+] ?)(?=[\d -]{4,15}\n)[2-6]\d{3}(?:(?:[ -]| ?\n)\d{4}){3}(?! ?\d)",  # wrapped by a mail client
        r"(?<![\w*])(?:\d{4}[ -]?(?:\d\d)?)?[*•xх]{2,12}(?:[ -][*•xх]{2,4}){0,3}[ -]?\d{4}\b",
        r"\b(?:card|карт\w{1,4}) (?:\*|\.\.\.)\K\d{4}\b",
        r"\b(?:card|visa|mastercard) ending(?: in| with)?[ :—-]{1,3}\K\d{4}\b",
    ),
    "ACCOUNT": (
        # A mistyped IBAN fails Presidio's checksum and is still somebody's account.
        r"\b[a-z]{2}\d\d(?=(?:[a-z]{0,4}\d){7})[a-z\d]{11,30}\b",
        r"\b[a-z]{2}\d\d [a-z\d]{4}(?: (?=[a-z]{0,3}\d)[a-z\d]{4}){2,6}(?: \d[a-z\d]{0,2})?\b",
        r"\b(?:sort(?: ?code)?|s/c)(?: is)?[ :]{1,2}\K\d\d[ -]?\d\d[ -]?\d\d\b",
    ),
    "INSURANCE": (r"\b[a-ceghj-pr-tw-z]{2} ?\d\d ?\d\d ?\d\d ?[a-d]\b",),
    "PASSPORT": (
        r"\b\d\d ?\d\d,? ?(?:№|номер) ?\d{6}\b",
        r"\bкод подразделения[ :]{1,2}\K\d{3}[ -]?\d{3}\b",
        r"\b[ivx]{1,4}-[а-я]{2} ?(?:№ ?)?\d{6}\b",
    ),
    "LICENCE": (r"\b[a-z][a-z9]{4} ?\d{6} ?[a-z9]{2}\d[a-z]{2}\b", r"\b\d\d ?[а-я]{2}(?<!на|по|до|за|от|из) ?\d{6}\b"),
    "PLATE": (
        rf"\b{_PLATE}\d{{3}}{_PLATE}{{2}}(?: ?\d{{2,3}})?(?: ?rus)?\b",
        rf"\b{_PLATE} \d{{3}} {_PLATE}{{2}} ?\d{{2,3}}\b",
        r"\b(?-i:[A-Z]{2}\d\d ?[A-Z]{3})\b(?<!GBP|USD|EUR)",
        r"\b(?:plate|reg|registration)(?: number| no)?(?: is)?[ :]{1,2}\K"
        r"(?:[a-z]{2}\d\d ?[a-z]{3}|\d?[a-z]{3}[ -]?\d{3,4}(?<!(?:for|was) \d+)|\d{3}-?[a-z]{3})\b",
        r"\b(?=(?:[a-z]{0,8}\d){4})(?=\d{0,8}[a-z])[a-hj-npr-z\d]{17}\b",
    ),
    "DEVICE": (r"\b[\da-f]{2}(?::[\da-f]{2}){5}\b",),
    "BIRTH": (
        rf"{BORN}(?<!the )\K(?:the )?{DATE}(?: года\b(?! рожд))?",
        rf"\b{DATE}{BORN_AFTER}",
        # No appointment or payment in question dates from the last century.
        r"(?<![\d./-])(?:[0-3]?\d[./-][0-3]?\d[./-]19\d\d|19\d\d-[01]\d-[0-3]\d)(?!\d|[./-]\d)",
        rf"\b(?:\d\d?(?:st|nd|rd|th)?(?: of)? {_MONTH}|{_MONTH} \d\d?(?:st|nd|rd|th)?),? 19\d\d\b",
        rf"\bborn in [\p{{L}} ,]{{2,30}} on \K{DATE}",
    ),
    # So few people are over 89 that the age alone narrows them down.
    "AGE": (
        r"\b(?:9\d|1[01]\d)(?=[ -](?:years?[ -]old|y\.?o\b)|-летн)",
        r"\b(?:aged?|мне|ей|ему|маме|отцу|бабушке|дедушке):? \K(?:9\d|1[01]\d)(?= год| лет|[,.](?!\d))",
    ),
}
