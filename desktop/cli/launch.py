"""From the command line to the window. Qt is imported only here, so that other commands never need it."""

import os
import sys

from desktop.client.local import Client
from engine.api import RefusedError
from engine.api.setup import Demo


def has_display() -> bool:
    return sys.platform in {"win32", "darwin"} or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def open_window(client: Client, demo: Demo | None = None) -> int:
    if not has_display() and not os.environ.get("QT_QPA_PLATFORM"):
        raise RefusedError("There is no display to open the window on. `countersign --help` lists the commands.")
    try:
        from desktop.window.app import run
    except ImportError as error:
        raise RefusedError(
            "The window cannot start: {cause}. `countersign doctor` names what to install.", cause=error
        ) from None
    return run(client, demo)
