"""A circuit breaker, so that a failing model does not cost every waiting case a full timeout."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from models.errors import BreakerOpenError


@dataclass
class Breaker:
    limit: int = 3
    cool_down_s: float = 60
    clock: Callable[[], float] = time.monotonic
    _faults: int = 0
    _last_fault: float = 0

    def check(self) -> None:
        """After the cool-down one call gets through; if that fails too, the breaker opens again."""
        remaining = self._last_fault + self.cool_down_s - self.clock()
        if self._faults >= self.limit and remaining > 0:
            raise BreakerOpenError(
                "The model failed several times running, so it is paused for {seconds} more seconds.",
                seconds=math.ceil(remaining),
            )

    def failed(self) -> None:
        self._faults, self._last_fault = self._faults + 1, self.clock()

    def succeeded(self) -> None:
        self._faults = 0
