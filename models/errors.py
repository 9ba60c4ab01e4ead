"""What can go wrong with a model. A message is an English template that the desktop translates, then fills."""


class ModelError(Exception):
    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template.format(**values))
        self.template, self.values = template, values


class MissingModelError(ModelError):
    """The model is not in the cache."""


class AlteredModelError(ModelError):
    """A file does not match its pinned SHA-256."""


class ModelFaultError(ModelError):
    """The model gave no usable answer, so a person must take over."""


class PromptTooLongError(ModelFaultError):
    """The request does not fit the model's context. It is never cut to fit."""


class TokenBudgetError(ModelFaultError):
    """The answer was not complete within the request's tokens."""


class GrammarError(ModelFaultError):
    """The request's schema cannot be made into a grammar."""


class ModelTimeoutError(ModelFaultError):
    """The answer was not complete within the request's time."""


class BreakerOpenError(ModelFaultError):
    """The model failed several times running and is being left alone for a while."""


class CancelledError(ModelError):
    """The caller no longer wants the answer."""
