"""What is made of the ledger: reviews, checks, answers, the close and its report."""
