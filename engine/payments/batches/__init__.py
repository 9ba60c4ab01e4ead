"""Postings reach the ledger in batches, each under a second signature."""
