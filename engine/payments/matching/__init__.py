"""Which invoices a payment settles, and why. Nothing here reads or writes the workspace."""
