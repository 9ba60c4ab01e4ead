"""Restoring a backup, with all that must stay done."""
