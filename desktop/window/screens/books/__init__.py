"""Books: the brief, the findings, the statements and the close."""
