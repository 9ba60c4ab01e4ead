"""A payment as a bank states it. Amounts are in minor units."""

from datetime import date

from engine.base import Value


class Movement(Value):
    """One line of a bank statement."""

    id: str = ""  # the bank's, where the file has one
    date: date
    amount: int  # as booked on the account: money in is positive
    currency: str
    counterparty: str = ""
    reference: str = ""
    bank_account: str = ""  # the counterparty's
    tax_id: str = ""
    own_account: str = ""
    fee: int = 0  # what the statement says that the bank kept
    parts: tuple["Movement", ...] = ()  # the payments of a batch that was booked as one line; they add up to it
