"""The check of this computer. It needs no workspace, and neither Qt nor llama.cpp has to work."""

import os
import sys
from collections.abc import Iterator

import click

from audit.errors import AuditError
from desktop.cli.common import emit, json_option, open_workspace
from desktop.wording.i18n import N_, tr, translate_message
from engine.admin import doctor as checks
from engine.admin.doctor import Finding
from engine.admin.setup import default_home
from engine.base.errors import EngineError, RefusedError
from engine.core import keyring
from engine.store.connection import database_errors
from engine.store.files import disk_errors
from models.cache import ModelCache
from models.catalogue import DEFAULT_DRAFT

STATUSES = {"ok": N_("fine"), "warning": N_("take care"), "failed": N_("FAULT"), "skipped": N_("not run")}


def examine_workspace() -> tuple[list[Finding], str]:
    """What needs a sign-in, and the model that drafts."""
    may_ask, found = sys.stdin and sys.stdin.isatty(), []
    try:
        with disk_errors(), database_errors():
            if not keyring.exists(default_home()):
                return [checks.no_workspace()], DEFAULT_DRAFT
            if not may_ask and not {"COUNTERSIGN_USER", "COUNTERSIGN_PASSWORD"} <= os.environ.keys():
                return [checks.not_signed_in()], DEFAULT_DRAFT
            workspace = open_workspace()
            found += [checks.database(workspace.store), checks.clock(workspace.calendar.doubt(workspace.user))]
            return [*found, checks.chain(workspace.log_reader, workspace.user)], workspace.settings.model
    except (EngineError, AuditError) as error:
        return [*found, checks.not_opened(error)], DEFAULT_DRAFT


def examine() -> Iterator[Finding]:
    of_workspace, model = examine_workspace()  # first, since signing in chooses the language
    yield checks.processor()
    yield checks.memory()
    yield checks.llama()
    yield checks.window("PySide6.QtWidgets")
    yield from checks.models(ModelCache(), model)
    yield from checks.model_choice(model)
    yield checks.disk(default_home())
    yield checks.location(default_home())
    yield from of_workspace


@click.command()
@json_option
def doctor() -> None:
    """Check this computer, the models, the database and the audit log, and say how to fix each fault."""
    faults = 0
    for finding in examine():
        found, fix = translate_message(finding.found), translate_message(finding.fix)
        words = f"{tr(STATUSES[finding.status]):<14}{found}" + (f"\n{'':<14}{fix}" if fix else "")
        emit({"check": finding.check, "status": finding.status, "found": found, "fix": fix}, words)
        faults += finding.status == "failed"
    if faults:
        raise RefusedError("Faults to fix: {count}.", count=faults)


COMMANDS = (doctor,)
