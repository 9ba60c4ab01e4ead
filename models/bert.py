"""What the search encoder and the name tagger share: a BERT model with its publisher's tokeniser."""

import json
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import BertWordPieceTokenizer, Encoding, Tokenizer

from models.cache import ModelCache
from models.catalogue import ModelSpec


class Bert:
    def __init__(self, cache: ModelCache, spec: ModelSpec) -> None:
        path = cache.checked_path(spec.name)
        from models.runtime import Runtime

        size = spec.context_tokens
        self._runtime = Runtime(path, context_tokens=size, batch_tokens=size, encoder=True)
        self._tokenizer = self._read_tokenizer()
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # a pasted [SEP] is only text
        *self._opening, self._closing = self._tokenizer.encode(spec.text_prefix.strip()).ids
        self.window = size - len(self._opening) - 1

    def attachment(self, name: str) -> str:
        """A file that conversion put inside the model, or "" if it has none."""
        return self._runtime.metadata(f"countersign.{name}") or ""

    def tokenise(self, text: str) -> Encoding:
        # A lone surrogate becomes one "?", so offsets still fit the text as given.
        return self._tokenizer.encode(text.encode(errors="replace").decode(), add_special_tokens=False)

    def run(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        """A vector for each token of one window, and for the markers around it."""
        return self._runtime.encode([*self._opening, *tokens, self._closing])

    def _read_tokenizer(self) -> Tokenizer:
        if whole := self.attachment("tokenizer.json"):
            return Tokenizer.from_str(whole)
        pieces = self.attachment("vocab.txt").removesuffix("\n").split("\n")
        lowercase = json.loads(self.attachment("tokenizer_config.json"))["do_lower_case"]
        built = BertWordPieceTokenizer({piece: index for index, piece in enumerate(pieces)}, lowercase=lowercase)
        return Tokenizer.from_str(built.to_str())
