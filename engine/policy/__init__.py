"""The office's rules, and changes that are under way."""
