"""The audit log: records, their chain and its verification."""
