import json
import re
import subprocess
import sys

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from audit.record import GENESIS, Record, line_hash
from audit.verify import verify
from tests import ROOT

ANNA, BORIS, RECOVERY, OTHER = (Ed25519PrivateKey.from_private_bytes(bytes([n]) * 32) for n in range(4))


def public(key):
    return key.public_key().public_bytes_raw().hex()


def extend(lines, actor, step, key=None, **fields):
    base = {"seq": len(lines) + 1, "prev": line_hash(lines[-1]) if lines else GENESIS, "tenant": "t", "verdict": "ok"}
    record = Record(**base | fields, time="2026-03-14T09:30:00.000Z", actor=actor, step=step)
    if key:
        record = record.model_copy(update={"signature": key.sign(record.signed_bytes()).hex()})
    return [*lines, record.line()]


@pytest.fixture
def log():
    keys = {"user": "Анна", "public_key": public(ANNA), "recovery_key": public(RECOVERY)}
    lines = extend([], "Анна", "user_add", ANNA, details=keys)
    lines = extend(lines, "Анна", "user_add", ANNA, details={"user": "boris", "public_key": public(BORIS)})
    lines = extend(lines, "Анна", "draft", case="c", details={"a": "\u2028", "b": 2})
    return extend(lines, "boris", "approve", BORIS, case="c", details={"signature": "0" * 128})


def fails(lines, at, words):
    report = verify(lines)
    assert (report.ok, report.first_bad, report.records) == (False, at, at - 1)
    assert words in str(report.problem)


def test_a_sound_log_passes_with_or_without_line_ends(log):
    report = verify(iter(log))
    assert (report.ok, report.records, report.head, report.problem) == (True, 4, line_hash(log[-1]), None)
    assert verify(line + b"\n" for line in log) == report


@pytest.mark.parametrize("name", Record.model_fields)
@pytest.mark.parametrize("seq", [3, 4])
def test_an_edit_of_any_field_is_caught(log, name, seq):
    edits = {"seq": 9, "format": 2, "reasons": ["x"], "time": "2026-03-15T09:30:00.000Z", "signature": "a" * 128}
    edits |= {"details": {"x": 1}, "fingerprints": {"x": "y"}, "texts": {"x": "y"}, "personal_data": {"x": 1}}
    log[seq - 1] = rfc8785.dumps(json.loads(log[seq - 1]) | {name: edits.get(name, "x")})
    assert verify(log).first_bad in (seq, 4)


@pytest.mark.parametrize("line", [b"", b"[]", b"{}", b"\xff\xfe", b"[" * 5000, b" " * 70_000], ids=range(6))
def test_1_a_malformed_line(log, line):
    fails([*log, line], 5, "cannot be read")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"seq":3', b'"seq": 3'),
        (b'"verdict":"ok"', b'"verdict":"no","verdict":"ok"'),
        (b'"b":2', b'"A":2'),
        (b'"texts":{},', b""),
        (b'"step"', b'"signature":null,"step"'),
    ],
)
def test_1_a_second_spelling(log, old, new):
    fails([*log[:2], log[2].replace(old, new)], 3, "standard form")


@pytest.mark.parametrize(("order", "at"), [([1, 2, 3], 1), ([0, 1, 3], 3), ([0, 1, 3, 2], 3), ([0, 1, 2, 2, 3], 4)])
def test_2_records_dropped_reordered_or_inserted(log, order, at):
    fails([log[n] for n in order], at, "removed, added or reordered")


def test_3_a_broken_link(log):
    fails(extend(log, "boris", "send", prev=GENESIS), 5, "does not follow")


def test_4_another_tenant(log):
    fails(extend(log, "boris", "send", tenant="u"), 5, "another workspace")


@pytest.mark.parametrize(
    ("actor", "step", "key", "user"),
    [
        ("Анна", "user_add", ANNA, "boris"),
        ("Анна", "user_add", None, "new"),
        ("new", "user_add", OTHER, "new"),
        ("Анна", "user_recover", ANNA, "boris"),
        ("recovery", "user_recover", RECOVERY, "new"),
    ],
)
def test_5_a_key_that_nobody_entitled_vouches_for(log, actor, step, key, user):
    fails(extend(log, actor, step, key, details={"user": user, "public_key": public(OTHER)}), 5, "sets a signing key")


def test_5_an_unusable_key(log):
    fails(extend(log, "Анна", "user_add", ANNA, details={"user": "new", "public_key": "00"}), 5, "no usable")


def test_6_a_signature_under_another_name(log):
    fails(extend(log, "boris", "approve", ANNA), 5, "does not match")
    fails(extend(log, "nobody", "approve", OTHER), 5, "not in the log")


def test_6_a_signature_pins_the_history_before_it(log):
    rewritten = extend(log[:2], "Анна", "draft", case="other")
    relinked = rfc8785.dumps(json.loads(log[3]) | {"prev": line_hash(rewritten[-1])})
    fails([*rewritten, relinked], 4, "does not match")


def test_recovery_retires_the_old_key_and_keeps_its_signatures(log):
    log = extend(log, "recovery", "user_recover", RECOVERY, details={"user": "boris", "public_key": public(OTHER)})
    assert verify(extend(log, "boris", "approve", OTHER)).ok
    fails(extend(log, "boris", "approve", BORIS), 6, "does not match")


def test_the_script_in_the_docs_checks_the_chain(log):
    page = (ROOT / "docs/reference/audit-log.md").read_text("utf-8")
    command = [sys.executable, "-I", "-S", "-c", re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]]
    sound = subprocess.run(command, input=b"\n".join(log) + b"\n", capture_output=True, check=True)
    assert sound.stdout.decode().split() == ["4", verify(log).head]
    edited = subprocess.run(command, input=b"\n".join(log).replace(b"draft", b"other"), capture_output=True)
    assert (edited.returncode, edited.stderr.strip()) == (1, b"broken at record 4")
