"""What is serious in a message. Each sentence is judged alone, so that no other sentence can water it down."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from engine.language.risks import ALARMS, RISK_OF, Alarm
from engine.language.signs import SignReader
from engine.medical import Assessment, words
from engine.medical.alarms import alarms
from engine.medical.assessor import ALARM
from engine.replies.asking import Asker
from engine.replies.data import Concern
from engine.replies.judge import prompts
from engine.runtime import Runtime
from kb.messages.own_text import Sentence
from kb.messages.quotations import speaks_to_reader
from kb.text import one_line

Span = tuple[int, int]
Odds = Mapping[str, float]

OF_HEALTH = frozenset({"medical", *ALARMS})
SERIOUS = tuple(sign for sign in RISK_OF if sign != "medical")
# The encoders' probability that a sentence is serious. Between the first two the model is asked, if it can judge.
DOUBT, CERTAIN, ALONE = 0.15, 0.99, 0.6
# The log odds, with the model's answer, from which a sentence is serious: half the examples are, but few real
# sentences. Where the encoders suspect an alarm, the bar is lower.
BARS = {False: 0.7, True: -0.7}
ALARM_BESIDE = 0.25  # of an alarm, in a sentence that is serious anyway
SCAM_BESIDE = 0.3  # a warning costs little, so a scam need not be the likeliest sign
MEDICAL, MEDICAL_WITH_WORDS = 0.8, 0.3
TELLS_OF_HEALTH = 0.5
HINT, MOST_BREAKS = 0.05, 3
LONG, END_SHARE = 9, 0.6  # of a sentence with so many words, this share of them from either end is read alone
PLAIN_ALARM, PLAINLY_SERIOUS = 0.7, 0.95  # such an end is cut blindly, so it must show more than a sentence
_CLAUSE_END = re.compile(r"[,;:] | [-–—] ")
MODELS_SAY = 0.5  # the weight of the model's letter in naming the kind, against the encoders'


@dataclass(frozen=True)
class Glance:
    """What the encoders and the alarm rules make of a message, before any drafting model sees it."""

    text: str
    subject: str
    sentences: Mapping[Sentence, Odds]
    with_repeats: Sequence[Sentence]
    assessment: Assessment

    @property
    def health(self) -> tuple[Span, ...]:
        telling = self._reaching(TELLS_OF_HEALTH, "medical", "emergency")
        told = [each.span for each in self.with_repeats if each in telling]
        joined: list[Span] = []
        for start, end in sorted((*self.assessment.health, *told)):
            if joined and start <= joined[-1][1]:
                start, end = joined[-1][0], max(joined.pop()[1], end)
            if start < end:
                joined.append((start, end))
        return tuple(joined)

    def medical(self, *, named: bool, alarm: Alarm | None) -> tuple[Concern, ...]:
        """No model is asked about these. `named` and `alarm` are what the policy or an earlier reading found."""
        found = [
            _concern(kind, text[start:end])
            for text in (self.text, self.subject)
            for kind, (start, end) in alarms(words.literal(text))
        ]
        for sentence in self._reaching(TELLS_OF_HEALTH, "emergency"):
            found.append(_concern("emergency", self._shown(sentence)))
        if alarm:
            found.append(_concern(alarm, ""))
        asking = self._reaching(MEDICAL, "medical")
        if self.assessment.advice:
            # A message that speaks of health and asks the desk for nothing can only be meant for a clinician.
            business = any(each.asks for each in self.sentences) or words.DESK.search(words.fold(self.text))
            asking += self._reaching(MEDICAL_WITH_WORDS if business else 0, "medical", *ALARMS)
        if (asking or named) and not found:
            found.append(_concern("medical", self._shown(asking[0]) if asking else ""))
        return tuple(found)

    def weighed(self, asker: Asker | None, health: Sequence[Span]) -> Iterator[Concern]:
        """The model is asked about the sentences that the encoders are unsure of, unless they tell of health."""
        for sentence, odds in self.sentences.items():
            share, alarm, (start, end) = _share(odds, *SERIOUS), _share(odds, *ALARMS) >= ALARM, sentence.span
            serious, kinds = alarm or share >= ALONE, {sign: odds[sign] for sign in SERIOUS}
            visible = start < end and not any(first < end and start < last for first, last in health)
            doubtful, request = visible and DOUBT <= share < CERTAIN, prompts.serious(self._shown(sentence))
            if doubtful and asker and asker.judge and (generation := asker.consult(request)):
                serious = asker.judge.serious(generation, math.log(share / (1 - share))) >= BARS[alarm]
                said = {sign: generation.value[prompts.LETTER_OF[sign]] for sign in kinds}
                kinds = {sign: kinds[sign] * math.exp(MODELS_SAY * said[sign]) for sign in kinds}
            if serious:
                yield from (_concern(sign, self._shown(sentence)) for sign in _signs(kinds))

    def _reaching(self, bar: float, *signs: str) -> list[Sentence]:
        return [sentence for sentence, odds in self.sentences.items() if _share(odds, *signs) >= bar]

    def _shown(self, sentence: Sentence) -> str:
        return one_line(self.text[slice(*sentence.span)]) or sentence.text


def glance(runtime: Runtime, text: str, sentences: Sequence[Sentence], subject: str) -> Glance:
    """The subject line has no place in `text`, and so never reaches the model."""
    heading = [Sentence(subject, False)] if re.search(r"\w", subject) else []
    odds = {each: _odds(runtime.signs, each.text) for each in dict.fromkeys((*sentences, *heading))}
    return Glance(text, subject, odds, sentences, runtime.assessor.by_words(text))


def in_quotation(runtime: Runtime, sentences: Sequence[Sentence], most: int) -> Iterator[Concern]:
    """What is serious in words that may be the sender's, or a letter to them. No model sees them.

    The alarm rules read them all. The encoders read `most`, from both ends, since that is where people type.
    """
    if not sentences:
        return
    ends = sentences if len(sentences) <= most else (*sentences[: most // 2], *sentences[-most // 2 :])
    read = [Sentence(each.text, each.asks) for each in ends if not speaks_to_reader(each.text)]
    seen = glance(runtime, "\n\n".join(each.text for each in sentences), read, "")
    found = (*seen.medical(named=False, alarm=None), *seen.weighed(None, ()))
    yield from (each for each in found if each.risk != "medical")


def _odds(signs: SignReader, sentence: str) -> Odds:
    """A request can drown what shares its sentence, so its parts are read alone too, and the gravest counts."""
    whole = signs.odds(sentence)
    breaks = [*_CLAUSE_END.finditer(sentence)][:MOST_BREAKS] if whole["emergency"] >= HINT else []
    halves = [half for end in breaks for half in (sentence[: end.start()], sentence[end.end() :])]
    graver = [odds for half in halves if len(half.split()) >= 4 and (odds := signs.odds(half))["emergency"] >= ALONE]
    for odds in map(signs.odds, _ends(sentence)):
        if _share(odds, *ALARMS) >= PLAIN_ALARM or _share(odds, *SERIOUS) >= PLAINLY_SERIOUS:
            graver.append(odds)
    gravest = max((whole, *graver), key=lambda odds: (_share(odds, *ALARMS) >= ALARM, _share(odds, *SERIOUS)))
    return {**gravest, "medical": max(gravest["medical"], whole["medical"])}


def _ends(sentence: str) -> tuple[str, ...]:
    """People in a hurry type no commas and no full stops."""
    told = sentence.split()
    length = round(END_SHARE * len(told))
    return (" ".join(told[:length]), " ".join(told[-length:])) if len(told) >= LONG else ()


def cut(text: str, stretches: Sequence[Span]) -> str:
    for start, end in sorted(stretches, reverse=True):
        text = f"{text[:start].rstrip(' ')} {text[end:].lstrip(' ,;.')}"
    return text


def _signs(kinds: Odds) -> Iterator[str]:
    """The likeliest sign of the likeliest risk, and one that it would be dangerous to leave out."""
    total = sum(kinds.values())
    risk = max(RISK_OF.values(), key=lambda risk: sum(odds for sign, odds in kinds.items() if RISK_OF[sign] == risk))
    yield max((sign for sign in kinds if RISK_OF[sign] == risk), key=kinds.__getitem__)
    if _share(kinds, *ALARMS) >= ALARM_BESIDE * total:
        yield max(ALARMS, key=kinds.__getitem__)
    if kinds["scam"] >= SCAM_BESIDE * total:
        yield "scam"


def _share(odds: Odds, *signs: str) -> float:
    return sum(odds[sign] for sign in signs)


def _concern(sign: str, sentence: str) -> Concern:
    return Concern(risk=RISK_OF[sign], sign=sign, sentence=one_line(sentence))
