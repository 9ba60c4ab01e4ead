"""The folder in which signed replies wait to be collected."""
