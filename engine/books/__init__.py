"""The double-entry ledger, and what is computed from it."""
