import ast
from pathlib import Path
from string import Formatter

from desktop.i18n import russian, set_language, tr
from engine.errors import InputError

ROOT = Path(__file__).parents[2]


def is_message(name):
    ours = name.endswith("Error") and name not in __builtins__
    return ours or name in {"tr", "later", "Note", "Notice", "naming", "counted"}


def templates():
    for package in ("desktop", "engine", "kb", "models", "audit"):
        for path in (ROOT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                name = isinstance(node, ast.Call) and getattr(node.func, "id", "")
                if name and is_message(name) and node.args and isinstance(node.args[0], ast.Constant):
                    yield f"{path.relative_to(ROOT)}:{node.lineno}", node.args[0].value


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_every_message_has_a_russian_text():
    assert [(place, text) for place, text in templates() if text not in russian()] == []


def test_translations_keep_their_fields():
    assert [english for english, text in russian().items() if fields(english) != fields(text)] == []


def test_values_are_not_read_as_templates():
    set_language("en")
    assert tr("{cause}", cause=InputError("No {name}", name="{x}")) == "No {x}"
