import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from audit import log
from desktop.wording import catalog, i18n
from engine.admin.setup import recover
from engine.base.errors import InputError, RefusedError, SignInError, StorageError
from engine.base.person import Role
from engine.core import attempts, keyring
from engine.core.audit_log import AuditLog
from engine.core.users import User, Users
from engine.store import Store
from engine.store.files import KEYRING, disk_full
from tests import ROOT

KEY = bytes(range(32))
ADMIN, PASSWORD, OLD, NEW = "Алёна Крайнова", "мой длинный пароль", "old password", "new password"


class Office:
    def __init__(self, home):
        self.home, self.store = home, Store.create(home, KEY)
        self.audit_log = AuditLog(self.store)
        self.users = Users(self.store, self.audit_log)
        self.admin, self.code = self.users.create_first(ADMIN, PASSWORD)
        self.users.add(self.admin, "Boris", OLD, [Role.APPROVER])
        self.boris = self.users.authenticate("Boris", OLD)

    def signs_in(self, name, password):
        try:
            assert attempts.unlock(self.home, name, password)[-1] == KEY
            return bool(self.users.authenticate(name, password))
        except SignInError:
            return False


@pytest.fixture
def office(tmp_path):
    office = Office(tmp_path)
    with closing(office.store):
        yield office
        assert office.audit_log.verify().ok


def test_the_first_user_holds_every_role(office):
    founder = User(ADMIN, set(Role) - {Role.TRAINEE}, True)
    assert office.users.list() == [User("Boris", {Role.APPROVER}, True), founder]
    assert "key" not in repr(office.admin)


@pytest.mark.parametrize("typed", [" алёна  КРАЙНОВА ", "Алена\u00a0Крайнова", unicodedata.normalize("NFD", ADMIN)])
def test_names_match_as_people_type_them(office, typed):
    assert office.signs_in(typed, unicodedata.normalize("NFD", PASSWORD))
    assert office.users.authenticate(typed, PASSWORD).name == ADMIN
    with pytest.raises(InputError, match="already a user"):
        office.users.add(office.admin, typed, NEW, [Role.DRAFTER])


def test_no_file_shows_a_name_or_secret(office):
    for path in office.home.iterdir():
        for secret in (ADMIN, "Boris", "boris", PASSWORD, OLD, office.code, KEY.hex()):
            assert secret.encode() not in path.read_bytes()


def test_failed_attempts_read_alike_and_are_recorded_without_what_was_typed(office):
    messages = set()
    for name, password in [("Boris", "mistyped one"), ("mistyped two", OLD), ("\udcff", "\udcff")]:
        with pytest.raises(SignInError) as locked:
            attempts.unlock(office.home, name, password)
        with pytest.raises(SignInError) as opened:
            office.users.authenticate(name, password)
        messages |= {str(locked.value), str(opened.value)}
    failed = [record for record in office.audit_log.records(step="sign_in") if record.verdict == "failed"]
    assert len(messages) == 1
    assert sum(record.details.get("attempts", 1) for record in failed) == 6
    assert {record.actor for record in failed} == {"Boris", "unknown"}
    assert b"mistyped" not in b"".join(log.lines(office.store.db))


@pytest.mark.parametrize(
    ("name", "password", "roles"),
    [(name, NEW, ["drafter"]) for name in (" ", "x" * 65, "a\x00b", "a\u202eb", "System", "Recovery")]
    + [("Vera", password, ["drafter"]) for password in ("123456789", " " * 10, "x" * 1025)]
    + [("Vera", NEW, roles) for roles in ([], ["boss"])],
)
def test_a_bad_account_is_refused_and_leaves_nothing(office, name, password, roles):
    before = keyring.load(office.home), office.users.list()
    with pytest.raises(InputError):
        office.users.add(office.admin, name, password, roles)
    assert (keyring.load(office.home), office.users.list()) == before


def test_only_an_admin_manages_users(office):
    for act in (
        lambda: office.users.add(office.boris, "Vera", NEW, [Role.ADMIN]),
        lambda: office.users.set_roles(office.boris, "Boris", [Role.ADMIN]),
        lambda: office.users.disable(office.boris, ADMIN),
    ):
        with pytest.raises(RefusedError, match="admin”"):
            act()


def test_roles_are_read_afresh_and_named_in_either_language(office, monkeypatch):
    office.users.require(office.boris, Role.APPROVER, Role.CLINICIAN)
    office.users.set_roles(office.admin, "boris", [Role.DRAFTER])
    with pytest.raises(RefusedError, match="“approver” or “clinician”") as caught:
        office.users.require(office.boris, Role.APPROVER, Role.CLINICIAN)
    monkeypatch.setattr(catalog, "_language", "ru")
    assert "«утверждающий» или «врач»" in i18n.translate_message(caught.value)
    assert all(i18n.tr(f"“{role}”").startswith("«") for role in Role)


def test_a_disabled_user_loses_the_key_and_their_open_sign_in(office):
    office.users.disable(office.admin, "Boris")
    with pytest.raises(SignInError):
        attempts.unlock(office.home, "Boris", OLD)
    with pytest.raises(SignInError):
        office.users.authenticate("Boris", OLD)
    with pytest.raises(RefusedError, match="disabled"):
        office.users.require(office.boris, Role.APPROVER)
    with pytest.raises(RefusedError, match="disabled"):
        recover(office.home, office.code, "Boris", NEW)


def test_the_last_admin_stays(office):
    with pytest.raises(RefusedError, match="needs an admin"):
        office.users.disable(office.admin, ADMIN)
    with pytest.raises(RefusedError, match="needs an admin"):
        office.users.set_roles(office.admin, ADMIN, [Role.DRAFTER])
    office.users.set_roles(office.admin, "Boris", [Role.ADMIN])
    office.users.disable(office.admin, ADMIN)
    assert not office.signs_in(ADMIN, PASSWORD)


def test_a_new_password_keeps_the_signing_key(office):
    with pytest.raises(SignInError):
        office.users.change_password(office.boris, "not the old one", NEW)
    office.users.change_password(office.boris, OLD, NEW)
    with pytest.raises(SignInError):
        attempts.unlock(office.home, "Boris", OLD)
    assert office.signs_in("Boris", NEW)
    assert office.users.authenticate("Boris", NEW).public_key == office.boris.public_key


def test_the_recovery_code_sets_a_password_and_a_new_signing_key(office):
    office.audit_log.record("Boris", "approve", "ok", signer=office.boris)
    with pytest.raises(SignInError, match="recovery code"):
        recover(office.home, keyring.new_recovery_code(), "Boris", NEW)
    recover(office.home, office.code.lower().replace("-", " ").replace("0", "o"), "boris", NEW)
    assert (office.signs_in("Boris", OLD), office.signs_in("Boris", NEW)) == (False, True)
    with pytest.raises(RefusedError, match="Sign in again"):
        office.users.require(office.boris)
    office.audit_log.record("Boris", "approve", "ok", signer=office.users.authenticate("Boris", NEW))
    assert [record.details["user"] for record in office.audit_log.records(step="user_recover")] == ["Boris"]


@pytest.mark.parametrize(
    ("moment", "works"), [("before 1", OLD), ("after 1", OLD), ("before 2", NEW), ("after 2", NEW)]
)
def test_a_kill_during_a_password_change_leaves_exactly_one_password(office, moment, works):
    script = f"""
import itertools, os, pathlib, sys
from engine.core.audit_log import AuditLog
from engine.core.users import Users
from engine.core.keyring import Keyring
from engine.store import Store
save, saves = Keyring.save, itertools.count(1)
def dying(ring, home):
    n = next(saves)
    if sys.argv[2] != f"before {{n}}":
        save(ring, home)
    if sys.argv[2].endswith(str(n)):
        os._exit(9)
Keyring.save = dying
store = Store.open(pathlib.Path(sys.argv[1]), {KEY!r})
users = Users(store, AuditLog(store))
users.change_password(users.authenticate("Boris", {OLD!r}), {OLD!r}, {NEW!r})
"""
    child = subprocess.run([sys.executable, "-c", script, office.home, moment], cwd=ROOT)
    assert child.returncode == 9
    assert [password for password in (OLD, NEW) if office.signs_in("Boris", password)] == [works]
    assert len(keyring.load(office.home).slots) == 3


def test_a_rolled_back_password_change_keeps_the_old_one(office):
    with pytest.raises(KeyError), office.store.transaction():
        office.users.change_password(office.boris, OLD, NEW)
        raise KeyError
    assert (office.signs_in("Boris", NEW), office.signs_in("Boris", OLD)) == (False, True)


def test_no_user_is_added_when_the_keyring_cannot_be_saved(office, monkeypatch):
    def fail(path, data):
        raise disk_full()

    monkeypatch.setattr(keyring, "write_atomically", fail)
    with pytest.raises(StorageError, match="full"):
        office.users.add(office.admin, "Vera", NEW, [Role.DRAFTER])
    assert len(office.users.list()) == len(office.audit_log.records(step="user_add")) == 2


def test_users_added_at_once_can_all_sign_in(office):
    def add(name):
        with closing(Store.open(office.home, KEY)) as store:
            users = Users(store, AuditLog(store))
            users.add(users.authenticate(ADMIN, PASSWORD), name, NEW, [Role.DRAFTER])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, "abcdefgh"))
    assert all(office.signs_in(name, NEW) for name in "abcdefgh")


def test_a_set_up_that_stopped_can_be_repeated_but_a_finished_one_cannot(tmp_path):
    with closing(Store.create(tmp_path, bytes(32))) as store, pytest.raises(InputError):
        Users(store, AuditLog(store)).create_first(ADMIN, "short")
    assert not keyring.exists(tmp_path)
    office = Office(tmp_path)
    with closing(office.store):
        with pytest.raises(RefusedError):
            office.users.create_first("Vera", NEW)
        with pytest.raises(RefusedError):
            Store.create(tmp_path, bytes(32))
        assert office.signs_in(ADMIN, PASSWORD)


def test_a_missing_or_damaged_keyring_is_named(tmp_path):
    with pytest.raises(StorageError, match="no workspace"):
        attempts.unlock(tmp_path, ADMIN, PASSWORD)
    (tmp_path / KEYRING).write_bytes(b"\xff{")
    with pytest.raises(StorageError, match="damaged"):
        attempts.unlock(tmp_path, ADMIN, PASSWORD)
