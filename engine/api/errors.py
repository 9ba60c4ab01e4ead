"""How an error crosses: a stable code, a note for the person, and the fields that its class declares."""

from functools import cache
from typing import Any, get_type_hints

from pydantic import TypeAdapter

from audit.errors import AuditError
from engine.admin.restore.service import NoTombstonesError
from engine.base import (
    ConflictError,
    EngineError,
    InputError,
    Note,
    RefusedError,
    SignInError,
    StorageError,
    Value,
    is_ours,
)
from engine.core.jobs import cause_of
from engine.formats.tables.coverage import QuestionError
from engine.ledger.importing.parsed_books import NoCurrencyError, UnknownKindError
from engine.store.files import disk_errors
from kb.errors import KbError
from models.errors import AlteredModelError, CancelledError, MissingModelError, ModelError

# Programs rely on these codes: add one, and never rename one. A class that is not here crosses as its base.
CODES: dict[str, type[Exception]] = {
    "failed": EngineError,
    "input": InputError,
    "table_question": QuestionError,
    "currency_missing": NoCurrencyError,
    "kind_unknown": UnknownKindError,
    "refused": RefusedError,
    "conflict": ConflictError,
    "tombstones_missing": NoTombstonesError,
    "sign_in": SignInError,
    "storage": StorageError,
    "knowledge_base": KbError,
    "audit": AuditError,
    "model": ModelError,
    "model_missing": MissingModelError,
    "model_altered": AlteredModelError,
    "cancelled": CancelledError,
}


class Failure(Value):
    code: str
    note: Note
    fields: dict[str, Any] = {}  # noqa: RUF012 - pydantic copies defaults

    @classmethod
    def of(cls, error: Exception) -> "Failure":
        if not is_ours(error):
            return cls(code="failed", note=cause_of(error))
        code = next(code for base in type(error).__mro__ for code, kind in CODES.items() if kind is base)
        fields = {
            name: kind.dump_python(vars(error)[name], mode="json")
            for name, kind in _fields(code).items()
            if name in vars(error)
        }
        return cls(code=code, note=Note.of(error), fields=fields)

    def error(self) -> Exception:
        error, kinds = CODES[self.code](self.note.template, **self.note.values), _fields(self.code)
        vars(error).update({name: kinds[name].validate_python(value) for name, value in self.fields.items()})
        return error


@cache
def _fields(code: str) -> dict[str, TypeAdapter[Any]]:
    return {name: TypeAdapter(hint) for name, hint in get_type_hints(CODES[code]).items()}
