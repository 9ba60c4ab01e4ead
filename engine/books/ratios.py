"""When a percentage tells a reader something."""

MOST_PERCENT = 300  # beyond it, the two sums say more
SMALL = 10  # a base is tiny when it is less than one part in so many of the business beside it


def is_sound(base: int, beside: int = 0, least: int = 0) -> bool:
    """Whether shares of this sum mean anything. `beside` is a measure of the business, such as its expenses."""
    return base > 0 and base >= least and base * SMALL >= beside


def is_readable(percent: float) -> bool:
    return abs(percent) <= MOST_PERCENT
