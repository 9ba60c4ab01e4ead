"""The engine's values in words, for the window and the terminal alike."""
