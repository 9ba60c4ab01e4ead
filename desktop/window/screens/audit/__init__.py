"""What happened, why, and the proof of it."""
