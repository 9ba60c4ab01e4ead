"""The `books` group. The modules beside it add its commands."""

import click


@click.group()
def books() -> None:
    """Import, review, question and close the books."""


COMMANDS = (books,)
