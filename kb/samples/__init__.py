"""Knowledge bases of an invented bank and clinic, to try the product on and to start from."""

from pathlib import Path

from kb.base import KnowledgeBase, read_folder
from kb.errors import KbError

SAMPLES = ("bank-en", "bank-ru", "clinic-en", "clinic-ru")


def load_sample(name: str) -> KnowledgeBase:
    if name not in SAMPLES:
        raise KbError("There is no sample {name}. Choose one of: {samples}.", name=name, samples=", ".join(SAMPLES))
    return read_folder(Path(__file__).parent / name)
