"""Finds what a message asks among greetings, introductions, signatures and quoted mail."""

import re
import unicodedata
from dataclasses import dataclass

from kb.entry import NOT_PROSE, Language, language_of
from kb.text import one_line, plain_lines
from kb.words import words_of

MAX_SENTENCE = 600
_HISTORY = re.compile(
    r"^(?:-- ?$|[-_]{2,} ?(?:original message|исходное сообщение)"
    r"|(?:on|\W*\d|пн|вт|ср|чт|пт|сб|вс|понедельник|воскресенье|суббота).{0,200}\n?"
    r"\b(?:wrote|пишет|писал\S{0,3}|написал\S{0,3}):\s?$"
    r"|(?:\W*\d|пн|вт|ср|чт|пт|сб|вс|понедельник|воскресенье|суббота).{0,80}\d:\d\d.{0,120}\ufffc\W{0,3}$"
    r"|(?:best|cheers|yours|всего (?:доброго|хорошего)|с наилучшими пожеланиями)[,.!]?$"
    r"|(?:from|от|от кого):.{0,200}\n(?:sent|date|to|отправлено|дата|кому):"
    r"|(?:sent from my|отправлено (?:с|из)) .{0,40}$"
    r"|(?:(?:with )?(?:kind|best|warm) (?:regards|wishes)|regards|(?:yours )?(?:sincerely|faithfully)|с уважением)"
    r"(?:[,.!].{0,60})?$)",
    re.IGNORECASE | re.MULTILINE,
)
_QUOTE = re.compile(r"^>.*", re.MULTILINE)
_QUOTE_FOLLOWS = re.compile(r"\s*\n>")
_FORWARDED = re.compile(
    r"^\W{0,30}(?:(?:begin )?forwarded message|(?:пересылаемое|пересланное) сообщение)\W{0,30}$"
    r"(?:\n\n?(?:from|sent|date|to|cc|subject|от|от кого|отправлено|дата|кому|копия|тема):.*)*",
    re.IGNORECASE | re.MULTILINE,
)
# A name on a line of its own, after a gap or thanks, and under it short lines that are no sentences.
_SIGNATURE = re.compile(
    r"(?:\n|^(?i:(?:many )?thanks|thank you|спасибо)[,.!]?)\s\[PERSON_\d+\](?:(?:,| [|–—-]).{0,80}(?<![.?!]))?$"
    r"(?:\n.{1,80}(?<![.?!])$){0,6}",
    re.MULTILINE,
)
_DISCLAIMER = re.compile(
    r"\b(?:this|the information in this|the contents? of this) (?:e-?mail|message|communication|transmission)\b"
    r"[^?]{0,160}\b(?:confidential|privileged|intended (?:only|solely|for))|\bif you are not the intended\b"
    r"|^\W*(?:confidentiality notice|disclaimer|уведомление о конфиденциальности)\b|\bconsider the environment\b"
    r"|\b(?:это|данн|настоящ)\w{0,3} (?:электронн\w+ )?(?:сообщени|письм)[^?]{0,160}(?:конфиденциальн|предназначен)"
    r"|\bесли вы не являетесь (?:\w+ )?(?:адресатом|получателем)",
    re.IGNORECASE | re.MULTILINE,
)
_POSTSCRIPT = re.compile(r"^(?:p\.? ?s|п\.? ?с)\b[.:]?(.*)", re.IGNORECASE | re.MULTILINE)
_MARKER = re.compile(r"<\|\w{1,30}\|>")
_HIDDEN = "\ufffc"  # stands where a token, address or link was
# A clause that is only manners or contact details. It must fill the clause, so "my phone was stolen" stays.
_MANNERS = re.compile(
    rf"""(?:^|(?<=[,.!?;:\n]))[ ]?(?:
        (?:hello|hi|hey|greetings|good[ ](?:morning|afternoon|evening|day))(?:[ ](?:there|team|all))?
      | dear(?:[ ]\w+){{0,3}} | (?:many[ ])?thanks?(?:[ ]you)?(?:[ ](?:in[ ]advance|very[ ]much|a[ ]lot))?
      | (?:i[ ])?hope[ ](?:you|this|all)[^.!?,\n]{{0,30}}[ ]well | i[ ]have[ ](?:a|two|a[ ]few)[ ]questions?
      | (?:у[ ]меня[ ])?(?:два|пара|несколько)[ ]вопрос(?:а|ов)
      | здравствуйте|привет|добр(?:ый|ое|ого)[ ](?:день|вечер|утро|дня|времени[ ]суток)|уважаем\w+(?:[ ]\w+){{0,2}}
      | (?:заранее[ ]|большое[ ])?(?:спасибо|благодарю)|пожалуйста|(?:под)?скажите(?:[ ]пожалуйста)?
      | (?:(?:hello|hi|this|it['’]?s|i['’]?m|i|am|is|my|name|phone|number|tel|mobile|e-?mail|call|write|reach|contact
             |me|you|can|on|at|to|or|and|please|here|mrs?|ms|dr
             |я|это|меня|зовут|вас|вам|беспокоит|пишет|мой|моя|тел|телефон|номер|почта|(?:по|пере)?звоните|(?:на)?пишите
             |мне|на|по|или|и)[.:]?[ ]){{0,8}}{_HIDDEN}(?:[ ](?:here|or|and|или|и|{_HIDDEN}))*
    )[ ]?(?:[,.!;:\n]+|$)""",
    re.IGNORECASE | re.VERBOSE,
)
_SENTENCE_END = re.compile(
    r"(?<=[?!])\s+|(?<=\w\w\w\.)\s+|(?<=\D\.)\s+(?=[A-ZА-ЯЁ])|(?<=\S\S\.)\s+(?=[A-ZА-ЯЁ])|\n(?=[^a-zа-яё])"
)
_BULLET = re.compile(r"^(?:\d[.)]|[-*•]) ")
# "And" starts another question only before a question's own opening, so "fees and limits" stays whole.
_NEXT_QUESTION = re.compile(
    r"[,;]? (?:and(?: also)?|и(?: ещ[её])?|а(?: также| ещ[её])?),? "
    r"(?=(?:what|when|where|which|why|how|who)\b|(?:can|could|do|does|is|are|will|may) (?:i|you|we|there|it|the|my)\b"
    r"|(?:как\w{0,3}|где|когда|сколько|во сколько|до скольки|почему|куда|что|можно|\w+ ли)\b)",
    re.IGNORECASE,
)
_NEW_SUBJECT = re.compile(
    r"(?:(?:and )?also|by the way|one more thing|(?:[иа] )?(?:ещ[её]|также)|кстати)\b", re.IGNORECASE
)
_POINTS_BACK = re.compile(r"\b(?:it|this|that|they|them|это\w{0,2}|она?|они|его|е[её]|их)\b", re.IGNORECASE)
# Words that name no subject. A question made of them alone ("Can you help?") only goes with the rest of the message.
_GENERAL = re.compile(
    r"""\w|\d+|an?|the|me|my|we|us|our|your?|its?|this|that|these|they|them|there|here|one|another|new|other|any\w*|some\w*
    |am|is|are|was|were|be|been|do|does|did|ha(?:ve|s|d)|can|could|will|would|should|shall|may|must|not?|ll|ve|re|(?:ca|do|wo|is|did|does)nt?
    |what|whats|when|where|which|why|how|who|much|long|soon|now|next|then|else|also|still|just|so|again|instead|today|really
    |to|of|in|on|at|for|with|about|out|up|into|from|by|as|if|or|and|but|please|kindly|ok|okay|right|correct|true|normal
    |help|assist|advi[sc]e|tell|explain|know|let|like|need|want|get|go|going|take|look|check|confirm|sort|fix|solve|resolve
    |happen\w*|wrong|possible|able|way|steps?|options?|process|procedure|problem|issue|reason|matter|ideas?|cost|think|mean
    |мне|меня|мо[йяеию]|мы|нам|вы|ва[мс]|ваш\w?|это\w{0,2}|он[аи]?|его|ее|их|ним|так\w{0,3}|там|тут|нов\w{2,3}|друг\w{2,3}
    |как\w{0,3}|что|чем|где|когда|сколько|почему|зачем|куда|кто|кому|ли|же|бы|не|ни|ну|да|нет|на|по|за|до|из|от|для|или|но|то
    |есть|быть|будет|мож\w{2,3}|с?мог\w{1,2}|с?можете|нуж\w{2}|надо|теперь|дальше|сейчас|еще|вообще|нибудь|пожалуйста|долго
    |помо[гжчщ]\w+|(?:под|рас)?ска[жз]\w+|объясн\w+|посовет\w+|узнать|с?делать|получить|провер\w+|разобраться|решить|исправить
    |случилось|происходит|произошло|дело|проблем\w|причин\w|возможно|нормально|верно|правда|ничего|страшного|стоит|ждать""",
    re.VERBOSE,
)
_ASKS = re.compile(
    r"\?|^(?:what|when|where|which|why|how|can|could|do you|is there)\b|\b(?:tell me|like to know|let me know)\b"
    r"|^(?:как\w{0,3}|где|когда|сколько|почему|куда)\b|\b(?:ли|подскажите|расскажите|узнать)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sentence:
    text: str
    asks: bool

    @property
    def subject(self) -> list[str]:
        """The words that say what it is about."""
        return [word for word in words_of(self.text) if not _GENERAL.fullmatch(word)]

    @property
    def stands_alone(self) -> bool:
        """Not "When will it arrive?", which means nothing without the sentence before it."""
        return len(self.subject) > (2 if _POINTS_BACK.search(self.text) else 0)


def sentences(message: str) -> list[Sentence]:
    """What the sender wrote this time, even if only "Thanks". A quote is searched only where it is all there is."""
    text = _prepared(message)
    own = _own_words(text)
    return _split(_MANNERS.sub(" ", own)) or _split(own) or _split(text)


def substance(message: str) -> list[Sentence]:
    """The same, but nothing for a message that is only manners or a quote."""
    return _split(_MANNERS.sub(" ", _own_words(_prepared(message))))


def senders_language(message: str) -> Language:
    """That of their own words, whatever the disclaimer or the quoted mail. A lone "SWIFT?" shows none."""
    own = _own_words(_prepared(message))
    return language_of(own if language_of(own) == "ru" or len(words_of(own)) > 2 else message)


def clauses(found: list[Sentence]) -> list[Sentence]:
    """Two questions in one sentence come apart. What stands on either side of an "Also, ..." is a request too."""
    parts: list[Sentence] = []
    for sentence in found:
        if parts and _NEW_SUBJECT.match(sentence.text) and (sentence.asks or any(part.asks for part in parts)):
            if not any(part.asks for part in parts):
                parts[-1] = Sentence(parts[-1].text, True)
            sentence = Sentence(sentence.text, True)
        parts += [Sentence(text, sentence.asks) for text in _NEXT_QUESTION.split(sentence.text)]
    return parts


def _prepared(message: str) -> str:
    text = _MARKER.sub("\n", unicodedata.normalize("NFKC", plain_lines(message)))
    text = "\n".join(map(one_line, text.split("\n"))).strip()
    if (signature := _SIGNATURE.search(text)) and _says_something(NOT_PROSE.sub(_hide, text[: signature.start()])):
        asks = _ASKS.search(signature[0]) or _HISTORY.search(NOT_PROSE.sub(_hide, signature[0]))
        text = text if asks else f"{text[: signature.start()]}\n{text[signature.end() :]}"
    return NOT_PROSE.sub(_hide, text)


def _says_something(text: str) -> bool:
    return any(sentence.subject for sentence in _split(_MANNERS.sub(" ", _QUOTE.sub("", text))))


def _hide(match: re.Match[str]) -> str:
    """The full stop after an address belongs to the sentence."""
    return _HIDDEN + (match[0][-1] if match[0][-1] in ".,!?;" else "")


def _own_words(text: str) -> str:
    if forwarded := _FORWARDED.search(text):
        above = text[: forwarded.start()]
        text = above if _says_something(_above_history(above)) else text[forwarded.end() :].strip()
    own = _above_history(text)
    # Quoted lines are marked, so what stands between or under them is the sender's too.
    if (heading := _HISTORY.search(text)) and _QUOTE_FOLLOWS.match(text, heading.end()):
        own, below = _above_history(text[: heading.start()]), _above_history(text[heading.end() :])
        if "?" in below or not _says_something(own):
            own = f"{own}\n\n{below}"
    return own


def _above_history(text: str) -> str:
    text = _QUOTE.sub("", text)
    if end := _HISTORY.search(text, 1):
        text = "\n\n".join((text[: end.start()], *_POSTSCRIPT.findall(text, end.start())))
    return "\n\n".join(map(_before_disclaimer, text.split("\n\n")))


def _before_disclaimer(paragraph: str) -> str:
    """A customer may call their own message confidential, and then go on to ask."""
    found = _DISCLAIMER.search(paragraph)
    if not found or "?" in paragraph[found.start() :]:
        return paragraph
    return paragraph[: max(paragraph.rfind(mark, 0, found.start()) for mark in ".?!\n") + 1]


def _split(text: str) -> list[Sentence]:
    found = []
    for piece in _SENTENCE_END.split(text):
        line = _BULLET.sub("", one_line(piece.replace(_HIDDEN, "")).lstrip(",.;: "))
        for part in re.findall(rf"\S.{{0,{MAX_SENTENCE}}}(?= |$)|\S{{{MAX_SENTENCE}}}", line):
            if re.search(r"[^\W\d_]", part):
                found.append(Sentence(part, bool(_ASKS.search(part))))
    return found
