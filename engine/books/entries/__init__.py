"""What a bookkeeper enters by hand, and how the journal is read."""
