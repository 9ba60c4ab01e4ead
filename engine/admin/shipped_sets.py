"""Runs a shipped golden set against its own sample, in a workspace that is thrown away."""

import secrets
import tempfile
from pathlib import Path

from engine.quality.evaluation.golden import shipped
from engine.quality.evaluation.results import Result
from engine.quality.evaluation.service import Progress
from engine.replies.data import Wording
from engine.runtime import Runtime
from engine.workspace import Workspace


def run_shipped(
    sample: str, model: str, runtime: Runtime, wording: Wording = "approved", progress: Progress | None = None
) -> Result:
    with tempfile.TemporaryDirectory(prefix="countersign-eval-") as home:
        password = secrets.token_urlsafe(24)
        workspace, _ = Workspace.create(Path(home), "eval", password, sample=sample, model=model, runtime=runtime)
        try:
            pins = workspace.replies.context.pins(wording)
            return workspace.evaluation.run(workspace.user, shipped(sample), pins, progress)
        finally:
            workspace.close()
