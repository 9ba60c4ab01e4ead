"""How good the drafts are, and the controls that keep them so."""
