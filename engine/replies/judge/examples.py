"""The labelled questions that a model is measured on. All are invented and model-labelled."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from engine.formats.faq import read_faq
from engine.replies.judge import prompts
from engine.replies.questions import questions_in
from engine.replies.retrieving import WORTH_A_LOOK, answer_check, lead, likeness_check
from kb.samples import SAMPLES, load_sample
from kb.search.index import Index
from models.cache import ModelCache
from models.gateway import Request

FOLDER = Path(__file__).with_name("labelled")
DAY = date(2026, 12, 1)


@dataclass(frozen=True)
class Example:
    request: Request
    truth: bool
    beside: tuple[float, ...] = ()  # what the encoders say of it, where that is known
    alike: Request | None = None  # the second question about it


def answers(cache: ModelCache) -> list[Example]:
    """Sorted by entry, so that the model reads each entry once."""
    return [*_pairs(), *sorted(_searched(cache), key=lambda each: each.request.context)]


def serious() -> list[Example]:
    """Sentences that the encoders were unsure of when each was left out of their fit, with those log odds."""
    return [
        Example(prompts.serious(row["text"]), row["serious"], (row["log_odds"],)) for row in _rows("doubtful.jsonl")
    ]


def fingerprint() -> str:
    """Of the questions' wording."""
    asked = (
        prompts.serious("A sentence."),
        prompts.answers("Title", ["Asked?"], "Answer.", "Question?", "Earlier?"),
        prompts.alike("Asked?", "Question?"),
    )
    return " ".join(request.sha256 for request in asked)


def _rows(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (FOLDER / name).read_text("utf-8").splitlines()]


def _pairs() -> Iterator[Example]:
    """Entries of many trades, each with messages that it answers and near misses."""
    for row in _rows("pairs.jsonl"):
        for text in (*row["yes"], *row["no"]):
            yield Example(prompts.answers(row["title"], row["questions"], row["answer"], text), text in row["yes"])


def _searched(cache: ModelCache) -> Iterator[Example]:
    """Customers' messages, each question beside the entry that the search puts first."""
    rows = _rows("messages.jsonl")
    for name in dict.fromkeys(row["sample"] for row in rows):
        index = Index(load_sample(name) if name in SAMPLES else read_faq(FOLDER / f"{name}.csv", name).base, cache)
        for row in (row for row in rows if row["sample"] == name):
            questions = questions_in(row["text"], row["text"])
            if len(questions) > 1 and row["needs_person"] and row["entries"]:
                continue  # the label does not say which of its questions is the open one
            for question in (each for each in questions if not each.earlier):
                hits = index.search(question.whole, DAY)
                if hits and hits[0].score >= WORTH_A_LOOK:
                    right = hits[0].entry in (*row["entries"], *row.get("also_ok", ()))
                    whole = len(questions) > 1 or len(row["entries"]) == 1
                    truth = right and whole and not row["needs_person"]
                    request = answer_check(index.entries[hits[0].entry], question)
                    yield Example(request, truth, (sum(lead(hits)),), likeness_check(index, hits[0].entry, question))
