"""The wording of the access report and the shadow-mode report, for the window and the terminal alike."""

from datetime import date, datetime

from desktop.reports.html import Markup, facts, heading, note, page, paragraph, table
from desktop.wording import labels
from desktop.wording.catalog import current_language
from desktop.wording.i18n import N_, tr
from engine.base.values import now, today
from engine.core.workflow.personal_data import HeldCase
from engine.customers.consent import Consent
from engine.customers.contacts import Sender, Suggestion
from engine.intake.shadow import Survey
from engine.privacy.access import Dossier
from engine.privacy.customer_search import Customer
from engine.privacy.hiding import HIDDEN
from engine.privacy.sources import Source

MAX_CASES = 8  # named on one line
DOUBTS = {
    "no_sender": N_("the message has no sender's address"),
    "no_reply": N_("this is a no-reply address"),
    "form": N_("this is the address of a web form or another program"),
    "office": N_("this is the office's own address"),
    "team": N_("this looks like a mailbox that several people use"),
    "marked": N_("staff marked this address as shared"),
    "names": N_("different people have written from this address"),
    "split": N_("messages from this address are on different customers' records"),
    "forwarded": N_("the message was forwarded"),
    "relayed": N_("the message came through a form, or through somebody else's address"),
    "other_customer": N_("this address is on another customer's record"),
    "not_on_record": N_("this address is not on the record"),
    "other_name": N_("the name is not the customer's"),
}


def day(value: date) -> str:
    value = value.astimezone() if isinstance(value, datetime) else value
    return f"{value:%d.%m.%Y}" if current_language() == "ru" else f"{value:%Y-%m-%d}"


def moment(value: datetime) -> str:
    return f"{day(value)} {value.astimezone():%H:%M}"


def title_of(customer: Customer) -> str:
    return next(iter(customer.names or customer.contacts), tr("Customer {number}", number=customer.number))


def consent_words(line: Consent) -> str:
    if line.kind == "withdrawn":
        return tr("Consent withdrawn")
    if not line.until:
        return tr("Consent given, with no end date")
    if line.until < today():
        return tr("Consent given, expired on {day}", day=day(line.until))
    return tr("Consent given, until {day}", day=day(line.until))


def doubt(code: str) -> str:
    return tr(DOUBTS[code])


def source_words(source: Source) -> tuple[str, str]:
    """Who wrote which cases, and what is doubtful about it."""
    who = " · ".join(filter(None, (source.name, source.address))) or tr("No sender")
    cases = ", ".join(source.cases[:MAX_CASES]) + "…" * (len(source.cases) > MAX_CASES)
    line = tr("{who} · Messages: {count} ({cases})", who=who, count=len(source.cases), cases=cases)
    return line, tr("Check: {doubts}.", doubts="; ".join(map(doubt, source.doubts))) if source.doubts else ""


def sender_words(sender: Sender) -> str:
    """Nothing for a sender that identifies its customer, or for a pasted text that suggests nobody."""
    if not sender.unlinked or not (sender.address or sender.suggestions):
        return ""
    words = [tr("The sender identifies nobody: {why}.", why=doubt(sender.unlinked))]
    if sender.unlinked in ("no_reply", "form", "office", "marked", "forwarded"):
        words.append(tr("A reply to it may not reach the customer."))
    if sender.suggestions:
        words.append(tr("Suggested: {contact}", contact=", ".join(each.contact for each in sender.suggestions[:3])))
    return " ".join(words)


def suggestion_words(found: Suggestion) -> str:
    where = tr("From {case}", case=found.case) if found.case else tr("From a case that is no longer here")
    return f"{where} · {tr('On the record of customer {number}', number=found.owner)}" if found.owner else where


def unreachable() -> str:
    return tr("This record has no contact, so it covers no later message. Confirm or add the customer's contact.")


def marked(moved: int, *, shared: bool) -> str:
    if shared:
        return tr("The address now identifies nobody. Cases moved to records of their own: {count}.", count=moved)
    return tr("The address now counts as one person's. Cases joined: {count}.", count=moved)


def left_out(dossier: Dossier) -> str:
    words = tr("Other people's details are hidden automatically, and some can be missed. Read the report first.")
    waiting = tr("Suggested contacts, hidden until you confirm them: {count}.", count=len(dossier.suggestions))
    return f"{words} {waiting}" if dossier.suggestions else words


def _kept(dossier: Dossier) -> str:
    if dossier.on_hold:
        return tr("Until a legal hold is lifted.")
    return tr("Days from the close of a case: {days}. It is then due for erasure.", days=dossier.retention_days)


def access_page(dossier: Dossier) -> str:
    customer, nothing = dossier.customer, tr("None on record")
    kinds = sorted({labels.kind(kind) for case in dossier.cases for kind in case.kinds})
    bases = dict.fromkeys(labels.basis(case.basis) for case in dossier.cases if case.basis)
    summary = [
        (tr("Organisation that holds the data"), dossier.organisation or nothing),
        (tr("Customer number"), customer.number),
        (tr("Names"), "\n".join(customer.names) or nothing),
        (tr("Contacts"), "\n".join(customer.contacts) or nothing),
        (tr("Messages held"), len(dossier.cases)),
        (tr("Personal data found in them"), ", ".join(kinds) or nothing),
        (
            tr("Why it is held"),
            tr("To answer your messages, and to keep a record of the answers and of your consents."),
        ),
        (tr("Legal basis"), ", ".join(bases) or nothing),
        (tr("How long it is kept"), _kept(dossier)),
        (
            tr("How it is processed"),
            tr("A program on the organisation's own computer drafts replies. Staff decide what is sent."),
        ),
        (tr("Prepared"), f"{moment(dossier.made_at)}, {dossier.made_by}"),
    ]
    consents = [(day(c.day), consent_words(c), c.purpose, c.evidence, c.recorded_by) for c in dossier.consents]
    columns = (tr("Date"), tr("What happened"), tr("Purpose"), tr("Evidence"), tr("Recorded by"))
    blocks = [facts(summary), heading(tr("Consents")), table(columns, consents) if consents else paragraph(nothing)]
    hidden = tr("{mark} stands for details that are, or may be, another person's.", mark=HIDDEN)
    blocks += [heading(tr("Messages and replies")), note(hidden)]
    blocks += [block for case in dossier.cases for block in _case(case)] or [paragraph(nothing)]
    if dossier.elsewhere:
        blocks += [
            heading(tr("Mentions in other people's cases")),
            paragraph(
                tr("These hold a name or contact like yours. Their text is another person's data, so it is left out.")
            ),
            table((tr("Case"), tr("Date")), [(each.id, day(each.received)) for each in dossier.elsewhere]),
        ]
    rights = tr(
        "You may ask the organisation to correct or erase this data or to stop using it, withdraw your consent, and"
        " complain to the data protection authority. This report covers only what Countersign holds."
    )
    title = tr("Personal data held on {name}", name=title_of(customer))
    return page(title, *blocks, heading(tr("Your rights")), paragraph(rights))


def _case(case: HeldCase) -> list[Markup]:
    message = case.message
    handling = (
        f"{moment(each.at)}  {each.by}: {labels.step(each.step)}, {labels.verdict(each.verdict).lower()}"
        for each in case.handling
    )
    pairs = [
        (tr("Status"), labels.state(case.state)),
        (tr("Legal basis"), labels.basis(case.basis) if case.basis else ""),
        (tr("Recipient") if not message.text else tr("Sender"), message.sender),
        (tr("Subject line"), message.subject),
        (tr("Automatic mail") if case.automatic else tr("Your message"), message.text),
        (tr("Attachments (names only)"), ", ".join(message.attachments + message.enclosed)),
        (tr("Our interim reply"), case.holding),
        (tr("Our reply") if case.released else tr("Draft reply, not sent"), case.reply),
        (tr("Came back undelivered"), moment(case.undelivered) if case.undelivered else ""),
        (tr("Why a draft was returned"), case.rejection),
        (tr("What was found wrong after sending"), case.second_look),
        (tr("Example question kept for the search"), case.example),
        (tr("Staff's internal notes"), "\n".join(f"{moment(n.at)}  {n.by}: {n.text}" for n in case.internal_notes)),
        (tr("Who handled it"), "\n".join(handling)),
    ]
    return [heading(f"{case.id} · {moment(case.received)}", 3), facts(pair for pair in pairs if pair[1])]


def percent(share: float) -> str:
    return f"{share:.1%}".replace(".", "," if current_language() == "ru" else ".")


def shadow_totals(survey: Survey) -> list[tuple[str, str]]:
    def part(count: int) -> str:
        return f"{count} ({percent(survey.share(count))})"

    return [
        (tr("Messages read"), str(survey.messages)),
        (tr("With personal data"), part(survey.with_personal_data)),
        (tr("With health details or a medical question"), part(survey.with_health)),
        (tr("With a medical question"), part(survey.medical_questions)),
        (tr("Files that could not be read"), str(len(survey.unreadable))),
    ]


def shadow_kinds(survey: Survey) -> list[tuple[str, str, str, str]]:
    """The header, then the commonest kind first."""
    return [(tr("Kind of data"), tr("In messages"), tr("Share"), tr("Times found"))] + [
        (labels.kind(kind), str(count), percent(survey.share(count)), str(survey.occurrences[kind]))
        for kind, count in survey.messages_with.most_common()
    ]


def shadow_stopped() -> str:
    return tr("Stopped early. These figures cover only the messages read until then.")


def shadow_page(survey: Survey) -> str:
    """Unreadable files are only counted here: a file may be named after a customer."""
    header, *rows = shadow_kinds(survey)
    caveat = tr(
        "Found automatically in the text, so some is missed. Headers and unreadable attachments are not counted."
    )
    return page(
        tr("Personal data in past messages"),
        *([] if survey.complete else [paragraph(shadow_stopped())]),
        facts([(tr("Prepared"), moment(now())), *shadow_totals(survey)]),
        table(header, rows),
        note(caveat),
    )
