"""The Journal tab of Books, its editors, and an account's ledger."""
