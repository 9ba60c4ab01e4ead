"""The Payments screen."""
