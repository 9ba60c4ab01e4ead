"""Colours and charts, for the window and for paper alike."""
