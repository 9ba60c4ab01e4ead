"""From a customer's message to a signed reply."""
