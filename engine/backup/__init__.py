"""Backups, their restore, and the tombstones that keep a restore from undoing what must stay done."""
