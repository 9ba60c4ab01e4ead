"""Editing the knowledge base: the unpublished version, and the questions that had no answer."""
