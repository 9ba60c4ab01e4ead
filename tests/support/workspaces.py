"""Workspaces made and unlocked directly. For a test's convenience, `user` on each is whoever opened it."""

from engine.admin import setup


def create_workspace(home, name, password, runtime=None, **founding):
    """With its recovery code."""
    workspace, workspace.user, code = setup.create(home, setup.Founding(name, password, **founding), runtime)
    return workspace, code


def unlock_workspace(home, name, password, runtime=None):
    workspace, workspace.user = setup.unlock(home, name, password, runtime)
    return workspace
