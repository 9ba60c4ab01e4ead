"""Whatever builds a workspace of its own, or needs none: set-up, restore and the doctor."""
