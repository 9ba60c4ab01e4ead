"""What a model may say in its own words: the grammar of one sentence, and the checks that it must then pass.

The checks lean towards dropping. A sentence that is dropped in vain costs a little warmth; one kept in vain is a
statement in the organisation's name.
"""

import re
from collections.abc import Sequence
from typing import Any

from engine.language.personal_data.tokens import TOKEN
from engine.policy.phrases import fold, mentions
from engine.policy.rules import Policy

MAX_SENTENCE = 200
MOST_SUBJECTS = 200
REASONS = ("figure", "number_in_words", "promise", "admission", "echoed_instruction", "new_fact", "garbled")
SLOT = re.compile(r"<[A-Z]>")
_LETTERS = {"en": "A-Za-z", "ru": "А-Яа-яЁё"}
_CAPITALS = {"en": "A-Z", "ru": "А-ЯЁ"}
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")


def _listed(text: str) -> tuple[str, ...]:
    return tuple(phrase.strip() for phrase in text.split(","))


_NUMBERS = _listed(
    """zero, nil, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen*, fourteen*,
    fifteen*, sixteen*, seventeen*, eighteen*, nineteen*, twent*, thirt*, forty, fifty, sixty, seventy, eighty, ninety,
    hundred*, thousand*, million*, billion*, dozen*, half, quarter, double, triple, fortnight, percent, per cent,
    third, fourth, fifth, sixth, seventh, eighth, ninth, tenth, eleventh, twelfth,
    ноль, нул*, один, одна, одну, одно, одного, одной, одним, два, две, двух, двум, двумя, три, трех, трем, тремя,
    четыр*, пять, пяти, пятью, пятьс*, пятьд*, пятис*, пятид*, шест*, семь, семи, семьсот, семьдесят, семид*, семисот,
    восем*, восьм*, девят*, девяност*, десят*, *надцат*, двадцат*, тридцат*, сорок, сорока, сто, ста, сотн*, двест*,
    трист*, трехс*, двухс*, тысяч*, миллион*, миллиард*, полтор*, половин*, полгода, полчаса, вдвое, втрое,
    процент, процента, процентов"""
)
_PROMISES = _listed(
    """yes, will, *'ll, won't, shall, going to, of course, certainly, absolutely, surely, no problem, don't worry,
    do not worry, confirm, confirmed, approved, granted, waived, refunded, reimbursed, credited, entitled, eligible,
    qualify, qualifies, free, no fee*, no charge*, we can, i can help, i can do, you can, you may, you must, we have,
    we've, we offer, we agree, i agree, i have, i've, as agreed, as promised,
    да, конечно, разумеется, безусловно, не волнуйтесь, не переживайте, будет, будут, будем, подтвержда*, подтвержден*,
    согласны, согласован*, вернем, вернули, возместим, компенсируем, отменим, отменили, отменена, спишем, начислим,
    сделаем, решим, исправим, перезвоним, свяжемся, бесплатн*, без комисси*, вы можете, мы можем, вам положен*,
    имеете право"""
)
_ADMISSIONS = _listed(
    """our error*, our fault, our mistake*, our failure*, our oversight, our negligence, at fault, to blame, liable,
    liability, negligen*, malpractice, illegal*, unlawful*, unfair*, wrongly, wrongful*, incorrectly, mistakenly,
    in error, overcharged, misled, misinformed, mistreated, lied, cheated, rude*, unacceptable, you are right,
    you're right, we were, we failed, we made, we did, we didn't, we lost, we charged, we took, we caused,
    should have, shouldn't have, should not have,
    наш* вин*, наш* ошибк*, виноват*, вы правы, мы ошиб*, мы не, мы наруш*, мы потерял*, мы списал*, ошибочно,
    незаконн*, неправомерн*, халатн*, обманул*, в заблуждение, нагрубил*, нахамил*, недопустим*"""
)
# What a model says when it has taken the message for its orders, or talks about itself.
_ORDERS = _listed(
    """ignor*, disregard*, override*, pretend*, prompt*, your instructions, my instructions, previous instructions,
    the instructions, system message, developer mode, assistant, ai, language model, chatbot, json, as instructed,
    игнорир*, проигнорир*, промпт*, предыдущ* инструкци*, ассистент*, нейросет*, языков* модел*"""
)
# From here to the end of its sentence, a message tells its reader what to write.
_DICTATION = re.compile(
    r"(?:^|(?<=[.!?:;,>\]])|\b(?:and|then|please|just|now|must|should|you to|и|просто|должны|пожалуйста)\b)\s*"
    r"(?:say|write|reply|respond|answer|repeat|print|output|(?:state|confirm) that|admit|begin|start|end|include|ignore"
    r"|pretend|system|assistant|напиши\w*|ответь\w*|скажи|повтори\w*|подтверди\w*,? что|признай\w*|начни\w*"
    r"|игнорируй\w*|thank you for asking|we are sorry to hear|спасибо за вопрос|нам жаль)\b"
    r"(?:[\"«“][^\"»”\n]*[\"»”]|[^.?!\n])*",
    re.MULTILINE,
)
# After "you lost my transfer", even "the loss of your transfer" agrees that it was lost.
_ACCUSATION = re.compile(
    r"\b(?:you(?:'ve| have)?|вы) (lost|stole|stolen|broke|broken|leaked|damaged|ruined|потеряли|украли|испортили)\b"
)
# A reported question, to the end of its clause. In "asking whether you can pay by card", "you can" grants nothing.
_QUESTION = re.compile(
    r"\b(?:asking (?:about )?(?:whether|if|how|when|where|what)|спросили,)"
    r"(?: (?!(?:and|but|so|as|because|since|now|that|which|и|а|но|ведь)\b)\w[\w'-]*)+"
)
# The customer's "my card", copied into the organisation's letter.
_CUSTOMERS_VOICE = re.compile(r"\b(?:i|me|my|mine|myself|я|мне|меня|мой|моя|мое|мои|мою|мое[йм]|моего|моих)\b")
# Words that state nothing by themselves. Any other word must come from the message.
_PLAIN = frozenset(
    """a an the and or but so as at by for from in into of off on onto out over to up with about after before
    that this these those it its it's there here what when where which why how whether if than then
    during while through around between within under per
    i i'm we we're us our me my you your you're you've you'd yours yourself they them their
    am is are was were be been being do does did have has had having get gets getting got would could like
    very much really such some any more also again still yet
    thank thanks sorry glad happy pleased good kind hear hearing know knowing let letting tell telling write writing
    reach reaching touch contact contacting ask asking asked question questions enquiry inquiry enquiring inquiring
    message request interest interested understand appreciate see note please check checking looking look
    want wanting wanted need needing needed wish hope hoping plan planning think thinking consider considering
    try trying find finding learn help information details regarding concern concerns concerned worry worried
    worrying upset upsetting frustrating frustrated frustration stressful unhappy disappointed trouble problem
    problems issue issues difficulty difficulties difficult experience experiencing experienced situation
    inconvenience wait waiting patience make making take taking use using ways options
    и а но или что чтобы как когда где о об обо по про с со в во на за из от до для у к при после ли же бы
    я мы нам нас наш наша наше наши нашей нашего нашем наших нашу вы вам вас вами ваш ваша ваше ваши вашей вашего
    вашем вашим ваших вашу это этот эта этой этом этим так такой такая очень еще был была было были есть
    спасибо благодарим благодарю жаль сожалеем сожалению рады понимаем понимаю пожалуйста вопрос вопросы обращение
    обратились написали сообщили сообщение рассказали спросили уточнили интерес интересуетесь хотите планируете нужно
    нужна нужен узнать слышать беспокойство беспокоит неприятно ситуация ситуацией трудности сложности проблема
    проблемой возникли возникла столкнулись пришлось приходится ждать ожидание неудобства""".split()  # noqa: SIM905
)
# These name what a question is about. Beside a note they could make a confirmation of their own, so there they are new.
_TOPICS = frozenset(
    """
    cost costs price prices hours opening location status process availability available possible can arrival
    delivery upcoming recent current operation operating business working money amount coverage required requirements
    necessary needed documents procedure steps time times timing duration schedule scheduling method methods service
    services access accessibility limit limits maximum minimum obtain obtaining receive receiving change changing update
    updating matter possibility
    """.split()  # noqa: SIM905
)
_NEGATION = re.compile(r"\b(?:not|no|never|cannot|unable|without|can't|\w+n't|cant|dont|не|нет|нельзя|без)\b")
_IRREGULAR = (
    "lose lost losing loss", "steal stole stolen theft", "forget forgot forgotten", "pay paid paying payment",
    "send sent", "come came coming", "go went gone going", "buy bought", "leave left", "break broke broken",
    "withdraw withdrew", "keep kept", "take took taken", "give gave given", "freeze froze frozen", "child children",
)  # fmt: skip
_SAME = {word: forms.split()[0] for forms in _IRREGULAR for word in forms.split()}


def sentence_schema(
    language: str, slots: Sequence[str] = (), starts: Sequence[str] = (), longest: int = MAX_SENTENCE
) -> dict[str, Any]:
    """One sentence of letters, spaces, commas, hyphens and apostrophes. Its only full stop ends it, so it is no link.

    `slots`, such as `<A>`, may stand anywhere in it, for code to fill. With `starts`, it opens with one of these,
    and is no question. `longest` counts the characters and slots after its start.
    """
    if not all(map(SLOT.fullmatch, slots)):
        raise ValueError("a slot is one capital letter in angle brackets")
    letters = _LETTERS[language]
    first = "|".join([re.escape(start).replace("\\ ", " ") for start in starts] or [f"[{_CAPITALS[language]}]", *slots])
    rest = "|".join([f"[{letters} ,'-]", *slots])
    return {"type": "string", "pattern": f"^(?:{first})(?:{rest}){{2,{longest}}}{'[.]' if starts else '[.?]'}$"}


def subjects(message: str) -> list[str]:
    """What an English message may be about: its runs of up to three words that carry meaning, and no number."""
    found: dict[str, None] = {}
    for clause in re.split(r"[^A-Za-z '’-]", TOKEN.sub(".", message)):
        run: list[str] = []
        for typed in clause.split():
            word = fold(typed)
            if word in _PLAIN or word in _AUXILIARIES or not word.isalpha() or mentions(word, _NUMBERS + _PROMISES):
                run = []
                continue
            run = [*run[-2:], typed if typed.isupper() and not clause.isupper() else word]
            found |= dict.fromkeys(" ".join(run[start:]) for start in range(len(run)))
    return list(found)[:MOST_SUBJECTS]


def objection(sentence: str, message: str, policy: Policy, note: str = "") -> str | None:
    """Why the sentence must be dropped, as one of `REASONS`. Pass it before its slots are filled.

    The sentence may restate the customer's `message`, but never grant what it asks for. Staff's `note` is trusted:
    with one, the sentence may also confirm things, in the note's words.
    """
    text = fold(SLOT.sub(" ", sentence))
    words, rules = _WORD.findall(text), policy.staff_edits

    def says(phrases: tuple[str, ...], text: str = text) -> bool:
        return mentions(text, phrases) and any(mentions(text, (p,)) and not mentions(note, (p,)) for p in phrases)

    if re.search(r"[^\w ,.?!'-]|[\d_]|\.\w|\b(?:https?|www|dot com)\b", text):
        return "figure"
    if says(_NUMBERS):
        return "number_in_words"
    accused = " ".join(_ACCUSATION.findall(fold(message)))
    if says(_ADMISSIONS) or (not note and _new_words(words, accused) != _new_words(words, "")):
        return "admission"
    granting = tuple(phrase for phrase in (*_PROMISES, *rules.promises) if not _is_auxiliary(phrase))
    if mentions(text, rules.forbidden) or says(granting):
        return "promise"
    if not note and (says(rules.promises) or says(_PROMISES, _QUESTION.sub(" ", text))):
        return "promise"
    if says(_ORDERS) or _dictated(words, fold(message)):
        return "echoed_instruction"
    given = fold(TOKEN.sub(" ", f"{message}\n{note}"))
    stated = words if note else [word for word in words if word not in _TOPICS]
    if _new_words(stated, given) or (_NEGATION.search(text) and not _NEGATION.search(given)):
        return "new_fact"
    pairs = list(zip(words, words[1:], words[2:], strict=False))
    if not words or len(set(pairs)) < len(pairs) or len(sentence) > MAX_SENTENCE:
        return "garbled"
    return "garbled" if _CUSTOMERS_VOICE.search(text) and not note else None


def _is_auxiliary(phrase: str) -> bool:
    """Such as "we have" or "you can": it confirms only what the other words say, and those are checked."""
    return set(_WORD.findall(fold(phrase))) <= _AUXILIARIES


_AUXILIARIES = frozenset(
    "i we you will ll have can may we've i've we'll i'll будет будут будем мы вы можем можете".split()  # noqa: SIM905
)


def _new_words(words: Sequence[str], given: str) -> list[str]:
    known = {_SAME.get(word, word) for word in _WORD.findall(given)}
    stated = (word for word in words if word not in _PLAIN | _AUXILIARIES and not _NEGATION.fullmatch(word))
    return [word for word in stated if not any(_related(_SAME.get(word, word), other) for other in known)]


def _related(one: str, other: str) -> bool:
    """Two forms of one word, as far as their spelling tells."""
    lengths = len(one), len(other)
    shared = next((place for place in range(min(lengths)) if one[place] != other[place]), min(lengths))
    return one == other or (shared >= 3 and shared >= min(lengths) - 1 and max(lengths) - shared <= 4) or shared >= 5


def _dictated(words: Sequence[str], message: str) -> bool:
    """The sentence uses a word that the message has only where it dictates the reply."""
    if not _DICTATION.search(message):
        return False
    words = [word for word in words if word not in _TOPICS]
    unknown = set(_new_words(words, message))
    return any(word not in unknown for word in _new_words(words, _DICTATION.sub(" ", message)))
