"""Golden sets: messages with what must hold of their drafts, to try a change on before customers meet it."""
