import json
import os
import shutil
import subprocess
import sys

ALONE = """
import sys
sys.modules.update(dict.fromkeys(["PySide6", "llama_cpp", "outlines", "presidio_analyzer"]))
from desktop.cli.main import main
main(sys.argv[1:])
"""


def test_a_new_workspace_exports_a_bundle_that_verifies_with_nothing_else(cli, tmp_path):
    bundle, key = tmp_path / "bundle", tmp_path / "key"
    assert cli("init").code == 0
    key.write_text(cli("audit", "key").out)
    (exported,) = cli("audit", "export", bundle, "--json").rows
    assert cli("audit", "export", tmp_path / "other", "--sample", 2).code == 2
    (rotated,) = cli("audit", "rotate", "--json").rows
    assert cli("audit", "key", "--all").out == f"{rotated['line']}\n{key.read_text()}"
    shutil.rmtree(tmp_path / "home")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("COUNTERSIGN")}
    command = [sys.executable, "-c", ALONE, "audit", "verify", bundle, "--key", key, "--json"]
    found = json.loads(subprocess.run(command, env=environment, capture_output=True, check=True).stdout)
    assert (found["ok"], found["signer_confirmed"], found["records"]) == (True, True, exported["records"])
    assert "signer is unconfirmed" in cli("audit", "verify", bundle).out
    key.write_text(rotated["line"])
    refused = cli("audit", "verify", bundle, "--key", key)
    assert (refused.code, "another key" in refused.err) == (1, True)


def test_an_older_copy_of_the_workspace_warns_until_an_admin_accepts_it(cli, tmp_path):
    home = tmp_path / "home"
    cli("init")
    assert cli("audit", "checkpoint").code == 1
    assert cli("audit", "checkpoint", "--folder", tmp_path / "kept", "--json").rows[0]["uncovered"] == 0
    older = shutil.copytree(home, tmp_path / "older")
    assert cli("audit", "verify", "--json").rows[0]["uncovered"] == 1
    shutil.rmtree(home)
    older.rename(home)
    assert "not confirmed by its checkpoint" in cli("audit", "key").err
    assert cli("audit", "verify").code == 1
    assert cli("audit", "checkpoint", "--new-history").code == 0
    verified = cli("audit", "verify")
    assert (verified.code, verified.err, "A new history began" in verified.out) == (0, "", True)
