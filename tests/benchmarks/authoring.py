"""How editing a knowledge base of 5,000 entries compares with reading it once.

python -m tests.benchmarks.authoring
"""

import tempfile
import time
from pathlib import Path

from engine.quality.authoring.form import Form
from kb.content.base import from_entries, from_files
from tests.support.workspaces import create_workspace

ENTRIES = 5000


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def form(number):
    questions = "\n".join(f"Question {each} about service {number}?" for each in range(5))
    return Form(id=f"e{number}", title=f"Service {number}", questions=questions, answer=f"It is number {number}. " * 10)


def main():
    base = from_entries("Shop", "", [form(number).entry() for number in range(ENTRIES)])
    baseline = seconds(lambda: from_files(base.files))
    print(f"reading every page: {baseline:.3f} s")
    with tempfile.TemporaryDirectory() as folder:
        workspace, _ = create_workspace(Path(folder) / "home", "owner", "a long enough password")
        by, authoring = workspace.user, workspace.authoring
        workspace.knowledge.publish(by, base)
        workspace.knowledge.active()
        steps = {
            "save": lambda: authoring.save(by, form(7).but(answer="New.")),
            "list": lambda: authoring.headings(by),
            "search": lambda: authoring.headings(by, "service 49"),
            "review": lambda: authoring.review(by),
        }
        for name, step in steps.items():
            took = seconds(step)
            print(f"{name}: {took:.3f} s, {took / baseline:.2f} of the baseline")
        workspace.close()


if __name__ == "__main__":
    main()
