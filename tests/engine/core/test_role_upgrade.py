"""Workspaces from before the bookkeeper and editor roles."""

import json
import shutil
from contextlib import closing
from datetime import date

import pytest

from desktop.wording.i18n import translate_message
from engine.base.person import Role
from engine.core.role_upgrade import DUE, RoleUpgrade
from tests import ROOT
from tests.support.bookkeeping import invoice
from tests.support.changed import later_hours
from tests.support.office import PASSWORD, scripted_runtime
from tests.support.workspaces import unlock_workspace

RELEASED = ROOT / "tests/fixtures"


def upgraded(workspace):
    upgrade = RoleUpgrade(workspace.core)
    upgrade.upgrade()
    return upgrade


def roles(workspace):
    return {each.name: set(each.roles) for each in workspace.users.list()}


@pytest.mark.parametrize(
    ("kept", "drafter", "told"),
    [
        (
            "format-1",
            {"drafter"},
            "can no longer work on the books: drafter.",
        ),
        ("format-1-books", {"drafter", "bookkeeper"}, "Bookkeepers: admin, drafter. Editors: admin."),
    ],
)
def test_a_released_workspace_keeps_what_was_used(tmp_path, kept, drafter, told):
    home = shutil.copytree(RELEASED / kept / "workspace", tmp_path / "home")
    with closing(unlock_workspace(home, "admin", PASSWORD, scripted_runtime())) as workspace:
        upgrade, admin = upgraded(workspace), workspace.user
        expected = {"admin": set(Role) - {"trainee"}, "approver": {"approver"}, "drafter": drafter}
        assert roles(workspace) == expected
        records = workspace.audit_log.records(step="user_roles", actor="system")
        assert {r.details["user"]: set(r.details["roles"]) for r in records} == {
            name: held for name, held in expected.items() if "bookkeeper" in held
        }
        (notice,) = upgrade.notices(admin)
        assert notice.once and told in translate_message(notice)
        assert not list(upgrade.notices(workspace.users.authenticate("drafter", PASSWORD)))
        assert workspace.invoices.add(admin, [invoice("900", date=date(2026, 6, 1), due=date(2026, 6, 30))]).new == 1

        workspace.users.set_roles(admin, "drafter", ["drafter"])
        upgraded(workspace)
        assert roles(workspace)["drafter"] == {"drafter"} and workspace.audit_log.verify().ok


def test_a_new_workspace_has_nothing_to_upgrade(office):
    length = office.workspace.log_reader.length()
    assert not list(upgraded(office.workspace).notices(office.admin))
    assert office.workspace.log_reader.length() == length


def test_only_deliberate_use_counts_and_nobody_gains_a_power(office, tmp_path):
    workspace, admin = office.workspace, office.admin

    def imports(by):
        workspace.invoices.add(by, [invoice(by.name)])

    def exports(by):
        workspace.batches.export(by, tmp_path / "lines.csv")

    def publishes(by):
        workspace.changes.propose(by, "kb", later_hours(workspace))

    past = {  # what each did, the roles that they hold at the upgrade, and what it should add
        "importer": (imports, {"drafter"}, {"bookkeeper"}),
        "exporter": (exports, {"drafter"}, {"bookkeeper"}),
        "had a window open": (workspace.reviews.run, {"drafter"}, set()),
        "reads as an auditor": (exports, {"drafter", "auditor"}, set()),
        "no longer a drafter": (imports, {"clinician"}, set()),
        "left": (imports, {"drafter"}, set()),
        "publisher": (publishes, {"admin"}, {"editor"}),
        "no longer an admin": (publishes, {"drafter"}, set()),
        "other admin": (lambda by: None, {"admin", "drafter"}, set()),
    }
    for name, (act, held, _) in past.items():
        workspace.users.add(admin, name, PASSWORD, Role)
        act(workspace.users.authenticate(name, PASSWORD))
        workspace.store.db.execute("UPDATE users SET roles = ? WHERE name = ?", [json.dumps([*held]), name])
    workspace.store.db.execute("UPDATE users SET active = 0 WHERE name = 'left'")
    workspace.store.set_setting(DUE, [*past])

    (notice,) = upgraded(workspace).notices(workspace.users.authenticate("publisher", PASSWORD))
    now = roles(workspace)
    assert {name: now[name] for name in past} == {name: held | added for name, (_, held, added) in past.items()}
    assert notice.values["others"] == "had a window open, no longer an admin, other admin, reads as an auditor"
