"""The models that this process has loaded. They belong to the machine, not to a workspace."""

from functools import lru_cache, partial

from engine.language.judge import judge_of
from engine.language.personal_data import Detector
from engine.language.signs import SignReader
from engine.medical import Assessor
from models.cache import ModelCache
from models.catalogue import CATALOGUE
from models.gateway import Gateway


class Runtime:
    def __init__(self, cache: ModelCache | None = None) -> None:
        self.cache = cache or ModelCache()
        self.detector = Detector(self.cache)
        self.assessor = Assessor(self.cache)
        self.signs = SignReader(self.cache)
        self.judge = judge_of
        self.gateway = lru_cache(2)(partial(Gateway, self.cache))

    def missing(self, drafting_model: str) -> list[str]:
        return [name for name in needed_models(drafting_model) if not self.cache.has(name)]


def needed_models(drafting_model: str) -> list[str]:
    return [*(name for name, spec in CATALOGUE.items() if spec.role != "draft"), drafting_model]
