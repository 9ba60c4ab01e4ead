import shutil

from tests.support.office import PASSWORD


def test_a_lost_workspace_and_password_are_recovered(cli, tmp_path, monkeypatch):
    (made,) = cli("init", "--json").rows
    assert "inside the workspace" in cli("backup", "settings").err
    assert cli("backup", "settings", "--days", "0").code == 1
    assert cli("backup", "settings", "--folder", tmp_path / "копии", "--days", "7", "--json").rows[0]["days"] == 7
    (backup,) = cli("backup", "make", "--json").rows
    assert cli("backup", "list", "--json").rows == [backup]
    shutil.rmtree(made["home"])

    assert cli("backup", "verify", backup["path"], "--json").rows[0]["records"] == backup["records"]
    for wrong in (tmp_path, tmp_path / "absent", __file__):
        assert cli("backup", "verify", wrong).code == 1
    next((tmp_path / "копии").glob("tombstones-*")).unlink()
    refused = cli("backup", "restore", backup["path"])
    assert refused.code == 1 and "--without-tombstones" in refused.err
    monkeypatch.setenv("COUNTERSIGN_RECOVERY_CODE", made["recovery_code"])
    monkeypatch.setenv("COUNTERSIGN_NEW_PASSWORD", "another password")
    restored = cli(
        "backup", "restore", backup["path"], "--recovery-code", "--without-tombstones", "--json", password=""
    )
    assert restored.rows[0]["tombstones_read"] is False
    assert cli("audit", "verify", "--json", password="another password").rows[0]["ok"]
    assert cli("audit", "verify", password=PASSWORD).code == 1
