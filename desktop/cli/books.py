"""The `books` group. The modules beside it add its commands."""

import click

from desktop.cli import books_close, books_files, books_questions, books_review


@click.group()
def books() -> None:
    """Import, review, question and close the books."""


for module in (books_files, books_questions, books_close, books_review):
    for command in module.COMMANDS:
        books.add_command(command)

COMMANDS = (books,)
