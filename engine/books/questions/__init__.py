"""The books' assistant: the morning brief, and answers to questions about the books."""
