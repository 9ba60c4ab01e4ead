"""What the model's example questions do for the search, if the owner accepts them all.

python -m tests.benchmarks.example_questions FOLDER [ENTRIES]

FOLDER has faq.csv, and questions.jsonl with `text` and `label`. ENTRIES limits the proposals to the first so many.
"""

import json
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from engine.base.values import today
from engine.formats.faq import read_faq
from engine.quality.authoring import suggestions
from engine.replies.retrieving import LIKELY, lead
from engine.runtime import Runtime
from kb.content.base import from_entries
from kb.search.index import Index
from models.catalogue import DEFAULT_DRAFT


def measure(runtime, gateway, folder, most=None):
    base, memo = read_faq(folder / "faq.csv", "FAQ").base, {}
    before, entries = Index(base, runtime.cache, memo), dict(base.entries)
    taught, outcomes = [*entries][:most], Counter()
    taken = [question for entry in entries.values() for question in entry.questions]
    for key in taught:
        for question in gateway.generate(suggestions.request(base.entries[key])).value["questions"]:
            why = suggestions.objection(question, base.entries[key], taken, before)
            print(f"  {key}: {question} {why or ''}", flush=True)
            outcomes[why or "kept"] += 1
            if not why:
                taken.append(question)
                entries[key] = replace(entries[key], questions=(*entries[key].questions, question))
    print(dict(outcomes))
    after = Index(from_entries("FAQ", "", [*entries.values()]), runtime.cache, memo)
    rows = [json.loads(line) for line in (folder / "questions.jsonl").read_text("utf-8").splitlines()]
    for name, keys in (("with proposals", taught), ("without", entries.keys() - taught)):
        asked = [row for row in rows if row["label"] in keys]
        right = [
            sum([hit.entry for hit in index.search(row["text"], today(), 1)] == [row["label"]] for row in asked)
            for index in (before, after)
        ]
        print(f"{len(keys)} entries {name}: right first {right[0]} before, {right[1]} after, of {len(asked)}")
    for name, index in (("before", before), ("after", after)):
        found = ((row["label"], index.search(row["text"], today())) for row in rows)
        quoted = Counter(hits[0].entry == label for label, hits in found if LIKELY.admits(*lead(hits)))
        print(f"{name}: the search alone would quote {quoted[True]} right and {quoted[False]} wrong, of {len(rows)}")


if __name__ == "__main__":
    models = Runtime()
    measure(models, models.gateway(DEFAULT_DRAFT), Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else None)
