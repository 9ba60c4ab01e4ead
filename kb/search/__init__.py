"""Finding the entries that answer a message."""
