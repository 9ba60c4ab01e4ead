"""Mail that a machine wrote: it is closed as it comes in, and a bounce marks the reply that it is about."""

import re
from collections.abc import Iterator
from datetime import timedelta

from engine.base import Person, now
from engine.core.workflow import Case, Outcome
from engine.customers.senders import address_of
from engine.formats.mail.automatic import Automatic
from engine.formats.message import Message
from engine.medical import words
from engine.medical.alarms import alarms
from engine.replies import queries
from engine.replies.context import Context
from engine.replies.data import Decision, Reply, State, Undelivered
from engine.replies.outbox import file
from engine.replies.workflow import is_released
from kb.messages.own_text import own_spans

NOT_DELIVERED = "not_delivered"
# Servers give up within five days, and a reply may lie in the outbox before it is sent.
RECENT = timedelta(days=10)
MOST_CANDIDATES = 50
_PREFIXES = re.compile(r"^(?:\W{0,3}(?:re|fwd?|отв|ответ|на)(?:\[\d{1,3}\])? ?:)+")


def needs_nobody(message: Message) -> bool:
    """Where a life may be at stake, a person looks whatever the mail seems to be.

    A server's report is exempt: it holds our own reply, which may be the emergency wording.
    """
    if not (found := message.automatic):
        return False
    if found.kind not in ("away", "notice"):
        return True
    texts = [message.text[start:end] for start, end in own_spans(message.text)]
    texts += [message.subject] if found.kind == "notice" else []  # an absence note repeats our subject
    return not any(alarms(words.literal(text)) for text in texts)


def close(context: Context, by: Person, intake: Outcome[Reply], key: str) -> Case[Reply]:
    """Call in a transaction, with the outcome that a person's message would have had."""
    reply, found = intake.data, intake.data.message.automatic
    assert found
    about = _reported_on(context, found)
    reply = reply.but(about=about.id if about else "")
    reasons = ("bounce" if found.kind == "bounce" else "automatic",)
    details = {**intake.details, "automatic": found.kind} | ({"about": about.id} if about else {})
    outcome = Outcome(State.DISMISSED, reply, "dismissed", reasons, intake.texts, details=details)
    case = context.cases.open(by, "intake", outcome, key)
    # It holds a customer's words or ours to them, so erasure must find it. It makes nobody a customer.
    if about and about.customer_id:
        context.links.attach(case.number, about.customer_id)
    elif context.register.find(address_of(reply.message.sender).key):
        context.links.link(case.number, reply)
    if about and found.kind == "bounce":
        _mark(context, by, about, case.id)
    return case


def followed_up(case: Case[Reply], by: Person) -> Outcome[Reply]:
    """The case goes back to where the bounce found it, and keeps the mark."""
    undelivered = case.data.undelivered
    assert undelivered
    state = case.state if case.state != State.UNDELIVERED else State.DISMISSED if undelivered.holding else State.SENT
    reply = case.data.but(undelivered=undelivered.but(followed_up_by=by.name))
    return Outcome(state, reply, "followed_up", case.reasons, details={"bounce": undelivered.bounce})


def _mark(context: Context, by: Person, case: Case[Reply], bounce: str) -> None:
    """An ended case returns to the inbox. One that is still open, after its holding reply, stays where it is."""
    holding = not is_released(case)
    state = State.UNDELIVERED if case.state in (State.SENT, State.DISMISSED) else case.state
    reply = case.data.but(undelivered=Undelivered(bounce=bounce, at=now(), holding=holding))
    reasons = (NOT_DELIVERED, *(code for code in case.reasons if code != NOT_DELIVERED))
    details = {"bounce": bounce, "holding": holding}
    context.cases.act(case, by, "bounce", Outcome(state, reply, State.UNDELIVERED, reasons, details=details))


def _reported_on(context: Context, report: Automatic) -> Case[Reply] | None:
    """The reply that went to the address, and that the returned headers fit.

    The mail program that sends a reply gives it its Message-ID, so it is known by the message that it answers.
    """
    replies = sorted(_replies_to(context, report.recipients), key=lambda each: each[1].at, reverse=True)
    threaded = (case for case, _ in replies if case.data.message.id in report.answers)
    fitting = (case for case, signed in replies if now() - signed.at <= RECENT and _fits(case.data, report))
    return next(threaded, None) or next(fitting, None)


def _replies_to(context: Context, addresses: tuple[str, ...]) -> Iterator[tuple[Case[Reply], Decision]]:
    for case in queries.from_senders(context.cases, addresses, MOST_CANDIDATES):
        holding = case.data.sent_holding
        if signature := case.data.signature if is_released(case) else holding and holding.signature:
            yield case, signature


def _fits(reply: Reply, report: Automatic) -> bool:
    """A reply that staff copied went under whatever subject they gave it."""
    if report.answers and file.MESSAGE_ID.fullmatch(reply.message.id):
        return False  # it answers another of their messages
    if not report.subject or (reply.via == "clipboard" and not reply.message.subject):
        return True
    return _topic(report.subject) == _topic(file.subject_line(reply))


def _topic(subject: str) -> str:
    return "".join(_PREFIXES.sub("", subject.casefold()).split())
