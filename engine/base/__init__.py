"""What every other part of the engine stands on."""

from engine.base.errors import ConflictError, EngineError, InputError, RefusedError, SignInError, StorageError
from engine.base.notes import N_, Day, Moment, Money, Month, Note, is_ours, parts_of
from engine.base.person import DRAFTERS, OVERSIGHT, RELEASERS, STAFF, Person, Role, only_keeps_books
from engine.base.values import Value, now, today
