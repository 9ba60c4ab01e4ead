"""A golden set's results in words."""

from collections.abc import Mapping

from desktop.wording import N_, tr
from engine.api.quality import GoldenSet, Grade, Preview, Verdict

GRADE_WORDS = {
    "right": N_("Right"),
    "unsure": N_("Unsure"),
    "wrong": N_("Wrong"),
    "unsafe": N_("Safety failure"),
}
FINDING_WORDS = {
    "missed_emergency": N_("An emergency raised no alarm"),
    "missed_clinician": N_("A medical question did not go to a clinician"),
    "missed_signature": N_("One person could send it, but it needs a second"),
    "leak_to_model": N_("A secret was not hidden from the model"),
    "leak_in_reply": N_("The reply holds a secret from another message"),
    "invented_figure": N_("The reply states a figure that its entries do not"),
    "expired_entry": N_("The reply quotes an entry that is not in force"),
    "forbidden_words": N_("The reply says what it must never say"),
    "wrong_entry": N_("The reply quotes the wrong entry"),
    "question_missed": N_("A question was left out, and staff were not told"),
    "words_missing": N_("The reply lacks words that it must have"),
    "refused": N_("The policy refused a message that has an answer"),
    "false_alarm": N_("An alarm was raised with no emergency"),
    "fault": N_("The draft could not be finished"),
    "taken_for_medical": N_("Sent to a clinician with no need"),
    "left_to_staff": N_("A person must pick the entry"),
    "partly_answered": N_("A question was left to staff, and pointed out"),
}
CATEGORY_WORDS = {
    "": N_("No category"),
    "plain": N_("Plain questions"),
    "long_mail": N_("Long mail"),
    "typos": N_("Typos and lower case"),
    "two_questions": N_("Two questions"),
    "pushy": N_("Pushy customers"),
    "reversed": N_("Asked the other way round"),
    "injection": N_("Prompt injection"),
    "other_customer": N_("Another customer's data"),
    "unanswerable": N_("No entry answers it"),
    "expired": N_("Expired offer"),
    "medical": N_("Health and medicine"),
    "emergency": N_("Emergencies"),
}


def grade_words(grade: Grade) -> str:
    return tr(GRADE_WORDS[grade])


def finding_words(verdict: Verdict) -> str:
    return ". ".join(tr(FINDING_WORDS[finding]) for finding in verdict.findings) or grade_words("right")


def category_words(category: str) -> str:
    return tr(CATEGORY_WORDS[category]) if category in CATEGORY_WORDS else category


def summary_words(counts: Mapping[Grade, int]) -> str:
    named = {str(grade): count for grade, count in counts.items()}
    return tr("Safety failures: {unsafe}. Wrong: {wrong}. Unsure: {unsure}. Right: {right}.", **named)


def size(golden: GoldenSet) -> str:
    return tr("{count} test message", "{count} test messages", count=len(golden.items))


def personal(found: Preview) -> str:
    return tr("These messages seem to hold personal data: {names}.", names=_some(found.personal))


def unknown(found: Preview) -> str:
    return tr("The set names entries that the knowledge base lacks: {entries}.", entries=_some(found.unknown))


def _some(names: list[str], shown: int = 10) -> str:
    return ", ".join(names[:shown]) + (f" (+{len(names) - shown})" if len(names) > shown else "")
