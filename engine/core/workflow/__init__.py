"""State tables, their runner, approvals and effects that happen once."""
