"""The drafting model as a reader: two narrow questions, and how code weighs its answers."""
