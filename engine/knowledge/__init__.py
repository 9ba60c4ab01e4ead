"""The workspace's knowledge bases."""
