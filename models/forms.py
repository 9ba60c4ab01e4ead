"""The shape of an answer."""

from collections.abc import Mapping
from typing import Any


def form(properties: Mapping[str, Any]) -> dict[str, Any]:
    """The JSON Schema of an object with exactly these properties."""
    return {"type": "object", "properties": {**properties}, "required": [*properties], "additionalProperties": False}
