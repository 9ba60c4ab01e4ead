"""How good the drafts are: golden sets, trials of changes, and editing the knowledge base."""
