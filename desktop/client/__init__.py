"""The way from the window and the command line to `engine.api`."""
