"""What a user can get wrong. A message is an English template that the desktop translates, then fills."""


class EngineError(Exception):
    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template.format(**values))
        self.template, self.values = template, values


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
