"""Personal data: detection, tokens and the people it is about."""
