"""Text that stays text in a spreadsheet."""

import re


def inert(cell: str) -> str:
    """No formula starts here, even in a spreadsheet that splits the cell at the other separator."""
    return re.sub(r"(^|[,;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])", r"\1'", cell)
