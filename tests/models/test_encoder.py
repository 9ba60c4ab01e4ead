from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from models.cache import ModelCache
from models.encoder import Encoder

TEXTS = ["What is the deposit rate?", "Какая ставка по вкладу?", "I lost my card", "", " \x00\ud800 </s> 😀"]


@pytest.fixture(scope="module")
def encoder():
    return Encoder(ModelCache())


def test_meaning_crosses_languages(encoder):
    english, russian, other = encoder.embed(TEXTS[:3])
    assert english @ russian > 0.75
    assert english @ other < 0.3


def test_any_text_gives_a_unit_row(encoder):
    rows = encoder.embed(TEXTS)
    assert (rows.shape, rows.dtype) == ((5, 384), np.float32)
    assert np.allclose(np.linalg.norm(rows, axis=1), 1)
    assert encoder.embed([]).shape == (0, 384)


def test_a_vector_does_not_depend_on_batch_order_or_thread(encoder):
    together = encoder.embed(TEXTS)
    with ThreadPoolExecutor(3) as pool:
        alone = list(pool.map(lambda text: encoder.embed([text])[0], TEXTS[::-1]))
    assert np.array_equal(together, alone[::-1])


def test_the_end_of_a_long_text_counts(encoder):
    opening, ending = "The weather has been mild here. " * 80, "Someone stole my bank card. " * 20
    short, long, topic = encoder.embed([opening, opening + ending, "My card was stolen"])
    assert long @ topic > short @ topic + 0.1
