"""Customers, their consents, the access report and the shadow-mode report."""

import signal
import sys
from collections.abc import Callable
from datetime import date
from functools import partial, wraps
from pathlib import Path
from threading import Event

import click

from desktop.cli.common import DAY, emit, force_option, may_write, progress, sign_in, warn
from desktop.cli.root import countersign
from desktop.client.local import Client
from desktop.reports.privacy import access_page, shadow_page
from desktop.wording import customers as words
from desktop.wording import day, labels, tr, translate_message
from desktop.wording.explanations import printable
from engine.api import RefusedError, customers, exports, replies
from engine.api.customers import Consent, Customer, Split, Suggestion

SIDES = click.Choice(["both", "old", "new"])
PATH = click.Path(path_type=Path)


@countersign.group()
def customer() -> None:
    """Customers and their consents. WHO is a customer number, email address, phone number or case number."""


def look_up(who: str) -> tuple[Client, int]:
    """Signs in, and gives the customer's number."""
    client = sign_in()
    return client, client(customers.resolve(who))


def about_one(act: Callable[..., None]) -> click.Command:
    """A command whose first argument is WHO. It is given what `look_up` finds."""
    run = wraps(act)(lambda who, **options: act(*look_up(who), **options))
    return customer.command()(click.argument("who")(run))


def fields_of(found: Customer) -> dict[str, object]:
    return {"customer": found.number} | found.model_dump(exclude={"number", "registered", "latest"})


def describe(found: Customer) -> str:
    withdrawn = [tr("Consent withdrawn")] if found.withdrawn else []
    number, cases = tr("Customer {number}", number=found.number), words.case_count(found.cases)
    return printable(" · ".join([number, *found.names, *found.contacts, cases, *withdrawn]))


def describe_suggestion(found: Suggestion) -> str:
    return printable(f"{tr('Suggested: {contact}', contact=found.contact)} · {words.suggestion_words(found)}")


def describe_consent(line: Consent) -> str:
    return " · ".join(filter(None, (day(line.day), words.consent_words(line), line.purpose, line.evidence)))


def tell(found: Customer, **first: object) -> None:
    emit(first | fields_of(found), describe(found))


def tell_consent(line: Consent) -> None:
    emit({"customer": line.customer_id} | line.model_dump(mode="json", exclude={"customer_id"}), describe_consent(line))


@customer.command()
@click.argument("terms", metavar="[WORDS]...", nargs=-1)
def find(terms: tuple[str, ...]) -> None:
    """Search records and messages by name, email, phone or number. With no words, list the newest customers."""
    for match in (matches := sign_in()(customers.find(" ".join(terms)))):
        found = match.customer
        line = describe(found) if found else tr("Not linked to a customer")
        if not match.registered:
            line += " · " + tr("Mentioned in {cases}", cases=", ".join(match.cases))
        fields = fields_of(found) if found else {"customer": None}
        emit(fields | {"registered": match.registered, "found_in": match.cases}, line)
    if not matches:
        warn(tr("Nobody was found."))


@customer.command()
@click.option("--name", default="", help="Their full name.")
@click.option("--contact", "contacts", multiple=True, help="An email address, phone number or @handle. Repeats.")
@click.option("--to", "who", metavar="WHO", help="Add these to a customer who is already on record.")
def add(name: str, contacts: tuple[str, ...], who: str | None) -> None:
    """Register a customer, or more of their details."""
    client, to = (sign_in(), None) if who is None else look_up(who)
    tell(client(customers.add(name, contacts, to=to)))


@about_one
@click.argument("detail")
def remove(client: Client, number: int, detail: str) -> None:
    """Take a wrong name or contact off a record."""
    tell(client(customers.remove(number, detail)))


@about_one
def show(client: Client, number: int) -> None:
    """A customer's consents and cases, and other cases that mention them."""
    held = client(customers.dossier(number))
    lines = [describe(held.customer), *map(describe_consent, held.consents)]
    lines += [f"{case.id} · {day(case.received)} · {labels.state(case.state)}" for case in held.cases]
    lines += map(describe_suggestion, held.suggestions)
    if held.elsewhere:
        lines.append(tr("Mentioned in {cases}", cases=", ".join(each.id for each in held.elsewhere)))
    fields = {
        "consents": [line.model_dump(mode="json", by_alias=True) for line in held.consents],
        "held": [{"case": case.id, "state": case.state, "basis": case.basis} for case in held.cases],
        "mentioned_in": [each.id for each in held.elsewhere],
        "senders": [each.model_dump() for each in held.sources],
        "suggested": [each.contact for each in held.suggestions],
    }
    emit(fields_of(held.customer) | fields, "\n".join(lines))


@customer.command()
@click.argument("duplicate")
@click.argument("into")
def merge(duplicate: str, into: str) -> None:
    """Move everything of one record into another. This cannot be undone."""
    client, number = look_up(duplicate)
    tell(client(customers.merge(number, client(customers.resolve(into)))))


@about_one
@click.option("--case", "cases", multiple=True, help="A case of the other person. Repeats.")
@click.option("--contact", "contacts", multiple=True, help="A contact of the other person. Repeats.")
@click.option("--name", "names", multiple=True, help="A registered name of the other person. Repeats.")
@click.option("--consents", type=click.Choice(["old", "new"]), default="old", help="Whose they are. Default: old.")
@click.option("--withdrawal", type=SIDES, default="both", help="Which record it covers. Default: both.")
@click.option("--holds", type=SIDES, default="both", help="Which record legal holds cover. Default: both.")
def split(client: Client, number: int, **parts: object) -> None:
    """Move another person's cases, contacts and names to a new record."""
    new = client(customers.split(number, Split.model_validate(parts), seen=None))
    emit(fields_of(new) | {"split_from": number}, f"{describe(client(customers.get(number)))}\n{describe(new)}")


@customer.command()
@click.argument("who", required=False)
def suggestions(who: str | None) -> None:
    """Contacts from messages that wait to be confirmed or declined. With no WHO, the newest of all customers."""
    client, number = (sign_in(), None) if who is None else look_up(who)
    for each in (waiting := client(customers.suggestions(number))):
        emit(each.model_dump(), f"{tr('Customer {number}', number=each.customer)} · {describe_suggestion(each)}")
    if not waiting:
        warn(tr("No contact waits to be confirmed."))


@about_one
@click.argument("contact")
def confirm(client: Client, number: int, contact: str) -> None:
    """Say that a suggested contact is this customer's own."""
    tell(client(customers.get(client(customers.confirm(number, contact)))))


@about_one
@click.argument("contact")
def decline(client: Client, number: int, contact: str) -> None:
    """Say that a suggested contact is somebody else's."""
    client(customers.decline(number, contact))
    tell(client(customers.get(number)))


@customer.command("reply-to")
@click.argument("case")
@click.argument("contact")
def reply_to(case: str, contact: str) -> None:
    """Address a case's reply to a contact on its customer's record."""
    client = sign_in()
    client(customers.readdress(case, contact, seen=None))
    view = client(replies.view(case))
    fields = {"case": view.id, "customer": view.customer_id, "recipient": view.message.sender}
    emit(fields, tr("To: {recipient}", recipient=view.message.sender))


@customer.command()
@click.argument("address", required=False)
def shared(address: str | None) -> None:
    """Mark an address that many people write through, and take its cases apart. With none, list such addresses."""
    if address is not None:
        moved = sign_in()(customers.mark_shared(address))
        emit({"address": address, "shared": True, "moved": moved}, words.marked(moved, shared=True))
        return
    for each in (found := sign_in()(customers.shared_addresses())):
        emit(each.model_dump(), printable(f"{each.address} · {words.shared_words(each)}"))
    if not found:
        warn(tr("No case has come through a shared address."))


@customer.command()
@click.argument("address")
def personal(address: str) -> None:
    """Mark an address as one person's, and join the cases that were written from it."""
    moved = sign_in()(customers.mark_personal(address))
    emit({"address": address, "shared": False, "moved": moved}, words.marked(moved, shared=False))


@customer.command()
@click.argument("case")
@click.argument("who")
def assign(case: str, who: str) -> None:
    """Attach a case to another customer."""
    client, number = look_up(who)
    client(replies.assign(case, number, seen=None))
    tell(client(customers.get(number)), case=case.strip().upper())


@about_one
@click.option("--purpose", required=True, help="What they agreed to.")
@click.option("--evidence", required=True, help="Where the proof is, such as the number of the signed form.")
@click.option("--given", type=DAY, help="The day on which they agreed. Default: today.")
@click.option("--until", type=DAY, help="The last day in force.")
def consent(client: Client, number: int, purpose: str, evidence: str, **days: date | None) -> None:
    """Record a consent."""
    tell_consent(client(customers.record_consent(number, purpose, evidence, **days)))


@about_one
@click.option("--evidence", default="", help="How they told you.")
def withdraw(client: Client, number: int, evidence: str) -> None:
    """Record a withdrawal of consent. Their unsent replies stop at once."""
    line = client(customers.withdraw_consent(number, evidence))
    if not client(customers.get(number)).contacts:
        warn(words.unreachable())
    tell_consent(line)


@about_one
@click.argument("file", type=PATH)
@click.option("--yes", is_flag=True, help="Do not ask whether the messages are this customer's.")
@force_option
def export(client: Client, number: int, file: Path, yes: bool, force: bool) -> None:
    """Show whose messages a record holds, then write it as an HTML report without other people's details."""
    client(exports.check_target(file))
    may_write(file, force)
    seen = client(customers.dossier(number, elsewhere=False))
    warn(describe(seen.customer))
    for source in seen.sources:
        line, doubts = words.source_words(source)
        warn(f"  {printable(line)}" + (f"\n  ! {doubts}" if doubts else ""))
    warn(words.left_out(seen))
    if sys.stdin.isatty() and not yes and not click.confirm(tr("Are all of these this customer's?"), err=True):
        raise RefusedError("Nothing was written. Move the other person's cases with `countersign customer split`.")
    held = client(customers.access_report(number, seen=seen))
    client(customers.save_access_report(file, access_page(held), seen=held))
    fields = {"customer": number, "path": file, "cases": len(held.cases)}
    fields |= {"senders": [each.model_dump() for each in seen.sources]}
    emit(fields | {"mentioned_in": [each.id for each in held.elsewhere]}, tr("Written to {path}.", path=file))


@countersign.command()
@click.argument("folder", type=PATH)
@click.option("--report", type=PATH, help="Also write the figures to this HTML file.")
@force_option
def shadow(folder: Path, report: Path | None, force: bool) -> None:
    """Count the kinds of personal data in a folder of past messages. Ctrl+C stops, and prints the figures so far."""
    client, cancel = sign_in(), Event()
    if report:
        client(exports.check_target(report))
        may_write(report, force)
    before = signal.signal(signal.SIGINT, lambda *_: cancel.set())
    try:
        result = client(customers.survey(folder), partial(progress(tr("Past messages")), "check"), cancel)
    finally:
        signal.signal(signal.SIGINT, before)
    for name, error in result.unreadable:
        warn(f"{name}: {translate_message(error)}")
    fields: dict[str, object] = {name: count for name, count in vars(result).items() if isinstance(count, int)}
    fields["health_share"] = result.share(result.with_health)
    fields["kinds"] = [
        {"kind": kind, "messages": count, "share": result.share(count), "occurrences": result.occurrences[kind]}
        for kind, count in result.messages_with.most_common()
    ]
    fields["unreadable"] = [{"file": name, "cause": translate_message(error)} for name, error in result.unreadable]
    lines = [f"{name}: {value}" for name, value in words.shadow_totals(result)]
    lines += ["", *("{:<32}{:>14}{:>9}{:>14}".format(*cells) for cells in words.shadow_kinds(result))]
    emit(fields, "\n".join(lines))
    if report:
        client(customers.save_survey(report, shadow_page(result)))
    if not result.complete:
        warn(words.shadow_stopped())
        click.get_current_context().exit(1)
