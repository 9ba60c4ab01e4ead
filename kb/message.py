"""Finds what a message asks among greetings, introductions, signatures and quoted mail."""

import re
import unicodedata
from dataclasses import dataclass

from kb.entry import NOT_PROSE
from kb.text import one_line, plain_lines

MAX_SENTENCE = 600
_HISTORY = re.compile(
    r"^(?:-- ?$|[-_]{2,} ?(?:original message|исходное сообщение)"
    r"|(?:on|\W*\d|пн|вт|ср|чт|пт|сб|вс).{0,200}\b(?:wrote|пишет|писал\S{0,3}|написал\S{0,3}):\s?$"
    r"|(?:from|от):.{0,200}\n(?:sent|date|to|отправлено|дата|кому):"
    r"|(?:sent from my|отправлено (?:с|из)) .{0,40}$"
    r"|(?:(?:with )?(?:kind|best|warm) (?:regards|wishes)|regards|(?:yours )?(?:sincerely|faithfully)|с уважением)"
    r"(?:[,.!].{0,60})?$)",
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
      | здравствуйте|привет|добр(?:ый|ое|ого)[ ](?:день|вечер|утро|дня|времени[ ]суток)|уважаем\w+(?:[ ]\w+){{0,2}}
      | (?:заранее[ ]|большое[ ])?(?:спасибо|благодарю)|пожалуйста|(?:под)?скажите(?:[ ]пожалуйста)?
      | (?:(?:hello|hi|this|it['’]?s|i['’]?m|i|am|is|my|name|phone|number|tel|mobile|e-?mail|call|write|reach|contact
             |me|you|can|on|at|to|or|and|please|here|mrs?|ms|dr
             |я|это|меня|зовут|вас|вам|беспокоит|пишет|мой|моя|тел|телефон|номер|почта|(?:по|пере)?звоните|(?:на)?пишите
             |мне|на|по|или|и)[.:]?[ ]){{0,8}}{_HIDDEN}(?:[ ](?:here|or|and|или|и|{_HIDDEN}))*
    )[ ]?(?:[,.!;:\n]+|$)""",
    re.IGNORECASE | re.VERBOSE,
)
_SENTENCE_END = re.compile(r"(?<=[?!])\s+|(?<=\w\w\w\.)\s+|(?<=\.)\s+(?=[A-ZА-ЯЁ])|\n(?=[^a-zа-яё])")
_ASKS = re.compile(
    r"\?|^(?:what|when|where|which|why|how|can|could|do you|is there)\b|\b(?:tell me|like to know|let me know)\b"
    r"|^(?:как\w{0,3}|где|когда|сколько|почему|куда)\b|\b(?:ли|подскажите|расскажите|узнать)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sentence:
    text: str
    asks: bool


def sentences(message: str) -> list[Sentence]:
    """What the sender wrote this time. If that is only manners or a quote, these are searched after all."""
    text = unicodedata.normalize("NFKC", plain_lines(message))
    text = NOT_PROSE.sub(_hide, _MARKER.sub("\n", text))
    text = "\n".join(map(one_line, text.split("\n"))).strip()
    return _split(_MANNERS.sub(" ", _own_words(text))) or _split(text)


def _hide(match: re.Match[str]) -> str:
    """The full stop after an address belongs to the sentence."""
    return _HIDDEN + (match[0][-1] if match[0][-1] in ".,!?;" else "")


def _own_words(text: str) -> str:
    text = re.sub(r"^>.*", "", text, flags=re.MULTILINE)
    if end := _HISTORY.search(text, 1):
        return "\n\n".join((text[: end.start()], *_POSTSCRIPT.findall(text, end.start())))
    return text


def _split(text: str) -> list[Sentence]:
    found = []
    for piece in _SENTENCE_END.split(text):
        line = one_line(piece.replace(_HIDDEN, "")).lstrip(",.;: ")
        for part in re.findall(rf"\S.{{0,{MAX_SENTENCE}}}(?= |$)|\S{{{MAX_SENTENCE}}}", line):
            if re.search(r"[^\W\d_]", part):
                found.append(Sentence(part, bool(_ASKS.search(part))))
    return found
