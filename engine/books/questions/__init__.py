"""The finance chief: the morning brief, and answers to questions about the books."""
