"""Workspaces made and unlocked directly. For a test's convenience, `user` on each is whoever opened it."""

from engine.admin import setup
from engine.base import Role


def create_workspace(home, name, password, runtime=None, **founding):
    """With its recovery code."""
    workspace, workspace.user, code = setup.create(home, setup.Founding(name, password, **founding), runtime)
    return workspace, code


def unlock_workspace(home, name, password, runtime=None):
    workspace, workspace.user = setup.unlock(home, name, password, runtime)
    return workspace


def signer_of(workspace):
    """An approver beside `workspace.user`."""
    name, password = "signer", "a second person's password"
    if all(each.name != name for each in workspace.users.list()):
        workspace.users.add(workspace.user, name, password, [Role.APPROVER])
    return workspace.users.authenticate(name, password)
