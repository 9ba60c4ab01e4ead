def original(redaction):
    """The text as it was typed, put together again from what a redaction keeps."""
    pieces, done = [], 0
    for start, end, typed in redaction.replaced:
        pieces += [redaction.text[done:start], typed]
        done = end
    return "".join(pieces) + redaction.text[done:]
