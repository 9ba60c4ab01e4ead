import json

from tests.support.s3 import new_bucket


def test_export_archives_and_a_failure_keeps_the_bundle(cli, monkeypatch, tmp_path):
    target, client = new_bucket()
    monkeypatch.setenv("COUNTERSIGN_ARCHIVE_ACCESS_KEY", target.access_key)
    monkeypatch.setenv("COUNTERSIGN_ARCHIVE_SECRET_KEY", target.secret_key)
    assert cli("init").code == 0
    assert cli("archive", "show", "--json").rows == [{"configured": False}]
    saved = cli("archive", "set", target.endpoint, target.bucket, "--days", 1, "--json")
    assert saved.rows[0]["days"] == 1 and target.secret_key not in saved.out

    client.delete_bucket(Bucket=target.bucket)
    failed = cli("audit", "export", tmp_path / "one", "--json")
    assert failed.code == 1 and "written, but not archived" in failed.err and json.loads(failed.out)["archived"] is None

    client.create_bucket(Bucket=target.bucket, ObjectLockEnabledForBucket=True)
    [first] = cli("archive", "send", tmp_path / "one", "--json").rows
    [second] = cli("audit", "export", tmp_path / "two", "--json").rows
    keys = {each["Key"] for each in client.list_objects_v2(Bucket=target.bucket)["Contents"]}
    assert keys == {first["key"], second["archived"]["key"]}
    assert cli("archive", "off").code == 0
    assert cli("audit", "export", tmp_path / "three", "--json").rows[0]["archived"] is None
