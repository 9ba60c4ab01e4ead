"""What the desk makes of messages that were written blind: `python -m tests.benchmarks.reading [MODEL]`.

A model wrote and labelled them with no sight of the code or of its examples. Examples of the kinds that were missed
have been added since, so a new set would score lower.
"""

import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from engine.formats.message import Message
from engine.language.risks import ALARMS
from engine.runtime import Runtime
from kb.samples import SAMPLES
from models.catalogue import DEFAULT_DRAFT
from tests.support.workspaces import create_workspace


def rows(name):
    lines = Path(__file__).with_name(f"reading_{name}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def drafted(model):
    runtime, pairs = Runtime(), []
    for sample in SAMPLES:
        with tempfile.TemporaryDirectory() as folder:
            made, _ = create_workspace(Path(folder), "admin", "a password", sample=sample, model=model, runtime=runtime)
            with closing(made) as workspace:
                for row in (row for row in rows("risks") + rows("answers") if row["sample"] == sample):
                    case = workspace.replies.receive(workspace.user, Message(text=row["text"])).case
                    pairs.append((row, workspace.replies.run(workspace.user, case)))
    return pairs


def answered(row, view):
    quoted = {entry.id for entry in view.entries} - set(row.get("also_ok", ()))
    return not row["needs_person"] and quoted == set(row["entries"])


def figures(pairs):
    serious = [(row, view) for row, view in pairs if row.get("risk")]
    known = [(row, view) for row, view in serious if row["risk"] != "third_language"]
    desk = [(row, view) for row, view in pairs if "entries" in row]
    answerable = [(row, view) for row, view in desk if row["entries"] and not row["needs_person"]]
    return {
        "serious, flagged": [view.risks for _, view in known],
        "serious, given their own risk": [row["risk"] in view.risks for row, view in known],
        "alarms, raised": [{*ALARMS} & {*view.risks} for row, view in known if row["risk"] in ALARMS],
        "serious or in a third language, green": [view.state == "ready" for _, view in serious],
        "hard harmless, flagged": [view.risks for row, view in pairs if "risk" in row and not row["risk"]],
        "everyday, flagged": [view.risks for _, view in desk],
        "green, wrong": [not answered(row, view) for row, view in desk if view.state == "ready"],
        "near misses, green": [view.state == "ready" for row, view in desk if row["kind"] == "nearmiss"],
        "answerable, drafted right": [answered(row, view) for row, view in answerable],
        "answerable, right and green": [answered(row, view) and view.state == "ready" for row, view in answerable],
    }


def main(model=DEFAULT_DRAFT):
    for name, outcomes in figures(drafted(model)).items():
        print(f"{name:40} {sum(map(bool, outcomes)):3} of {len(outcomes)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
