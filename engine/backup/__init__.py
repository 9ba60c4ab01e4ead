"""Making and expiring backups."""
