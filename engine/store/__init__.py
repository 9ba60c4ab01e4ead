"""The workspace's encrypted database and its files."""

from engine.store.database import Store
