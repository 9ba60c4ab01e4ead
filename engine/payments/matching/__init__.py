"""Which invoices a payment settles, and why. Nothing here reads or writes the workspace."""

VERSION = "1"  # raise it with any change that moves a score: thresholds measured before then go stale
