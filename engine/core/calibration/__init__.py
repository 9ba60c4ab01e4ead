"""Thresholds from labelled history, for replies and payments alike."""
