"""The interface's language, and its gettext catalogue. English is written in the code, and the rest in `locale/`."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from io import BytesIO

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from engine.api import parts_of

LANGUAGES = {"en": "English", "ru": "Русский"}
_language = "en"
_chosen = ContextVar("language", default="")


def set_language(language: str) -> None:
    global _language
    _language = language


def current_language() -> str:
    return _chosen.get() or _language


@contextmanager
def in_language(language: str) -> Iterator[None]:
    """For a document whose reader is not the person at the desk."""
    token = _chosen.set(language)
    try:
        yield
    finally:
        _chosen.reset(token)


def translated(template: str, count: object = None) -> str:
    """Not yet filled. A count that is not a whole number, such as 2.5, takes the form for 2."""
    context, text, plural = parts_of(template)
    known = _translations(current_language())
    if plural:
        number = abs(count) if isinstance(count, int) else 2
        return known.npgettext(context, text, plural, number) if context else known.ngettext(text, plural, number)
    return known.pgettext(context, text) if context else text and known.gettext(text)


@cache
def _translations(language: str) -> NullTranslations:
    """Compiled as it loads, which is quick, so that no compiled copy can be stale."""
    if language == "en":
        return NullTranslations()
    catalog, compiled = Catalog(language, fuzzy=False), BytesIO()
    for page in (files(__package__) / "locale" / language).iterdir():
        for message in read_po(BytesIO(page.read_bytes())):
            if message.id:
                catalog[message.id] = message
    write_mo(compiled, catalog)
    return GNUTranslations(BytesIO(compiled.getvalue()))
