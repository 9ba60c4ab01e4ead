"""Words by which a message shows that it is not the matter of whoever owns its address."""

import re

_KIN = (
    r"wife|husband|partner|spouse|mother|father|mum|mom|dad|son|daughter|brother|sister|(?:boy|girl)?friend|neighbou?r"
    r"|colleague|boss|carer|grand\w{2,8}|aunt|uncle|niece|nephew|(?:room|flat|house)mate"
)
_KIN_RU = (
    r"жены|мужа|супруг[аи]|мамы|матери|папы|отца|сына|доч(?:ери|ки)|брата|сестры|подруги|друга|сосед(?:а|ки)|коллеги"
    r"|внука|внучки|бабушки|дедушки|т[её]ти|дяди|родителей|родственни\w+|девушки|парня"
)
_DEVICE = r"e-?mail|mail(?:box)?|account|address|phone|mobile|number|laptop|computer|tablet|ipad|whatsapp|telegram"
_DEVICE_RU = r"почт\w{1,2}|адреса?|ящика?|телефона?|номера?|аккаунта?|е-?мейла?|e-?mail|компьютера?"
_NAME = r"(?-i:[A-ZА-ЯЁ][\w'’-]{1,30})"
_BORROWED = (
    rf"\b(?:using|borrow\w*|(?:writing|sending|sent|emailing|texting|messaging)(?: \w+){{0,2}} (?:from|on|via)"
    rf"|i['’]?m on) (?:her|his|(?:my )?(?:{_KIN})['’]?s|{_NAME}['’]s) (?:\w+ )?(?:{_DEVICE})\b",
    rf"\b(?:this is|it['’]?s|i am|i['’]m) {_NAME}['’]s (?:{_KIN})\b",
    rf"\b(?:this is|it['’]?s) (?:her|his) (?:{_KIN})\b",
    rf"\bthis (?:is not|isn['’]t) my (?:own )?(?:{_DEVICE})\b",
    rf"\b(?:пишу|отправляю|отправлено|обращаюсь)(?: \w+){{0,2}} (?:с|со|через) (?:(?:е[её]|его|чуж\w+) (?:{_DEVICE_RU})"
    rf"|(?:мамин|папин|дочкин|бабушкин)\w* (?:{_DEVICE_RU})"
    rf"|(?:{_DEVICE_RU}) (?:мое\w+ |свое\w+ )?(?:{_KIN_RU}|{_NAME}))\b",
    r"\b(?:это|пишет) (?:е[её]|его) (?:муж|жена|супруга?|сын|дочь|мама|отец|брат|сестра)\b",
    rf"\b(?:это|пишет) (?:муж|жена|супруга?|сын|дочь|мама|отец|брат|сестра) {_NAME}",
)
_PASSED_ON = (
    rf"\b(?:from|от) (?:(?:a|the|our|one) )?(?:(?:patient|customer|client|пациент\w*|клиент\w*),? )?"
    rf"{_NAME}(?: {_NAME}){{0,2}} ?[:–—-]\s*[\"“«]",
    r"\b(?:a|the|our|one) (?:patient|customer|client) (?:writes|wrote|asks|asked|says|sent)\b[^\n.]{0,40}:",
    r"\b(?:пациент|клиент)\w{0,2} (?:пишет|написала?|спрашивает)\b[^\n.]{0,40}:",
)
_STAND_IN = re.compile("|".join((*_BORROWED, *_PASSED_ON)), re.IGNORECASE)
# What a booking site writes above the details of each person.
_ABOUT = re.compile(
    r"^[\W ]{0,4}(?:(?:patient|customer|client|guest|invitee|attendee|caller|applicant)(?:['’]s)?(?: name)?"
    r"|(?:имя |фио )?(?:пациент|клиент|заявител[ья]|посетител[ья])(?:а|ка)?) ?:\s*(?P<name>[^\n\d]{2,80})",
    re.IGNORECASE | re.MULTILINE,
)


def stands_in(text: str) -> bool:
    """The writer has borrowed the address, or pastes in somebody's words."""
    return bool(_STAND_IN.search(text))


def person_named(text: str) -> str:
    found = _ABOUT.search(text)
    return found["name"].strip(" ,.") if found else ""
