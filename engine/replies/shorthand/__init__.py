"""A whole reply from a few words that staff jot down."""
