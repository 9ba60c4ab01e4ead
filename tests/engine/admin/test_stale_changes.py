"""Two admins work from the same screen, and the second must not undo the first."""

import pytest

from desktop.client.local import Client
from engine.api import admin
from engine.api.host import Host
from engine.base.errors import ConflictError
from engine.base.person import Role
from tests.support.office import PASSWORD


@pytest.fixture
def client(make_office):
    workspace = make_office(None).workspace
    host = Host(workspace.home, workspace.runtime)
    host.workspace = workspace
    return Client(host).sign_in("admin", PASSWORD)


def test_roles(client):
    seen = frozenset({Role.APPROVER})
    changed = client(admin.set_roles("approver", [Role.AUDITOR], seen))
    with pytest.raises(ConflictError):
        client(admin.set_roles("approver", [Role.APPROVER, Role.ADMIN], seen))
    assert changed.roles == {Role.AUDITOR} and changed in client(admin.team()).users


def test_settings(client):
    seen = client(admin.settings())
    client(admin.save_settings(seen.but(organisation="First"), seen))
    with pytest.raises(ConflictError):
        client(admin.save_settings(seen.but(organisation="Second", idle_minutes=1), seen))
    assert client(admin.save_settings(seen.but(language="ru"), seen)) == seen.but(organisation="First", language="ru")


def test_backups(client, tmp_path):
    seen = client(admin.backup_status())
    client(admin.configure_backups(days=90, seen=seen))
    with pytest.raises(ConflictError):
        client(admin.configure_backups(days=7, seen=seen))
    client(admin.configure_backups(folder=tmp_path / "usb", seen=seen))
    status = client(admin.backup_status())
    assert (status.days, status.folder) == (90, tmp_path / "usb")
