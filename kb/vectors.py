"""The vectors of a knowledge base's texts, each computed once and then kept."""

import hashlib
from collections.abc import Callable, MutableMapping, Sequence

import numpy as np
from numpy.typing import NDArray

from models.encoder import Encoder

Memo = MutableMapping[str, bytes]
Floats = NDArray[np.float32]
_STORED = "<f2"


def kept_vectors(encoder: Encoder, texts: Sequence[str], memo: Memo, step: Callable[[], None]) -> Floats:
    """A new vector is read back from its stored form too, so an index is the same with or without a memo."""
    stored = []
    for text in texts:
        key = f"vector/{encoder.sha256[:16]}/{hashlib.sha256(text.encode()).hexdigest()[:32]}"
        vector = memo.get(key)
        if vector is None:
            vector = memo[key] = encoder.embed([text])[0].astype(_STORED).tobytes()
        stored.append(vector)
        step()
    return np.frombuffer(b"".join(stored), _STORED).reshape(len(texts), -1).astype(np.float32)
