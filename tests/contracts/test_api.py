"""What holds for every call of `engine.api`, whoever adds it."""

import ast
import importlib
import inspect
import pkgutil
import sys
import tomllib
from contextlib import closing
from pathlib import Path
from threading import Event

import pytest
from pydantic import TypeAdapter

from desktop.client.local import Client
from engine import api
from engine.api import errors, sessions
from engine.api.calls import CALLS, Call, query
from engine.api.host import Host
from engine.base.errors import InputError, RefusedError
from engine.base.person import Person, Role
from engine.core import keyring
from engine.core.service import Service
from engine.core.users import Users
from engine.core.workflow.definition import Case
from engine.formats.tables.coverage import QuestionError
from engine.workspace import Workspace
from tests import ROOT
from tests.support.office import PASSWORD
from tests.support.workspaces import create_workspace

for module in pkgutil.iter_modules(api.__path__):
    importlib.import_module(f"engine.api.{module.name}")
GUARDED = {name: call for name, call in CALLS.items() if call.roles is not None}


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, closing(Host(tmp_path_factory.mktemp("api") / "home")) as host:
        patch.setattr(keyring, "COST", keyring.Cost(passes=1, memory_kib=8))
        host.workspace, _ = create_workspace(host.home, "first", PASSWORD)
        for role in Role:
            host.workspace.users.add(host.workspace.user, role, PASSWORD, [role])
        yield host


def outcome(host, token, name):
    """No argument is given, so a call that gets past its role check fails, or has nothing to work on."""
    failure = host.accept(token, name, {}, Event(), print)().failure
    return failure and str(failure.note)


def test_other_roles_are_refused_and_nothing_happens(host):
    """Each claims every role, since the database decides and not the claim."""
    people = {role: host.workspace.users.authenticate(role, PASSWORD) for role in Role}
    tokens = {role: host.admit(Person(each.name, frozenset(Role), each.signing_key)) for role, each in people.items()}
    length = host.workspace.log_reader.length()
    ended = {
        (name, role): outcome(host, tokens[role], name)
        for name, call in GUARDED.items()
        for role in set(Role) - call.roles
    }
    assert {key: how for key, how in ended.items() if not str(how).startswith("This needs the role")} == {}
    assert host.workspace.log_reader.length() == length


def test_nothing_is_answered_without_a_sign_in_or_after_it_has_ended(host):
    client = Client(host).sign_in("admin", PASSWORD)
    client.sign_out()
    assert {outcome(host, token, name) for name in GUARDED for token in ("", client.seat.token)} == {"Sign in first."}


def test_a_disabled_user_gets_nothing(host):
    users = host.workspace.users
    users.add(host.workspace.user, "leaver", PASSWORD, list(Role))
    token = Client(host).sign_in("leaver", PASSWORD).seat.token
    users.disable(host.workspace.user, "leaver")
    assert {outcome(host, token, name) for name in GUARDED} == {"The account leaver is disabled. Ask an admin."}


def test_who_may_make_each_call_is_written_down():
    """So that no change gives a role more than it had without somebody saying so in roles.txt."""

    def who(roles):
        return "no sign-in" if roles is None else "every role" if roles == set(Role) else " ".join(sorted(roles))

    written = set(Path(__file__).with_name("roles.txt").read_text("utf-8").splitlines())
    declared = {f"{name}: {who(call.roles)}" for name, call in CALLS.items()}
    assert (sorted(declared - written), sorted(written - declared)) == ([], []), "add, then remove, in roles.txt"


def test_a_call_that_does_not_state_its_roles_cannot_be_declared():
    def peek(workspace: Workspace, by: Person) -> int:
        return 1

    for function in (peek, Users.authenticate):
        with pytest.raises(TypeError, match="who may call it"):
            query(function)


def untyped(schema):
    """What JSON cannot carry, or carries without saying what it is."""
    if isinstance(schema, dict):
        if schema.get("type") in ("any", "is-instance", "callable", "bytes", "generator"):
            yield schema["type"]
        passed_over = ("metadata", "serialization", "default", "python_schema")
        yield from untyped([value for key, value in schema.items() if key not in passed_over])
    elif isinstance(schema, list | tuple):
        for each in schema:
            yield from untyped(each)


def plain(kind):
    return not list(untyped(kind.core_schema))


@pytest.mark.parametrize("name", CALLS)
def test_only_values_cross(name):
    assert [part for part, kind in CALLS[name].types.items() if not plain(kind)] == []


def test_a_live_object_or_a_secret_is_noticed():
    assert plain(TypeAdapter(Path))
    assert not any(plain(TypeAdapter(kind)) for kind in (object, list[Case], dict[str, bytes]))


def test_a_change_to_a_case_names_what_the_person_saw():
    changes = [call for call in CALLS.values() if call.changes and "case_id" in call.signature.parameters]
    blind = {call.name for call in changes if "seen" not in call.signature.parameters}
    # These add to a case or carry on with it, so they can drop nothing that a colleague did.
    assert blind <= {
        *("Learning.accept", "Learning.decline", "Learning.retire", "SecondLooks.decide"),  # each is done only once
        "Closes.retry",
        *("Batches.recheck", "Batches.withdraw"),  # a batch is never edited, and its state is checked
        *("Replies.run", "Replies.draft", "ManualDrafting.add_note", "Outbox.collect", "Outbox.write_again"),
    }


def test_the_codes_of_errors_are_kept():
    assert set(errors.CODES) >= {
        *("failed", "input", "table_question", "currency_missing", "kind_unknown", "refused", "conflict"),
        *("tombstones_missing", "sign_in", "storage", "knowledge_base", "audit"),
        *("model", "model_missing", "model_altered", "cancelled"),
    }


def test_an_error_crosses_with_its_kind_and_fields():
    asked = QuestionError("Which is {what}?", what=InputError("the date")).about("columns", None, {"date": "A"}, ("B",))
    crossed = errors.Failure.model_validate_json(errors.Failure.of(asked).model_dump_json()).error()
    assert type(crossed) is QuestionError and str(crossed) == "Which is the date?" and vars(crossed) == vars(asked)


def test_a_fault_of_the_program_is_logged_and_told_without_its_text(host, monkeypatch, caplog):
    client = Client(host).sign_in("admin", PASSWORD)
    customer = "Anna Berg"
    monkeypatch.setattr(type(host.workspace.settings), "organisation", property(lambda _: {}[customer]))
    with pytest.raises(errors.EngineError, match=r"Something went wrong \(KeyError\)"):
        client(sessions.side_bar({}))
    assert "sessions.side_bar: KeyError" in caplog.text and customer not in caplog.text


def test_the_client_raises_what_the_engine_refused(host):
    with pytest.raises(RefusedError, match="Sign in first"):
        Client(host)(sessions.side_bar({}))


def taken_by_the_desktop():
    """Each name that it imports from `engine.api`, or reads from one of its modules."""
    for path in (ROOT / "desktop").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        imports = [each for each in nodes if isinstance(each, ast.ImportFrom) and each.module.startswith("engine.api")]
        names = {
            each.asname or each.name: getattr(sys.modules[node.module], each.name)
            for node in imports
            for each in node.names
        }
        yield from ((path.parent.name, each) for each in names.values())
        for node in nodes:
            if isinstance(node, ast.Attribute) and inspect.ismodule(module := names.get(getattr(node.value, "id", ""))):
                yield path.parent.name, getattr(module, node.attr, None)


def test_the_desktop_takes_no_service_through_the_api_and_uses_every_call():
    taken, live = list(taken_by_the_desktop()), (Service, Workspace, Users, Person, Case, Host)
    classes = [each for folder, each in taken if inspect.isclass(each) and folder != "client"]
    assert [each for each in classes if issubclass(each, live)] == []
    assert [each for _, each in taken if inspect.ismodule(each) and not each.__name__.startswith("engine.api")] == []
    assert CALLS.keys() - {each.name for _, each in taken if isinstance(each, Call)} == set()


def test_the_import_contract_names_every_part_of_the_engine():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
    (closed,) = (each["forbidden_modules"] for each in contracts if each.get("source_modules") == ["desktop"])
    assert {f"engine.{each.name}" for each in pkgutil.iter_modules([ROOT / "engine"])} - set(closed) == {"engine.api"}
