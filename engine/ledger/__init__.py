"""The double-entry ledger, its invoices and statements, and other books in and out."""
