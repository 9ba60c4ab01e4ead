"""What a message holds, for the window and the terminal alike: what is serious, then each question."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from desktop.wording import N_, labels, tr, translate_message
from engine.api import today
from engine.api.intake import Watch
from engine.api.replies import ENDED, Asked, ReplyFile, ReplyView, State

LONGEST_QUOTE = 200
FOREIGN_QUOTED = 3

# By sign: what it is, and what to do.
CONCERNS = {
    "emergency": (
        N_("Possible medical emergency"),
        N_("Get the emergency reply to them now, and phone them if you can."),
    ),
    "self_harm": (
        N_("They may harm themselves"),
        N_("Get the emergency reply to them now, and tell a senior colleague."),
    ),
    "medical": (N_("A medical question"), N_("Only a clinician may answer it.")),
    "scam": (
        N_("A scam may be under way"),
        N_("Warn them now, before they pay or give away a code. Phone them if you can."),
    ),
    "fraud": (N_("Possible fraud or theft"), N_("Have the card or account secured first, then answer.")),
    "legal": (N_("Legal action is mentioned"), N_("Admit nothing and promise nothing. Tell your manager.")),
    "complaint": (N_("A complaint"), N_("Register it, and say what happens next.")),
    "bereavement": (N_("Someone has died"), N_("Write personally, and offer no product.")),
    "vulnerability": (
        N_("They may be in hardship or need extra care"),
        N_("Write personally, ask how you can help, and offer no product."),
    ),
    "data_access": (N_("They ask what data you hold"), N_("Check who is asking, then export their data.")),
    "data_erase": (N_("They ask you to erase their data"), N_("Check who is asking. An admin erases it.")),
    "data_stop": (
        N_("They ask you to stop using their data"),
        N_("Stop any marketing. If they withdraw consent, answer first: recording that stops this reply too."),
    ),
    "third_party": (
        N_("They ask about another person"),
        N_("Share nothing without that person's permission or a legal basis."),
    ),
}
GRAVE = frozenset({"emergency", "self_harm", "scam", "fraud", "not_delivered"})
DATED = ("data_stop", "data_access", "complaint", "data_erase")  # a case has one date, and it is the nearest
# The reason codes that a line of the card puts in other words, besides the sign and the risk themselves.
ALSO_SAYS = {"legal": "legal_threat", "emergency": "medical", "self_harm": "medical"}
OF_QUESTIONS = {"check": {"check_answer"}, "open": {"unsure", "own_case", "negated", "question_unanswered"}}
WHY_OPEN = {
    "unsure": N_("Not answered: no approved answer surely fits"),
    "own_case": N_("Not answered: it is about their own case, so look it up"),
    "negated": N_("Not answered: they tell us not to, or do not want it"),
}
WHEREABOUTS = {
    "waiting": N_("It is in the outbox as {file}: send it from there."),
    "overdue": N_("It still lies in the outbox as {file}, and will be removed on {day}. Send it, or mark it as sent."),
    "leaving": N_("It was collected. Its file leaves the outbox in a few minutes."),
    "collected": N_("It was collected, and its file has left the outbox."),
    "taken": N_("Its file was taken from the outbox."),
    "missed": N_("Nobody collected it, so it was removed from the outbox. The customer may have had no answer."),
    "untracked": N_("Its old file was removed from the outbox. It is not known whether it was sent."),
    "stopped": N_("It was removed from the outbox unsent, because the customer withdrew their consent."),
    "copied": N_("It was copied: paste it where the customer wrote."),
}
AUTOMATIC = {
    "bounce": N_("A mail server reports that a mail was not delivered"),
    "delay": N_("A mail server reports a delay, and is still trying"),
    "receipt": N_("A receipt for a mail that was delivered or read"),
    "away": N_("An automatic reply, such as an out-of-office note"),
    "notice": N_("An automatic notice that takes no reply"),
}


@dataclass(frozen=True)
class Matter:
    """Something that a person must know before they read the reply."""

    sign: str
    title: str
    quote: str  # the customer's own words
    advice: str


@dataclass(frozen=True)
class Point:
    question: str  # empty for an answer that staff added
    verdict: Literal["answered", "check", "open", "written"]
    words: str


def matters(view: ReplyView) -> list[Matter]:
    """The gravest first."""
    signs = [concern.sign for concern in view.concerns]
    dated = next((sign for sign in DATED if sign in signs), None)
    scams = {concern.sentence for concern in view.concerns if concern.sign == "scam"}
    found = [*_undelivered(view)]
    for concern in sorted(view.concerns, key=lambda concern: list(CONCERNS).index(concern.sign)):
        if concern.sign == "fraud" and concern.sentence in scams:
            continue
        title, advice = map(tr, CONCERNS[concern.sign])
        quote = _quoted(concern.sentence)
        if concern.sign == dated and (due := view.due):
            late = due < today() and view.state not in ENDED
            title += " · " + (tr("overdue since {day}", day=due) if late else tr("due by {day}", day=due))
        found.append(Matter(concern.sign, title, "" if any(quote == each.quote for each in found) else quote, advice))
    if view.foreign:
        quote, advice = _quoted(" ".join(view.foreign[:FOREIGN_QUOTED])), tr("Have it translated: it may be serious.")
        found.append(Matter("third_language", tr("Words in another language"), quote, advice))
    if view.message.attachments:
        title = tr("Attachments that were not read: {names}", names=_short(", ".join(view.message.attachments)))
        found.append(Matter("attachment_unread", title, "", tr("Open them in your mail program before you answer.")))
    for note in view.message.notes:
        found.append(Matter("damage", tr("A note on the file: {note}", note=_short(translate_message(note))), "", ""))
    if view.state in ENDED or view.released:  # a request about personal data is not met by answering it
        found = [each if each.sign.startswith(("data_", "not_")) else replace(each, advice="") for each in found]
    return [*_automatic(view), *found] if view.closed_as_automatic else [*found, *_automatic(view)]


def _undelivered(view: ReplyView) -> Iterator[Matter]:
    if mark := view.undelivered:
        title = N_("The reply to {recipient} was not delivered")
        advice = N_("The mail server's report is {case}. Check the address, or reach them another way.")
        if mark.holding:
            title = N_("The holding reply to {recipient} was not delivered")
        if mark.followed_up_by:
            advice = N_("The mail server's report is {case}. {name} followed it up.")
        advice = tr(advice, case=mark.bounce, name=mark.followed_up_by)
        yield Matter("not_delivered", tr(title, recipient=_short(view.message.sender)), "", advice)


def _automatic(view: ReplyView) -> Iterator[Matter]:
    if not (found := view.message.automatic):
        return
    if view.closed_as_automatic:
        about = tr("It is about the reply in {case}.", case=view.about) if view.about else ""
        yield Matter("automatic", tr(AUTOMATIC[found.kind]), "", about or tr("If a person wrote it, bring it back."))
    elif view.state not in ENDED:
        yield Matter("automatic", tr("It looks like automatic mail"), "", tr("Check that somebody reads this address."))


def points(view: ReplyView) -> list[Point]:
    found = [_point(view, asked) for asked in view.asked or (Asked(text, None, "unsure") for text in view.unanswered)]
    named = {asked.entry.id for asked in view.asked if asked.entry}
    rest = [entry for entry in view.entries if entry.id not in named]
    return [*found, *(Point("", "answered", tr("Source: {title}", title=entry.title)) for entry in rest)]


def other_reasons(view: ReplyView) -> tuple[str, ...]:
    """Those that neither `matters` nor `points` has put into words."""
    said = {each.sign for each in matters(view)}
    said |= {"bounce"} if view.closed_as_automatic else set()
    for concern in view.concerns:
        said |= {concern.risk, ALSO_SAYS.get(concern.sign, "")}
    for point in points(view):
        said |= OF_QUESTIONS.get(point.verdict, set())
    if view.state == State.UNDELIVERED:  # why it once needed a signature no longer matters
        return ()
    return tuple(code for code in view.reasons if code not in said)


def state(view: ReplyView) -> str:
    if view.released and view.undelivered and view.undelivered.followed_up_by:
        return tr("Not delivered, followed up")
    waits = view.for_clinician and view.state == State.NEEDS_STAFF
    return tr("Waiting for a clinician") if waits else labels.state(view.state)


def whereabouts(file: ReplyFile) -> str:
    return tr(WHEREABOUTS[file.state], file=file.path.name, day=file.leaves)


def afterwards(watch: Watch) -> str:
    if watch.move_to:
        return tr("A file is moved to {folder} once its messages are cases.", folder=watch.move_to)
    if watch.delete:
        return tr("A file is deleted once its cases hold all of it.")
    return tr("Files stay in the folder, unencrypted, until you choose what becomes of them.")


def lines(view: ReplyView) -> Iterator[str]:
    for matter in matters(view):
        yield f"! {matter.title}"
        yield from (f"  {line}" for line in (matter.quote, matter.advice) if line)
    for point in points(view):
        yield from (f"? {point.question}", f"  {point.words}") if point.question else (point.words,)


def _point(view: ReplyView, asked: Asked) -> Point:
    question = _short(asked.question)
    if asked.entry and asked.doubt and not (view.released or view.state in {State.READY, State.APPROVED}):
        return Point(question, "check", tr("Check that this answers it: {title}", title=asked.entry.title))
    if asked.entry:
        return Point(question, "answered", tr("Answered: {title}", title=asked.entry.title))
    if view.edited or view.note:
        return Point(question, "written", tr("No approved answer. The reply has staff's own words"))
    return Point(question, "open", tr(WHY_OPEN[asked.doubt]) if asked.doubt else tr("Not answered"))


def _quoted(text: str) -> str:
    return tr("“{words}”", words=_short(text)) if text else ""


def _short(text: str) -> str:
    """On one line, and without what a terminal would obey."""
    text = "".join(letter for letter in " ".join(text.split()) if letter.isprintable())
    return text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 1].rstrip() + "…"
