"""Making a workspace, unlocking it, and getting back in with the recovery code."""

import os
import secrets
import shutil
import tempfile
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_data_path

from engine.base import Person, RefusedError, SignInError
from engine.core import Core, attempts, keyring
from engine.core.users import check_password
from engine.policy.rules import starter_policy
from engine.runtime import Runtime
from engine.store import Store
from engine.store.files import disk_errors
from engine.workspace import Workspace
from kb.samples import load_sample
from models.catalogue import DEFAULT_DRAFT


@dataclass(frozen=True)
class Founding:
    name: str = ""  # of the first user, who holds every role
    password: str = field(default="", repr=False)
    organisation: str = ""
    language: str | None = None
    sample: str | None = None
    office: str | None = None  # bank or clinic. Without it the sample decides, and with neither it is a clinic
    model: str = DEFAULT_DRAFT


def default_home(name: str = "workspace") -> Path:
    """The demo gives a name of its own, since its passwords are public."""
    chosen = os.environ.get("COUNTERSIGN_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("countersign", appauthor=False) / name


def expect(home: Path) -> None:
    if not keyring.exists(home):
        raise RefusedError("There is no workspace in {home}. Run `countersign init` to make one.", home=home)


def create(home: Path, founding: Founding, runtime: Runtime | None = None) -> tuple[Workspace, Person, str]:
    """The new workspace, its first user and its recovery code."""
    base, key = load_sample(founding.sample) if founding.sample else None, secrets.token_bytes(32)
    clinic = not (founding.office or founding.sample or "").startswith("bank")
    with disk_errors():
        if home.exists() and any(home.iterdir()):
            raise RefusedError("{home} is not empty. Choose a new or empty folder for the workspace.", home=home)
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Built aside and moved in, so that a failure leaves no half-made workspace.
        scratch = Path(tempfile.mkdtemp(dir=home, prefix=".new-"))
    try:
        with closing(Store.create(scratch, key)) as store:
            new = Workspace(store, runtime)
            founder, recovery_code = new.users.create_first(founding.name, founding.password)
            store.set_setting("intake_key", secrets.token_hex(32))
            title = founding.organisation or (base.title if base else "")
            new.settings.describe(founder, title, founding.language or (founding.sample or "en")[-2:])
            new.settings.use_model(founder, founding.model)
            new.policies.publish(founder, starter_policy(clinic=clinic))
            if base:
                new.knowledge.publish(founder, base)
        with disk_errors():
            for path in scratch.iterdir():
                path.rename(home / path.name)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    workspace = Workspace(Store.open(home, key), new.runtime)
    workspace.users.keys.credential(founding.name, founding.password)  # kept, to follow a change of key
    return workspace, founder, recovery_code


def unlock(home: Path, name: str, password: str, runtime: Runtime | None = None) -> tuple[Workspace, Person]:
    expect(home)
    workspace = Workspace(Store.open(home, *attempts.unlock(home, name, password)), runtime)
    try:
        workspace.upgrade()
        person = workspace.users.authenticate(name, password)
        workspace.resume()
    except BaseException:
        workspace.store.close()
        raise
    return workspace, person


def recover(home: Path, code: str, name: str, new_password: str) -> Person:
    check_password(new_password)
    ring = keyring.load(home)
    credential = ring.recovery_credential(code)
    if not (keys := ring.database_keys(credential)):
        attempts.count_failure(home)
        raise SignInError("The recovery code is wrong. Check it against the copy made at set-up.")
    with closing(Store.open(home, *keys)) as store:
        users = Core.of(store).users
        return users.recover(users.recovery_signer(credential), name, new_password)
