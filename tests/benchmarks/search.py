"""Search time with 5,000 entries, as a ratio to a sample's. Run as `python -m tests.benchmarks.search`.

The entries are the sample's, repeated under new product names. Their vectors are random, which spares encoding
50,000 texts and costs a search the same. Messages go through the real encoders.
"""

import statistics
import time
from dataclasses import replace
from datetime import date
from itertools import cycle

import numpy as np

from kb.base import from_entries
from kb.samples import load_sample
from kb.search import Index
from models.cache import ModelCache


class RandomVectors(dict):
    random = np.random.default_rng(0)

    def get(self, key):
        vector = self.random.standard_normal(384, np.float32)
        return (vector / np.linalg.norm(vector)).astype("<f2").tobytes()


def measure(kb, questions):
    start = time.perf_counter()
    index = Index(kb, ModelCache(), RandomVectors())
    opening = time.perf_counter() - start
    times = []
    for question in questions:
        start = time.perf_counter()
        index.search(question, date(2026, 12, 1))
        times.append(time.perf_counter() - start)
    median = statistics.median(times)
    print(f"{len(kb.entries):>5} entries: index opened in {opening:.1f} s, median search {median * 1000:.0f} ms")
    return median


def main():
    sample = load_sample("bank-en")
    questions = [entry.questions[0] for entry in sample.entries.values()]
    copies = (
        replace(entry, id=f"plan{number}", questions=tuple(f"{text} (plan{number})" for text in entry.questions))
        for number, entry in zip(range(5000), cycle(sample.entries.values()))
    )
    small = measure(sample, questions)
    print(f"ratio {measure(from_entries('Large', '', copies), questions) / small:.1f}")


if __name__ == "__main__":
    main()
