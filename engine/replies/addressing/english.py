"""English notes: "let her know her card was posted" becomes "your card was posted"."""

import re

from engine.language.personal_data.lexicon import FUNCTION_WORDS, MONTHS
from engine.replies.addressing.common import Pronoun, Role, Setting, for_colleague, joined, unclear

_CUSTOMER = r"(?:(?:the|this) )?(?:customer|client|patient|cust|pt)\b(?!['’]| (?:service|support|care)\b)"
_WHO = rf"(?:him|her|them|{_CUSTOMER})\b"
_POLITE = r"(?:(?:please|pls|plz|just|also|kindly|can you|could you|can u|need to) )*"
_START = r"(?:^|(?<=[.;!?,:—–-] )|(?<=\n))"
_FRAME = re.compile(
    rf"(?P<joint>\b(?:and|but|then|so) )?\b{_POLITE}(?:"
    rf"(?P<verb>tell?|inform|advise|remind|notify|warn|assure|reassure|ask|thank|offer"
    r"|let(?= (?:the )?\w+ (?:know|no that))"
    rf"|(?:say|explain|confirm|mention|reply|write|apologi[sz]e) to) (?P<who>{_WHO})(?: know\b| no(?= that))?"
    rf"|(?(joint)|{_START}){_POLITE}(?P<bare>say|explain|mention|(?:reply|answer|write|confirm|advise)(?= that\b|:)"
    r"|ask(?= (?:if|whether|to)\b)|apologi[sz]e(?= for\b))\b"
    r")(?: please\b| pls\b)?[ ,:]*",
    re.IGNORECASE,
)
# What is left of an instruction: one to keep something back, to do something, or to tell somebody else.
_LEFT = re.compile(
    rf"(?:^|[.;!?,\n]) *{_POLITE}(?P<words>(?:do not|don['’]?t|never) (?:(?:tell|let|ask) {_WHO}|say|mention)\b"
    rf"|(?:(?:call|ring|phone|email|send|give|book|get|have|let) {_WHO}"
    r"|(?:tell|inform|remind) (?!us\b|me\b)\w+"
    r"|ask (?!(?:us|me|for|at|in)\b)(?:\w+\.? ){1,3}to\b"
    r"|let (?!us\b|me\b)(?:\w+\.? ){1,3}know\b)(?![^.;\n]*\byour?\b))",
    re.IGNORECASE,
)
_MODAL = r"(?:will|shall|can|cannot|could|would|should|may|must|\w+['’]ll|\w+n['’]t)"
_GOVERNED = re.compile(rf"\b(?:{_MODAL}|to|not|never|we|i|they|you) $", re.IGNORECASE)
_ADVISED = re.compile(
    r"(?: still| also| just| only| will|['’]ll| does not| doesn['’]t| do not| don['’]t)* "
    r"(?:should|must|needs? to|has to|have to|owes?)\b(?! be\b)",
    re.IGNORECASE,
)
_PRONOUNS: dict[str, tuple[str, Role]] = {
    "he": ("m", "subject"), "him": ("m", "object"), "his": ("m", "owner"), "himself": ("m", "owner"),
    "she": ("f", "subject"), "her": ("f", "object"), "hers": ("f", "owner"), "herself": ("f", "owner"),
    "they": ("p", "subject"), "them": ("p", "object"), "their": ("p", "owner"), "theirs": ("p", "owner"),
    "themselves": ("p", "owner"),
}  # fmt: skip
_STAFF = (
    "dr|doctor|gp|nurse|dentist|surgeon|consultant|specialist|therapist|clinician|manager|adviser|advisor|colleague"
    "|receptionist|officer|agent|courier|driver|engineer|technician|director|accountant|cashier|assistant|supervisor"
)
_KIN = {
    "m": "mr|father|dad|husband|son|brother|uncle|grandfather|grandson",
    "f": "mrs|ms|mother|mum|mom|wife|daughter|sister|aunt|grandmother|granddaughter",
    "p": "children|family|people",
}
_ANY_KIN = "child|baby|partner|friend|relative|carer|landlord|lawyer|solicitor|executor|holder|recipient|sender"
_NO_NOUN = FUNCTION_WORDS | {"back", "twice", "later", "shortly", "directly", "some", "know", "another", "within"}
_CLAUSE = re.compile(
    r"((?<!\bdr)(?<!\bmr)(?<!\bms)(?<!\bmrs)[.;!?,\n](?!\w)|\b(?:and|but|so|because|if|when|once|that|until)\b)", re.I
)
_PAST = re.compile(r"\b(?:was|were|had|did|paid|sent|left|made|took|held|(?!need)\w{2,}ed)\b", re.IGNORECASE)
_NAMED = re.compile(rf"{_START}(?:the )?(?:customer|client)(?= (?:{_MODAL}|needs|has|is|was|owes)\b)", re.IGNORECASE)
_AGREEING = {"is": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}
_SUBJECT = re.compile(
    r"\0(?:['’]s(?P<perfect>(?= (?:been|got|had|paid|sent|missed)\b))?(?P<short>)"
    r"|(?P<between>(?: (?:still|also|just|only|already|now|never|always|no longer|\w+ly))* )(?P<verb>\w+?s)"
    r"(?P<negation>n['’]t)?\b)",
    re.IGNORECASE,
)
_APOSTROPHES = (
    (r"\b(do|does|did|is|are|was|were|has|have|had|ca|wo|should|would|could)nt\b", r"\1n't"),
    (r"\b(he|she|that|there)s\b", r"\1's"),
    (r"\b(we|they|you)(ve)\b", r"\1'\2"),
    (r"\b(it)s(?= been\b)", r"\1 has"),
    (r"\b(it)s(?= (?:still|not|now|already|an?|the|under|in|on|at|with|for|from|being|all|too|no|t?here)\b)", r"\1 is"),
    (r"\b(it)s(?= (?:ready|done|fine|ok|free|\w+ed|\w+ing)(?:$|[,.;]| (?:and|but|to|for|on|at|by)\b))", r"\1 is"),
)


def addressed(note: str, setting: Setting) -> str:
    for slip, mended in _APOSTROPHES:
        note = re.sub(rf"(?<!\S){slip}(?![@/]|\.\w)", mended, note, flags=re.IGNORECASE)
    text, gender = _unframed(note)
    text = _SUBJECT.sub(_agreed, _NAMED.sub("\0", text)).replace("\0", "you")
    if gender is not None:
        text = re.sub(r"\b(and|but) that (?=(?:an?|the|we|it|he|she|they|his|her|their|our|there)\b)", r"\1 ", text)
        if you := re.search(r"(?<!thank )\b(?:you|u)\b", _FRAME.sub("", note), re.IGNORECASE):
            raise unclear(you[0])  # in "tell him you will ring", that is the colleague
        return _with_you(text, gender, setting)
    # With no frame, "he" is the customer only where nobody else has been spoken of.
    around = f"{text}. {setting.message}"
    asked = re.search(rf"\b(?:{_STAFF}|he|she|him|her|his)\b|\[PERSON", setting.message, re.IGNORECASE)
    if (
        setting.about_another
        or asked
        or _staff(f"a {text}")
        or _kin(around, "m")
        or _kin(around, "f")
        or re.search(r"\byour?\b", text, re.IGNORECASE)
    ):
        return text
    single = re.search(r"\b(?:he|him|his|she|her)\b", text, re.IGNORECASE)
    return _with_you(text, _PRONOUNS[single[0].lower()][0], Setting()) if single else text


def _unframed(note: str) -> tuple[str, str | None]:
    """With the customer's gender: empty where the frame does not show it, None where there is no frame."""
    text, end, gender = "", 0, None
    for frame in _FRAME.finditer(note):
        before, rest, who = text + note[end : frame.start()], note[frame.end() :], (frame["who"] or "").lower()
        clause = re.split(r"[.;!?,\n]", before)[-1]
        coordinated = re.search(rf"\b{_MODAL}\b", clause, re.IGNORECASE) or (gender is None and _staff(clause))
        if coordinated if frame["joint"] else _GOVERNED.search(clause):
            continue  # "we will check and tell him"
        if gender is None and who == "them" and re.match(r"(?:that )?your?\b", rest, re.IGNORECASE):
            continue  # "at reception, tell them your name"
        if gender is None and frame["joint"] and frame["bare"]:
            continue  # "ring us and say that it is urgent"
        lead, used = _lead(frame, rest)
        text, end = joined(before, lead), frame.end() + used
        gender = gender or _PRONOUNS.get(who, ("",))[0]
    text += note[end:]
    # Words that a frame has put there are for the customer, so only the note's own are searched.
    if left := _LEFT.search(_FRAME.sub("\0", note) if gender is not None else note):
        raise for_colleague(left["words"])
    return text, gender


def _lead(frame: re.Match[str], rest: str) -> tuple[str, int]:
    """What takes the frame's place, and how much of the rest goes with it."""
    verb = (frame["verb"] or frame["bare"]).lower()
    leads = {
        r"(?:not to|to not) ": "please do not ",
        r"to (?:please )?": "please ",
        r"that (?!is\b|was\b|will\b)": "",
        r"(?!(?:about|how|what|why|where|who|whether|of)\b|(?:the|our|his|her) \w+ *(?:[.;]|$))(?=\W*\w)": "",
    }
    if verb == "ask":
        leads = dict(list(leads.items())[:2]) | {
            r"(?=(?:if|whether|when|what|which|where|how|why|who)\b)": "please let us know ",
            r"for ": "please let us have ",
        }
    elif verb == "thank":
        leads = {r"(?=for |[.;]|$)": "thank you "}
    elif verb == "offer":
        leads = {r"(?=\w)": "we can offer you "}
    elif verb.startswith("apologi"):
        leads = {r"(?=for |[.;]|$)": "we apologise "}
    for start, lead in leads.items():
        if match := re.match(start, rest, re.IGNORECASE):
            return lead, match.end()
    raise for_colleague(frame[0] + "".join(rest.split()[:1]))


def _staff(text: str) -> bool:
    names = (word.lower() for word in re.findall(r"(?<=[\w,] )[A-Z][a-z]{2,}", text))
    named = any(not any(known.startswith(name) for known in FUNCTION_WORDS | MONTHS) for name in names)
    return named or bool(re.search(rf"\b(?:{_STAFF})s?\b", text, re.IGNORECASE))


def _kin(text: str, gender: str) -> bool:
    return bool(re.search(rf"\b(?:{_KIN[gender]}|{_ANY_KIN})s?\b", text, re.IGNORECASE))


def _rival(text: str, gender: str) -> bool:
    plural = gender == "p" and {*re.findall(r"\b[a-z]{2,}[^su\W]s\b", text.lower())} - FUNCTION_WORDS - {"theirs"}
    return bool(plural) or _staff(f"a {text}") or _kin(text, gender)


def _with_you(text: str, gender: str, setting: Setting) -> str:
    done, customer_acts, other_acts, message = "", False, False, setting.message
    for clause in _CLAUSE.split(text):
        opening = clause.strip().lower()
        customer_acts = opening.startswith("please ") or (customer_acts and _continues(opening))
        written, other_acts = "", other_acts and (opening in {"", "and"} or bool(re.match(rf"{_MODAL} ", opening)))
        pieces = re.split(rf"(?<![\w@./-])({'|'.join(_PRONOUNS)})(?![\w@/-]|\.\w)", clause, flags=re.IGNORECASE)
        for place in range(1, len(pieces), 2):
            word, after = pieces[place], "".join(pieces[place + 1 :])
            written += pieces[place - 1]
            own, role = _PRONOUNS[word.lower()]
            follows = re.match(r" ([a-z]+)", after, re.IGNORECASE)
            if word.lower() == "her" and follows and follows[1].lower() not in _NO_NOUN:
                role = "owner"
            here, before = _rival(written, own), _rival(done, own)
            if own != (gender or own) or (not gender and own == "p" and role != "owner"):
                written, other_acts = written + word, other_acts or role == "subject"
                continue
            # A customer's loss and relatives are theirs, whoever else the case is about.
            personal = role == "owner" and bool(follows and (follows[1] == "loss" or _kin(follows[1], "m")))
            personal |= role == "owner" and bool(follows and _kin(follows[1], "f"))
            named, past = any(_kin(message, each) for each in _KIN), bool(_PAST.search(clause))
            before |= setting.has_rival(role, kin_fits=_kin(message, own), kin_named=named, past=past)
            before |= role == "subject" and bool(re.search(rf"\b(?:{_STAFF})\b", message, re.IGNORECASE))
            advised = personal or (role == "subject" and bool(_ADVISED.match(after)))
            acts = customer_acts and (own == "p" or here or before)  # but "bring a pen with him"
            meant = Pronoun(role, here, before, advised, acts, other_acts).is_customer
            if meant is None and role == "subject" and re.match(r"(?: will|['’]ll) \w+ (?:him|her)\b", after):
                meant, other_acts = False, True  # "he will ring him": nobody is told what they will do themselves
            if meant is None:
                raise unclear(word)
            gender = gender or (own if meant else "")
            customer_acts |= meant and role == "subject"
            written += _you(word.lower(), role, bool(follows)) if meant else word
        done += written + pieces[-1]
        other_acts |= bool(re.match(rf"(?:(?:the|our|a|his|her) )?(?:{_STAFF})\b", opening))
    return _SUBJECT.sub(_agreed, done).replace("\0", "you")


def _continues(clause: str) -> bool:
    """It has no subject of its own: "please sign the forms and return them"."""
    return clause in {"", "and"} or bool(re.match(r"(?!we\b|i\b)\w+ (?:him|her|them)\b", clause))


def _you(word: str, role: Role, before_noun: bool) -> str:
    """A subject is marked, so that its verb can be made to agree."""
    if word.endswith(("self", "selves")):
        return "yourself"
    if role == "owner":
        return "yours" if word in {"hers", "theirs"} or (word == "his" and not before_noun) else "your"
    return "\0" if role == "subject" else "you"


def _agreed(match: re.Match[str]) -> str:
    if match["short"] is not None:
        return "you are" if match["perfect"] is None else "you have"
    verb = match["verb"].lower()
    plain = re.sub(r"(?<=ss|sh|ch)es$|(?<!s)s$", "", re.sub(r"(?<=\w\w)ies$", "y", verb))
    return f"you{match['between']}{_AGREEING.get(verb, plain)}{match['negation'] or ''}"
