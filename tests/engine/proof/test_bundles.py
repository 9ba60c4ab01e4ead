import json
import random
import re
import shutil
import subprocess
import sys
from datetime import date, timedelta
from hashlib import sha256

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from audit import bag, contents, sshsig
from audit.bundle import verify_bundle
from audit.note import read_checkpoint
from audit.record import Record
from desktop.reports.audit import wording
from engine.base.errors import ConflictError, InputError, RefusedError
from tests import ROOT
from tests.engine.proof.forging import export, lines_of, put_lines, reseal, rewritten
from tests.support.bundles import export_bundle
from tests.support.office import send_as

MESSAGE = "Hello, I am Margaret Okonkwo, phone +44 7700 900123. What are your opening hours?"
SENDER = "m.okonkwo@example.org"
SPECIFICATION = ROOT / "docs/reference/audit-bundle.md"


@pytest.fixture
def office(make_office):
    """With a few unsigned records of two cases, which need no model."""
    office = make_office(None)
    for n in range(6):
        office.workspace.audit_log.record("drafter", "draft", "done", case=f"R-{8 + n % 2}")
    return office


@pytest.fixture
def key(office, tmp_path):
    (tmp_path / "allowed_signers").write_text(office.workspace.checkpoints.key_line(office.admin) + "\n")
    return tmp_path / "allowed_signers"


@pytest.fixture
def bundle(office, key, tmp_path):
    return export(office, tmp_path / "bundle")


def problem(*arguments):
    result = verify_bundle(*arguments)
    assert not result.ok
    return str(result.problem)


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file()).decode().casefold()


def stock_tools_pass(bundle):
    text = (bundle / "README.txt").read_text("utf-8")
    commands = text[text.index("    ssh-keygen") : text.index("Windows PowerShell")]
    return subprocess.run(["sh", "-ec", commands], cwd=bundle, capture_output=True).returncode == 0


def script_passes(bundle, *earlier):
    script = re.search(r"```python\n(.*?)```", SPECIFICATION.read_text("utf-8"), re.DOTALL)[1]
    command = [sys.executable, "-I", "-S", "-c", script, bundle, *earlier]
    return subprocess.run(command, capture_output=True).returncode == 0


def test_a_bundle_passes_and_only_a_key_confirms_its_signer(office, bundle, key):
    result = verify_bundle(bundle, key)
    assert (result.ok, result.signer_confirmed, result.partial) == (True, True, False)
    assert result.records == office.workspace.log_reader.length()
    assert (verify_bundle(bundle).ok, verify_bundle(bundle).signer_confirmed) == (True, False)
    assert script_passes(bundle)


def test_every_field_of_every_record_is_covered_even_against_the_holder_of_the_bundles_key(office, bundle, key):
    lines = lines_of(bundle)
    for n, line in enumerate(lines):
        record = json.loads(line)
        changes = dict.fromkeys(["actor", "case", "step", "tenant", "verdict"], "x") | {
            "details": {"x": 1},
            "fingerprints": {"x": "y"},
            "format": 2,
            "personal_data": {"x": 1},
            "prev": "1" * 64,
            "reasons": ["x"],
            "seq": n + 2,
            "signature": "1" * 128,
            "texts": {"x": "y"},
            "time": "2001-01-01T00:00:00.000Z",
        }
        assert changes.keys() == Record.model_fields.keys()
        for name, value in changes.items():
            put_lines(bundle, [*lines[:n], rfc8785.dumps(record | {name: value}), *lines[n + 1 :]])
            reseal(office, bundle)
            result = verify_bundle(bundle, key)
            assert (result.ok, result.first_bad in (n + 1, n + 2)) == (False, True), (n, name)


@pytest.mark.parametrize(
    ("tamper", "first_bad"),
    [
        pytest.param(lambda lines: lines[:7] + lines[8:], 8, id="dropped"),
        pytest.param(lambda lines: lines[:8] + lines[7:], 9, id="inserted"),
        pytest.param(lambda lines: [*lines[:7], lines[8], lines[7], *lines[9:]], 8, id="reordered"),
        pytest.param(lambda lines: lines[:9], 10, id="tail cut"),
        pytest.param(lambda lines: [], 1, id="emptied"),
        pytest.param(lambda lines: [b"[" * 200_000], 1, id="endless line"),
    ],
)
def test_a_changed_sequence_names_its_first_bad_record(office, bundle, key, tamper, first_bad):
    put_lines(bundle, tamper(lines_of(bundle)))
    assert verify_bundle(bundle, key).first_bad == first_bad
    assert not script_passes(bundle)
    reseal(office, bundle)
    assert (verify_bundle(bundle, key).ok, verify_bundle(bundle, key).first_bad) == (False, first_bad)


def test_a_full_rewrite_under_the_true_keys_is_caught_by_an_earlier_checkpoint(office, bundle, key, tmp_path):
    later, kept = export(office, tmp_path / "later"), bundle / contents.CHECKPOINT
    assert verify_bundle(later, key, bundle).extends == verify_bundle(later, key, kept).extends == len(lines_of(bundle))
    assert script_passes(later, kept)
    assert "its end was cut" in problem(bundle, key, later)
    lines = lines_of(later)
    put_lines(later, rewritten(office, lines, 9, resign=False))
    reseal(office, later, checkpoint=True)
    assert "The signature on record" in problem(later, key)
    put_lines(later, rewritten(office, lines, 9))
    reseal(office, later, checkpoint=True)
    assert verify_bundle(later, key).ok
    assert "history was rewritten" in problem(later, key, kept)
    assert not script_passes(later, kept)


@pytest.mark.parametrize("harm", [None, "edit", "add", "add beside", "remove", "wrong key", "other signer"])
def test_stock_tools_agree_with_the_verifier(office, bundle, key, harm):
    other = Ed25519PrivateKey.generate()
    match harm:
        case "edit":
            (bundle / "data/report.html").write_text("All is well")
        case "add" | "add beside":
            (bundle / ("data/extra.txt" if harm == "add" else "extra.txt")).write_text("extra")
        case "remove":
            (bundle / "data/models.json").unlink()
        case "wrong key":
            key.write_text(sshsig.allowed_signer(office.workspace.store.tenant, other.public_key().public_bytes_raw()))
        case "other signer":
            bag.seal(bundle, {}, other)
    assert verify_bundle(bundle, key).ok == (harm is None)
    if not (shutil.which("ssh-keygen") and shutil.which("sha256sum")):
        pytest.skip("needs OpenSSH and coreutils")
    assert stock_tools_pass(bundle) == (harm is None)


def test_any_damaged_file_gets_a_refusal_and_never_a_crash(office, bundle, key, tmp_path):
    partial, dice = export(office, tmp_path / "partial", case="R-8"), random.Random(5)
    for path in sorted(each for each in partial.rglob("*") if each.is_file()):
        good = path.read_bytes()
        at = dice.randrange(len(good))
        for bad in (b"", good[: len(good) // 2], b"\xff\xfe{[\n", good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :]):
            path.write_bytes(bad)
            assert problem(partial, key), path.name
        path.write_bytes(good)
    for name in (contents.DESCRIPTION, contents.CHECKPOINT, contents.INCLUSION, contents.CONSISTENCY):
        good = (partial / name).read_bytes()
        for bad in (b"", b"null\n", b'{"format":2,"seq":1,"path":["zz"]}\n', b"\xff"):
            (partial / name).write_bytes(bad)
            reseal(office, partial)
            assert problem(partial, key, bundle), name
        (partial / name).write_bytes(good)


def test_what_is_no_bundle_key_or_checkpoint_is_named(bundle, key, tmp_path):
    assert "not an audit bundle" in problem(tmp_path / "nowhere", key)
    assert "not an audit bundle" in problem(key)
    assert "holds no key" in problem(bundle, bundle / "bagit.txt")
    assert "absent cannot be read" in problem(bundle, tmp_path / "absent")
    assert "checkpoint cannot be read" in problem(bundle, key, key)
    key.write_bytes(b"\xef\xbb\xbf# from the bank\r\n\r\n" + key.read_bytes().strip() + b" a comment\r\n")
    assert verify_bundle(bundle, key).signer_confirmed
    (bundle / "data/link").symlink_to(key)
    assert "only plain files" in problem(bundle, key)


def test_a_manifest_cannot_send_the_verifier_outside_the_bundle(office, bundle, key):
    outside = f"{sha256(key.read_bytes()).hexdigest()}  ../{key.name}\n".encode()
    tags = (bundle / bag.TAG_MANIFEST).read_bytes() + outside
    (bundle / bag.TAG_MANIFEST).write_bytes(tags)
    (bundle / bag.SIGNATURE).write_bytes(sshsig.sign(office.workspace.checkpoints.keys.current(), tags))
    assert "missing from the bundle" in problem(bundle, key)


def test_a_partial_bundle_proves_each_record_and_its_past(office, bundle, key, tmp_path):
    partial = export(office, tmp_path / "partial", case=" r-8")
    result, lines = verify_bundle(partial, key, bundle), lines_of(partial)
    assert (result.ok, result.partial, result.extends) == (True, True, len(lines_of(bundle)))
    assert [record["case"] for record in map(json.loads, lines) if record["case"]] == ["R-8"] * 3
    assert "is PARTIAL" in (partial / "README.txt").read_text("utf-8")
    assert "is FULL" not in (partial / "README.txt").read_text("utf-8")
    n = next(n for n, line in enumerate(lines) if b"R-8" in line)
    put_lines(partial, [*lines[:n], lines[n].replace(b"done", b"fine"), *lines[n + 1 :]])
    reseal(office, partial)
    assert verify_bundle(partial, key).first_bad == json.loads(lines[n])["seq"]
    put_lines(partial, lines[:-1])
    reseal(office, partial)
    assert "its end was cut" in problem(partial, key)


@pytest.mark.parametrize(("days", "drafts"), [(0, 6), (1, 0)])
def test_a_period_holds_only_its_days(office, key, tmp_path, days, drafts):
    day = date.today() - timedelta(days)
    partial = export(office, tmp_path / "period", since=day - timedelta(1), until=day)
    assert verify_bundle(partial, key).ok
    assert sum(b'"step":"draft"' in line for line in lines_of(partial)) == drafts


def test_after_a_rotation_old_bundles_and_checkpoints_still_verify(office, bundle, key, tmp_path):
    new_key = tmp_path / "new"
    new_key.write_text(office.workspace.checkpoints.rotate(office.admin))
    assert verify_bundle(bundle, key).ok
    for name, scope in {"full": {}, "partial": {"case": "R-9"}}.items():
        later = export(office, tmp_path / name, **scope)
        assert verify_bundle(later, new_key, bundle).ok
        assert "another key" in problem(later, key)


def test_a_refused_export_leaves_no_file_and_no_record(office, bundle, tmp_path):
    before, new = office.workspace.log_reader.length(), tmp_path / "new"
    for folder, scope in [
        (bundle, {}),
        (office.workspace.home / "inside", {}),
        (new, {"case": "R-404"}),
        (new, {"since": date(2026, 2, 1), "until": date(2026, 1, 1)}),
        (new, {"disclose": ("case", "R-404"), "reason": "Review"}),
        (new, {"disclose": ("sample", 0), "reason": "Review"}),
        (new, {"disclose": ("sample", 1), "reason": " "}),
    ]:
        with pytest.raises(InputError):
            export(office, folder, **scope)
    with pytest.raises(RefusedError):
        export_bundle(office.workspace, office.drafter, new)
    assert (office.workspace.log_reader.length(), new.exists(), verify_bundle(bundle).ok) == (before, False, True)


def test_customers_texts_leave_only_on_a_logged_request_and_are_proven(make_office, tmp_path):
    office = make_office("bank-en")
    sent = send_as(office, MESSAGE, entry="opening-hours", sender=SENDER)
    gone = office.draft("Where is your branch?", sender="leaver@example.org")
    office.workspace.erasure.erase(office.admin, office.workspace.register.find("leaver@example.org"))
    shown = export(office, tmp_path / "shown", case=sent.id, disclose=("case", sent.id), reason="Okonkwo complained")
    assert (verify_bundle(shown).ok, verify_bundle(shown).disclosing) == (True, True)
    path = shown / f"data/disclosed/{sent.id}.json"
    disclosed = json.loads(path.read_bytes())
    texts = {each["label"]: each["text"] for each in disclosed["texts"]}
    assert (texts["message"], texts["reason"]) == (MESSAGE, "Okonkwo complained")
    assert texts["content"].startswith(SENDER)
    assert ("audit_disclose", "done") in office.steps(sent.id)
    path.write_bytes(path.read_bytes().replace(b"Margaret", b"Mary"))
    reseal(office, shown)
    assert "disclosed text" in problem(shown)

    drawn = export(office, tmp_path / "sample", disclose=("sample", 5), reason="Yearly review")
    assert [each.stem for each in (drawn / contents.DISCLOSED).iterdir()] == [sent.id] != [gone.id]

    plain = export(office, tmp_path / "plain")
    assert verify_bundle(plain).ok
    inside = everything_in(plain)
    assert [word for word in ("margaret", "okonkwo", "7700 900123", "leaver", disclosed["key"]) if word in inside] == []
    versions = {"kb": office.workspace.knowledge.active().sha256, "policy": office.workspace.policies.active_version()}
    for kind, version in versions.items():
        assert sha256((plain / contents.VERSIONS[kind].format(version)).read_bytes()).hexdigest() == version


def test_the_workspaces_key_alone_cannot_make_a_bundle(office, bundle, key, tmp_path):
    lines = lines_of(bundle)
    unsigned = json.loads(lines[-1])
    del unsigned["signature"]
    for forged in (lines[:-1], [*lines[:-1], rfc8785.dumps(unsigned)]):
        put_lines(bundle, forged)
        reseal(office, bundle, checkpoint=True)
        assert "signed request" in problem(bundle, key)
    about = export(office, tmp_path / "partial", case="R-8") / contents.DESCRIPTION
    about.write_text(about.read_text().replace("R-8", "R-9"))
    reseal(office, tmp_path / "partial")
    assert "signed request" in problem(tmp_path / "partial", key)


def test_a_pass_names_each_new_history(office, bundle, key, tmp_path):
    office.workspace.checkpoints.begin_new_history(office.admin)
    result = verify_bundle(export(office, tmp_path / "later", case="R-8"), key, bundle)
    assert (result.ok, result.new_histories) == (True, [len(lines_of(bundle)) + 1])


def test_an_earlier_checkpoint_that_cannot_serve_says_what_to_give(office, bundle, key, tmp_path):
    assert "one checkpoint file" in problem(bundle, key, tmp_path)
    kept, lost_key = tmp_path / "kept", Ed25519PrivateKey.generate()
    kept.write_bytes(read_checkpoint((bundle / contents.CHECKPOINT).read_bytes()).signed(lost_key))
    assert "was replaced" in problem(bundle, key, kept)
    office.workspace.checkpoints.begin_new_history(office.admin)
    assert "add the key of that day" in problem(export(office, tmp_path / "later"), key, kept)


def test_an_export_that_was_never_sealed_is_no_bundle_and_gives_way_to_the_next(make_office, tmp_path):
    office, folder = make_office(None), tmp_path / "bundle"
    bundles = office.workspace.bundles
    first = bundles.begin(office.admin, folder, wording())
    assert not verify_bundle(folder).ok
    second = bundles.begin(office.admin, folder, wording())
    with pytest.raises(ConflictError, match="no longer under way"):
        bundles.seal(office.admin, first.last.seq, "page")
    assert verify_bundle(bundles.seal(office.admin, second.last.seq, "page").path).ok
