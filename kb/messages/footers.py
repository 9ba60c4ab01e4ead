"""Signatures, disclaimers and what programs add under a mail.

No mark ends a letter: whatever reads as a person's speech is kept, wherever it stands.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from kb.content.entry import NOT_PROSE
from kb.messages.excerpt import Excerpt
from kb.text import any_of

FULL_LINE = 50  # a mail program may have broken a line of this length
LONGEST_SIGNATURE_LINE = 300
WORDS_OF_A_SENTENCE = 4  # in small letters, beside a title or a phone number


_NAME = r"(?:\[PERSON_\d+\]|(?-i:[A-ZА-ЯЁ][\w'’.-]{0,30}))"
_GREETING = any_of(
    r"(?:hi|hello|hey|dear|good (?:morning|afternoon|evening)|здравствуйте|привет|добр\w{2,3} (?:день|вечер|утро)"
    rf"|уважаем\w{{2}})(?:,? (?:{_NAME}|there|team|all|or)){{0,4}}[,.!]*"
)
_THANKS = any_of(r"(?:(?:many )?thanks(?: again| in advance)?|thank you|(?:заранее )?(?:спасибо|благодарю))[,.!]?")
_SIGN_OFF = any_of(
    r"(?:--|__|best|cheers|yours(?: truly)?|all the best|have a (?:nice|good|great|lovely) \w{3,7}"
    r"|всего (?:доброго|хорошего)|хорошего дня)[,.!]?$",
    r"[*_]{0,2}(?:(?:with |thanks (?:and|&) )?(?:kind(?:est)?|best|warm(?:est)?) (?:regards|wishes)"
    r"|(?:thanks (?:and|&) )?regards|(?:yours )?(?:sincerely|faithfully)|с уважением|с наилучшими пожеланиями)"
    r"(?:[,.!/]|[*_]{0,2}$|(?= \[PERSON_))[*_]{0,2}",
)
_SIGNED = re.compile(r"[*_]{0,2}\[PERSON_\d+\][*_]{0,2}(?:$|,| [|–—-])")
_BARE_NAME = any_of(rf"{_NAME}(?: {_NAME}){{0,2}}")
_POSTSCRIPT = any_of(r"(?:p\.? ?(?:p\.? ?)?s|п\.? ?с|з\.? ?ы)\b[.:]?")

_SENT_FROM = any_of(r"(?:sent (?:from|via|with|using)|get|отправлено(?: (?:со?|из|через))?|скачайте|получи(?:ть|те)) ")
_PRODUCT = any_of(
    r"\b(?:i(?:phone|pad|os)|android|samsung|galaxy|huawei|xiaomi|xperia|pixel|blackberry|smartphone|mobile|phone|tablet"
    r"|outlook|yahoo|aol|g?mail|proton\w{0,4}|bluemail|spark|windows|смартфона|телефона|планшета|почты|яндекс)\b",
    r"\b(?:my|the|моего) \[(?:PERSON|EMPLOYER|PLACE|DEVICE)_",
)
_OF_A_PRODUCT = re.compile(
    r"sent|get|from|via|with|using|my|the|an?|for|on|all|new|app|device|mobile|(?:smart)?phone|tablet|secure|e?mail|ru"
    r"|i(?:phone|pad|os)|android|please|excuse|any|typos|brevity|and|со?|из|для|через|мо(?:его|ей)|устройства|приложения"
    r"|мобильно(?:й|го)|почты|смартфона|телефона|планшета|помощью"
)
_SLOGAN = any_of(r"yahoo (?:mail|почта): [\w, ]{10,50}(?: ?<\S*)?$")
_OF_A_FORM = any_of(
    r"(?:this (?:e-?mail|message) (?:was|has been) )?(?:sent|submitted) (?:from|via|through|using) (?:an?|the|your) "
    r"(?:\w{1,12} )?(?:form|(?:web)?site)(?: (?:on|at) .{1,200}| ?[(<]?(?:http|\[LINK_)\S*|\.?)$",
    r"(?:(?:это|данное) )?(?:сообщение|письмо) (?:было )?отправлено (?:с|из|через) (?:\w{1,12} )?(?:сайта?|форм[ыу])\b",
    r"this is an automat(?:ed|ic) (?:e-?mail|message)(?:[,.] (?:please )?do not reply[\w -]{0,20})?\.?$",
    r"это автоматическое (?:письмо|сообщение)(?:[,.] (?:пожалуйста, )?не отвечайте на него)?\.?$",
)
_LINKS = re.compile(r"(?:<?(?:https?://|www\.|\[LINK_|#[\w-]{20})\S*(?: |$)){1,3}")

_MAIL = r"(?:e-?mail|message|communication|transmission)"
_THIS_LETTER = r"(?:эт|данн|настоящ)\w{1,3} (?:электронн\w{2,3} )?(?:сообщени|письм)\w{1,2}"
# What no customer would write. It starts a notice.
_NOTICE = any_of(
    rf"\bthis (?:electronic )?{_MAIL}\b[^?]{{0,160}}?\b(?:confidential|privileged|intended (?:only|solely|exclusively)"
    r"|intended for the (?:\w{1,12} ){0,2}(?:use|addressee|recipient|individual|person)|(?:checked|scanned) (?:for|by)"
    r"|originated from outside|(?:was sent|came) from (?:outside|an external))",
    rf"\bif you are not (?:the|an) (?:intended|named)|\breceived this {_MAIL} (?:in error|by mistake)",
    r"^\W{0,9}(?:(?:confidentiality|legal) (?:notice|note|statement)|(?:e-?mail |legal )?disclaimer)\b",
    r"\b(?:consider|think of) the environment\b|\bbefore (?:you )?print(?:ing)? this\b",
    r"^\W{0,9}(?:virus-free|(?:scanned|checked) (?:for viruses|by \w{1,20} anti-?virus))\b",
    r"\bno virus(?:es)? found in this\b|\bregistered in (?:england|scotland|ireland)\b|^registered office\b",
    r"\bauthori[sz]ed (?:and regulated|by the prudential)\b|\byou are subscribed to the\b|\bis a trading name of\b",
    r"^(?:\w{1,12} ){0,3}calls (?:may be|are) (?:monitored|recorded)\b",
    r"\bесли (?=[^.?]{0,60}(?:письмо|сообщение))[^.?]{0,60}(?:по ошибке|ошибочно)|\bпредназначено только адресату",
    rf"\b{_THIS_LETTER}[^?]{{0,160}}?(?:конфиденциальн|предназначен\w? (?:только|исключительно)"
    r"|проверено (?:на|антивирус))",
    r"\b(?:сообщение|письмо) конфиденциально|\bесли вы не (?:являетесь )?(?:\w{1,20} )?(?:адресат|получател)",
    r"^\W{0,9}(?:уведомление о конфиденциальности|без вирусов\b)|\bподумайте (?:об? )(?:природе|окружающей|экологии)",
)
# What marks a notice as a server's or a lawyer's even above the letter.
_BANNER = any_of(
    r"\b(?:outside|external|virus\w{0,2}|scanned|recipient|addressee|in error|disclaimer|notice|environment)\b",
    r"вирус|адресат|получател|по ошибке|уведомление|подумайте",
)
# What a notice goes on with. Any other sentence under it is kept.
_OF_A_NOTICE = any_of(
    rf"\b(?:recipients?|addressees?|sender|intended|delete|destroy|prohibited|unlawful|liab\w{{2,5}}|responsibility"
    r"|virus\w{0,2}|views|opinions|privileged?|confidential\w{0,3}|disclos\w{1,3}|distribut\w{1,3}|disseminat\w{1,3}"
    rf"|copying|attachments|monitor\w{{0,3}}|warrant\w{{0,2}}|binding|co-?operation|registered"
    rf"|unsubscribe|(?:this|the) {_MAIL}"
    r"|(?:company|vat|registration) (?:no|number)|e-?mails|guaranteed?|author|damages?|company|regulated"
    r"|prosecut\w{2,3}|unauthori[sz]ed (?:use|access)|in error|notify|contents?)\b|^thank you\.$",
    rf"адресат|получател|отправител|удалит|уничтож|запрещ|ответственност|конфиденциальн|разглаш|распростран|копирова"
    rf"|незаконн|несанкционир|преследу|использовани|информаци|содерж"
    rf"|вирус|по ошибке|оферт|{_THIS_LETTER}|^спасибо\.$",
)
_PERSONAL = any_of(
    r"\b(?:i(?=['’ ][a-z])|me|my|mum|mom|dad|mother|father|husband|wife|son|daughter)\b",
    r"\b(?:я(?= )|мне|меня|мо[йяеиюё]|мам[аыеу]|пап[аыеу]|муж[ау]?|жен[аыеу]|сын[ау]?|дочь|прошу)\b",
)
_URGES = any_of(r"\b(?:please|pls|urgent(?:ly)?|пожалуйста|срочно|[а-я]{2,20}[ийь]те(?:сь)?)\b|!$")
_TITLE = any_of(
    r"\b(?:manager|director|officer|head of|assistant|specialist|engineer|consultant|partner|solicitor|executive"
    r"|analyst|coordinator|administrator|department|team|ltd|llp|llc|inc|plc|street|road|avenue|floor|suite|pronouns)\b",
    r"\b(?:менеджер|директор|специалист|руководител|начальник|заместител|бухгалтер|инженер|консультант|юрис[тк]"
    r"|адвокат|нотариус|отдела?\b|департамент|управлени|служба|компания|филиал\b)|\b(?:ооо|ао|пао|зао|ип|офис)\b|\b(?:г|ул|пр|д)\.",
)
_CONTACT = any_of(r"\d{3}|@|://|www\.|\[(?!PERSON)[A-Z_]+_\d|\b(?:mailto|skype|telegram|linkedin|twitter|facebook)\b")
# What a clause has, and a title or a list of services has not.
_OF_A_CLAUSE = any_of(
    r"\b(?:is|are|was|were|ha[sd]|have|no|not|\w{2,6}n['’]?t|need\w{0,2}|want\w{0,2}|since|stolen|lost|gone|pain|hurts?"
    r"|it|s?he|they|you|wh(?:at|en|ere|ich|y)s?|how|(?-i:[a-z]{3,20}ed))\b",
    r"\b(?:не|нет|без|уже|очень|она?|вас|боль|плохо|где|когда|как\w{0,3}|сколько|нуж\w{2}"
    r"|(?-i:[а-яё]{2,20}(?:[аяиы]л[аои]?|[еёиуюя]т|[аяеи]ть|ся|сь|[еа]н[аоы])))\b",
)
_JOINING = re.compile(r"\w\w?|and|for|the|van|von|der|для|при")
_UNFINISHED = re.compile(r"(?:,| (?:and|or|of|for|the|to|by|is|are|и|или|для|на|в))$")
_GOES_ON = re.compile(
    r"[,;:] [a-zа-яё]+ (?!отвечайте|not reply)|\w{3}[.!] (?!Please do not|Do not|Не отв|Пожалуйста, не)\w"
)
_WORD = re.compile(r"[^\W\d_]+")
_LINE, _PARAGRAPH = re.compile(r"\n"), re.compile(r"\n{2,}")
_PIECE_END = re.compile(r"(?<=[^\W\d]{3}[.!?]) +|(?<=[.!?])\n|\n(?=[^a-zа-яё])")


def says_something(text: str) -> bool:
    return any(_WORD.search(NOT_PROSE.sub("", line)) and not _GREETING.fullmatch(line) for line in text.split("\n"))


def unsigned(text: Excerpt, *, said: bool) -> Excerpt:
    """`said`: the sender has written something above this text, so it may start with their signature."""
    start = 0 if said else _opening(text.text)
    if start and says_something(_unsigned(text[start:], 0, said=True).text):
        return _unsigned(text, start, said=False)  # a disclaimer stands under a letter, so this is a part of one
    return _unsigned(text, 0, said=said)


def _unsigned(text: Excerpt, start: int, *, said: bool) -> Excerpt:
    kept = Excerpt.joined([text[:start], *_without_notices(text[start:])])
    return Excerpt.joined(_without_signature(kept, said=said, footed=kept.text != text.text), "\n")


def below_sign_off(letter: Excerpt) -> tuple[Excerpt, Excerpt]:
    """A letter down to its signature or its first postscript, and the words below that are no signature or footer."""
    start, said, above = 0, False, ""
    for line in letter.text.split("\n"):
        if said and (postscript := _POSTSCRIPT.match(line)):
            return letter[:start], unsigned(letter[start + postscript.end() :].strip(), said=True)
        named = (not above or _THANKS.fullmatch(above)) and _BARE_NAME.fullmatch(line) and not line.endswith(".")
        if said and (named or _SIGN_OFF.match(line)):
            below = Excerpt.joined(_without_notices(letter[start:]))
            return letter[:start], Excerpt.joined(_without_signature(below, said=True, footed=True, signed=True), "\n")
        start, said, above = start + len(line) + 1, said or says_something(line), line
    return letter, letter[:0]


def is_personal(text: str) -> bool:
    """It speaks of the writer or their family."""
    return bool(_PERSONAL.search(text))


def _opening(text: str) -> int:
    """Where the first paragraph ends, if it sounds like a disclaimer and is not a server's banner."""
    start = 0
    for gap in _PARAGRAPH.finditer(text):
        if says_something(first := text[start : gap.start()]):
            return gap.end() if _NOTICE.search(first.replace("\n", " ")) and not _BANNER.search(first) else 0
        start = gap.end()
    return 0


def _without_notices(text: Excerpt) -> Iterator[Excerpt]:
    """A customer may call their own message confidential, and then go on to ask, or to tell of themselves."""
    noticed, start, adjoins, runs_on = False, 0, False, False
    for end, resume in (*(gap.span() for gap in _PIECE_END.finditer(text.text)), (len(text.text),) * 2):
        # Under a line that stands by itself, a line in small letters is no part of its sentence.
        first, broken, _ = text.text[start:end].partition("\n")
        alone = broken and len(first) < FULL_LINE and not _UNFINISHED.search(first)
        cut_to = start + len(first) if alone else end
        piece = text.text[start:cut_to].replace("\n", " ")
        opens = bool(_NOTICE.search(piece))
        signs = len({*_OF_A_NOTICE.findall(piece.lower())}) if noticed else 0
        cut = opens or runs_on or signs > (0 if adjoins else 1)
        cut = cut and "?" not in NOT_PROSE.sub("", piece) and not _PERSONAL.search(piece)
        yield text[cut_to if cut else start : resume]
        last = text.text[start:end].rpartition("\n")[2]
        runs_on = cut and cut_to == end and len(last) >= FULL_LINE and (last[-1].isalpha() or last[-1] == ",")
        noticed, adjoins, start = noticed or opens, cut or (adjoins and bool(piece)), resume


def _without_signature(text: Excerpt, *, said: bool, footed: bool, signed: bool = False) -> Iterator[Excerpt]:
    above, last, runs_on = "", "", False
    for line, formal in _lines(text):
        words, follows = line.text, (above, last)
        above, last = words, words or last
        if _is_a_programs(words) or (footed and _LINKS.fullmatch(words)):
            footed = True
            continue
        if said and (closing := _SIGN_OFF.match(words) or _signs(words, *follows)):
            signed, runs_on, line = True, False, line[closing.end() :].strip()
        if not signed:
            said = said or says_something(words)
            yield line
        elif postscript := _POSTSCRIPT.match(line.text):
            runs_on = True
            yield line[postscript.end() :]
        elif line.text and (runs_on or _is_speech(line.text, formal=formal)):
            runs_on = line.text[-1] in ",:" or (len(line.text) >= FULL_LINE and line.text[-1] not in ".!?")
            yield line
        else:
            runs_on = False
            yield line[:0]


def _lines(text: Excerpt) -> Iterator[tuple[Excerpt, bool]]:
    """Each with whether its paragraph names a post or a firm, beside which a bare phrase is a trade or a slogan."""
    for _, group in groupby((each.strip() for each in text.split(_LINE)), key=lambda line: bool(line.text)):
        lines = [*group]
        formal = any(_TITLE.search(line.text) for line in lines)
        yield from ((line, formal) for line in lines)


def _signs(line: str, above: str, last: str) -> re.Match[str] | None:
    """A name on a line of its own, after thanks or a gap, unless it opens a list."""
    if _THANKS.fullmatch(last):
        return _SIGNED.match(line) or _BARE_NAME.fullmatch(line)
    return None if above or last.endswith(":") or line.endswith((".", "?", "!")) else _SIGNED.match(line)


def _is_a_programs(line: str) -> bool:
    """Such as "Sent from my iPhone", but not "Sent from my account" or "Sent from my iPhone and it never came"."""
    line = line.lstrip("-–—*_ ")
    if _OF_A_FORM.match(line):
        return "?" not in NOT_PROSE.sub("", line) and not _PERSONAL.search(line) and not _GOES_ON.search(line)
    if not _SENT_FROM.match(line) or len(line) > LONGEST_SIGNATURE_LINE:
        return bool(_SLOGAN.match(line))
    small = (word for word in _WORD.findall(NOT_PROSE.sub(" ", line.partition("<")[0])) if word.islower())
    return (
        bool(_PRODUCT.search(line))
        and all(map(_OF_A_PRODUCT.fullmatch, small))
        and not re.search(r"\d{4}|\?$", line.partition("<")[0])
    )


def _is_speech(line: str, *, formal: bool) -> bool:
    prose = NOT_PROSE.sub(" ", line).strip()
    if "?" in prose or _PERSONAL.search(prose) or _URGES.search(prose) or len(prose) > LONGEST_SIGNATURE_LINE:
        return True
    words = _WORD.findall(prose)
    small = [word for word in words if word.islower() and not _JOINING.fullmatch(word)]
    clause, stopped = bool(_OF_A_CLAUSE.search(prose)), prose.endswith(".")
    if _TITLE.search(prose) or _CONTACT.search(line):
        return len(small) >= WORDS_OF_A_SENTENCE - clause - stopped and (clause or stopped)
    if prose.isupper():
        return len(words) > 1
    return bool(small) and (clause or stopped or prose[0].islower() or not formal)
