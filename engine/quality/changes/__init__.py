"""The one way to a new model, knowledge base or policy: a trial, then a growing share of cases, and a way back."""
