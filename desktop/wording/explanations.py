"""An explanation in plain words, for the window and the terminal alike. A workflow registers its types here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import singledispatch

from audit.record import Record
from desktop.wording import N_, labels, moment, number, tr
from desktop.wording.cases import AUTOMATIC
from engine.api.cases import Explanation, Replay, ReplyFacts, ReplyTexts, Rule, Version

PURPOSES = {
    "audit": N_("An audit"),
    "complaint": N_("A customer's complaint"),
    "legal": N_("A legal request"),
    "quality": N_("A quality check"),
}
INTENTS = {
    "faq": N_("a general question"),
    "pricing": N_("a question about prices"),
    "payment": N_("a question about a payment"),
    "medical_advice": N_("a request for medical advice"),
    "other": N_("a message of another kind"),
}
DEMANDS = {
    "deny": N_("no reply is drafted"),
    "staff": N_("a person writes the reply"),
    "escalate": N_("a second person must sign"),
    "urgent": N_("the case goes to the top of the list"),
    "tailor": N_("the model writes the opening sentence"),
}
TOOLS = {
    "deposit_interest": N_("interest on a deposit"),
    "loan_payment": N_("payment on a loan"),
    "price_list": N_("total from the price list"),
}


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    lines: tuple[str, ...]


def section(key: str, title: str, lines: Iterable[str]) -> Section:
    return Section(key, title, tuple(filter(None, lines)))


def sections(found: Explanation) -> list[Section]:
    from desktop.wording import closes, findings, payments, postings  # noqa: F401 - they register, and import this

    every = [*explanation_sections(found.texts, found), *explanation_sections(found.facts, found)]
    every.append(section("people", tr("Edits and signatures"), map(_act, found.acts)))
    return [each for each in every if each.lines]


def headline(found: Explanation) -> str:
    return f"{found.case} · {labels.state(found.state)}" if found.state else found.case


def replayed(replay: Replay) -> str:
    return f"{labels.verdict(replay.result)}: {labels.reason(replay.reason)}."


@singledispatch
def explanation_sections(facts: object, found: Explanation) -> list[Section]:
    """The sections for a workflow's `facts` or `texts`."""
    return []


@explanation_sections.register
def _reply(facts: ReplyFacts, found: Explanation) -> list[Section]:
    entries = [
        section("entry", tr("The entry as it stood: {title}", title=entry.title), _entry(facts, place))
        for place, entry in enumerate(facts.entries)
    ]
    return [
        section("summary", tr("In short"), _summary(facts, found)),
        *entries,
        section("policy", tr("What the policy said"), _policy(facts)),
        section("search", tr("What the search found"), _search(facts)),
        section("model", tr("What the model did"), _model(facts, found)),
        section("earlier", tr("Earlier drafts, since replaced"), map(_earlier, facts.earlier)),
    ]


@explanation_sections.register
def _reply_texts(texts: ReplyTexts, found: Explanation) -> list[Section]:
    message, final = texts.message, "".join(part.text for part in texts.parts)
    sender = message.sender and tr("From: {sender}", sender=message.sender)
    subject = message.subject and tr("Subject: {subject}", subject=message.subject)
    own = (f"{labels.source(p.source)}: {p.text}" for p in texts.parts if p.source in {"staff", "model"})
    if not message.text:
        sender = tr("To: {recipient}", recipient=message.sender)
    seen = texts.model_text if texts.model_text != message.text else None
    return [
        section(
            "message",
            tr("Customer's message") if message.text else tr("Outgoing message"),
            [sender, subject, message.text],
        ),
        section("model_text", tr("The message with personal data hidden"), [seen or ""]),
        section("note", tr("Staff's note"), [texts.note]),
        section("holding", tr("The holding reply that was released"), [texts.holding]),
        section("draft", tr("The machine's draft, before edits"), [texts.draft if texts.draft != final else ""]),
        section("reply", tr("The reply as it stands"), [final]),
        section("own_words", tr("Words that are not approved wording"), own),
        section("working", tr("How the figures were calculated"), (s for c in texts.calls for s in labels.working(c))),
        section("rejection", tr("Why it was rejected"), [texts.rejection]),
    ]


def _summary(facts: ReplyFacts, found: Explanation) -> Iterator[str]:
    steps, titles = facts.steps, "; ".join(entry.title for entry in facts.entries)
    if found.erased:
        yield tr("The case was erased, so its texts are gone. What follows comes from the audit log.")
    if "compose" in steps or ("retrieve" in steps and "template" in steps["retrieve"].details):
        yield tr("Staff started this message from a template. It answers no message of the customer's.")
    if "intake" in steps and (kind := steps["intake"].details.get("automatic")):
        yield tr("It was closed as it came in. {kind}.", kind=tr(AUTOMATIC[str(kind)]))
    if "draft" not in steps:
        yield tr("The machine drafted no answer.")
    elif "note" in steps:
        yield tr("The draft was made from a note by {name}.", name=steps["note"].actor)
    if titles and "choose_entry" in steps:
        yield tr("{name} chose the approved answer “{titles}”.", name=steps["choose_entry"].actor, titles=titles)
    elif titles:
        yield tr("The draft quotes the approved answer “{titles}”.", titles=titles)
    decisive = (steps[name] for name in ("redact", "policy", "retrieve", "validate", "block") if name in steps)
    if last := max(decisive, key=lambda record: record.seq, default=None):
        status = labels.status(str(last.details["state"]), last.reasons)
        yield tr("After the last check: {status}.", status=status[:1].lower() + status[1:])
    if signed := steps.get("approve"):
        yield f"{labels.verdict(signed.verdict)}: {signed.actor}, {when(signed)}."
        if facts.content and signed.texts["content"] == facts.content:
            yield tr("That signature is for the reply exactly as it stands.")
        elif facts.content:
            yield tr("That signature is for another text than the one that the case holds now.")
    if bounce := steps.get("bounce"):
        yield tr(
            "It was not delivered: the mail server's report is {case}, {time}.",
            case=bounce.details["bounce"],
            time=when(bounce),
        )
    if facts.words:
        counts = ", ".join(f"{labels.source(source).lower()} {count}" for source, count in facts.words.items())
        yield tr("Words in the reply, by source: {counts}.", counts=counts)


def _entry(facts: ReplyFacts, place: int) -> Iterator[str]:
    entry = facts.entries[place]
    yield entry.answer
    yield from entry.details
    if entry.valid_from:
        yield tr("First day in force: {day}.", day=entry.valid_from)
    if entry.valid_until:
        yield tr("Last day in force: {day}.", day=entry.valid_until)
    if facts.kb:
        yield tr("Knowledge base {version}.", version=_version(facts.kb))
    if entry.id in facts.changed_since:
        yield tr("This entry has been changed or removed since.")


def _policy(facts: ReplyFacts) -> Iterator[str]:
    if not (record := facts.steps.get("policy")) or "intent" not in record.details:
        return
    intent, basis = tr(INTENTS[str(record.details["intent"])]), labels.basis(str(record.details["basis"]))
    yield tr("The message was taken for {intent}. Legal basis: {basis}.", intent=intent, basis=basis)
    recorded = record.details.get("risks")
    risks = [str(risk) for risk in recorded] if isinstance(recorded, list) else []
    if risks:
        yield tr("Read as serious: {risks}.", risks="; ".join(map(labels.risk, risks)))
    rules = [rule for rule in facts.rules if rule.when.risk in (None, *risks)]  # rules may share an id
    yield from map(_rule, rules)
    own = {rule.id for rule in rules}
    yield from (tr("Built-in rule: {reason}.", reason=labels.reason(c)) for c in record.reasons if c not in own)
    if not record.reasons and not own:
        yield tr("No rule stood in the way.")
    if facts.policy:
        yield tr("Policy {version}.", version=_version(facts.policy))


def _rule(rule: Rule) -> str:
    when = rule.when
    limits = ", ".join(f"{amount} {currency}" for currency, amount in (when.amount_at_least or {}).items())
    conditions = (
        when.risk and labels.risk(when.risk),
        when.topic and tr("the message has a phrase of the topic “{topic}”", topic=when.topic),
        when.intent and tr("it is {intent}", intent=tr(INTENTS[when.intent])),
        limits and tr("an amount is at least {limits}, or in another currency", limits=limits),
    )
    then = tr(DEMANDS[rule.then])
    return tr("Rule “{rule}”: {when}, so {then}.", rule=rule.id, when="; ".join(filter(None, conditions)), then=then)


def _search(facts: ReplyFacts) -> Iterator[str]:
    if not (record := facts.steps.get("retrieve")) or not facts.candidates:
        return
    for place, each in enumerate(facts.candidates, 1):
        yield f"{place}. {each.title}: {points(each.score)}"
    best, second = [*(each.score for each in facts.candidates), 0.0][:2]
    if bar := facts.threshold:
        yield tr(
            "To be sure it needed {score} points out of 100, and a lead of {margin} over the next entry.",
            score=points(bar.score),
            margin=points(bar.margin),
        )
    elif "policy" in facts.steps and "risks" in facts.steps["policy"].details:
        yield tr("There was no fixed threshold: the points and the model's check of the answer were weighed together.")
    else:
        yield tr("The threshold was not recorded for this case.")
    verdict = labels.verdict(record.verdict).lower()
    yield tr("The lead was {lead}. Result: {verdict}.", lead=points(best - second), verdict=verdict)


def _model(facts: ReplyFacts, found: Explanation) -> Iterator[str]:
    if (redacted := facts.steps.get("redact")) and redacted.personal_data:
        kinds = ", ".join(f"{labels.kind(kind)} ×{count}" for kind, count in redacted.personal_data.items())
        yield tr("Hidden from the model: {kinds}", kinds=kinds) + "."
    drafted = facts.steps.get("draft")
    if not drafted:
        yield tr("The drafting model wrote nothing.")
    elif not facts.model:
        yield tr("No answer of the drafting model was used.")
    elif "note" in facts.steps:
        yield tr("The model {model} was asked to turn parts of the note into sentences.", model=facts.model)
    elif drafted.details.get("model_parts"):
        yield tr("The model {model} wrote the opening sentence.", model=facts.model)
    else:
        yield tr("No word of the draft is the model's ({model}).", model=facts.model)
    if drafted and "judgements" in drafted.fingerprints:
        yield tr(
            "It was asked narrow questions, of two kinds at most: whether a sentence is serious, and whether an entry"
            " answers a question. Code weighed what it said, and the policy decided what follows."
        )
    if facts.escalated:
        yield tr("It asked for a second signature.")
    if drafted:
        codes = [name for name in drafted.details if name.startswith("dropped_")]
        codes += [str(drafted.details["notice"])] if "notice" in drafted.details else []
        yield from (tr("Left out: {reason}.", reason=labels.reason(code)) for code in codes)
        if drafted.verdict == "fault":
            yield labels.status("needs_staff", drafted.reasons) + "."
    if facts.tools:
        tools = ", ".join(dict.fromkeys(tr(TOOLS[tool]) for tool in facts.tools))
        yield tr("Code, not the model, was asked to calculate: {tools}.", tools=tools)
        if not found.texts and not found.erased:
            yield tr("The working holds the customer's figures, so it is shown with their text.")


def _earlier(record: Record) -> str:
    version = record.fingerprints.get("kb", "")[:8]
    entry = record.details["entry"] or "–"
    return tr("{time}: entry {entry}, knowledge base {version}", time=when(record), entry=entry, version=version)


def _act(record: Record) -> str:
    about = [labels.verdict(record.verdict)] if record.verdict != "done" else []
    about += [str(record.details["entry"])] if record.details.get("entry") else []
    about += [tr(PURPOSES[purpose])] if (purpose := str(record.details.get("purpose"))) in PURPOSES else []
    who = tr("signed by {name}", name=record.actor) if record.signature else record.actor
    return " · ".join([when(record), labels.step(record.step), who, *about])


def _version(version: Version) -> str:
    day = version.created_at.astimezone().date()
    return tr("version {hash}, by {name} on {day}", hash=version.sha256[:8], name=version.created_by, day=day)


def points(score: float) -> str:
    return number(100 * score, 1)


def when(record: Record) -> str:
    return moment(datetime.fromisoformat(record.time))


def exactly_when(record: Record) -> str:
    return f"{when(record)}:{datetime.fromisoformat(record.time):%S}"


def printable(line: str) -> str:
    """Without what a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in line)
