"""The Merkle tree of RFC 6962. Leaves count from 0, so record `seq` is leaf `seq - 1`."""

from collections.abc import Callable, Sequence
from hashlib import sha256

EMPTY = sha256().digest()
Subtree = Callable[[int, int], bytes]  # the hash of the leaves from `start` up to but not including `end`


def leaf_hash(line: bytes) -> bytes:
    return sha256(b"\0" + line).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def split(start: int, end: int) -> int:
    """Where the right child begins: the left one holds the largest power of two that leaves it something."""
    return start + (1 << (end - start - 1).bit_length() - 1)


class Frontier:
    """The root of a stream of leaves, in memory that grows with the logarithm of their number."""

    def __init__(self) -> None:
        self.size = 0
        self._peaks: list[bytes] = []

    def add(self, leaf: bytes) -> None:
        self.size = size = self.size + 1
        while not size & 1:
            leaf, size = node_hash(self._peaks.pop(), leaf), size >> 1
        self._peaks.append(leaf)

    def root(self) -> bytes:
        root = self._peaks[-1] if self._peaks else EMPTY
        for peak in reversed(self._peaks[:-1]):
            root = node_hash(peak, root)
        return root


def inclusion_proof(subtree: Subtree, index: int, size: int) -> list[bytes]:
    return [subtree(*sibling) for sibling in _descend(index + 1, size, to_leaf=True)[1]]


def consistency_proof(subtree: Subtree, old: int, size: int) -> list[bytes]:
    start, siblings = _descend(old, size, to_leaf=False)
    return [subtree(*part) for part in ([(start, old)] if start else []) + siblings]


def proves_inclusion(leaf: bytes, index: int, size: int, proof: Sequence[bytes], root: bytes) -> bool:
    if not 0 <= index < size or any(len(each) != len(EMPTY) for each in (leaf, *proof)):
        return False
    siblings = _descend(index + 1, size, to_leaf=True)[1]
    if len(siblings) != len(proof):
        return False
    for (start, _), other in zip(siblings, proof, strict=True):
        leaf = node_hash(other, leaf) if start < index else node_hash(leaf, other)
    return leaf == root


def proves_consistency(old: int, old_root: bytes, size: int, root: bytes, proof: Sequence[bytes]) -> bool:
    if not 0 < old <= size or any(len(each) != len(EMPTY) for each in proof):
        return False
    begins, siblings = _descend(old, size, to_leaf=False)
    hashes = list(proof) if begins else [old_root, *proof]
    if len(hashes) != len(siblings) + 1:
        return False
    before = after = hashes[0]
    for (start, _), other in zip(siblings, hashes[1:], strict=True):
        if start < old:
            before, after = node_hash(other, before), node_hash(other, after)
        else:
            after = node_hash(after, other)
    return (before, after) == (old_root, root)


def _descend(edge: int, size: int, *, to_leaf: bool) -> tuple[int, list[tuple[int, int]]]:
    """Walks to the largest subtree, or the leaf, that ends at `edge`. Gives its start, and its siblings upwards."""
    start, end, siblings = 0, size, []
    while end - start > 1 if to_leaf else end != edge:
        middle = split(start, end)
        if edge <= middle:
            siblings.append((middle, end))
            end = middle
        else:
            siblings.append((start, middle))
            start = middle
    return start, siblings[::-1]
