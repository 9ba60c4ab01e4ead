"""Pages and files to print or keep."""
