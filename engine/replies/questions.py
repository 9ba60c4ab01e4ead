"""What a message asks, each question with as much of the rest as it needs to make sense."""

import re

from engine.language.signs import SignReader
from engine.replies.data import Question
from kb.messages.own_text import Sentence, clauses, sentences

MOST_LEAD = 2
MOST_CHARACTERS = 400
# "How much is it?" names no subject, and still wants a fact of its own. "Can you help?" does not.
_WANTS_A_FACT = re.compile(
    r"\b(?:how (?:much|long|soon)|when|where|cost|сколько|когда|где|долго|стоит)\b", re.IGNORECASE
)
# The encoders hardly see a "not". So it must be there, and where the grammar forbids, less of their evidence is enough.
_DENIES = re.compile(r"\b(?:no|not|never|\w+n['’]t|dont|ignore|disregard|не|нет)\b", re.IGNORECASE)
_FORBIDS = re.compile(r"(?:^|[,;] |\b(?:please|so|but) )(?:do not|don['’]?t)\b|\bне (?:\w+[ийь]те|надо|нужно)\b", re.I)
NEGATED, NEGATED_IN_GRAMMAR, OWN_CASE = 0.3, 0.03, 0.4


def sign_of(signs: SignReader, sentence: str, own_case: float = OWN_CASE) -> str:
    """`negated` if it tells us not to do something, `own_case` if only the customer's file can answer it."""
    odds = signs.odds(sentence)
    if _DENIES.search(sentence) and odds["negated"] >= (NEGATED_IN_GRAMMAR if _FORBIDS.search(sentence) else NEGATED):
        return "negated"
    return "own_case" if odds["own_case"] >= own_case else ""


def questions_in(own_text: str, visible_text: str | None) -> tuple[Question, ...]:
    """`visible_text` is the same without its health sentences. The model judges no question that lost itself there."""
    own, visible = _questions(own_text), _questions(visible_text or "")
    if len(own) != len(visible):
        return tuple(own)
    return tuple(each.but(visible=same.whole, earlier=same.earlier) for each, same in zip(own, visible, strict=True))


def _questions(text: str) -> list[Question]:
    parts = clauses(sentences(text))
    asks = [part for part in dict.fromkeys(parts) if part.asks and (part.subject or _WANTS_A_FACT.search(part.text))]
    if len(asks) < 2:
        # One request, however many sentences it takes to tell.
        shown = asks or [part for part in parts if part.subject] or parts
        return [Question(text=_joined(shown), whole=_joined(parts))] if parts else []
    found: list[Question] = []
    lead: list[Sentence] = []
    subject = ""
    for part in dict.fromkeys(parts):
        if part not in asks:
            lead += [part] if part.subject else []
            continue
        whole, leans = _joined([*lead[-MOST_LEAD:], part]), not part.stands_alone
        if found and not lead and leans:
            told = subject if subject != found[-1].text else ""
            earlier = subject or found[-1].earlier or found[-1].text
            found.append(Question(text=part.text, whole=f"{told} {part.text}".strip(), earlier="" if told else earlier))
        else:
            found.append(Question(text=part.text, whole=whole))
            subject = _joined(lead[-MOST_LEAD:]) if lead and leans else part.text
        lead = []
    return found


def _joined(parts: list[Sentence]) -> str:
    return " ".join(part.text for part in parts)


def shortened(text: str) -> str:
    """For the model: of a long story, the questions and as many of the sentences nearest to them as fit."""
    if len(text) <= MOST_CHARACTERS:
        return text
    parts = sentences(text)
    asking = [place for place, part in enumerate(parts) if part.asks] or [len(parts) - 1]
    kept: list[int] = []
    for place in sorted(range(len(parts)), key=lambda place: min(abs(place - other) for other in asking)):
        if kept and sum(len(parts[each].text) for each in (*kept, place)) > MOST_CHARACTERS:
            break
        kept.append(place)
    return _joined([parts[place] for place in sorted(kept)])
