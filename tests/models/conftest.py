import hashlib
import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import save_file

from models.cache import ModelCache
from models.catalogue import CATALOGUE, SEARCH, Source
from models.convert import convert

VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "card", "rate", "query", ":"]
WIDTH = 32


def pin(path):
    return {"size": path.stat().st_size, "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}


def write_tiny_bert(folder):
    layers = {"embeddings.LayerNorm": (WIDTH,)}
    for name in ("self.query", "self.key", "self.value", "output.dense"):
        layers[f"encoder.layer.0.attention.{name}"] = (WIDTH, WIDTH)
    for name in ("intermediate.dense", "output.dense"):
        layers[f"encoder.layer.0.{name}"] = (WIDTH, WIDTH)
    for name in ("attention.output.LayerNorm", "output.LayerNorm"):
        layers[f"encoder.layer.0.{name}"] = (WIDTH,)
    shapes = {f"{name}.weight": shape for name, shape in layers.items()} | {f"{name}.bias": (WIDTH,) for name in layers}
    for name, rows in (("word", len(VOCABULARY)), ("position", 128), ("token_type", 2)):
        shapes[f"embeddings.{name}_embeddings.weight"] = (rows, WIDTH)
    # Arithmetic, not a random generator, so that the weights are the same with any NumPy.
    weights = {
        name: ((np.arange(np.prod(shape)) * 37 + len(name)) % 101 / 101 - 0.5).astype(np.float32).reshape(shape)
        for name, shape in shapes.items()
    }
    save_file(weights, folder / "model.safetensors")
    config = {
        "model_type": "bert",
        "vocab_size": len(VOCABULARY),
        "max_position_embeddings": 128,
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "layer_norm_eps": 1e-12,
        "type_vocab_size": 2,
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": true}')
    (folder / "vocab.txt").write_text("\n".join(VOCABULARY) + "\n", newline="\n")


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """A publisher's folder with a very small encoder, and its entry in the catalogue."""
    folder, converted = tmp_path / "publisher", tmp_path / "converted.gguf"
    folder.mkdir()
    write_tiny_bert(folder)
    sources = tuple(Source(path.name, **pin(path)) for path in sorted(folder.iterdir()))
    spec = replace(CATALOGUE[SEARCH], name="tiny", repository="tests/tiny", sources=sources)
    convert(spec, folder, converted, lambda done, total: None)
    spec = replace(spec, **pin(converted))
    monkeypatch.setitem(CATALOGUE, "tiny", spec)
    return SimpleNamespace(spec=spec, folder=folder, converted=converted)


@pytest.fixture
def empty_cache(tmp_path):
    return ModelCache(tmp_path / "кэш моделей")


@pytest.fixture
def hub(tiny, monkeypatch):
    """A model hub on the loopback interface. `files` is keyed by revision and file name."""
    revisions = ("main", tiny.spec.revision)
    files = {(revision, path.name): path.read_bytes() for revision in revisions for path in tiny.folder.iterdir()}
    downloads = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            body = files.get(tuple(self.path.split("/")[-2:]))
            self.send_response(404 if body is None else 200)
            self.send_header("Content-Length", str(len(body or b"")))
            self.send_header("ETag", hashlib.sha256(body or b"").hexdigest())
            self.send_header("X-Repo-Commit", "0" * 40)
            self.end_headers()
            return body or b""

        def do_GET(self):
            downloads.append(SimpleNamespace(path=self.path, headers=self.headers))
            self.wfile.write(self.do_HEAD())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield SimpleNamespace(files=files, downloads=downloads)
        server.shutdown()
