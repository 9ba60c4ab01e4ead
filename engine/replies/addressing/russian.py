"""Russian notes: "пусть принесёт паспорт" becomes "пожалуйста, принесите паспорт"."""

import re
from itertools import pairwise
from typing import Any

from engine.language.personal_data.morphology import is_known, readings
from engine.replies.addressing.common import Pronoun, Role, Setting, for_colleague, joined, unclear
from kb.text import fold

_WHO = r"(?:ему|ей|им|(?:его|е[её]|их)|у (?:него|не[её])|(?:у )?(?:клиент|пациент)к?[ауеи])\b"
_TELL = "скажи|передай|сообщи|напиши|ответь|объясни|напомни|предупреди|уведоми|подтверди"
_ASK = "попроси|спроси|уточни|узнай|предложи|поблагодари"
_TO_DO = "сказать|передать|сообщить|написать|ответить|объяснить|напомнить|предупредить|попросить|спросить|предложить"
_PLEASE = r"(?:,? (?:пожалуйста|пож|пжл|пжлст|плз)\b)?"
_FRAME = re.compile(
    r"(?P<joint>\b(?:и|а|но) )?\b(?:(?:пожалуйста,?|просто|ещ[её]|также|надо|нужно) )*(?:"
    rf"(?P<verb>(?:{_TELL}|{_ASK})(?P<polite>те)?|(?P<infinitive>{_TO_DO})|извинись)\b{_PLEASE},?(?: (?P<who>{_WHO}))?"
    rf"{_PLEASE}[ ,:]*(?P<link>(?:чтобы?|что|пусть|пускай)\b)?|(?P<let>пусть|пускай)\b)[ ,]*"
    r"(?:(?:(?<=чтобы )|(?<=чтоб )|(?<=пусть )|(?<=пускай ))(?P<subject>она?|клиент|пациент)\b *)?",
    re.IGNORECASE,
)
_ORDERED = "\1"  # stands where the verbs that follow are to become requests
_IMPLIED = "\2"  # the subject that "скажи, что может прийти" leaves out
_FORMS: dict[str, tuple[str, str]] = {
    "он": ("masc", "вы"), "ему": ("masc", "вам"), "нему": ("masc", "вам"), "его": ("masc", "вас"),
    "него": ("masc", "вас"), "ним": ("masc", "вами"), "нем": ("masc", "вас"),
    "она": ("femn", "вы"), "ей": ("femn", "вам"), "ней": ("femn", "вами"), "ее": ("femn", "вас"),
    "нее": ("femn", "вас"),
}  # fmt: skip
_CASES = {
    "gent": "у от до из без для после нет вместо", "datv": "к ко по", "ablt": "с со перед над",
    "loct": "о об при", "accs loct": "в во на", "accs ablt": "за под",
}  # fmt: skip
_GOVERNS = {word: cases.split() for cases, words in _CASES.items() for word in words.split()}
_KIN = re.compile(
    r"\b(?:(?P<masc>от(?:ец|ц\w+)|пап[аыеу]|муж(?:а|у|ем)?|сын\w*|брат(?:а|у|ом)?|дедушк\w+|реб[её]н(?:ок|к\w+))"
    r"|(?P<femn>мать|матер(?:и|ью)|мам(?:[аыеу]|ой)|жен(?:[аыеу]|ой)|доч\w+|сестр\w+|бабушк\w+))\b",
    re.IGNORECASE,
)
_ADVICE = frozenset({"должен", "должна", "нужно", "надо", "необходимо", "следует", "придется"})
_ABLE = frozenset({"может", "сможет"})
_NAMED = {"клиенту(?= (?:нужно|надо|необходимо))": "вам", "клиент должен": "вы должны", "клиент может": "вы можете"}
# Only deeds of a person: "может занять три дня" and "может прийти письмо" have other subjects.
_NO_SUBJECT = re.compile(
    r"(?:^|(?<=[.;,] ))(?:не )?(?:может|долж(?:ен|на)) (?=(?:заби?рать|оплатить|принести|подписать|пользоваться"
    r"|записаться)\b|(?:прийти|приходить|подойти|приехать)(?:$|[.,]| (?:в|во|к|с|после|до|завтра|сегодня)\b))",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"([.;!?,\n](?!\w)|\b(?:и|или|а|но|что|если|когда|поэтому)\b)", re.IGNORECASE)
_WORDS = re.compile(r"(?<![\w-])([а-яё]+)(?![\w-])", re.IGNORECASE)


def addressed(note: str, setting: Setting) -> str:
    text, gender = _unframed(note)
    if familiar := next(filter(_is_familiar, _WORDS.findall(text)), None):
        raise for_colleague(familiar)
    for named, you in _NAMED.items():
        text = re.sub(rf"(?:^|(?<=[.;,] )){named}\b", you, text, flags=re.IGNORECASE)
    if gender == "plur" and (they := re.search(r"\b(?:они|н?им|н?их|ними)\b", text, re.IGNORECASE)):
        raise unclear(they[0])
    if gender is not None:
        text = _NO_SUBJECT.sub(lambda verb: verb[0] if _people(text[: verb.start()]) else f"{_IMPLIED} {verb[0]}", text)
        return _with_you(text, gender, setting)
    # With no frame, only "ему" and "ей" are surely a person: the customer, where nobody else has been spoken of.
    alone = not (setting.about_another or _people(f"{text} {setting.message}") or "[PERSON" in setting.message)
    return re.sub(r"\b(?:ему|ей)\b", "вам", text, flags=re.IGNORECASE) if alone else text


def _is_familiar(word: str) -> bool:
    """A customer is "вы", so "позвони" is said to a colleague."""
    order = len(word) > 3 and is_known(word) and all({"impr", "sing", "excl"} in each.tag for each in readings(word))
    return order or fold(word) in {"ты", "тебе", "тебя"}


def _unframed(note: str) -> tuple[str, str | None]:
    """With the customer's gender: empty where the frame does not show it, None where there is no frame."""
    text, end, gender = "", 0, None
    for frame in _FRAME.finditer(note):
        before, rest = text + note[end : frame.start()], note[frame.end() :]
        verb, who, link = (fold(frame[name] or "") for name in ("verb", "who", "link"))
        opens = not re.split(r"[.;!?,:\n—–]", before)[-1].strip()
        if frame["polite"] or frame["infinitive"]:
            # These are also said to a customer: "сообщите номер", "подойдите к врачу и скажите ему".
            told = link in {"что", "чтобы", "чтоб", "пусть"} and not re.match(r"[^.;\n]*\?", rest)
            person = who and (who not in {"его", "ее", "их"} or verb.startswith(("попрос", "спрос", "поблагодар")))
            if not (opens and (person or told)) or re.match(r"(?:вы|вас|вам|сво[йеёюи])\b", rest, re.IGNORECASE):
                continue
        if re.search(r"\bне $", before, re.IGNORECASE):
            raise for_colleague(f"не {frame[0]}")
        lead = _lead(verb, "пусть" if frame["let"] else link, rest)
        if lead is None:
            raise for_colleague(frame[0] + "".join(rest.split()[:1]))
        text, end = joined(before, lead), frame.end()
        shown = fold(frame["subject"] or "") or who.removeprefix("у ")
        named = ("femn" if "нтк" in shown else "masc") if shown.startswith(("клиент", "пациент")) else ""
        gender = gender or _FORMS.get(shown, ("plur" if shown in {"им", "их"} else named,))[0]
    return text + note[end:], gender


def _lead(verb: str, link: str, rest: str) -> str | None:
    """What takes the frame's place. None where the rest does not say what the customer is to read."""
    words = [fold(word) for word in _WORDS.findall(re.split(r"[.;,\n]", rest)[0])]
    if link in {"пусть", "пускай", "чтобы", "чтоб"}:
        return f"пожалуйста, {_ORDERED}"
    if verb == "извинись":
        return "приносим извинения " if not words or words[0] == "за" else None
    if not re.search(r"\w", rest):
        return None
    if verb.startswith(("спрос", "уточн", "узна")):
        asks = link or "ли" in words or {*words[:2]} & {"когда", "где", "какой", "какая", "какое", "какие", "сколько"}
        return f"сообщите, пожалуйста, {link} ".replace("  ", " ") if asks else None
    if verb.startswith("поблагодар"):
        return "благодарим вас " if words[:1] == ["за"] else None
    if verb.startswith("предлож"):
        return "предлагаем вам "
    first = next((word for word in words if word != "не"), "")
    if not link and first and "INFN" in readings(first)[0].tag:
        return "просим вас "
    says = len(words) > 1 and words[0] not in {"о", "об", "про", "как", "где", "почему"}
    says = says and not {"NOUN", "anim", "datv"} <= readings(words[0])[0].tag.grammemes  # "скажи врачу"
    if verb.startswith("попрос") or not (link or says):
        return None
    return ""


def _noun(word: str) -> Any:
    best = readings(word)[0]
    return best if "NOUN" in best.tag and len(word) > 2 else None


def _people(text: str) -> bool:
    nouns = filter(None, map(_noun, _WORDS.findall(text)))
    return any("anim" in noun.tag and noun.normal_form not in {"клиент", "пациент"} for noun in nouns)


def _rival(text: str, gender: str, *, things: bool) -> bool:
    """A doctor or a manager is masculine in grammar, and may be a woman."""
    if any(kin[gender] for kin in _KIN.finditer(text)):
        return True
    for noun in filter(None, map(_noun, _WORDS.findall(_KIN.sub(" ", text)))):
        fits = gender in noun.tag or (gender == "masc" and "neut" in noun.tag)
        if "sing" in noun.tag and (fits or "masc" in noun.tag if "anim" in noun.tag else fits and things):
            return True
    return False


def _with_you(text: str, gender: str, setting: Setting) -> str:
    done, other_acts, message = "", False, setting.message
    mood = ""  # how the verbs change while the customer is their subject
    for clause in _CLAUSE.split(text):
        pieces = _WORDS.split(clause)
        words = [fold(word) for word in pieces[1::2]]
        if clause.strip() in {",", "и", "или", "а", "но", ""}:
            done += clause
            continue
        mood = "impr" if _ORDERED in clause else "indc" if _IMPLIED in clause else mood * _continues(words)
        acts = bool(mood or "просим" in words or ({*words} & {"можно", *_ADVICE} and {*words} & {"ему", "ей"}))
        other_acts = other_acts and _continues(words)
        for place, word in enumerate(words):
            if word not in _FORMS or _FORMS[word][0] != (gender or _FORMS[word][0]):
                other_acts |= word in {"он", "она"} or bool((noun := _noun(word)) and {"anim", "nomn"} in noun.tag)
                continue
            own, you = _FORMS[word]
            owned = _owned(words, place) if word in {"его", "ее"} else None
            role: Role = "owner" if owned else "subject" if you == "вы" else "object"
            dative = word in {"ему", "ей"}
            able = role == "subject" and bool({*words} & _ABLE) and "быть" not in words
            things = not (dative or able)
            here = _rival(" ".join(words[:place]), own, things=things) and role != "owner"  # or it would be "свой"
            before = _rival(done, own, things=things) or (role == "subject" and _people(_KIN.sub("", message)))
            kin, past = [*_KIN.finditer(message)], any("past" in readings(each)[0].tag for each in words)
            before |= setting.has_rival(role, kin_fits=any(each[own] for each in kin), kin_named=bool(kin), past=past)
            before |= not gender and role != "owner" and things  # "передай, что она готова": the card, perhaps
            advised = bool({*words} & _ADVICE) and "быть" not in words and (dative or role == "subject")
            advised |= role == "owner" and bool(_KIN.match(" ".join(words[place + 1 :])))
            things_before = things and _rival(done, own, things=True) and not _people(done)
            meant = Pronoun(
                role, here, before, advised, acts and not advised, other_acts and not things_before
            ).is_customer
            if meant is None and role == "subject" and {*words[place:]} & {"ему", "ей"} and _people(done):
                meant, other_acts = False, True  # "он перезвонит ему"
            if meant is None:
                raise unclear(pieces[2 * place + 1])
            if meant:
                case = _GOVERNS.get(words[place - 1], [""])[-1] if place else ""
                pieces[2 * place + 1] = owned or {"datv": "вам", "loct": "вас"}.get(case * (word == "ней"), you)
                gender, mood = own, mood or "indc" * (role == "subject")
                acts = acts or role == "subject"
        if mood:
            verbs = {place: form for place, word in enumerate(words) if (form := _polite(word, mood))}
            if _ORDERED in clause and (not verbs or _people(" ".join(words[: min(verbs)])) or words[0] in _FORMS):
                raise for_colleague(" ".join(["пусть", *words[:2]]))
            for place, form in verbs.items():
                pieces[2 * place + 1] = form
        done += "".join(pieces)
    return done.replace(_ORDERED, "").replace(_IMPLIED, "вы")


def _continues(words: list[str]) -> bool:
    """It has no subject of its own: "пусть зайдёт и подпишет", but not "пусть подождёт, придёт письмо"."""
    verb = next((word for word in words if word not in {"не", "потом", "затем", "сразу", "еще"}), "")
    if not verb or not _polite(verb, "indc") or any(n and {"anim", "nomn"} in n.tag for n in map(_noun, words)):
        return False
    return "tran" in readings(verb)[0].tag or not any(
        {"NOUN", "nomn"} in reading.tag and previous not in _GOVERNS
        for previous, word in pairwise(words)
        for reading in readings(word)[:2]
    )


def _polite(word: str, mood: str) -> str | None:
    """A predicate of "он" or "она", as that of "вы"."""
    for reading in readings(word)[: 2 if word in _ABLE else 1]:
        tag, wanted = reading.tag, None
        if "sing" not in tag or "neut" in tag:
            continue
        if "VERB" in tag and ("3per" in tag or "past" in tag):
            wanted = {"impr", "plur", "excl"} if mood == "impr" else {"plur"} if "past" in tag else {"2per", "plur"}
        elif mood == "indc" and tag.POS in {"PRTS", "ADJS"}:
            wanted = {"plur"}
        if wanted and (form := reading.inflect(wanted)):
            return str(form.word)
    return {"сам": "сами", "сама": "сами"}.get(word)


def _owned(words: list[str], place: int) -> str | None:
    """The form of "ваш" for the noun that follows, if one does."""
    noun = next((word for word in words[place + 1 :] if readings(word)[0].tag.POS not in {"ADJF", "PRTF"}), "")
    if not noun or not _noun(noun) or noun in {"утром", "днем", "вечером", "завтра"}:
        return None
    previous = words[place - 1] if place else ""
    cases = _GOVERNS.get(previous) or (["gent"] if previous and _noun(previous) else ["nomn", "accs"])
    forms = [reading.tag for reading in readings(noun) if "NOUN" in reading.tag]
    tag = next((tag for tag in forms if tag.case in cases), forms[0])
    case = {"gen2": "gent", "loc2": "loct"}.get(tag.case, tag.case)
    wanted = {case, "plur"} if "plur" in tag else {case, "sing", tag.gender or "masc"}
    if case == "accs" and wanted & {"plur", "masc"}:
        wanted.add(tag.animacy)
    yours = next(reading for reading in readings("ваш") if "ADJF" in reading.tag)
    return str((yours.inflect(wanted) or yours).word)
