"""The screen of Payments loads when it is first opened."""

from desktop.window.session import Screen, Session


def screen(session: Session) -> Screen:
    from desktop.window.screens.payments.screen import PaymentsScreen

    return PaymentsScreen(session)
