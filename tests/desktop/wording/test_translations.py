import ast
from collections import Counter
from datetime import date
from functools import cache
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from desktop.wording.catalog import set_language
from desktop.wording.i18n import tr, translate_message
from engine.base.errors import InputError
from engine.base.money import money
from engine.base.notes import Note
from tests import ROOT

MARKERS = {"tr", "N_", "Note", "Notice", "Doubt", "naming", "counted", "located", "table.question", "self.question"}


def is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def called(function):
    """A function's name, or `table.question` and the like."""
    is_question = getattr(function, "attr", "") == "question"
    return ast.unparse(function) if is_question else getattr(function, "id", "")


@cache
def source():
    """The templates with their places, and every string."""
    templates, written = [], set()
    for package in ("desktop", "engine", "kb", "models", "audit"):
        for path in (ROOT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                name = called(node.func) if isinstance(node, ast.Call) else ""
                if is_text(node):
                    written.add(node.value)
                elif (
                    (name in MARKERS or (name.endswith("Error") and name not in __builtins__))
                    and node.args
                    and is_text(node.args[0])
                ):
                    forms = tuple(each.value for each in node.args[:2] if is_text(each))
                    context = next((each.value.value for each in node.keywords if each.arg == "context"), None)
                    templates.append((f"{path.relative_to(ROOT)}:{node.lineno}", (context, forms)))
    return templates, written


@cache
def russian():
    messages = []
    for page in (ROOT / "desktop/wording/locale/ru").glob("*.po"):
        with page.open("rb") as file:
            messages += [each for each in read_po(file, abort_invalid=True) if each.id]
    return [((each.context, forms_of(each.id)), forms_of(each.string)) for each in messages]


def forms_of(text):
    return (text,) if isinstance(text, str) else tuple(text)


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.fixture
def in_russian():
    set_language("ru")
    yield
    set_language("en")


def test_every_message_has_a_russian_text():
    known = {key for key, forms in russian() if all(forms)}
    assert [(place, key) for place, key in source()[0] if key not in known] == []


def test_no_text_is_translated_twice_or_in_vain():
    keys = Counter((context, forms[0]) for (context, forms), _ in russian())
    written = source()[1]
    assert [key for key, times in keys.items() if times > 1] == []
    assert [
        text for _, text in keys if text not in written and not text.startswith("“")
    ] == []  # roles are quoted by code


def test_translations_keep_their_fields():
    assert [key for key, forms in russian() for each in forms if fields(each) != fields(key[1][-1])] == []


def test_a_plural_has_three_forms_and_a_count():
    plurals = [(english, forms) for (_, english), forms in russian() if len(english) > 1]
    assert [english for english, forms in plurals if len(forms) != 3 or "count" not in fields(english[1])] == []


def test_values_are_not_read_as_templates():
    set_language("en")
    assert tr("{cause}", cause=InputError("No {name}", name="{x}")) == "No {x}"


def test_days_and_money_stay_local_after_json(in_russian):
    note = Note("{day} {sum} {cause}", day=date(2026, 3, 4), sum=money(123450, "EUR"), cause=Note("Cancel"))
    crossed = Note.model_validate_json(note.model_dump_json())
    assert translate_message(crossed) == "04.03.2026 1\xa0234,50\xa0EUR Отмена"
    assert str(crossed) == "2026-03-04 1234.50 EUR Cancel"
