"""The only module that calls llama.cpp. It takes a while to import, so the others import it when they load."""

import ctypes
import hashlib
import os
import weakref
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import llama_cpp as llama
import numpy as np
from numpy.typing import NDArray

from models.errors import ModelFaultError

_WORK, _SPARE = 0, 1  # llama.cpp's sequences: the prompt, and one through which a part of it is saved or restored


@llama.llama_log_callback
def _discard_log(level: int, text: bytes, user_data: ctypes.c_void_p) -> None:
    """llama.cpp's log can quote a prompt, and would spoil `--json` output."""


llama.llama_log_set(_discard_log, ctypes.c_void_p(0))
llama.llama_backend_init()


def device() -> str:
    return "gpu" if llama.llama_supports_gpu_offload() else "cpu"


@cache
def build() -> str:
    """The version and the processor features compiled in: builds that differ in these may round differently."""
    return f"{llama.__version__}+{hashlib.sha256(llama.llama_print_system_info()).hexdigest()[:12]}"


def _threads() -> int:
    chosen = os.environ.get("COUNTERSIGN_THREADS", "")
    if chosen.isdecimal() and int(chosen) > 0:
        return int(chosen)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # Above four, half are usually hyper-threads or efficiency cores, and every step waits for the slowest thread.
    return min(cores, max(4, cores // 2), 8)


def _require(succeeded: object, step: str) -> None:
    if not succeeded:
        raise ModelFaultError(
            "The model failed in llama.cpp ({step}). Close other programs to free memory, and try again.", step=step
        )


class Runtime:
    """One loaded model with its context. Not thread-safe: its owner holds a lock."""

    def __init__(self, path: Path, *, context_tokens: int, batch_tokens: int, encoder: bool) -> None:
        weights = llama.llama_model_default_params()
        weights.n_gpu_layers = 0 if encoder else -1
        # Mapped, the weights would count twice once repacked, and could change on disk after they were hashed.
        weights.load_mode = llama.LLAMA_LOAD_MODE_NONE
        self._model = llama.llama_model_load_from_file(os.fspath(path).encode(), weights)
        _require(self._model, "load")
        weakref.finalize(self, llama.llama_model_free, self._model).atexit = False

        options = llama.llama_context_default_params()
        options.n_ctx = context_tokens
        options.n_batch = options.n_ubatch = batch_tokens
        options.n_threads = options.n_threads_batch = _threads()
        options.n_seq_max, options.kv_unified = (1 if encoder else 2), True
        # With flash attention, logits depend on how the prompt was split.
        options.flash_attn_type = llama.LLAMA_FLASH_ATTN_TYPE_DISABLED
        options.embeddings = encoder
        options.pooling_type = llama.LLAMA_POOLING_TYPE_NONE
        self._context = llama.llama_init_from_model(self._model, options)
        _require(self._context, "context")
        weakref.finalize(self, llama.llama_free, self._context).atexit = False

        self.vocabulary = llama.llama_model_get_vocab(self._model)
        self._memory = llama.llama_get_memory(self._context)

    def metadata(self, key: str) -> str | None:
        size = llama.llama_model_meta_val_str(self._model, key.encode(), None, 0)
        if size < 0:
            return None
        buffer = ctypes.create_string_buffer(size + 1)
        llama.llama_model_meta_val_str(self._model, key.encode(), buffer, size + 1)
        return buffer.value.decode()

    def encode(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        """An encoder's vector for each token."""
        array = (llama.llama_token * len(tokens))(*tokens)
        _require(llama.llama_encode(self._context, llama.llama_batch_get_one(array, len(tokens))) == 0, "encode")
        shape = len(tokens), llama.llama_model_n_embd(self._model)
        return np.ctypeslib.as_array(llama.llama_get_embeddings(self._context), shape).copy()

    def tokenise(self, text: str, *, special: bool = False) -> list[int]:
        data = text.encode(errors="replace")
        tokens = (llama.llama_token * (len(data) + 1))()
        count = llama.llama_tokenize(self.vocabulary, data, len(data), tokens, len(tokens), False, special)
        _require(count >= 0, "tokenise")
        return tokens[:count]

    def decode(self, tokens: Sequence[int]) -> None:
        """Evaluate one batch after the tokens that the context holds."""
        array = (llama.llama_token * len(tokens))(*tokens)
        _require(llama.llama_decode(self._context, llama.llama_batch_get_one(array, len(tokens))) == 0, "decode")

    def logits(self) -> NDArray[np.float32]:
        shape = (llama.llama_vocab_n_tokens(self.vocabulary),)
        return np.ctypeslib.as_array(llama.llama_get_logits_ith(self._context, -1), shape).copy()

    def keep(self, count: int) -> None:
        """Forget all but the first `count` tokens."""
        _require(llama.llama_memory_seq_rm(self._memory, _WORK, count, -1), "trim")

    def save(self, start: int) -> "ctypes.Array[ctypes.c_uint8]":
        """The state of the tokens from `start` on, without those before them."""
        llama.llama_memory_seq_cp(self._memory, _WORK, _SPARE, start, -1)
        state = (ctypes.c_uint8 * llama.llama_state_seq_get_size(self._context, _SPARE))()
        written = llama.llama_state_seq_get_data(self._context, state, len(state), _SPARE)
        llama.llama_memory_seq_rm(self._memory, _SPARE, -1, -1)
        _require(written, "save")
        return state

    def restore(self, state: "ctypes.Array[ctypes.c_uint8]") -> None:
        """Append a saved state. The context must hold exactly the tokens that came before it."""
        _require(llama.llama_state_seq_set_data(self._context, state, len(state), _SPARE), "restore")
        llama.llama_memory_seq_cp(self._memory, _SPARE, _WORK, -1, -1)
        llama.llama_memory_seq_rm(self._memory, _SPARE, -1, -1)
