import errno
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import gguf
import numpy as np
import pytest

from models.cache import ModelCache
from models.catalogue import CATALOGUE, Source
from models.encoder import Encoder
from models.errors import AlteredModelError, CancelledError, MissingModelError, ModelError


def contents(cache):
    return sorted(path.name for path in cache.root.glob("*") if path.suffix != ".lock")


def flip_last_byte(path):
    data = path.read_bytes()
    path.write_bytes(data[:-1] + bytes([data[-1] ^ 1]))


def test_pull_downloads_converts_and_checks_with_progress(tiny, hub, empty_cache, capfd):
    steps = []
    empty_cache.pull("tiny", lambda *step: steps.append(step))
    assert empty_cache.checked_path("tiny").read_bytes() == tiny.converted.read_bytes()
    assert contents(empty_cache) == ["tiny.gguf"]
    last = {stage: done / total for stage, done, total in steps}
    assert list(last.items()) == [("download", 1), ("convert", 1), ("check", 1)]
    assert capfd.readouterr() == ("", "")


def test_pull_asks_only_for_the_files_and_sends_no_token(tiny, hub, empty_cache, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    empty_cache.pull("tiny")
    assert [request.path.rpartition("/")[2] for request in hub.downloads] == [s.name for s in tiny.spec.sources]
    assert not any("Authorization" in request.headers for request in hub.downloads)


def test_pulls_at_once_download_once(tiny, hub, empty_cache):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: ModelCache(empty_cache.root).pull("tiny"), range(3)))
    assert len(hub.downloads) == len(tiny.spec.sources)
    assert contents(empty_cache) == ["tiny.gguf"]


def test_a_publishers_gguf_is_installed_as_it_is(tiny, hub, empty_cache):
    source = Source("ready.gguf", tiny.spec.size, tiny.spec.sha256)
    CATALOGUE["tiny"] = replace(tiny.spec, sources=(source,), quantisation=None)
    hub.files["main", "ready.gguf"] = tiny.converted.read_bytes()
    assert empty_cache.pull("tiny").read_bytes() == tiny.converted.read_bytes()


def test_the_pinned_revision_serves_when_the_publisher_has_moved_on(tiny, hub, empty_cache):
    hub.files["main", "config.json"] = b"{}"
    empty_cache.pull("tiny")
    assert empty_cache.checked_path("tiny")


def test_an_altered_download_is_refused(tiny, hub, empty_cache):
    for revision in ("main", tiny.spec.revision):
        hub.files[revision, "model.safetensors"] = hub.files[revision, "model.safetensors"][::-1]
    with pytest.raises(AlteredModelError, match=r"model\.safetensors"):
        empty_cache.pull("tiny")
    assert contents(empty_cache) == []


def test_a_conversion_that_misses_its_pin_is_refused(tiny, empty_cache):
    CATALOGUE["tiny"] = replace(tiny.spec, sha256="0" * 64)
    with pytest.raises(AlteredModelError, match="not installed"):
        empty_cache.add(tiny.folder)
    assert contents(empty_cache) == []


def test_a_failed_download_says_what_to_do(hub, empty_cache):
    hub.files.clear()
    with pytest.raises(ModelError, match=r"Could not download config\.json.*models add"):
        empty_cache.pull("tiny")
    assert contents(empty_cache) == []


def test_progress_can_cancel_a_pull(hub, empty_cache):
    def cancel(stage, done, total):
        raise CancelledError("The draft was cancelled.")

    with pytest.raises(CancelledError):
        empty_cache.pull("tiny", cancel)
    assert contents(empty_cache) == []


def test_a_full_disk_is_refused_before_downloading(hub, empty_cache, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10))
    with pytest.raises(ModelError, match="too full"):
        empty_cache.pull("tiny")
    assert (hub.downloads, contents(empty_cache)) == ([], [])


def test_a_disk_that_fills_midway_leaves_nothing(hub, empty_cache, monkeypatch):
    def fill(*args):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(gguf.GGUFWriter, "write_tensor_data", fill)
    with pytest.raises(ModelError, match="No space left"):
        empty_cache.pull("tiny")
    assert contents(empty_cache) == []


def test_what_a_killed_pull_left_is_cleared(hub, empty_cache):
    (empty_cache.root / ".tiny.partial").mkdir(parents=True)
    (empty_cache.root / ".tiny.partial" / "config.json").write_text("{")
    empty_cache.pull("tiny")
    assert contents(empty_cache) == ["tiny.gguf"]


def test_a_missing_model_names_the_command(tiny, empty_cache):
    assert not empty_cache.has("tiny")
    with pytest.raises(MissingModelError, match="countersign models pull"):
        Encoder(empty_cache, "tiny").embed(["card"])


def test_one_changed_bit_refuses_the_load_and_pull_repairs_it(hub, empty_cache):
    flip_last_byte(empty_cache.pull("tiny"))
    encoder = Encoder(empty_cache, "tiny")
    with pytest.raises(AlteredModelError, match="altered"):
        encoder.embed(["card"])
    empty_cache.pull("tiny")
    assert encoder.embed(["card"]).shape == (1, 32)


@pytest.mark.parametrize("given", ["converted.gguf", "publisher", "publisher/model.safetensors", "."])
def test_add_recognises_a_model_by_its_hash(tiny, hub, empty_cache, tmp_path, given):
    assert empty_cache.add(tmp_path / given) == [tiny.spec]
    assert empty_cache.checked_path("tiny").read_bytes() == tiny.converted.read_bytes()
    assert hub.downloads == []


def test_add_takes_another_machines_cache_or_its_own(tiny, empty_cache, tmp_path):
    other = ModelCache(tmp_path / "other")
    other.add(tiny.converted)
    assert empty_cache.add(other.root) == empty_cache.add(empty_cache.root) == [tiny.spec]


def test_add_names_what_is_wrong(tiny, empty_cache, tmp_path):
    with pytest.raises(ModelError, match="no file or folder"):
        empty_cache.add(tmp_path / "nowhere")
    flip_last_byte(tiny.converted)
    with pytest.raises(ModelError, match="no model from the catalogue"):
        empty_cache.add(tiny.converted)
    with pytest.raises(AlteredModelError, match="Copy it again"):
        empty_cache.add(tiny.converted.rename(tmp_path / "tiny.gguf"))
    (tiny.folder / "vocab.txt").unlink()
    with pytest.raises(AlteredModelError, match=r"vocab\.txt is missing"):
        empty_cache.add(tiny.folder)
    assert contents(empty_cache) == []


def test_an_unknown_name_lists_the_known_ones(empty_cache):
    with pytest.raises(ModelError, match="smollm2-135m"):
        empty_cache.pull("../other")


def test_the_environment_moves_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_MODELS", str(tmp_path))
    assert ModelCache().path("bert-ner").parent == tmp_path


def test_conversion_gives_the_same_bytes_on_every_machine(tiny):
    assert tiny.spec.sha256 == "e2384da466b7adf42c8c7adb790529523c69088cdbeea143b13d5d14224553ac"


@pytest.mark.parametrize("change", [{"text_prefix": "query: "}, {"pooling": "first"}])
def test_a_further_encoder_needs_only_a_catalogue_entry(tiny, empty_cache, change):
    empty_cache.add(tiny.folder)
    plain = Encoder(empty_cache, "tiny").embed(["card rate"])
    CATALOGUE["tiny"] = replace(tiny.spec, **change)
    changed = Encoder(empty_cache, "tiny").embed(["card rate"])
    assert np.linalg.norm(changed) == pytest.approx(1)
    assert not np.array_equal(plain, changed)
