"""The screen on which the knowledge base is edited and published."""
