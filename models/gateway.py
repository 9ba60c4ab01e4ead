"""The one way to the drafting model: one request at a time, within its budgets, behind a circuit breaker."""

import threading
import time
from typing import TYPE_CHECKING

from models.breaker import Breaker
from models.cache import ModelCache
from models.catalogue import DEFAULT_DRAFT, find
from models.errors import (
    CancelledError,
    GrammarError,
    ModelError,
    ModelFaultError,
    ModelTimeoutError,
    PromptTooLongError,
    TokenBudgetError,
)
from models.request import Generation, Request

if TYPE_CHECKING:
    from models.decoder import Decoder

__all__ = ["Gateway", "Generation", "Request"]


class Gateway:
    """Loads its model on first use. Safe to share between threads."""

    def __init__(self, cache: ModelCache, name: str = DEFAULT_DRAFT, breaker: Breaker | None = None) -> None:
        self.spec = find(name, "draft")
        self._cache = cache
        self._breaker = breaker or Breaker()
        self._lock = threading.Lock()
        self._decoder: Decoder | None = None

    @property
    def fingerprint(self) -> dict[str, str]:
        """What must be the same for the same request to give the same bytes. Loads no model."""
        from models import runtime

        return {
            "model": self.spec.name,
            "sha256": self.spec.sha256,
            "llama_cpp": runtime.build(),
            "device": runtime.device(),
        }

    def load(self) -> None:
        """Check the model's hash and load it now, so that the first draft need not wait."""
        with self._lock:
            self._loaded()

    def generate(self, request: Request, cancel: threading.Event | None = None) -> Generation:
        """The timeout starts when the model is loaded and free."""
        while not self._lock.acquire(timeout=0.05):
            _stop_if_cancelled(cancel)
        try:
            _stop_if_cancelled(cancel)
            self._breaker.check()
            return self._attempt(request, cancel)
        finally:
            self._lock.release()

    def _attempt(self, request: Request, cancel: threading.Event | None) -> Generation:
        def interrupt() -> None:
            _stop_if_cancelled(cancel)
            if time.monotonic() >= deadline:
                raise ModelTimeoutError(
                    "The model did not finish within {seconds} seconds.", seconds=round(request.timeout_s)
                )

        try:
            decoder = self._loaded()
            deadline = time.monotonic() + request.timeout_s
            generation = decoder.generate(request, interrupt)
        except (PromptTooLongError, TokenBudgetError, GrammarError):
            # These follow from the request alone: three long messages must not stop everyone else's drafts.
            raise
        except ModelTimeoutError:
            self._breaker.failed()
            raise
        except ModelFaultError:
            self._breaker.failed()
            self._decoder = None  # llama.cpp's state is unknown now
            raise
        except ModelError:
            raise
        except Exception as error:
            self._breaker.failed()
            self._decoder = None
            # Not chained, because a library's message may quote the customer's text.
            raise ModelFaultError("The model stopped unexpectedly ({cause}).", cause=type(error).__name__) from None
        self._breaker.succeeded()
        return generation

    def _loaded(self) -> "Decoder":
        if self._decoder is None:
            path = self._cache.checked_path(self.spec.name)
            from models.decoder import Decoder  # Outlines and llama.cpp are slow to import

            self._decoder = Decoder(path, self.spec)
        return self._decoder


def _stop_if_cancelled(cancel: threading.Event | None) -> None:
    if cancel and cancel.is_set():
        raise CancelledError("The draft was cancelled.")
