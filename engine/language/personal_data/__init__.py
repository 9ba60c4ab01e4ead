"""Finds personal data in English, Russian and mixed text, in any letter case, with no network."""

from __future__ import annotations

import importlib
import socket
import threading
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.language.personal_data.analyzer import Analyzer
    from engine.language.personal_data.tokens import Span
    from models.cache import ModelCache


class Detector:
    """Cheap to make: Presidio and the name models load on first use. Threads take turns."""

    def __init__(self, cache: ModelCache) -> None:
        self._cache = cache
        self._lock = threading.Lock()
        self._analyzer: Analyzer | None = None

    def load(self) -> None:
        """Load both languages now. Without this, `find` loads only what its text needs."""
        with self._lock:
            self._loaded().load()

    def find(
        self, text: str, patterns: Mapping[str, str] = MappingProxyType({}), never_hide: Sequence[str] = ()
    ) -> list[Span]:
        """Sorted spans that do not overlap.

        `patterns` maps the organisation's own kinds to regular expressions, and `never_hide` lists its own terms.
        """
        with self._lock:
            return self._loaded().find(text, patterns, never_hide)

    def _loaded(self) -> Analyzer:
        if self._analyzer is None:
            _import_urllib3_without_a_socket()
            from engine.language.personal_data.analyzer import Analyzer  # Presidio takes seconds to import

            self._analyzer = Analyzer(self._cache)
        return self._analyzer


def _import_urllib3_without_a_socket() -> None:
    """Presidio imports spaCy, and that urllib3, which would bind a socket to see whether IPv6 works."""
    supported, socket.has_ipv6 = socket.has_ipv6, False
    try:
        importlib.import_module("urllib3")
    finally:
        socket.has_ipv6 = supported
