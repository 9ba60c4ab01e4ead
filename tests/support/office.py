"""Workspaces for tests. The name and search models are real; the drafting model is scripted unless a test asks."""

import hashlib
import os
import shutil
import sqlite3
import tempfile
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, lru_cache

import numpy as np
import pytest

from engine.base.person import Person, Role
from engine.formats.message import Message
from engine.knowledge.bases import Memo
from engine.language.judge import Judge
from engine.replies.judge.prompts import LETTERS
from engine.runtime import Runtime
from engine.workspace import Workspace
from kb.search.index import Index
from models.bert import Bert
from models.catalogue import CATALOGUE, QUICK_DRAFT
from models.gateway import Generation
from tests.support.workspaces import create_workspace, unlock_workspace

PASSWORD = "correct horse battery"


class KeptVectors(dict):
    def __init__(self, path):
        self.file = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        self.file.executescript("PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS memo (key PRIMARY KEY, value)")
        super().__init__(self.file.execute("SELECT * FROM memo"))

    def get(self, key):
        """Another worker may have encoded it since this one started."""
        if key not in self:
            self.update(self.file.execute("SELECT * FROM memo WHERE key = ?", [key]))
        return super().get(key)

    def __setitem__(self, key, value):
        super().__setitem__(key, value)
        self.file.execute("INSERT OR REPLACE INTO memo VALUES (?, ?)", [key, value])


# The real encoders' results for knowledge base texts are computed once a run, or kept in this file between runs.
_kept = os.environ.get("COUNTERSIGN_TEST_VECTORS")
VECTORS = KeptVectors(_kept) if _kept else {}


_run_once = lru_cache(maxsize=1024)(Bert.run)


def pytest_configure(config):
    """Parallel workers start after this, and so share one file."""
    if not _kept:
        folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        config.add_cleanup(folder.cleanup)
        os.environ["COUNTERSIGN_TEST_VECTORS"] = f"{folder.name}/vectors.db"


@cache
def real_runtime():
    return Runtime()


def first_choice(schema):
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {name: first_choice(inner) for name, inner in schema["properties"].items()}
    if schema["type"] == "array":
        return [first_choice(schema["items"]) for _ in range(schema.get("minItems", 0))]
    return {"boolean": False, "string": ""}[schema["type"]]


class ScriptedModel:
    """Takes the first of every choice, unless `answer` overrides it. Keeps its prompts; raises `fault` if set."""

    def __init__(self):
        self.spec, self.fingerprint = CATALOGUE[QUICK_DRAFT], {"name": "scripted"}
        self.requests, self.answer, self.fault = [], {}, None
        self.serious = self.answers = self.alike = 0.0  # log odds for the narrow questions; at zero the encoders decide

    def load(self):
        pass

    def generate(self, request, cancel=None):
        self.requests.append(request)
        if self.fault:
            raise self.fault
        digest = hashlib.sha256(repr(request).encode()).hexdigest()
        if request.options:
            leaning = self.serious if request.options == LETTERS else self.answers
            odds = dict.fromkeys(request.options, 0.0) | ({"Yes": self.alike} if "Yes" in request.options else {})
            return Generation(odds, 1, request.sha256, (leaning, -leaning))
        return Generation(first_choice(request.schema) | self.answer, 5, digest)


PROBE = np.array([1.0, 0.0])
SCRIPTED_JUDGE = Judge(PROBE, np.array([1.0, 10.0, -5.8]), PROBE, np.array([1.0, 1.0, -0.8]), sure=0, likely=0)


def scripted_runtime():
    runtime, model = Runtime(), ScriptedModel()
    runtime.detector, runtime.assessor = real_runtime().detector, real_runtime().assessor
    runtime.signs, runtime.judge = real_runtime().signs, lambda name: SCRIPTED_JUDGE
    runtime.gateway = lambda name: model
    runtime.missing = lambda name: real_runtime().missing(QUICK_DRAFT)
    return runtime


@dataclass
class Office:
    """`admin` holds every role; `drafter` also keeps the books; `approver` holds just that. All share PASSWORD."""

    workspace: Workspace
    admin: Person
    drafter: Person
    approver: Person

    @property
    def replies(self):
        return self.workspace.replies

    @property
    def model(self):
        return self.workspace.runtime.gateway(QUICK_DRAFT)

    def draft(self, text, by=None, **fields):
        by = by or self.drafter
        return self.replies.run(by, self.replies.receive(by, Message(text=text, **fields), new=True).case)

    def outbox(self):
        return sorted(self.workspace.settings.outbox.glob("*"))

    def steps(self, case):
        """What was done to it, which leaves out who read it."""
        records = reversed(self.workspace.audit_log.records(case=case))
        return [(record.step, record.verdict) for record in records if record.step != "case_read"]


@pytest.fixture(scope="session")
def built_homes():
    return {}


@pytest.fixture
def make_office(tmp_path, tmp_path_factory, built_homes, monkeypatch):
    """`make_office("bank-ru", real=True)`. Each sample is built and indexed once, then copied.

    Unless `real`, a text that an earlier test encoded is not encoded again, so test repeatability with `real`.
    """
    opened = []

    def make(sample="bank-en", real=False):
        if sample not in built_homes:
            home = tmp_path_factory.mktemp("built") / "home"
            workspace, _ = create_workspace(home, "admin", PASSWORD, sample=sample, model=QUICK_DRAFT)
            workspace.users.add(workspace.user, "drafter", PASSWORD, [Role.DRAFTER, Role.BOOKKEEPER])
            workspace.users.add(workspace.user, "approver", PASSWORD, [Role.APPROVER])
            if sample:
                Index(workspace.knowledge.active(), workspace.runtime.cache, VECTORS)
                with workspace.store.transaction():
                    Memo(workspace.store).update(VECTORS)
            workspace.close()
            built_homes[sample] = home
        if not real:
            monkeypatch.setattr(Bert, "run", lambda bert, tokens: _run_once(bert, tuple(tokens)))
        home = shutil.copytree(built_homes[sample], tmp_path / f"home-{len(opened)}")
        workspace = unlock_workspace(home, "admin", PASSWORD, real_runtime() if real else scripted_runtime())
        opened.append(workspace)
        others = (workspace.users.authenticate(name, PASSWORD) for name in ("drafter", "approver"))
        return Office(workspace, workspace.user, *others)

    yield make
    for workspace in opened:
        workspace.close()


@pytest.fixture
def office(make_office):
    return make_office()


class WallClock:
    def __init__(self):
        self.shift, self.stopped = timedelta(), None

    def move(self, **step):
        self.shift += timedelta(**step)

    def stop(self):
        self.stopped = datetime.now().astimezone()

    def now(self, zone):
        return (self.stopped or datetime.now()).astimezone(zone) + self.shift


@pytest.fixture
def clock(monkeypatch):
    """The computer's clock, as the engine reads it."""
    monkeypatch.setattr("engine.base.values.datetime", made := WallClock())
    return made


ODD_QUESTION = "Did the courier pick up my order from the branch?"  # bank-en has no sure answer to it


def send_as(office, text, entry=None, words=None, **fields):
    """A sent case, whose entry staff chose or whose reply they wrote."""
    view = office.draft(text, **fields)
    if entry:
        view = office.replies.choose_entry(office.drafter, view.id, entry)
    if words:
        view = office.replies.edit(office.drafter, view.id, words)
    view = office.replies.approve(office.drafter if view.state == "ready" else office.approver, view.id)
    assert view.state == "sent"
    return view
