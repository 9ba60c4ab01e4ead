"""A note that is worded for a colleague ("tell him that…"), put to the customer. What code cannot tell, it refuses."""

from collections.abc import Collection

from engine.replies.addressing import english, russian
from engine.replies.addressing.common import Setting


def to_customer(note: str, language: str, message: str = "", risks: Collection[str] = ()) -> str:
    """The customer's `message` and the case's `risks` show who else a pronoun could mean."""
    deceased = "bereavement" in risks
    setting = Setting(message, about_another=deceased or "third_party" in risks, deceased=deceased)
    return {"en": english.addressed, "ru": russian.addressed}[language](note, setting)
