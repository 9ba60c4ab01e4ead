"""The SeaweedFS that .ci/with_s3.py starts on loopback."""

import os
import secrets

import pytest

from engine.proof.bucket import Target, _client


def new_bucket(locked=True):
    """Its settings, and a client of its owner."""
    if not (port := os.environ.get("COUNTERSIGN_TEST_S3_PORT")):
        pytest.skip("needs SeaweedFS: see docs/develop/testing.md")
    secret = os.environ["COUNTERSIGN_TEST_S3_SECRET"]
    target = Target(f"http://127.0.0.1:{port}", f"audit-{secrets.token_hex(4)}", "tests", secret, 30)
    client = _client(target)
    client.create_bucket(Bucket=target.bucket, ObjectLockEnabledForBucket=locked)
    return target, client
