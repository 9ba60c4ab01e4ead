import json
from dataclasses import dataclass

import pytest

from desktop.cli.main import main
from desktop.wording.catalog import set_language
from tests.support.office import PASSWORD, VECTORS, real_runtime


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, on real models that stay loaded between calls."""
    monkeypatch.setenv("COUNTERSIGN_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COUNTERSIGN_NEW_PASSWORD", PASSWORD)
    for module in ("engine.api.host", "engine.workspace"):
        monkeypatch.setattr(f"{module}.Runtime", real_runtime)
    monkeypatch.setattr("engine.knowledge.bases.Memo", lambda store: VECTORS)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "COUNTERSIGN_LANGUAGE"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments, user="admin", password=PASSWORD):
        monkeypatch.setenv("COUNTERSIGN_USER", user)
        monkeypatch.setenv("COUNTERSIGN_PASSWORD", password)
        with pytest.raises(SystemExit) as stopped:
            main([*map(str, arguments)])
        return Result(stopped.value.code, *capsys.readouterr())

    yield run
    set_language("en")
