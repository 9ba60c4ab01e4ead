"""A package for each place in the navigation. None imports another."""
