import os
import shutil

import pytest

from audit import log, merkle
from audit.errors import AuditError
from audit.note import read_checkpoint
from engine.base.errors import InputError, RefusedError
from engine.proof.tree import TILE, Tree
from tests.engine.proof.forging import replace_log, rewritten
from tests.support.office import PASSWORD
from tests.support.workspaces import unlock_workspace


@pytest.fixture
def office(make_office, tmp_path):
    office = make_office(None)
    office.workspace.checkpoints.set_folder(office.admin, tmp_path / "checkpoints")
    return office


def grow(office, size):
    with office.workspace.store.transaction():
        for _ in range(office.workspace.log_reader.length(), size):
            office.workspace.audit_log.record("drafter", "draft", "done")


def status(office):
    return office.workspace.checkpoints.status(office.admin)


def test_records_are_uncovered_until_a_checkpoint_which_closing_writes(office):
    covered = status(office).size
    grow(office, covered + 3)
    assert (status(office).uncovered, status(office).problem) == (3, None)
    unlock_workspace(office.workspace.home, "drafter", PASSWORD, office.workspace.runtime).close()
    assert (status(office).size, status(office).uncovered) == (covered + 4, 0)


def test_each_days_last_checkpoint_is_kept(office):
    (first,) = status(office).folder.glob("*.checkpoint")
    os.utime(first, (10**9, 10**9))
    for size in (30, 31):
        grow(office, size)
        last = office.workspace.checkpoints.write(office.drafter)
    assert sorted(first.parent.glob("*.checkpoint")) == [first, last]
    assert read_checkpoint(last.read_bytes()).size == 31


def test_the_stored_tree_gives_the_streams_root_and_proofs(office):
    grow(office, 3 * TILE + 5)
    store, stream = office.workspace.store, merkle.Frontier()
    for line in list(log.lines(store.db)):
        stream.add(merkle.leaf_hash(line))
        if stream.size % TILE in (0, 1, 5, TILE - 1):
            tree = Tree(store, stream.size)
            assert tree.root() == stream.root()
            proof = merkle.inclusion_proof(tree.subtree, 0, tree.size)
            assert merkle.proves_inclusion(tree.subtree(0, 1), 0, tree.size, proof, stream.root())
    assert store.db["audit_tree"].count == 4


@pytest.mark.parametrize("harm", ["cut", "emptied", "rewritten"])
def test_a_cut_or_rewritten_log_is_caught_at_start_and_never_signed_over(office, harm):
    workspace = office.workspace
    grow(office, 2 * TILE)  # so that stored hashes could stand for every record
    kept = workspace.checkpoints.write(office.admin)
    Tree(workspace.store, 2 * TILE + 1).root()
    lines = list(log.lines(workspace.store.db))
    replace_log(workspace, {"cut": lines[:-1], "emptied": [], "rewritten": rewritten(office, lines, 20)}[harm])
    assert workspace.audit_log.verify().ok  # the chain alone shows nothing
    assert status(office).problem
    assert not workspace.log_reader.verify(office.admin).ok
    assert not workspace.log_reader.verify(office.admin, lambda done, total: None).ok
    grow(office, 2 * TILE + 2)
    workspace.checkpoints.keep_up()
    with pytest.raises(AuditError):
        workspace.checkpoints.set_folder(office.admin, kept.parent.with_name("elsewhere"))
    assert (list(kept.parent.glob("*.checkpoint")), bool(status(office).problem)) == ([kept], True)


def test_a_new_history_is_accepted_and_still_reported(office):
    checkpoints = office.workspace.checkpoints
    grow(office, 40)
    old = checkpoints.write(office.admin)
    replace_log(office.workspace, list(log.lines(office.workspace.store.db))[:30])
    checkpoints.begin_new_history(office.admin)
    new = checkpoints.write(office.admin)
    assert (status(office).problem, status(office).notice.values) == (None, {"seq": 31, "size": 40})
    assert read_checkpoint(new.read_bytes()).origin != read_checkpoint(old.read_bytes()).origin
    assert office.workspace.log_reader.verify(office.admin).ok


def test_a_lost_or_changed_checkpoint_is_reported_and_the_folder_can_be_chosen_again(office):
    (path,) = status(office).folder.glob("*.checkpoint")
    path.write_bytes(path.read_bytes().replace(b"=\n\n", b"=\nmore\n\n"))
    assert "was changed" in str(status(office).problem)
    path.unlink()
    assert "not to be found" in str(status(office).problem)
    shutil.rmtree(path.parent)
    office.workspace.checkpoints.keep_up()
    assert "not to be found" in str(office.workspace.log_reader.verify(office.admin).problem)
    office.workspace.checkpoints.set_folder(office.admin, path.parent)
    assert (status(office).problem, status(office).uncovered) == (None, 0)


def test_a_checkpoint_under_a_retired_key_still_counts(office):
    checkpoints, before = office.workspace.checkpoints, status(office).size
    checkpoints.keys.replace(office.admin)
    assert (status(office).problem, status(office).size) == (None, before)
    assert len(set(checkpoints.public_keys(office.admin))) == 2


def test_only_an_admin_changes_the_folder_the_key_or_the_history(office, tmp_path):
    checkpoints = office.workspace.checkpoints
    for act in (checkpoints.rotate, checkpoints.begin_new_history, lambda by: checkpoints.set_folder(by, tmp_path)):
        with pytest.raises(RefusedError):
            act(office.approver)
    with pytest.raises(InputError):
        checkpoints.set_folder(office.admin, office.workspace.home / "checkpoints")
