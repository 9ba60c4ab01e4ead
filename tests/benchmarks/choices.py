"""Each choice of the default model beside the same choice made without it, on model-labelled messages."""

import csv
from collections import Counter
from pathlib import Path

from engine.replies import choosing
from engine.replies.phrases import mentions
from engine.replies.policy import parse_policy, starter_policy
from engine.runtime import Runtime
from kb.details import asked_details
from kb.samples import load_sample
from models.catalogue import DEFAULT_DRAFT, SEARCH, SEARCH_ENGLISH
from models.encoder import Encoder
from models.gateway import Request

DETAILS = "You sort customers' messages. Answer in JSON: true for each numbered detail that the customer asks about."
EXAMPLES = (
    ("1. Parking is free.\n2. We close on holidays.\n\nDo you work on New Year's Day?", '{"details":[false,true]}'),
    ("1. A paper copy takes a week.\n\nI need my statement on paper.", '{"details":[true]}'),
    ("1. Parking is free.\n\nWhere is your office?", '{"details":[false]}'),
)


def details_by_model(gateway, entry, message):
    count = len(entry.details)
    schema = {"details": {"type": "array", "items": {"type": "boolean"}, "minItems": count, "maxItems": count}}
    context = "\n".join(f"{number}. {detail}" for number, detail in enumerate(entry.details, 1))
    request = Request(DETAILS, message, choosing.form(schema), context, EXAMPLES)
    return tuple(index for index, wanted in enumerate(gateway.generate(request).value["details"]) if wanted)


def apology_by_model(gateway, message):
    system = 'Answer in JSON. "opening" is "sorry" if the customer reports a problem or is upset, else "thanks".'
    openings = ("thanks", "sorry", "sorry", "sorry", "thanks")
    examples = tuple(
        (text, f'{{"opening":"{one}"}}') for (text, _), one in zip(choosing.EXAMPLES, openings, strict=True)
    )
    schema = choosing.form({"opening": {"enum": ["thanks", "sorry"]}})
    return gateway.generate(Request(system, message, schema, examples=examples)).value["opening"] == "sorry"


def main():
    runtime, policy, right = Runtime(), parse_policy(starter_policy()), Counter()
    gateway = runtime.gateway(DEFAULT_DRAFT)
    encoders = {"en": Encoder(runtime.cache, SEARCH_ENGLISH), "ru": Encoder(runtime.cache, SEARCH)}
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for row in rows:
        entry, message = load_sample(row["sample"]).entries[row["entry"]], row["message"]
        details = tuple(int(number) - 1 for number in row["details"].split())
        sorry, escalate = row["opening"] == "sorry", row["escalate"] == "1"
        threat, phrases = gateway.generate(choosing.request(message)).value["escalate"], policy.sorry_for
        apology = apology_by_model(gateway, message)
        outcomes = {
            "messages": True,
            "details by the model": details_by_model(gateway, entry, message) == details,
            "details by search": asked_details(entry, message, encoders[entry.language], {}) == details,
            "opening by the model": apology == sorry,
            "opening by phrases": mentions(message, phrases) == sorry,
            "opening by either": (apology or mentions(message, phrases)) == sorry,
            "threat by the model": threat == escalate,
            "threat never raised": not escalate,
        }
        right.update({(entry.language, name): int(hit) for name, hit in outcomes.items()})
    for name in outcomes:
        print(f"{name:24} en {right['en', name]:3}  ru {right['ru', name]:3}")


if __name__ == "__main__":
    main()
