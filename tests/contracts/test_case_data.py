"""The JSON of stored cases is a schema that released workspaces and SQL rely on."""

import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from engine.base.errors import StorageError
from engine.base.values import Value
from engine.core.workflow.cases import Cases
from engine.core.workflow.definition import Outcome, json_path, models_in
from engine.payments.batches.workflow import BATCHES
from engine.replies.data import Reply
from engine.workspace import WORKFLOWS
from tests import ROOT
from tests.support.bookkeeping import movement, receive
from tests.support.office import PASSWORD
from tests.support.workspaces import unlock_workspace

PINNED = Path(__file__).with_name("case_data.txt")
READS_DATA = re.compile(r"""(?:json_\w+|instr)\((?:\w+\.)?data\b|\bdata ->""")


def stored_fields(model, path="$", above=()):
    """A line for each object in the JSON, with the names of its fields."""
    fields = {field.serialization_alias or name: field for name, field in model.model_fields.items()}
    yield f"{path}: {' '.join(sorted(fields))}"
    for name, field in fields.items():
        for inner in dict.fromkeys(models_in(field.annotation)):
            if inner not in (*above, model):
                yield from stored_fields(inner, f"{path}.{name}", (*above, model))


@pytest.mark.parametrize("workflow", [each.workflow for each in WORKFLOWS], ids=lambda each: each.name)
def test_the_stored_fields_are_those_of_their_version(workflow):
    """A new field with a default joins its line in case_data.txt. Any other change needs an upgrader, and new lines."""
    head = f"{workflow.name} {workflow.data_version} "
    pinned = [line for line in PINNED.read_text("utf-8").splitlines() if line.startswith(head)]
    assert sorted(head + line for line in stored_fields(workflow.data)) == pinned


def test_sql_reads_the_data_of_cases_only_in_queries_modules():
    texts = {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in (ROOT / "engine").rglob("*.py")}
    reading = {name: text for name, text in texts.items() if READS_DATA.search(text) and "FROM cases" in text}
    others = {name for name in reading if not name.startswith("engine/core/workflow/")}
    assert others and {name for name in others if not name.endswith("/queries.py")} == set()
    assert {name for name in others if re.search(r"""data, ['"]\$|data ->>? ['"]""", reading[name])} == set()


def test_a_path_to_a_field_that_is_gone_fails_at_once():
    assert json_path(Reply, "draft.parts[0]", "text") == "$.draft.parts[0].text"
    assert json_path(Reply, "review_reasons") == "$.holds"
    for gone in ("letter", "message.body", "language.code"):
        with pytest.raises(AttributeError, match=gone):
            json_path(Reply, gone)


class Call(Value):
    caller: str
    minutes: int


class FirstCall(Value):
    who: str


def test_old_cases_are_upgraded_when_read_and_then_for_good(make_office):
    office = make_office(None)
    store, audit_log = office.workspace.store, office.workspace.audit_log
    first = replace(BATCHES, name="call", prefix="X", data=FirstCall, title=str)
    old = Cases(store, audit_log, first)
    kept, edited, erased = (old.open(office.admin, "open", Outcome("new", FirstCall(who=n), "done")) for n in "abc")
    store.db.execute("UPDATE cases SET state = 'erased', data = '{}' WHERE number = ?", [erased.number])
    upgraders = (lambda data: {"caller": data["who"]}, lambda data: data | {"minutes": 1})
    new = Cases(store, audit_log, replace(first, data=Call, upgraders=upgraders))
    assert new.get(kept.id).data == Call(caller="a", minutes=1)
    new.commit(new.get(edited.id), "admin", "edit", Outcome("new", Call(caller="B", minutes=9), "done"))
    for _ in range(2):
        new.upgrade()
        assert [found for *_, found in new.extract(["$.caller", "$.minutes"])] == [["a", 1], ["B", 9]]
    assert new.get(kept.id).revision == kept.revision and new.is_erased(erased.id)
    with pytest.raises(StorageError, match="newer version of Countersign"):
        old.get(kept.id)


def test_an_opening_upgrades_old_cases_and_refuses_newer_ones(make_office, monkeypatch):
    office = make_office(None)
    receive(office, movement(100))
    home, member = office.workspace.home, type(office.workspace.workflows.find("P-1"))
    with monkeypatch.context() as patch:
        patch.setattr(member, "workflow", replace(member.workflow, upgraders=[lambda data: data | {"seconds": 7}]))
        with closing(unlock_workspace(home, "admin", PASSWORD)) as later:
            assert later.store.db.execute("SELECT data ->> 'seconds', data_version FROM cases").fetchall() == [(7, 2)]
    with pytest.raises(StorageError, match="newer version of Countersign"):
        unlock_workspace(home, "admin", PASSWORD)


def test_a_copy_takes_no_field_that_its_value_lacks():
    with pytest.raises(TypeError, match="FirstCall has no field whom"):
        FirstCall(who="a").but(whom="b")
