"""Runs a shipped golden set against its own sample, in a workspace that is thrown away."""

import secrets
import tempfile
from pathlib import Path

from engine.admin.setup import Founding, create
from engine.quality.evaluation.golden import shipped
from engine.quality.evaluation.results import Result
from engine.quality.evaluation.service import Progress
from engine.replies.data import Wording
from engine.runtime import Runtime


def run_shipped(
    sample: str, model: str, runtime: Runtime, wording: Wording = "approved", progress: Progress | None = None
) -> Result:
    with tempfile.TemporaryDirectory(prefix="countersign-eval-") as home:
        founding = Founding("eval", secrets.token_urlsafe(24), sample=sample, model=model)
        workspace, by, _ = create(Path(home), founding, runtime)
        try:
            return workspace.evaluation.try_live(by, shipped(sample), wording, None, progress)
        finally:
            workspace.close()
