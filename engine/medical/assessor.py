"""What a message says about health, and whether a clinician must see it."""

from engine.medical import words
from engine.medical.alarms import Alarm, alarms
from engine.values import Value
from models.cache import ModelCache


class Assessment(Value):
    advice: bool = False
    alarm: Alarm | None = None
    health: tuple[tuple[int, int], ...] = ()


class Assessor:
    def __init__(self, cache: ModelCache) -> None:
        self._cache = cache

    def load(self) -> None:
        pass

    def assess(self, text: str) -> Assessment:
        folded = words.literal(text)
        raised = alarms(folded)
        parts = [clause for sentence in words.sentences(folded) for clause in words.clauses(folded, sentence)]
        health = tuple((start, end) for start, end in parts if words.tells_of_health(folded[start:end]))
        advice = bool(raised) or bool(health and (words.ASKS.search(folded) or not words.DESK.search(folded)))
        return Assessment(advice=advice, alarm=raised[0][0] if raised else None, health=health)
