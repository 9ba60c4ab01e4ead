"""The model's part: which topics matter, and which approved opening suits them. It sees codes, and writes codes."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event

from engine.books.review.records import Severity
from models.forms import form
from models.gateway import Gateway, Request

SYSTEM = (
    "You are the finance chief of a small firm. From the topics listed, choose those that its owner most needs to hear "
    "about, the most important first, and an opening. Money that may run out or be lost comes first. Answer in JSON."
)
PLACES = ("first", "second", "third", "fourth", "fifth")
MAX_OFFERED = 8


@dataclass(frozen=True)
class Topic:
    kind: str  # a code from this program, never text from the books
    severity: Severity = "medium"


@dataclass(frozen=True)
class Choice:
    topics: tuple[int, ...]  # places in the list that was offered
    opening: str
    prompt_sha256: str = ""  # empty where code chose alone


def ranked(topics: Sequence[Topic], count: int, openings: Sequence[str] = ("plain",)) -> Choice:
    """Code's choice from topics that come weightiest first: every severe one, then each kind before any repeats."""
    severe, others = _severe(topics), _offered(topics)
    repeats = [place for place in range(len(topics)) if place not in {*severe, *others}]
    return Choice(tuple([*severe, *others, *repeats][: max(count, len(severe))]), openings[0])


def refined(
    gateway: Gateway,
    topics: Sequence[Topic],
    count: int,
    openings: Sequence[str] = ("plain",),
    cancel: Event | None = None,
) -> Choice:
    """The model fills the places that severe topics leave. Raises `ModelError`."""
    plain, severe = ranked(topics, count, openings), _severe(topics)
    offered = {topics[place].kind: place for place in _offered(topics)[:MAX_OFFERED]}
    places = PLACES[: max(0, count - len(severe))] if len(offered) > 1 else ()
    if not places and len(openings) == 1:
        return plain
    listed = dict.fromkeys(f"{topics[at].kind} ({topics[at].severity})" for at in (*severe, *offered.values()))
    schema = form({name: {"enum": [*offered]} for name in places} | {"opening": {"enum": [*openings]}})
    generation = gateway.generate(Request(system=SYSTEM, user="\n".join(listed), schema=schema), cancel)
    chosen = [offered[kind] for name in places if (kind := generation.value[name]) in offered]
    opening = generation.value["opening"] if generation.value["opening"] in openings else plain.opening
    order = tuple(dict.fromkeys((*severe, *chosen, *plain.topics)))
    return Choice(order[: len(plain.topics)], opening, generation.prompt_sha256)


def _severe(topics: Sequence[Topic]) -> list[int]:
    return [place for place, topic in enumerate(topics) if topic.severity == "high"]


def _offered(topics: Sequence[Topic]) -> list[int]:
    """The weightiest of each kind, among those that are not severe."""
    first: dict[str, int] = {}
    for place, topic in enumerate(topics):
        if topic.severity != "high":
            first.setdefault(topic.kind, place)
    return [*first.values()]
