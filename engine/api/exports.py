"""What every export shares."""

from pathlib import Path

from engine.api.calls import query
from engine.api.host import Host
from engine.store import exports


@query.public
def check_target(host: Host, path: Path) -> None:
    """Call before the work, so that nobody waits for a refusal."""
    exports.check_target(path, host.home)
