from functools import cache
from hashlib import sha256

from audit import merkle

LEAVES = [sha256(b"\0" + bytes([n])).digest() for n in range(20)]
OTHER = bytes(32)


@cache
def subtree(start, end):
    """Level by level, carrying an odd node up: another way to the same tree."""
    level = LEAVES[start:end]
    while len(level) > 1:
        pairs = [level[n : n + 2] for n in range(0, len(level), 2)]
        level = [sha256(b"\1" + b"".join(pair)).digest() if pair[1:] else pair[0] for pair in pairs]
    return level[0]


def spoiled(proof):
    yield [*proof, OTHER]
    for n in range(len(proof)):
        yield proof[:n] + proof[n + 1 :]
        yield [*proof[:n], OTHER, *proof[n + 1 :]]


def test_a_stream_gives_the_root_at_every_size():
    tree = merkle.Frontier()
    assert tree.root() == sha256(b"").digest()
    for size in range(1, 21):
        tree.add(merkle.leaf_hash(bytes([size - 1])))
        assert tree.root() == subtree(0, size)


def test_only_the_true_inclusion_proof_passes():
    for size in range(1, 21):
        for index, leaf in enumerate(LEAVES[:size]):
            proof, root = merkle.inclusion_proof(subtree, index, size), subtree(0, size)
            assert [n for n in range(-1, 22) if merkle.proves_inclusion(leaf, n, size, proof, root)] == [index]
            assert not any(merkle.proves_inclusion(leaf, index, size, bad, root) for bad in spoiled(proof))


def test_only_the_true_consistency_proof_passes():
    for size in range(1, 21):
        for old in range(1, size + 1):
            proof, before, root = merkle.consistency_proof(subtree, old, size), subtree(0, old), subtree(0, size)
            assert merkle.proves_consistency(old, before, size, root, proof)
            assert not merkle.proves_consistency(old, OTHER, size, root, proof)
            assert not any(merkle.proves_consistency(old, before, size, root, bad) for bad in spoiled(proof))
