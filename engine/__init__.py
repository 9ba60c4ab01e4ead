"""Every decision, and no Qt."""
