"""What the desk's lists cost in a large workspace: `python -m tests.benchmarks.lists [CASES]`.

The cases are copies of one, each with 40 random words of its own and 2 kB in all. One in fifty is open.
"""

import json
import os
import random
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from PySide6.QtWidgets import QApplication

from desktop.drawing import theme
from desktop.window.screens.desk.screen import PAGE
from desktop.window.widgets.case_text import line_of
from desktop.window.widgets.folders import FOLDERS
from desktop.window.widgets.lists import LineList
from engine.formats.message import Message
from tests.benchmarks.audit_log import seconds
from tests.support.workspaces import create_workspace

COPY = """
INSERT INTO cases (workflow, state, revision, priority, subject, created_by, created_at, updated_at, title, reasons,
    editors, spent, key, data)
SELECT workflow, iif(texts.key % 50, 'sent', iif(texts.key % 100, 'ready', 'awaiting_approval')), 1, 0, NULL,
    created_by, created_at, updated_at, substr(value, 1, 160), reasons, editors, spent, cases.key,
    json_set(data, '$.message.text', value, '$.message.references', hex(zeroblob(600)))
FROM cases, json_each(?) AS texts WHERE number = 1
"""


def fill(workspace, count):
    chance = random.Random(0)
    words = ["".join(chance.choices(letters, k=7)) for letters in ("abcdefghiklmno", "абвгдеиклмнопр") * 10_000]
    texts = ["Hello, " + " ".join(chance.choices(words, k=40)) for _ in range(count)]
    with workspace.store.transaction() as db:
        db.execute(COPY, [json.dumps(texts)])
    return words[1]


def costs(workspace, word):
    by, replies, finder = workspace.user, workspace.replies, workspace.case_search
    work = {
        "a page of the inbox": lambda: replies.listing(by, FOLDERS["inbox"].states, limit=PAGE),
        "a page of sent replies": lambda: replies.listing(by, {"sent"}, limit=PAGE),
        "counts and notices": lambda: [
            finder.errands(by),
            *(replies.count(by, f.states, f.queue) for f in FOLDERS.values() if f.counted),
        ],
        "search for a rare word": lambda: finder.search(by, word),
        "search for a word in every case": lambda: finder.search(by, "hello"),
    }
    found = {name: seconds(each, 5) for name, each in work.items()}
    rows, view = replies.listing(by, {"sent"}, limit=5000), LineList("", 3)
    view.resize(340, 700)
    found["wording up to 5,000 lines"] = seconds(lambda: [line_of(row) for row in rows])
    view.show_lines([line_of(row) for row in rows], None)
    view.scrollToBottom()
    view.grab()
    return found | {"painting a frame": seconds(view.grab, 20)}


def main(count):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _app = QApplication([])
    theme.apply(dark=False)
    with tempfile.TemporaryDirectory() as folder:
        workspace, _ = create_workspace(Path(folder) / "home", "admin", "a long enough password")
        with closing(workspace):
            workspace.replies.receive(workspace.user, Message(text="Hello"))
            small = costs(workspace, fill(workspace, 1000))
            for name, cost in costs(workspace, fill(workspace, count - 1000)).items():
                print(f"{name}: {cost * 1000:.0f} ms, {cost / small[name]:.1f} times its cost at 1,000 cases")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
