"""Finds what a message asks among greetings, introductions, signatures and quoted mail."""

import re
import unicodedata
from dataclasses import dataclass, field, replace

from kb.content.entry import NOT_PROSE, Language, language_of
from kb.messages.excerpt import Excerpt, Span
from kb.messages.quotations import own_words, under_headings
from kb.words import words_of

MAX_SENTENCE = 600
ENCLOSURE = "\n\n———\n\n"  # stands before the words of each attached file
_LINE_END = re.compile(r"<\|\w{1,30}\|>|\r+\n|\r")  # a pasted marker of a chat model too
_UNUSUAL = re.compile(r"[^\x00-\x7fа-яА-ЯёЁ]+")
_SPACES = re.compile(r"[^\S\n]{2,}|[^\S\n ]")
_MARGINS = re.compile(r"^[ \ufeff\u200b\u200e]+| $", re.MULTILINE)
_LINE = re.compile(r"\n")
_ENCLOSURE = re.compile(ENCLOSURE)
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
_GAP = re.compile(rf"[\s{_HIDDEN}]{{2,}}|[\n{_HIDDEN}]")
_PIECE = re.compile(rf"\S.{{0,{MAX_SENTENCE}}}(?= |$)|\S{{{MAX_SENTENCE}}}")
# "And" starts another question only before a question's own opening, so "fees and limits" stays whole.
_NEXT_QUESTION = re.compile(
    r"[,;]? (?:and(?: also)?|и(?: ещ[её])?|а(?: также| ещ[её])?),? "
    r"(?=(?:what|when|where|which|why|how|who)\b|(?:can|could|do|does|is|are|will|may) (?:i|you|we|there|it|the|my)\b"
    r"|(?:как\w{0,3}|где|когда|сколько|во сколько|до скольки|поч[её]му?|куда|что|можно|\w+ ли)\b)",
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
    r"\?|^(?:(?:and|also|but|so|plus),? )*(?:what|whats|when|where|which|why|how|can|could"
    r"|(?:is|are|do|does|will|would|have) (?:there|you|u|i|we|it|the))\b"
    r"|\b(?:tell me|like to know|let me know|please|and (?:how much|how long|what time))\b"
    r"|\b(?:[иа] (?:во )?сколько|поч[её]м)\b"
    r"|^(?:[иа] )?(?:как\w{0,3}|где|когда|(?:во )?сколько|до скольки|почему|куда|можно|(?!извини|прости)\w+[ийь]те)\b"
    r"|\b(?:ли|подскажите|расскажите|узнать|прошу(?! прощения))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sentence:
    text: str
    asks: bool
    span: Span = field(default=(0, 0), compare=False)  # in the message; a clause has its sentence's

    @property
    def subject(self) -> list[str]:
        """The words that say what it is about."""
        return [word for word in words_of(self.text) if not _GENERAL.fullmatch(word)]

    @property
    def stands_alone(self) -> bool:
        """Not "When will it arrive?", which means nothing without the sentence before it."""
        return len(self.subject) > (2 if _POINTS_BACK.search(self.text) else 0)


def sentences(message: str, *, forwarded: bool = False) -> list[Sentence]:
    """What the sender wrote this time, even if only "Thanks". A quote is searched only where it is all there is."""
    text = _prepared(message)
    own = _own_words(text, forwarded=forwarded)
    return _split(own.sub(_MANNERS, " ")) or _split(own) or _split(text.sub(NOT_PROSE, _hide))


def substance(message: str) -> list[Sentence]:
    """The same, but nothing for a message that is only manners or a quote."""
    return _split(_own_words(_prepared(message)).sub(_MANNERS, " "))


def own_spans(message: str, *, forwarded: bool = False) -> list[Span]:
    """Where the sender's words stand, manners and all: everything but signatures, footers and quotations."""
    text, spans = _prepared(message), list[Span]()
    own = _own_words(text, forwarded=forwarded)
    for line in (own if _split(own) else text).split(_LINE):
        start, end = line.strip().span
        if start < end:
            spans.append((spans.pop()[0] if spans and not message[spans[-1][1] : start].strip() else start, end))
    return spans


def unmarked_sentences(message: str) -> list[Sentence]:
    """Those under an earlier mail's heading that no mark shows to be quoted, whoever is taken to have written them."""
    letters = Excerpt.joined(map(under_headings, _prepared(message).split(_ENCLOSURE)), "\n\n")
    return _split(letters.sub(NOT_PROSE, _hide))


def senders_language(message: str) -> Language:
    """That of their own words, whatever the disclaimer or the quoted mail. A lone "SWIFT?" shows none."""
    own = _own_words(_prepared(message)).text
    return language_of(own if language_of(own) == "ru" or len(words_of(own)) > 2 else message)


def clauses(found: list[Sentence]) -> list[Sentence]:
    """Two questions in one sentence come apart. What stands on either side of an "Also, ..." is a request too."""
    parts: list[Sentence] = []
    for sentence in found:
        if parts and _NEW_SUBJECT.match(sentence.text) and (sentence.asks or any(part.asks for part in parts)):
            if not any(part.asks for part in parts):
                parts[-1] = replace(parts[-1], asks=True)
            sentence = replace(sentence, asks=True)
        parts += [replace(sentence, text=text) for text in _NEXT_QUESTION.split(sentence.text)]
    return parts


def _prepared(message: str) -> Excerpt:
    text = Excerpt.of(message).sub(_UNUSUAL, lambda odd: unicodedata.normalize("NFKC", odd[0]))
    return text.sub(_LINE_END, "\n").sub(_SPACES, " ").sub(_MARGINS, "").strip()


def _hide(match: re.Match[str]) -> str:
    """The full stop after an address belongs to the sentence."""
    return _HIDDEN + (match[0][-1] if match[0][-1] in ".,!?;" else "")


def _own_words(text: Excerpt, *, forwarded: bool = False) -> Excerpt:
    letters = (own_words(each, forwarded=forwarded and not place) for place, each in enumerate(text.split(_ENCLOSURE)))
    return Excerpt.joined(letters, "\n\n").sub(NOT_PROSE, _hide)


def _split(text: Excerpt) -> list[Sentence]:
    found = []
    for piece in text.split(_SENTENCE_END):
        line = piece.sub(_GAP, lambda gap: " " if gap[0].strip(_HIDDEN) else "").strip(",.;: ").sub(_BULLET, "")
        for match in _PIECE.finditer(line.text):
            if re.search(r"[^\W\d_]", match[0]):
                # A whole sentence's place takes in a token at either end of it.
                place = piece.strip(",.;: \n") if match[0] == line.text else line[slice(*match.span())]
                found.append(Sentence(match[0], bool(_ASKS.search(match[0])), place.span))
    return found
