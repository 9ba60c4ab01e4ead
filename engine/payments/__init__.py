"""Bank statements, and their matching to invoices."""
