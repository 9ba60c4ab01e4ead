"""The check of this computer. It needs no workspace, and neither Qt nor llama.cpp has to work."""

import os
import sys

from audit.errors import AuditError
from desktop.cli.common import connect, emit, sign_in
from desktop.cli.root import countersign
from desktop.wording import N_, tr, translate_message
from engine.api import EngineError, RefusedError, admin, sessions, setup
from engine.api.setup import DEFAULT_DRAFT, Finding

STATUSES = {"ok": N_("fine"), "warning": N_("take care"), "failed": N_("FAULT"), "skipped": N_("not run")}


def check_workspace() -> tuple[list[Finding], str]:
    """What needs a sign-in, and the model that drafts."""
    may_ask = sys.stdin and sys.stdin.isatty()
    try:
        if not connect()(sessions.has_workspace()):
            return [setup.NO_WORKSPACE], DEFAULT_DRAFT
        if not may_ask and not {"COUNTERSIGN_USER", "COUNTERSIGN_PASSWORD"} <= os.environ.keys():
            return [setup.NOT_SIGNED_IN], DEFAULT_DRAFT
        return sign_in()(admin.check_workspace())
    except (EngineError, AuditError) as error:
        return [setup.not_opened(error)], DEFAULT_DRAFT


@countersign.command()
def doctor() -> None:
    """Check this computer, the models, the database and the audit log, and say how to fix each fault."""

    def show(finding: Finding) -> None:
        found, fix = translate_message(finding.found), finding.fix and translate_message(finding.fix)
        words = f"{tr(STATUSES[finding.status]):<14}{found}" + (f"\n{'':<14}{fix}" if fix else "")
        emit({"check": finding.check, "status": finding.status, "found": found, "fix": fix}, words)
        statuses.append(finding.status)

    statuses: list[str] = []
    of_workspace, model = check_workspace()  # first, since signing in chooses the language
    connect()(setup.check_computer("PySide6.QtWidgets", model), show)
    for finding in of_workspace:
        show(finding)
    if faults := statuses.count("failed"):
        raise RefusedError("There is {count} fault to fix.", "There are {count} faults to fix.", count=faults)
