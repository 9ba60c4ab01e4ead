"""Customers, their consents, the access report and the shadow-mode report."""

import signal
import sys
from datetime import datetime
from pathlib import Path
from threading import Event
from typing import Literal

import click

from desktop.cli.common import DAY, emit, force_option, json_option, may_write, open_workspace, progress, warn
from desktop.reports import privacy as pages
from desktop.wording import labels
from desktop.wording.explanations import printable
from desktop.wording.i18n import tr, translate_message
from engine.base.errors import RefusedError
from engine.customers.consent import Consent
from engine.customers.contacts import Suggestion
from engine.intake.shadow import Survey, survey
from engine.privacy.customer_search import Customer
from engine.privacy.splitting import Side, Split
from engine.store import exports

SIDES = click.Choice(["both", "old", "new"])
PATH = click.Path(path_type=Path)


@click.group()
def customer() -> None:
    """Customers and their consents. WHO is a customer number, email address, phone number or case number."""


def fields_of(found: Customer) -> dict[str, object]:
    return {"customer": found.number} | found.model_dump(exclude={"number", "registered", "latest"})


def describe(found: Customer) -> str:
    withdrawn = [tr("Consent withdrawn")] if found.withdrawn else []
    cases = tr("Cases: {count}", count=found.cases)
    number = tr("Customer {number}", number=found.number)
    return printable(" · ".join([number, *found.names, *found.contacts, cases, *withdrawn]))


def describe_suggestion(found: Suggestion) -> str:
    return printable(f"{tr('Suggested: {contact}', contact=found.contact)} · {pages.suggestion_words(found)}")


def describe_consent(line: Consent) -> str:
    return " · ".join(filter(None, (pages.day(line.day), pages.consent_words(line), line.purpose, line.evidence)))


@customer.command()
@click.argument("words", nargs=-1)
@json_option
def find(words: tuple[str, ...]) -> None:
    """Search records and messages by name, email, phone or number. With no words, list the newest customers."""
    workspace = open_workspace()
    matches = workspace.customers.find(workspace.user, " ".join(words))
    for match in matches:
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
@json_option
def add(name: str, contacts: tuple[str, ...], who: str | None) -> None:
    """Register a customer, or more of their details."""
    workspace = open_workspace()
    by, customers = workspace.user, workspace.customers
    added = customers.add(by, name, contacts, to=None if who is None else customers.resolve(by, who))
    emit(fields_of(added), describe(added))


@customer.command()
@click.argument("who")
@click.argument("detail")
@json_option
def remove(who: str, detail: str) -> None:
    """Take a wrong name or contact off a record."""
    workspace = open_workspace()
    by, customers = workspace.user, workspace.customers
    changed = customers.remove(by, customers.resolve(by, who), detail)
    emit(fields_of(changed), describe(changed))


@customer.command()
@click.argument("who")
@json_option
def show(who: str) -> None:
    """A customer's consents and cases, and other cases that mention them."""
    workspace = open_workspace()
    held = workspace.access.dossier(workspace.user, workspace.customers.resolve(workspace.user, who))
    lines = [describe(held.customer), *map(describe_consent, held.consents)]
    lines += [f"{case.id} · {pages.day(case.received)} · {labels.state(case.state)}" for case in held.cases]
    lines += map(describe_suggestion, held.suggestions)
    if held.elsewhere:
        lines.append(tr("Mentioned in {cases}", cases=", ".join(each.id for each in held.elsewhere)))
    fields = {
        "consents": [line.model_dump(mode="json") for line in held.consents],
        "held": [{"case": case.id, "state": case.state, "basis": case.basis} for case in held.cases],
        "mentioned_in": [each.id for each in held.elsewhere],
        "senders": [each.model_dump() for each in held.sources],
        "suggested": [each.contact for each in held.suggestions],
    }
    emit(fields_of(held.customer) | fields, "\n".join(lines))


@customer.command()
@click.argument("duplicate")
@click.argument("into")
@json_option
def merge(duplicate: str, into: str) -> None:
    """Move everything of one record into another. This cannot be undone."""
    workspace = open_workspace()
    by, customers = workspace.user, workspace.customers
    merged = customers.merge(by, customers.resolve(by, duplicate), customers.resolve(by, into))
    emit(fields_of(merged), describe(merged))


@customer.command()
@click.argument("who")
@click.option("--case", "cases", multiple=True, help="A case of the other person. Repeats.")
@click.option("--contact", "contacts", multiple=True, help="A contact of the other person. Repeats.")
@click.option("--name", "names", multiple=True, help="A registered name of the other person. Repeats.")
@click.option("--consents", type=click.Choice(["old", "new"]), default="old", help="Whose they are. Default: old.")
@click.option("--withdrawal", type=SIDES, default="both", help="Which record it covers. Default: both.")
@click.option("--holds", type=SIDES, default="both", help="Which record legal holds cover. Default: both.")
@json_option
def split(
    who: str,
    cases: tuple[str, ...],
    contacts: tuple[str, ...],
    names: tuple[str, ...],
    consents: Literal["old", "new"],
    withdrawal: Side,
    holds: Side,
) -> None:
    """Move another person's cases, contacts and names to a new record."""
    workspace = open_workspace()
    by, customers = workspace.user, workspace.customers
    subject = customers.resolve(by, who)
    parts = Split(cases=cases, contacts=contacts, names=names, consents=consents, withdrawal=withdrawal, holds=holds)
    new = customers.split(by, subject, parts)
    emit(fields_of(new) | {"split_from": subject}, f"{describe(customers.get(by, subject))}\n{describe(new)}")


@customer.command()
@click.argument("who", required=False)
@json_option
def suggestions(who: str | None) -> None:
    """Contacts from messages that wait to be confirmed or declined. With no WHO, the newest of all customers."""
    workspace = open_workspace()
    by, customers = workspace.user, workspace.customers
    waiting = customers.contacts.suggested(by, None if who is None else customers.resolve(by, who))
    for each in waiting:
        emit(each.model_dump(), f"{tr('Customer {number}', number=each.customer)} · {describe_suggestion(each)}")
    if not waiting:
        warn(tr("No contact waits to be confirmed."))


@customer.command()
@click.argument("who")
@click.argument("contact")
@json_option
def confirm(who: str, contact: str) -> None:
    """Say that a suggested contact is this customer's own."""
    workspace = open_workspace()
    by, customers = workspace.user, workspace.customers
    owner = customers.get(by, customers.contacts.confirm(by, customers.resolve(by, who), contact))
    emit(fields_of(owner), describe(owner))


@customer.command()
@click.argument("who")
@click.argument("contact")
@json_option
def decline(who: str, contact: str) -> None:
    """Say that a suggested contact is somebody else's."""
    workspace = open_workspace()
    by, customers = workspace.user, workspace.customers
    customers.contacts.decline(by, subject := customers.resolve(by, who), contact)
    found = customers.get(by, subject)
    emit(fields_of(found), describe(found))


@customer.command("reply-to")
@click.argument("case")
@click.argument("contact")
@json_option
def reply_to(case: str, contact: str) -> None:
    """Address a case's reply to a contact on its customer's record."""
    workspace = open_workspace()
    workspace.customers.contacts.readdress(workspace.user, case, contact)
    view = workspace.replies.view(workspace.user, case)
    fields = {"case": view.id, "customer": view.customer_id, "recipient": view.message.sender}
    emit(fields, tr("To: {recipient}", recipient=view.message.sender))


@customer.command()
@click.argument("address", required=False)
@json_option
def shared(address: str | None) -> None:
    """Mark an address that many people write through, and take its cases apart. With none, list such addresses."""
    workspace = open_workspace()
    by, contacts = workspace.user, workspace.customers.contacts
    if address is not None:
        moved = contacts.mark_shared(by, address)
        emit({"address": address, "shared": True, "moved": moved}, pages.marked(moved, shared=True))
        return
    for each in (found := contacts.shared(by)):
        line = f"{each.address} · {tr('Cases: {count}', count=each.cases)} · {pages.doubt(each.why)}"
        emit(each.model_dump(), printable(line))
    if not found:
        warn(tr("No case has come through a shared address."))


@customer.command()
@click.argument("address")
@json_option
def personal(address: str) -> None:
    """Mark an address as one person's, and join the cases that were written from it."""
    workspace = open_workspace()
    moved = workspace.customers.contacts.mark_personal(workspace.user, address)
    emit({"address": address, "shared": False, "moved": moved}, pages.marked(moved, shared=False))


@customer.command()
@click.argument("case")
@click.argument("who")
@json_option
def assign(case: str, who: str) -> None:
    """Attach a case to another customer."""
    workspace = open_workspace()
    by, customers = workspace.user, workspace.customers
    subject = customers.resolve(by, who)
    workspace.replies.assign(by, case, subject)
    owner = customers.get(by, subject)
    emit({"case": case.strip().upper()} | fields_of(owner), describe(owner))


@customer.command()
@click.argument("who")
@click.option("--purpose", required=True, help="What they agreed to.")
@click.option("--evidence", required=True, help="Where the proof is, such as the number of the signed form.")
@click.option("--given", type=DAY, help="The day on which they agreed. Default: today.")
@click.option("--until", type=DAY, help="The last day in force.")
@json_option
def consent(who: str, purpose: str, evidence: str, given: datetime | None, until: datetime | None) -> None:
    """Record a consent."""
    workspace = open_workspace()
    subject = workspace.customers.resolve(workspace.user, who)
    first, last = (value.date() if value else None for value in (given, until))
    line = workspace.consents.record(workspace.user, subject, purpose, evidence, given=first, until=last)
    emit({"customer": subject} | line.model_dump(mode="json", exclude={"subject"}), describe_consent(line))


@customer.command()
@click.argument("who")
@click.option("--evidence", default="", help="How they told you.")
@json_option
def withdraw(who: str, evidence: str) -> None:
    """Record a withdrawal of consent. Their unsent replies stop at once."""
    workspace = open_workspace()
    subject = workspace.customers.resolve(workspace.user, who)
    line = workspace.consents.withdraw(workspace.user, subject, evidence)
    if not workspace.customers.get(workspace.user, subject).contacts:
        warn(pages.unreachable())
    emit({"customer": subject} | line.model_dump(mode="json", exclude={"subject"}), describe_consent(line))


@customer.command()
@click.argument("who")
@click.argument("file", type=PATH)
@click.option("--yes", is_flag=True, help="Do not ask whether the messages are this customer's.")
@force_option
@json_option
def export(who: str, file: Path, yes: bool, force: bool) -> None:
    """Show whose messages a record holds, then write it as an HTML report without other people's details."""
    workspace = open_workspace()
    by, access = workspace.user, workspace.access
    subject = workspace.customers.resolve(by, who)
    exports.check_target(file, workspace.home)
    may_write(file, force)
    seen = access.dossier(by, subject, elsewhere=False)
    warn(describe(seen.customer))
    for source in seen.sources:
        line, doubts = pages.source_words(source)
        warn(f"  {printable(line)}" + (f"\n  ! {doubts}" if doubts else ""))
    warn(pages.left_out(seen))
    if sys.stdin.isatty() and not yes and not click.confirm(tr("Are all of these this customer's?"), err=True):
        raise RefusedError("Nothing was written. Move the other person's cases with `countersign customer split`.")
    held = access.export(by, subject, file, pages.access_page, seen=seen)
    fields = {"customer": subject, "path": file, "cases": len(held.cases)}
    fields |= {"senders": [each.model_dump() for each in seen.sources]}
    emit(fields | {"mentioned_in": [each.id for each in held.elsewhere]}, tr("Written to {path}.", path=file))


@click.command()
@click.argument("folder", type=PATH)
@click.option("--report", type=PATH, help="Also write the figures to this HTML file.")
@force_option
@json_option
def shadow(folder: Path, report: Path | None, force: bool) -> None:
    """Count the kinds of personal data in a folder of past messages. Ctrl+C stops, and prints the figures so far."""
    workspace, result, cancel, tell = open_workspace(), Survey(), Event(), progress(tr("Past messages"))
    if report:
        exports.check_target(report, workspace.home)
        may_write(report, force)
    before = signal.signal(signal.SIGINT, lambda *_: cancel.set())
    try:
        for done in survey(workspace.message_reader, workspace.user, folder, result):
            tell("check", int(100 * done), 100)
            if cancel.is_set():
                break
    finally:
        signal.signal(signal.SIGINT, before)
    for name, error in result.unreadable:
        warn(f"{name}: {translate_message(error)}")
    counts = ("files", "messages", "with_personal_data", "with_health", "medical_questions", "complete")
    fields = {name: getattr(result, name) for name in counts}
    fields["health_share"] = result.share(result.with_health)
    fields["kinds"] = [
        {"kind": kind, "messages": count, "share": result.share(count), "occurrences": result.occurrences[kind]}
        for kind, count in result.messages_with.most_common()
    ]
    fields["unreadable"] = [{"file": name, "cause": translate_message(error)} for name, error in result.unreadable]
    lines = [f"{name}: {value}" for name, value in pages.shadow_totals(result)]
    lines += ["", *("{:<32}{:>14}{:>9}{:>14}".format(*cells) for cells in pages.shadow_kinds(result))]
    emit(fields, "\n".join(lines))
    if report:
        exports.save(report, pages.shadow_page(result), workspace.home)
    if not result.complete:
        warn(pages.shadow_stopped())
        click.get_current_context().exit(1)


COMMANDS = (customer, shadow)
