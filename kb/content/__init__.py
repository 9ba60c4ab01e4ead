"""What a knowledge base holds: its index, pages and entries."""
