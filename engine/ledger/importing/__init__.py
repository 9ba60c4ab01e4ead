"""Other books on their way in: readers that know a format, and one booking that knows the ledger."""
