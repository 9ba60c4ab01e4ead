"""Replies that lie in the outbox, waiting to be collected."""

from engine.replies.context import Context


class Outbox:
    def __init__(self, context: Context) -> None:
        self.context = context
