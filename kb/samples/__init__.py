"""Knowledge bases of an invented bank and clinic, to try the product on and to start from."""

from pathlib import Path

from kb.content.base import KnowledgeBase, from_files
from kb.content.llms_txt import INDEX
from kb.errors import KbError

SAMPLES = ("bank-en", "bank-ru", "clinic-en", "clinic-ru")


def load_sample(name: str) -> KnowledgeBase:
    if name not in SAMPLES:
        raise KbError("There is no sample {name}. Choose one of: {samples}.", name=name, samples=", ".join(SAMPLES))
    folder = Path(__file__).parent / name
    pages = [folder / INDEX, *folder.glob("pages/*.md")]
    return from_files({page.relative_to(folder).as_posix(): page.read_text("utf-8") for page in pages})
