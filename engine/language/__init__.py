"""What a text holds: personal data, risks, and which language it is in."""
