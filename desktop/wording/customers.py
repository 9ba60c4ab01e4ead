"""Customers, their senders and shadow mode in words, for the window and the terminal alike."""

from desktop.wording import N_, labels, number, percent, tr
from engine.api import today
from engine.api.customers import Consent, Customer, Dossier, Sender, Shared, Source, Suggestion, Survey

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


def title_of(customer: Customer) -> str:
    return next(iter(customer.names or customer.contacts), tr("Customer {number}", number=customer.number))


def consent_words(line: Consent) -> str:
    if line.kind == "withdrawn":
        return tr("Consent withdrawn")
    if not line.until:
        return tr("Consent given, with no end date")
    if line.until < today():
        return tr("Consent given, expired on {day}", day=line.until)
    return tr("Consent given, until {day}", day=line.until)


def case_count(count: int) -> str:
    return tr("{count} case", "{count} cases", count=count)


def shared_words(shared: Shared) -> str:
    return f"{case_count(shared.cases)} · {tr(DOUBTS[shared.why])}"


def source_words(source: Source) -> tuple[str, str]:
    """Who wrote which cases, and what is doubtful about it."""
    who = " · ".join(filter(None, (source.name, source.address))) or tr("No sender")
    cases = ", ".join(source.cases[:MAX_CASES]) + "…" * (len(source.cases) > MAX_CASES)
    line = f"{who} · {tr('{count} message', '{count} messages', count=len(source.cases))} ({cases})"
    doubts = "; ".join(tr(DOUBTS[code]) for code in source.doubts)
    return line, doubts and tr("Check: {doubts}.", doubts=doubts)


def sender_words(sender: Sender) -> str:
    """Nothing for a sender that identifies its customer, or for a pasted text that suggests nobody."""
    if not sender.unlinked or not (sender.address or sender.suggestions):
        return ""
    words = [tr("The sender identifies nobody: {why}.", why=tr(DOUBTS[sender.unlinked]))]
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
        parted = tr(
            "{count} case moved to a record of its own.", "{count} cases moved to records of their own.", count=moved
        )
        return f"{tr('The address now identifies nobody.')} {parted}"
    joined = tr("{count} case was joined.", "{count} cases were joined.", count=moved)
    return tr("The address now counts as one person's.") + " " + joined


def left_out(dossier: Dossier) -> str:
    words = tr("Other people's details are hidden automatically, and some can be missed. Read the report first.")
    waiting = tr(
        "{count} suggested contact is hidden until you confirm it.",
        "{count} suggested contacts are hidden until you confirm them.",
        count=len(dossier.suggestions),
    )
    return f"{words} {waiting}" if dossier.suggestions else words


def shadow_totals(survey: Survey) -> list[tuple[str, str]]:
    def part(count: int) -> str:
        return f"{number(count)} ({percent(survey.share(count))})"

    return [
        (tr("Messages read"), number(survey.messages)),
        (tr("With personal data"), part(survey.with_personal_data)),
        (tr("With health details or a medical question"), part(survey.with_health)),
        (tr("With a medical question"), part(survey.medical_questions)),
        (tr("Files that could not be read"), number(len(survey.unreadable))),
    ]


def shadow_kinds(survey: Survey) -> list[tuple[str, str, str, str]]:
    """The header, then the commonest kind first."""
    return [(tr("Kind of data"), tr("In messages"), tr("Share"), tr("Times found"))] + [
        (labels.kind(kind), number(count), percent(survey.share(count)), number(survey.occurrences[kind]))
        for kind, count in survey.messages_with.most_common()
    ]


def shadow_stopped() -> str:
    return tr("Stopped early. These figures cover only the messages read until then.")
