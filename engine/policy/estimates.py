"""The approved sentences in which a tool's figures stand."""

import re
from typing import Self

from pydantic import model_validator

from engine.base import Value

SLOT = re.compile(r"\{(\w+)\}")
# Those that a sentence must have, so that it says what was calculated, and those that it may have.
SLOTS = {
    "deposit_interest": ({"amount", "term", "interest"}, {"rate", "total"}),
    "loan_payment": ({"amount", "term", "payment"}, {"rate", "total"}),
    "price_list": ({"items", "total"}, set()),
}


def no_figures(text: str) -> str:
    if re.search(r"\d", text):
        raise ValueError("approved wording may hold no digits; figures belong in the knowledge base")
    return text


class Estimates(Value):
    """A tool with no sentence is switched off."""

    deposit_interest: str | None = None
    loan_payment: str | None = None
    price_list: str | None = None

    @model_validator(mode="after")
    def _fit(self) -> Self:
        for tool, (needed, optional) in SLOTS.items():
            if (text := getattr(self, tool)) is None:
                continue
            words = SLOT.sub("X", text)
            if not needed <= set(SLOT.findall(text)) <= needed | optional or set(words) & set("{}"):
                also = f", may hold {sorted(optional)}" if optional else ""
                raise ValueError(f"{tool} must hold the slots {sorted(needed)}{also}, and no others")
            no_figures(words)
            # An edit keeps or loses a sentence whole, so the figures cannot be parted from their caveat.
            if not re.fullmatch(r"[^\sa-zа-яё.!?…][^.!?…\n]*\.", words):
                raise ValueError(f"{tool} must be one sentence that ends with a full stop")
        return self
