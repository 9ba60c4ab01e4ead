"""The way to Books from the side bar. The screen loads when it is first opened."""

from desktop.window.session import Screen, Session


def screen(session: Session) -> Screen:
    from desktop.window.screens.books.screen import BooksScreen

    return BooksScreen(session)
