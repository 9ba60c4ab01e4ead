"""Runs a command beside a throwaway SeaweedFS on loopback: with_s3.py PATH_TO_WEED COMMAND..."""

import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

HOST = "127.0.0.1"
PORTS = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
START_SECONDS = 120


def free_ports() -> dict[str, int]:
    with ExitStack() as held:
        return {name: held.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for name in PORTS}


def start(weed: str, folder: Path, ports: dict[str, int], secret: str) -> subprocess.Popen[bytes]:
    keys = [{"accessKey": "tests", "secretKey": secret}]
    identity = {"name": "tests", "credentials": keys, "actions": ["Admin", "Read", "Write", "List"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    options = ports | {
        "ip": HOST,
        "ip.bind": HOST,
        "dir": folder,
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 16,
        "volume.max": 100,
        "volume.minFreeSpace": 0,
        "filer.localSocket": folder / "filer.sock",
        "s3.localSocket": folder / "s3.sock",
        "s3.ip.bind": HOST,
        "s3.port.iceberg": 0,
        "s3.config": folder / "s3.json",
    }
    command = [weed, "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
    with (folder / "log").open("wb") as log:
        return subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)


def listens(server: subprocess.Popen[bytes], port: int) -> bool:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection((HOST, port), 1):
            return True
        time.sleep(0.2)
    return False


def main(weed: str, *command: str) -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the server is stopped then too
    ports, secret = free_ports(), secrets.token_hex(16)
    with tempfile.TemporaryDirectory() as folder:
        server = start(str(Path(weed).resolve()), Path(folder), ports, secret)
        try:
            if not listens(server, ports["s3.port"]):
                sys.exit("SeaweedFS did not start:\n" + Path(folder, "log").read_text()[-3000:])
            where = {"COUNTERSIGN_TEST_S3_PORT": str(ports["s3.port"]), "COUNTERSIGN_TEST_S3_SECRET": secret}
            return subprocess.call(command, env=os.environ | where)
        finally:
            server.kill()
            server.wait()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
