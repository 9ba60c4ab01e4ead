"""Payments that pay no invoice or bill: where people have booked their like, and the rules that they have made."""
