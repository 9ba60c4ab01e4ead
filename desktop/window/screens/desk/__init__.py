"""The desk: messages and their replies."""
