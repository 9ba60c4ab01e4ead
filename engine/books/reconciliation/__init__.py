"""The books beside the bank's own balances."""
