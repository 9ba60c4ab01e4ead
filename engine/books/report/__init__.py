"""The management report of a closed month."""
