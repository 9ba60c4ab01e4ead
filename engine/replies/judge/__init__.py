"""The drafting model as a reader: three narrow questions, and how code weighs its answers."""
