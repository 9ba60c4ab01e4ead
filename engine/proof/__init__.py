"""Proving the log to others: its key, checkpoints and bundles."""
