"""What a message says about health, and whether a clinician must see it."""

import re

from engine.base import Value
from engine.language.risks import ALARMS, Alarm
from engine.language.signs import SignReader
from engine.medical import linear, words
from engine.medical.alarms import alarms
from engine.medical.words import Span
from models.cache import ModelCache
from models.catalogue import SEARCH
from models.encoder import Encoder

# Parts of one message that the encoder may read on their own. Words alone decide the rest.
CLOSER_LOOKS = 12
# Log odds above which the model is believed against the words.
_SURE = 2.0
# The probability of an alarm in one sentence. Below even odds, because a missed one costs far more than a false one.
ALARM = 0.25


class Assessment(Value):
    advice: bool = False
    alarm: Alarm | None = None
    health: tuple[tuple[int, int], ...] = ()


class Assessor:
    """Loads its model on first use. Safe to share between threads."""

    def __init__(self, cache: ModelCache) -> None:
        self._encoder = Encoder.shared(cache, SEARCH)
        self._signs = SignReader(cache)

    def load(self) -> None:
        self._signs.load()
        linear.weights()

    def assess(self, text: str) -> Assessment:
        """`by_words`, and an alarm in words that no rule foresaw."""
        if (found := self.by_words(text)).alarm:
            return found
        folded = words.literal(text)
        sentences = words.sentences(folded)
        # Without its figures of speech, which `literal` has blanked.
        worded = (folded[start:end] for start, end in sentences if re.search(r"[^\W\dx]", folded[start:end]))
        for sentence in [*dict.fromkeys(worded)][:CLOSER_LOOKS]:
            odds = self._signs.odds(sentence)
            if sum(odds[alarm] for alarm in ALARMS) >= ALARM:
                alarm = max(ALARMS, key=odds.__getitem__)
                return Assessment(advice=True, alarm=alarm, health=_all_but_business(folded, sentences))
        return found

    def by_words(self, text: str) -> Assessment:
        """For a caller that reads the signs of each sentence itself."""
        folded = words.literal(text)
        if not any(letter.isalpha() for letter in folded):
            return Assessment()
        sentences = words.sentences(folded)
        if raised := alarms(folded):
            return Assessment(advice=True, alarm=raised[0][0], health=_all_but_business(folded, sentences))
        whole, told = self._score(text), words.tells_of_health(folded)
        if not told and words.BANKING.search(folded) and whole.health < 2 * _SURE:
            return Assessment()
        if _wants_advice(folded, whole, told):
            return Assessment(advice=True, health=_all_but_business(folded, sentences))
        # In the vector of a whole message, a request can drown one short sentence about health.
        if not told and whole.health < (-_SURE if len(sentences) > 1 and words.is_about_someone(folded) else 0):
            return Assessment()
        return self._look_closer(text, folded, sentences)

    def _score(self, text: str) -> linear.Scores:
        return linear.score(text, self._encoder.embed([words.gist(text)])[0])

    def _look_closer(self, text: str, folded: str, sentences: list[Span]) -> Assessment:
        """Finds the health clauses of a front-desk message, and any request for advice among them."""
        health, looks, asks = [], CLOSER_LOOKS, False
        for sentence in sentences:
            for start, end in words.clauses(folded, sentence):
                clause = folded[start:end]
                told, desk = words.tells_of_health(clause), bool(words.DESK.search(clause))
                if not words.is_personal(clause):
                    continue
                question = not desk and words.is_question(clause)
                if looks and not desk and len(clause.split()) > 1 and (question or not told):
                    looks -= 1
                    scores = self._score(text[start:end])
                    asks |= question and scores.advice > _SURE
                    told |= scores.health > 1
                asks |= not desk and bool(words.ASKS.search(clause))
                if told:
                    health.append((start, end))
        if health and asks:
            return Assessment(advice=True, health=_all_but_business(folded, sentences))
        return Assessment(health=_joined(folded, health))


def _wants_advice(folded: str, whole: linear.Scores, told: bool) -> bool:
    """The plainer the front-desk business, the surer the model must be. With none, any talk of health is enough."""
    if words.REQUEST.search(folded):
        return whole.advice > 2 * _SURE
    if words.DESK.search(folded):
        return whole.advice > (-1 if told else 1)
    if told:
        return whole.advice > -_SURE or whole.health > 0
    if words.CLINICAL.search(folded) or words.BODY.search(folded):
        return whole.advice > -_SURE
    return whole.advice > 0 and whole.health > 0


def _all_but_business(folded: str, sentences: list[Span]) -> tuple[Span, ...]:
    """In a message for a clinician, a sentence counts as health unless it is plainly front-desk business."""
    kept = [
        (start, end)
        for start, end in sentences
        if not words.DESK.search(part := folded[start:end]) or words.tells_of_health(part) or alarms(part)
    ]
    return _joined(folded, kept or sentences)


def _joined(folded: str, spans: list[Span]) -> tuple[Span, ...]:
    """Neighbours with no word between them become one span."""
    joined: list[Span] = []
    for start, end in spans:
        if joined and not any(letter.isalnum() for letter in folded[joined[-1][1] : start]):
            start = joined.pop()[0]
        joined.append((start, end))
    return tuple(joined)
