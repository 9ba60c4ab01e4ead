"""The access report and the shadow-mode report."""

from desktop.reports.html import Markup, facts, heading, note, page, paragraph, table
from desktop.wording import day, labels, moment, tr
from desktop.wording.customers import consent_words, shadow_kinds, shadow_stopped, shadow_totals, title_of
from engine.api import now
from engine.api.customers import HIDDEN, Dossier, HeldCase, Survey


def _kept(dossier: Dossier) -> str:
    if dossier.on_hold:
        return tr("Until a legal hold is lifted.")
    return tr(
        "{count} day from the close of a case. It is then due for erasure.",
        "{count} days from the close of a case. It is then due for erasure.",
        count=dossier.retention_days,
    )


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


def shadow_page(survey: Survey) -> str:
    """Unreadable files are only counted here: a file may be named after a customer."""
    header, *rows = shadow_kinds(survey)
    caveat = tr(
        "Found automatically in the text, so some is missed. Headers and unreadable attachments are not counted."
    )
    stopped = [] if survey.complete else [paragraph(shadow_stopped())]
    totals = facts([(tr("Prepared"), moment(now())), *shadow_totals(survey)])
    return page(tr("Personal data in past messages"), *stopped, totals, table(header, rows), note(caveat))
