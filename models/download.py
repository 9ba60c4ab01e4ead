"""Fetch a publisher's files. This is the only code in the package that uses a network."""

import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from models.catalogue import ModelSpec, Source
from models.errors import ModelError


def download(spec: ModelSpec, source: Source, revision: str, folder: Path, progress: Callable[[int], None]) -> None:
    """Put one file in `folder`, telling `progress` how many of its bytes have come."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    # Xet keeps logs and a second cache outside our folder.
    os.environ.setdefault("HF_HUB_DISABLE_XET", "1")
    import huggingface_hub
    from huggingface_hub import errors
    from huggingface_hub.utils import tqdm

    class Meter(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            self.received = options.get("initial", 0)
            super().__init__(file=io.StringIO(), disable=True)

        def update(self, n: float | None = 1) -> None:
            self.received += int(n or 0)
            progress(min(self.received, source.size))

    huggingface_hub.logging.set_verbosity_error()
    try:
        huggingface_hub.hf_hub_download(
            spec.repository,
            source.name,
            revision=revision,
            local_dir=folder,
            token=False,
            endpoint=os.environ.get("HF_ENDPOINT"),
            tqdm_class=Meter,
        )
    except ModelError:
        raise
    except Exception as error:
        # The hub's own errors are OSErrors too, but only the disk's carry an errno.
        if isinstance(error, OSError) and error.errno and not isinstance(error, errors.HfHubHTTPError):
            raise
        raise ModelError(
            "Could not download {file} from {repository} ({cause}). Check the connection and try again, "
            "or copy the models from another machine with “countersign models add”.",
            file=source.name,
            repository=spec.repository,
            cause=type(error.__cause__ or error).__name__,
        ) from error
