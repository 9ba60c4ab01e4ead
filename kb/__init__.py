"""Knowledge bases: llms.txt with its pages."""
