"""Customers: finding a person, their consents and their data."""
