"""Whose messages a record holds, for staff to see before its access report is written."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from engine.base import Value
from engine.core.workflow.personal_data import Held
from engine.customers import names, senders
from engine.customers.links import Links, Unlinked
from engine.customers.register import same_contact

Doubt = Unlinked | Literal["other_customer", "not_on_record", "other_name"]


class Source(Value):
    """The cases that came from one address under one name."""

    address: str
    name: str
    cases: tuple[str, ...]
    doubts: tuple[Doubt, ...]

    @property
    def is_shared(self) -> bool:
        return not {"no_reply", "form", "office", "team", "marked", "names", "split"}.isdisjoint(self.doubts)


def sources(links: Links, customer_id: int, cases: Sequence[Held]) -> Iterator[Source]:
    contacts, known = links.register.contacts(customer_id), links.register.names(customer_id)
    found = defaultdict[tuple[str, str, tuple[Doubt, ...]], list[str]](list)
    for held in cases:
        message, name = held.message, senders.name_of(held)
        key = senders.address_of(message.sender).key
        doubts: list[Doubt] = [why] if (why := links.unlinked(message)) else []
        if key and not any(same_contact(key, each) for each in contacts):
            others = set(links.register.owners(key)) - {customer_id}
            doubts += ["other_customer"] if others else [] if why else ["not_on_record"]
        if name and why != "forwarded":
            known = known or [name]
            doubts += ["other_name"] if all(names.differ(name, each) for each in known) else []
        found[key, name, tuple(doubts)].append(held.case.id)
    for (key, name, flagged), ids in found.items():
        yield Source(address=key, name=name, cases=tuple(ids), doubts=flagged)
