"""The search's answers to search.tsv, then its speed with 5,000 entries. Run as `python -m tests.benchmarks.search`.

The 5,000 entries are a sample's, repeated under new plan names. Encoding their 50,000 texts would take half an hour,
so each of their vectors is the sample's own with noise added. Messages and the changed entry use the real encoders.
"""

import csv
import statistics
import time
from dataclasses import replace
from datetime import date
from itertools import cycle
from pathlib import Path

import numpy as np

from engine.replies.retrieving import Search, default_threshold
from kb.content.base import from_entries
from kb.samples import load_sample
from kb.search.index import ENCODERS, Index
from kb.search.ranking import examples
from kb.search.vectors import kept_vectors, vector_key
from models.cache import ModelCache
from models.encoder import Encoder
from tests.support.office import VECTORS, real_runtime

DAY = date(2026, 12, 1)
ENTRIES = 5000


def messages(sample):
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["sample"] == sample]
    return [(row["message"].replace("\\n", "\n"), row["entries"]) for row in rows]


def answers(sample):
    index = Index(load_sample(sample), ModelCache(), VECTORS)
    threshold, counts = default_threshold(index), {"as labelled": 0, "needlessly unsure": 0, "otherwise": 0}
    for text, expected in messages(sample):
        found = Search(index, DAY, real_runtime().signs).of_text(text)
        given = [*found.entries, *"?" * len(found.unanswered)] if found.entries else []
        counts["as labelled" if given == expected.split() else "otherwise" if given else "needlessly unsure"] += 1
    print(sample, threshold, counts)
    return index


def large(sample):
    random, memo = np.random.default_rng(0), {}
    originals = list(sample.entries.values())
    entries = [
        replace(entry, id=f"plan{number}", questions=tuple(f"{text} (plan{number})" for text in entry.questions))
        for number, entry in zip(range(ENTRIES), cycle(originals))
    ]
    for name in ENCODERS:
        encoder = Encoder.shared(ModelCache(), name)
        real = [kept_vectors(encoder, examples(entry), VECTORS, lambda: None) for entry in originals]
        for entry, rows in zip(entries, cycle(real)):
            noisy = rows[np.arange(len(examples(entry))) % len(rows)]
            noisy += random.normal(0, 0.02, noisy.shape)
            noisy /= np.linalg.norm(noisy, axis=1, keepdims=True)
            for text, row in zip(examples(entry), noisy, strict=True):
                memo[vector_key(encoder, text)] = row.astype("<f2").tobytes()
    return entries, memo


def timed(work, *arguments):
    start = time.perf_counter()
    return work(*arguments), time.perf_counter() - start


def search_time(index, texts):
    for name in ENCODERS:
        Encoder.shared(ModelCache(), name)._recent.clear()  # or the second index would get its vectors free
    times = [timed(index.search, text, DAY)[1] for text in texts]
    median = statistics.median(times)
    print(f"{len(index.entries):>5} entries: median {median * 1000:.0f} ms, slowest {max(times) * 1000:.0f} ms")
    return median


def main():
    indexes = {sample: answers(sample) for sample in ("bank-en", "bank-ru", "clinic-en", "clinic-ru")}
    entries, memo = large(load_sample("bank-en"))
    entries[0] = replace(entries[0], answer="We are open all day.")
    base = from_entries("Large", "", entries)
    _, republishing = timed(Index, base, ModelCache(), memo)
    index, opening = timed(Index, base, ModelCache(), memo)
    print(f"indexed after one change in {republishing:.1f} s, reopened in {opening:.1f} s")
    questions = [entry.questions[0] for entry in indexes["bank-en"].entries.values()]
    for kind, texts in (("one question", questions), ("whole messages", [text for text, _ in messages("bank-en")])):
        print(kind)
        print(f"ratio {search_time(index, texts) / search_time(indexes['bank-en'], texts):.1f}")


if __name__ == "__main__":
    main()
