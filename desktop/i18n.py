"""English is written in the code; Russian is looked up in `ru/*.yaml`, keyed by the English text."""

from functools import cache
from importlib.resources import files

import yaml

LANGUAGES = {"en": "English", "ru": "Русский"}
_language = "en"


def set_language(language: str) -> None:
    global _language
    _language = language


def current_language() -> str:
    return _language


@cache
def russian() -> dict[str, str]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    pages = sorted((files("desktop") / "ru").iterdir(), key=lambda page: page.name)
    return {k: v for page in pages for k, v in (yaml.load(page.read_text("utf-8"), loader) or {}).items()}


def tr(template: str, /, **values: object) -> str:
    """Translate, then fill. A value that is itself a message (an error's cause) is translated too."""
    text = russian().get(template, template) if _language == "ru" else template
    return text.format(**{name: say(value) for name, value in values.items()})


def say(value: object) -> object:
    """Errors and lint notes of every package carry an English `template` and its `values`."""
    template, values = getattr(value, "template", None), getattr(value, "values", None)
    return tr(template, **values) if isinstance(template, str) and isinstance(values, dict) else value


def percent(share: float) -> str:
    text = f"{100 * share:.1f}".removesuffix(".0") + "%"
    return text.replace(".", ",") if _language == "ru" else text


def later(template: str) -> str:
    """Marks text in a table for translation at the time it is shown."""
    return template
