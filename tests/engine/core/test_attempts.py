from contextlib import closing, suppress

import pytest

from engine.admin.restore.service import Login, check
from engine.admin.setup import recover
from engine.base.errors import RefusedError, SignInError
from engine.core import attempts
from tests.support.office import PASSWORD
from tests.support.workspaces import create_workspace, unlock_workspace


@pytest.fixture
def founded(tmp_path):
    workspace, code = create_workspace(tmp_path / "home", "Анна", PASSWORD)
    workspace.users.add(workspace.user, "Boris", PASSWORD, ["drafter"])
    with closing(workspace):
        yield workspace, code


def guess(workspace, times, name="анна"):
    for _ in range(times):
        with pytest.raises(SignInError):
            unlock_workspace(workspace.home, name, "not the password")


def wait_of(workspace, name="Анна"):
    with pytest.raises(RefusedError, match="Too many") as refused:
        workspace.users.authenticate(name, PASSWORD)
    return refused.value.values["seconds"]


def test_the_wait_grows_to_a_limit_and_then_the_owner_is_let_in_and_told(founded, clock):
    workspace, _ = founded
    clock.stop()
    guess(workspace, 4)
    waits = []
    for _ in range(9):
        guess(workspace, 1)
        waits.append(wait_of(workspace))
        assert wait_of(workspace) == waits[-1] and workspace.users.authenticate("Boris", PASSWORD)
        clock.move(seconds=waits[-1])
    assert waits == [15, 30, 60, 120, 240, 480, 900, 900, 900]
    anna = workspace.users.authenticate("Анна", PASSWORD)
    (notice,) = workspace.notices.waiting(anna)
    assert notice.values == {"count": 13}
    workspace.notices.close(anna, notice.once)
    assert not workspace.notices.waiting(anna)
    guess(workspace, 1)
    assert not workspace.notices.waiting(workspace.users.authenticate("Анна", PASSWORD))


def test_a_made_up_name_waits_alike_and_cannot_push_a_wait_out(founded, monkeypatch):
    workspace, _ = founded
    monkeypatch.setattr(attempts, "MAX_NAMES", 3)
    guess(workspace, 5)
    guess(workspace, 5, "nobody")
    for name in "abcdefg":
        guess(workspace, 1, name)
    assert wait_of(workspace) and wait_of(workspace, "nobody")
    assert "nobody" not in (workspace.home / attempts.WAITS).read_text()


def test_a_clock_set_back_does_not_stretch_the_wait(founded, clock):
    workspace, _ = founded
    guess(workspace, 5)
    clock.move(days=-400)
    assert wait_of(workspace) <= 15
    clock.move(seconds=15)
    assert workspace.users.authenticate("Анна", PASSWORD)


def test_every_way_to_try_a_password_counts_and_the_recovery_code_ends_the_wait(founded):
    workspace, code = founded
    backup = workspace.backups.make(workspace.user).path
    for attempt in (
        lambda: workspace.users.authenticate("Анна", "wrong"),
        lambda: workspace.users.change_password(workspace.user, "wrong", "a new password"),
        lambda: check(backup, Login("Анна", "wrong"), workspace.home),
    ) * 2:
        with suppress(SignInError, RefusedError):
            attempt()
    assert attempts.wrong_so_far(workspace.home, "Анна") == attempts.FREE and wait_of(workspace)
    recover(workspace.home, code, "Анна", "a new password")
    assert workspace.users.authenticate("Анна", "a new password")


def test_a_damaged_file_of_waits_keeps_nobody_out(founded):
    workspace, _ = founded
    (workspace.home / attempts.WAITS).write_bytes(b"\xff[")
    assert workspace.users.authenticate("Анна", PASSWORD)
