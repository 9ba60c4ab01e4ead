"""What a user can get wrong. Each error is made as a `Note` is."""

from engine.base.notes import Note


class EngineError(Exception):
    def __init__(self, text: str, plural: str = "", /, **values: object) -> None:
        note = Note(text, plural, **values)
        super().__init__(str(note))
        self.template, self.values = note.template, note.values


class InputError(EngineError):
    """A message, file or value cannot be used."""


class RefusedError(EngineError):
    """This person may not do this, or not now."""


class ConflictError(RefusedError):
    """The thing changed after the person last saw it."""


class SignInError(EngineError):
    """The name or password is wrong."""


class StorageError(EngineError):
    """The workspace cannot be read or written."""
