"""Turn a publisher's safetensors into one GGUF file, with the same bytes on every machine.

Only element-wise NumPy arithmetic touches the weights, and no date, path or library version is written.
"""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind
from numpy.typing import NDArray

from models.catalogue import ModelSpec

Config = dict[str, Any]
_ROWS_AT_ONCE = 4096
_STORED = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
# By the publisher's model type: llama.cpp's name for it, and for its way of splitting text.
_ARCHITECTURES = {"llama": "llama", "smollm3": "smollm3", "bert": "bert", "xlm-roberta": "bert"}
_PRE_TOKENISERS = {"llama": "smollm", "smollm3": "llama-bpe"}


@dataclass(frozen=True)
class _Tensor:
    path: Path
    offset: int
    dtype: str
    shape: tuple[int, ...]

    def read(self) -> NDArray[np.float32]:
        # NumPy has no bfloat16, so the safetensors package cannot read these. It is the top half of a float32.
        stored = _STORED[self.dtype]
        data = np.fromfile(self.path, stored, math.prod(self.shape), offset=self.offset).reshape(self.shape)
        if self.dtype == "BF16":
            return np.left_shift(data, 16, dtype=np.uint32).view(np.float32)
        return data.astype(np.float32, copy=False)


def convert(spec: ModelSpec, folder: Path, target: Path, progress: Callable[[int, int], None]) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    architecture = _ARCHITECTURES[config["model_type"]]
    shards = (folder / source.name for source in spec.sources if source.name.endswith(".safetensors"))
    tensors = {name: tensor for shard in shards for name, tensor in _list_tensors(shard).items()}
    if config["model_type"] == "xlm-roberta":
        _count_positions_from_zero(tensors, config)
    writer = gguf.GGUFWriter(target, architecture)
    writer.add_name(spec.name)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    if spec.role == "draft":
        _describe_llama(writer, config, folder)
    else:
        _describe_bert(writer, config, folder, spec, tensors)

    weights = _rename(tensors, architecture, config["num_hidden_layers"])
    try:
        for name, tensor in weights.items():
            kind = _kind(name, tensor, spec)
            block, block_bytes = gguf.GGML_QUANT_SIZES[kind]
            size = math.prod(tensor.shape) // block * block_bytes
            writer.add_tensor_info(name, tensor.shape, np.dtype(np.float32), size, raw_dtype=kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, (name, tensor) in enumerate(weights.items(), 1):
            data = tensor.read()
            if spec.role == "draft" and name.endswith(("attn_q.weight", "attn_k.weight")):
                data = _interleave_rotary_halves(data, config["hidden_size"] // config["num_attention_heads"])
            writer.write_tensor_data(_quantise(data, _kind(name, tensor, spec)))
            progress(done, len(weights))
    finally:
        writer.close()


def _list_tensors(path: Path) -> dict[str, _Tensor]:
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        start = file.tell()
    header.pop("__metadata__", None)
    return {
        name.removeprefix("bert."): _Tensor(path, start + item["data_offsets"][0], item["dtype"], tuple(item["shape"]))
        for name, item in header.items()
    }


def _count_positions_from_zero(tensors: dict[str, _Tensor], config: Config) -> None:
    """RoBERTa is BERT, except that its first position is the one after the padding token's number."""
    name, unused = "embeddings.position_embeddings.weight", config["pad_token_id"] + 1
    table = tensors[name]
    rows, width = table.shape
    skipped = unused * width * np.dtype(_STORED[table.dtype]).itemsize
    tensors[name] = replace(table, offset=table.offset + skipped, shape=(rows - unused, width))
    config["max_position_embeddings"] -= unused


def _rename(tensors: dict[str, _Tensor], architecture: str, layers: int) -> dict[str, _Tensor]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[architecture.upper()], layers)
    renamed = {}
    for name, tensor in tensors.items():
        if not name.startswith(("pooler.", "classifier.", "embeddings.position_ids")):
            layer, _, part = name.rpartition(".")
            renamed[f"{names[layer]}.{part}"] = tensor
    return dict(sorted(renamed.items()))


def _kind(name: str, tensor: _Tensor, spec: ModelSpec) -> Kind:
    if len(tensor.shape) == 1 or name.startswith(("position_embd", "token_types")):
        return Kind.F32
    # The embeddings double as the output layer, where 4 bits cost the most accuracy.
    return Kind.Q8_0 if name.startswith("token_embd") else Kind[str(spec.quantisation)]


def _quantise(data: NDArray[np.float32], kind: Kind) -> NDArray[Any]:
    slices = (data[row : row + _ROWS_AT_ONCE] for row in range(0, len(data), _ROWS_AT_ONCE))
    return np.concatenate([gguf.quantize(rows, kind) for rows in slices])


def _interleave_rotary_halves(data: NDArray[np.float32], head_size: int) -> NDArray[np.float32]:
    """The publisher pairs row i of a head with row i + half; llama.cpp pairs neighbours."""
    return data.reshape(-1, 2, head_size // 2, data.shape[1]).swapaxes(1, 2).reshape(data.shape)


def _describe_llama(writer: gguf.GGUFWriter, config: Config, folder: Path) -> None:
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])

    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    # Every added token is a control token, `<think>` too, so that a customer's text can never spell one.
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    vocabulary = tokenizer["model"]["vocab"] | special
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENISERS[config["model_type"]])
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _describe_bert(
    writer: gguf.GGUFWriter, config: Config, folder: Path, spec: ModelSpec, tensors: dict[str, _Tensor]
) -> None:
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_token_type_count(config["type_vocab_size"])
    # llama.cpp's tokeniser gives no offsets, so the publisher's own travels in the file, under the same pin.
    writer.add_tokenizer_model("none")
    for source in spec.sources:
        if source.name in ("tokenizer.json", "tokenizer_config.json", "vocab.txt"):
            writer.add_string(f"countersign.{source.name}", (folder / source.name).read_bytes().decode())
    if "classifier.weight" in tensors:
        classifier = {
            "labels": [config["id2label"][str(index)] for index in range(len(config["id2label"]))],
            "weight": tensors["classifier.weight"].read().tolist(),
            "bias": tensors["classifier.bias"].read().tolist(),
        }
        writer.add_string("countersign.classifier", json.dumps(classifier))
