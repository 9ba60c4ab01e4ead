"""A customer's rights over every workflow: the access report, erasure and retention."""
