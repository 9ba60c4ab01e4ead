"""The daily review: code gathers facts, three specialists judge them, and findings are kept."""
