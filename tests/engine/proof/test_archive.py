import hashlib
import io
import socket
import sys
from dataclasses import replace
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from zipfile import ZipFile

import pytest
from botocore.exceptions import ClientError

from audit.bundle import verify_bundle
from audit.errors import AuditError
from engine.base.errors import InputError, RefusedError
from engine.base.values import now
from engine.proof.bucket import ArchiveError, Target
from tests.support.bundles import export_bundle
from tests.support.s3 import new_bucket


@pytest.fixture
def workspace(make_office):
    return make_office(None).workspace


@pytest.fixture
def exported(workspace, tmp_path):
    return export_bundle(workspace, workspace.user, tmp_path / "bundle")


class Careless(BaseHTTPRequestHandler):
    """Claims Object Lock, and answers with whatever lock and bytes its server is given."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        lock = "<ObjectLockConfiguration><ObjectLockEnabled>Enabled</ObjectLockEnabled></ObjectLockConfiguration>"
        kept = "<Retention><Mode>{}</Mode><RetainUntilDate>{}-01-01T00:00:00Z</RetainUntilDate></Retention>"
        self.answer(lock if "object-lock" in self.path else kept.format(*self.server.lock))

    def do_PUT(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.answer("")

    def answer(self, text):
        self.server.asked.append(self.command)
        self.send_response(200)
        for header in (("Content-Length", len(text)), ("x-amz-version-id", "1"), ("Connection", "close")):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    servers = []

    def start(lock=("COMPLIANCE", 2999)):
        servers.append(server := HTTPServer(("127.0.0.1", 0), Careless))
        server.lock, server.asked = lock, []
        server.target = Target(f"http://127.0.0.1:{server.server_port}", "audit", "access", "hush-hush", 30)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def test_an_archived_bundle_verifies_and_cannot_be_deleted(workspace, exported, tmp_path):
    target, client = new_bucket()
    workspace.archive.configure(workspace.user, target)
    receipt = workspace.archive.send(workspace.user, exported.path)
    assert abs(receipt.until - now() - timedelta(days=30)) < timedelta(hours=1)
    stored = {"Bucket": target.bucket, "Key": receipt.key, "VersionId": receipt.version}
    with pytest.raises(ClientError, match="AccessDenied"):
        client.delete_object(**stored)
    with pytest.raises(ClientError):
        sooner = {"Mode": "COMPLIANCE", "RetainUntilDate": now() + timedelta(days=1)}
        client.put_object_retention(**stored, Retention=sooner)
    data = client.get_object(**stored)["Body"].read()
    [record] = workspace.audit_log.records(step="archive_send")
    assert record.signature and record.details["sha256"] == hashlib.sha256(data).hexdigest()
    ZipFile(io.BytesIO(data)).extractall(tmp_path / "fetched")
    assert verify_bundle(tmp_path / "fetched", None, None).ok


def test_a_bucket_without_lock_a_missing_one_and_a_wrong_key_are_refused(workspace):
    target, _ = new_bucket(locked=False)
    with pytest.raises(RefusedError, match="no Object Lock"):
        workspace.archive.configure(workspace.user, target)
    with pytest.raises(ArchiveError, match="no bucket"):
        workspace.archive.configure(workspace.user, replace(target, bucket="absent"))
    with pytest.raises(ArchiveError, match="refused"):
        workspace.archive.configure(workspace.user, replace(target, secret_key="wrong"))
    assert workspace.archive.target(workspace.user) is None


@pytest.mark.parametrize(
    ("lock", "cause"),
    [(("GOVERNANCE", 2999), "not lock"), (("COMPLIANCE", 2001), "not lock"), (("COMPLIANCE", 2999), "differs")],
)
def test_a_weaker_lock_or_other_bytes_are_not_recorded_as_archived(workspace, exported, serve, lock, cause):
    workspace.archive.configure(workspace.user, serve(lock).target)
    with pytest.raises(ArchiveError, match=cause):
        workspace.archive.send(workspace.user, exported.path)
    assert workspace.audit_log.records(step="archive_send") == []


def test_a_disclosing_bundle_never_leaves(office, serve, tmp_path):
    workspace, server = office.workspace, serve()
    workspace.archive.configure(office.admin, server.target)
    case = office.draft("What is the deposit rate?").id
    options = {"case": case, "disclose": ("case", case), "reason": "Inspection"}
    exported = export_bundle(workspace, office.admin, tmp_path / "bundle", **options)
    assert workspace.archive.follow(office.admin, exported) is None
    with pytest.raises(RefusedError, match="never archived"):
        workspace.archive.send(office.admin, exported.path)
    assert server.asked == ["GET"]
    assert "<h3>Reveals" in (exported.path / "data/report.html").read_text()


def test_a_changed_or_foreign_bundle_never_leaves(workspace, exported, make_office, serve, tmp_path):
    server, other = serve(), make_office(None).workspace
    workspace.archive.configure(workspace.user, server.target)
    other.checkpoints.rotate(other.user)
    foreign = export_bundle(other, other.user, tmp_path / "foreign")
    with pytest.raises(RefusedError, match="not signed by this workspace"):
        workspace.archive.send(workspace.user, foreign.path)
    (exported.path / "data/letter.txt").write_text("Dear Ann")
    with pytest.raises(AuditError):
        workspace.archive.send(workspace.user, exported.path)
    assert server.asked == ["GET"]


def test_the_environment_cannot_redirect_it(workspace, serve, monkeypatch):
    server, decoy = serve(), serve()
    for name in ("AWS_ENDPOINT_URL_S3", "AWS_EC2_METADATA_SERVICE_ENDPOINT", "http_proxy"):
        monkeypatch.setenv(name, decoy.target.endpoint)
    for name, value in {"AWS_DEFAULTS_MODE": "auto", "AWS_PROFILE": "absent", "no_proxy": ""}.items():
        monkeypatch.setenv(name, value)
    workspace.archive.configure(workspace.user, server.target)
    assert (server.asked, decoy.asked) == (["GET"], [])


def test_only_an_admin_sets_it_and_the_secret_is_never_shown(make_office, serve):
    office, target = make_office(None), serve().target
    archive = office.workspace.archive
    with pytest.raises(RefusedError):
        archive.configure(office.approver, target)
    saved = archive.configure(office.admin, replace(target, endpoint=f" {target.endpoint.upper()}/ "))
    assert saved == archive.target(office.admin) == replace(target, secret_key="")
    assert b"hush" not in office.workspace.audit_log.records(step="archive_set")[0].line()
    with pytest.raises(RefusedError):
        archive.turn_off(office.approver)
    archive.turn_off(office.admin)
    assert archive.target(office.admin) is None


def test_bad_settings_are_refused_before_any_connection(workspace, serve, monkeypatch):
    good = serve().target
    monkeypatch.setattr("engine.proof.archive.connect", lambda _: pytest.fail("it connected"))
    bad = {
        "endpoint": ["", "127.0.0.1", "http://127.0.0.1:99999", f"{good.endpoint}/audit", "http://a:b@127.0.0.1"],
        "bucket": ["", "Архив", "a/b/c"],
        "access_key": ["", "ключ"],
        "secret_key": [" "],
        "days": [0, 36_501],
        "region": ["", "a/b"],
        "ca_file": ["absent.pem"],
    }
    for name, values in bad.items():
        for value in values:
            with pytest.raises(InputError):
                workspace.archive.configure(workspace.user, replace(good, **{name: value}))


def test_a_silent_server_and_a_missing_extra_say_what_to_do(workspace, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        target = Target(f"http://127.0.0.1:{closed.getsockname()[1]}", "audit", "access", "secret", 1)
        with pytest.raises(ArchiveError, match="does not answer"):
            workspace.archive.configure(workspace.user, target)
        monkeypatch.setitem(sys.modules, "boto3", None)
        with pytest.raises(RefusedError, match="pip install"):
            workspace.archive.configure(workspace.user, target)
