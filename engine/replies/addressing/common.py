"""What holds in both languages: where an instruction's frame stood, and whom a pronoun means."""

import re
from dataclasses import dataclass
from typing import Literal

from engine.base import InputError

Role = Literal["subject", "object", "owner"]
_CONDITION = re.compile(r"(?:^|[.;!?\n])\s*(?:if|unless|when|once|если|когда|как только)\b[^.;!?\n]*$", re.IGNORECASE)


@dataclass(frozen=True)
class Setting:
    message: str = ""
    about_another: bool = False  # the case concerns somebody else's affairs
    deceased: bool = False

    def has_rival(self, role: Role, *, kin_fits: bool, kin_named: bool, past: bool) -> bool:
        """Whether a pronoun may mean the person whom the customer wrote about. The dead have a past and property."""
        if self.deceased and role != "owner" and not past:
            return False
        return kin_fits or (self.about_another and not kin_named)


@dataclass(frozen=True)
class Pronoun:
    """One that fits the customer. A rival is anybody or anything else that it fits."""

    role: Role
    rival_here: bool  # earlier in its own clause
    rival_before: bool  # in an earlier clause, or in the customer's message
    advised: bool  # "he should", "ему нужно": advice is for the one who reads it
    customer_acts: bool  # the customer is the subject of its clause
    other_acts: bool  # an earlier rival is the subject of its clause

    @property
    def is_customer(self) -> bool | None:
        """None where it could be either."""
        if self.role == "object" and (self.customer_acts or self.other_acts):
            return self.other_acts  # nobody is the object of their own clause: that would be "himself"
        if self.advised or not (self.rival_before or self.rival_here):
            return True
        return True if self.role == "object" and not self.rival_before else None


def joined(before: str, lead: str) -> str:
    """The words up to a frame, and those that take its place. A condition stays with what it limits."""
    if not (before := before.rstrip(" ,:—–-")):
        return lead
    return before + (" " if before[-1] in ".;!?\n" else ", " if _CONDITION.search(before) else ". ") + lead


def unclear(word: str) -> InputError:
    return InputError(
        "It is not clear who or what “{word}” is in the note. Word it as you would say it to the customer, "
        "without “tell him”.",
        word=word,
    )


def for_colleague(words: str) -> InputError:
    return InputError(
        "“{words}” reads as an instruction to a colleague, and the customer would see it. "
        "Word the note as you would say it to the customer.",
        words=words.strip(" ,.:"),
    )
