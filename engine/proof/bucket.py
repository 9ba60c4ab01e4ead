"""One S3 bucket with Object Lock. The only code that uses boto3, which is an extra."""

import base64
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import IO, Any

from engine.base import EngineError, RefusedError

CHUNK = 1 << 20


class ArchiveError(EngineError):
    """The archive cannot be reached, or did not do what it was asked."""


@dataclass(frozen=True)
class Target:
    endpoint: str
    bucket: str
    access_key: str
    secret_key: str = field(repr=False)
    days: int
    region: str = "us-east-1"  # what on-premises servers answer to unless told otherwise
    ca_file: str = ""


class Bucket:
    def __init__(self, target: Target, client: Any) -> None:
        self._name, self._client = target.bucket, client

    def require_lock(self) -> None:
        try:
            found = self._client.get_object_lock_configuration(Bucket=self._name).get("ObjectLockConfiguration", {})
        except self._client.exceptions.ClientError as error:
            if _code(error) not in ("ObjectLockConfigurationNotFoundError", "NotImplemented"):
                raise
            found = {}
        if found.get("ObjectLockEnabled") != "Enabled":
            raise RefusedError(
                "Bucket {bucket} has no Object Lock, so bundles in it could be deleted. Create a bucket with it.",
                bucket=self._name,
            )

    def put(self, key: str, file: IO[bytes], until: datetime) -> tuple[str, str]:
        """The version and SHA-256, once the server has shown that it holds these bytes under the lock."""
        md5, sha256 = hashlib.md5(usedforsecurity=False), hashlib.sha256()  # Object Lock demands Content-MD5
        file.seek(0)
        while chunk := file.read(CHUNK):
            md5.update(chunk)
            sha256.update(chunk)
        file.seek(0)
        version = self._client.put_object(
            Bucket=self._name,
            Key=key,
            Body=file,
            ContentType="application/zip",
            ContentMD5=base64.b64encode(md5.digest()).decode(),
            ObjectLockMode="COMPLIANCE",
            ObjectLockRetainUntilDate=until,
        ).get("VersionId")
        stored = {"Bucket": self._name, "Key": key, "VersionId": version}
        lock = self._client.get_object_retention(**stored).get("Retention", {}) if version else {}
        if lock.get("Mode") != "COMPLIANCE" or "RetainUntilDate" not in lock or lock["RetainUntilDate"] < until:
            raise ArchiveError("The archive took the bundle but did not lock it. Check the server's Object Lock.")
        echo = hashlib.sha256()
        for chunk in self._client.get_object(**stored)["Body"].iter_chunks(CHUNK):
            echo.update(chunk)
        if echo.digest() != sha256.digest():
            raise ArchiveError("The archive's copy differs from the bundle. Check the server, and send it again.")
        return version, sha256.hexdigest()


@contextmanager
def connect(target: Target) -> Iterator[Bucket]:
    client = _client(target)
    from botocore.exceptions import BotoCoreError, ClientError, SSLError

    try:
        yield Bucket(target, client)
    except ClientError as error:
        if _code(error) == "NoSuchBucket":
            raise ArchiveError("The archive has no bucket {bucket}. Check its name.", bucket=target.bucket) from None
        raise ArchiveError(
            "The archive refused ({code}). Check its address, the keys, their rights and this computer's clock.",
            code=_code(error),
        ) from None
    except SSLError:
        raise ArchiveError("The archive's certificate is not trusted. Name the file of its authority.") from None
    except BotoCoreError:
        raise ArchiveError(
            "The archive at {endpoint} does not answer. Check the address and the network.", endpoint=target.endpoint
        ) from None
    finally:
        client.close()


def _client(target: Target) -> Any:
    """Takes no address, key, profile or proxy from the environment, so it can talk to `endpoint` alone."""
    try:
        import boto3
        from botocore.config import Config
        from botocore.session import Session
    except ImportError:
        raise RefusedError('The archive needs an extra. Install it with: pip install ".[archive]"') from None
    fixed = {"profile": None, "config_file": os.devnull, "credentials_file": os.devnull, "csm_enabled": False}
    core = Session({name: (None, None, value, None) for name, value in fixed.items()})
    config = Config(
        defaults_mode="legacy",  # "auto" would ask a metadata address for the region
        proxies={},
        s3={"addressing_style": "path"},
        use_fips_endpoint=False,
        use_dualstack_endpoint=False,
        connect_timeout=5,
        read_timeout=60,
        retries={"mode": "standard", "total_max_attempts": 2},
        request_checksum_calculation="when_required",  # many on-premises servers lack the newer checksums
        response_checksum_validation="when_required",
    )
    return boto3.Session(botocore_session=core).client(
        "s3",
        endpoint_url=target.endpoint,
        region_name=target.region,
        aws_access_key_id=target.access_key,
        aws_secret_access_key=target.secret_key,
        verify=target.ca_file or True,
        config=config,
    )


def _code(error: Any) -> str:
    return str(error.response.get("Error", {}).get("Code"))[:64]
