"""Two processes work the same messages and are killed at random: python -m tests.engine.stress HOME KILLS SEED

The writers are forked from a parent that has loaded the models. The seed fixes where each one dies: after a time, at
an SQL statement, or next to a rename. How the two interleave is the system's choice. Prints what it found as JSON.
"""

import itertools
import json
import os
import random
import signal
import sys
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path

from engine.base.errors import ConflictError
from engine.formats.message import Message
from tests.support.office import PASSWORD, scripted_runtime
from tests.support.workspaces import unlock_workspace

QUESTIONS = ("What is the interest rate on a six-month deposit?", "What are your opening hours?")
KILLS = {"time": 0.6, "statement": 600, "rename": 4}  # how far a writer can get: seconds, or events


def message(number):
    return Message(text=QUESTIONS[number % 2], sender=f"customer{number}@example.org", id=f"<{number}@example.org>")


class Run:
    def __init__(self, home):
        self.workspace = unlock_workspace(home, "drafter", PASSWORD, scripted_runtime())
        self.drafter, self.approver = self.workspace.user, self.workspace.users.authenticate("approver", PASSWORD)
        self.replies, self.outbox = self.workspace.replies, self.workspace.settings.outbox
        self.witness = home.with_name(f"{home.name}-witness")
        self.collected = Counter()

    def note(self, *words):
        with self.witness.open("a") as file:
            file.write(" ".join(map(str, words)) + "\n")

    def noted(self, kind):
        return [rest for first, *rest in map(str.split, self.witness.read_text().splitlines()) if first == kind]

    def work(self, number):
        case = self.replies.receive(self.drafter, message(number)).case
        self.note("received", number, case)
        view = self.replies.run(self.drafter, case)
        with suppress(ConflictError):  # the other writer was first
            if view.state in ("ready", "awaiting_approval"):
                self.replies.approve(self.drafter if view.state == "ready" else self.approver, case)
        self.note("worked", number)

    def fork(self, how, when):
        store = self.workspace.store
        while store._connections:  # SQLite's locks do not survive a fork
            store._connections.popitem()[1].close()
        if child := os.fork():
            return child
        try:
            self.doom(how, when)
            self.workspace.users.authenticate("drafter", PASSWORD)
            self.replies.resume(self.drafter)
            while True:
                self.work(1 + max(int(number) for (number,) in self.noted("worked")))
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    def doom(self, how, when):
        events, replace = itertools.count(), Path.replace

        def event(kind):
            if kind == how and next(events) == int(when):
                os.kill(os.getpid(), signal.SIGKILL)

        def watched(path, target):
            event("rename")
            if path.suffix == ".part" and target.exists():
                self.note("overwritten", target.stem)
            moved = replace(path, target)
            event("rename")
            return moved

        Path.replace = watched
        signal.signal(signal.SIGALRM, signal.SIG_DFL)  # which ends a process as abruptly as SIGKILL
        signal.setitimer(signal.ITIMER_REAL, when + 0.001 if how == "time" else 60)
        self.workspace.store.db.conn.set_trace_callback(lambda _: event("statement"))

    def collect(self):
        """As a mail client does, so a reply that is written again is counted again."""
        for path in self.outbox.glob("R-*"):
            path.unlink()
            self.collected[path.stem] += 1

    def kill_writers(self, kills, seed):
        chance, alive, deaths = random.Random(seed), {}, Counter()
        plans = [(how, chance.uniform(0, KILLS[how])) for how in chance.choices(list(KILLS), k=kills)]
        while plans or alive:
            while plans and len(alive) < 2:
                plan = plans.pop()
                alive[self.fork(*plan)] = plan[0]
            child, status = os.wait()
            how = alive.pop(child)
            planned = -signal.SIGALRM if how == "time" else -signal.SIGKILL
            deaths[how if os.waitstatus_to_exitcode(status) == planned else "unplanned"] += 1
            self.collect()
        return deaths

    def finish(self):
        """What staff would do next morning. Counts the cases that had to ask them."""
        asked = Counter()
        self.replies.resume(self.drafter)
        self.collect()
        for row in self.replies.listing(self.drafter, ["needs_staff"]):
            asked.update(row.reasons)
            if "delivery_unknown" in row.reasons:
                self.replies.settle_delivery(self.drafter, row.id, went=row.id in self.collected)
            else:
                self.replies.redraft(self.drafter, row.id)
        for number in range(self.workspace.store.db["cases"].count):
            self.work(number)
        self.collect()
        return asked


def stress(home, kills, seed):
    run = Run(home)
    for number in range(len(QUESTIONS)):  # loads the models
        run.work(number)
    deaths = run.kill_writers(kills, seed)
    asked = run.finish()
    promised = {tuple(pair) for pair in run.noted("received")}
    sent = {row.id for row in run.replies.listing(run.drafter, ["sent"])}
    report, db = run.workspace.audit_log.verify(), run.workspace.store.db
    twice = {case for case, times in run.collected.items() if times > 1} | {c for (c,) in run.noted("overwritten")}
    return {
        "kills": deaths,
        "cases": db["cases"].count,
        "records": report.records,
        "asked_staff": asked,
        "chain_valid": report.ok and db.execute("PRAGMA integrity_check").fetchall() == [("ok",)],
        "lost": sorted(case for _, case in promised if case not in sent or case not in run.collected),
        "opened_twice": len(promised) - len(dict(promised)),
        "sent_twice": sorted(twice),
    }


def survived(result):
    faults = result["lost"] or result["opened_twice"] or result["sent_twice"] or "unplanned" in result["kills"]
    return result["chain_valid"] and not faults


if __name__ == "__main__":
    print(json.dumps(stress(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))))
