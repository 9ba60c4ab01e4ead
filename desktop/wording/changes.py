"""Changes and second looks in words, for the window and the terminal alike."""

from desktop.wording import labels
from desktop.wording.evaluation import finding_words
from desktop.wording.i18n import N_, tr
from engine.policy.change import Change
from engine.quality.changes.differences import Difference
from engine.quality.changes.service import ChangeView
from engine.quality.evaluation import results
from engine.replies.rollout import Side
from engine.replies.second_look import Tally

KINDS = {"kb": N_("New knowledge base"), "policy": N_("New policy"), "model": N_("New drafting model")}
STATES = {
    "proposed": N_("Not live yet"),
    "rolling": N_("Live for {percent}% of new cases"),
    "complete": N_("Went live for all new cases"),
    "rolled_back": N_("Rolled back"),
    "withdrawn": N_("Withdrawn before use"),
}
HOW = {"added": N_("Added: {name}"), "removed": N_("Removed: {name}"), "changed": N_("Changed: {name}")}
GROUPS = (N_("Regressions: {count}"), N_("Improvements: {count}"), N_("Other replies that differ: {count}"))
INTENTS = {
    "faq": N_("General questions"),
    "pricing": N_("Prices and rates"),
    "payment": N_("Questions on payments"),
    "medical_advice": N_("Medical questions"),
    "other": N_("Other messages"),
}


def title(change: Change) -> str:
    return tr(KINDS[change.kind])


def state(change: Change) -> str:
    return tr(STATES[change.state], percent=change.percent)


def difference(change: Change, found: Difference) -> str:
    return tr(HOW[found.how], name=found.name.removeprefix("pages/").removesuffix(".md")) if change.kind == "kb" else ""


def outcomes(item: results.ChangedItem) -> str:
    sides = (item.before, item.after)
    found = [finding_words(side) for side in sides]
    if found[0] == found[1] and item.before.state != item.after.state:
        found = [labels.status(side.state, side.reasons) for side in sides]
    return " → ".join(dict.fromkeys(found))


def next_step(view: ChangeView) -> str:
    if view.stranded:
        cases = ", ".join(view.stranded[:10]) + "…" * (len(view.stranded) > 10)
        return tr("These unsent cases still use it, until someone drafts them again: {cases}", cases=cases)
    if not view.change.open:
        return ""
    if not view.trial:
        return tr("Try it on the golden set before any customer meets it.")
    if view.void:
        return tr("The golden set or a live version has changed since the trial. Try it again.")
    if view.unaccepted:
        return tr(
            "Regressions still to accept: {count}. Accept each, or give up the change.", count=len(view.unaccepted)
        )
    if view.behind:
        return tr("{change} is live for a share of cases. Finish it or roll it back first.", change=view.behind)
    return tr("It can go live for {percent}% of new cases.", percent=view.change.next_stage)


def fares(old: Side, new: Side) -> list[tuple[str, ...]]:
    def column(side: Side) -> list[str]:
        return [
            tr("With the change") if side is new else tr("Without it"),
            str(side.cases),
            _share(side.answered, side.cases),
            _share(side.untouched, side.sent),
            _share(side.rejected, side.cases),
            str(side.problems),
        ]

    names = tr("Cases received"), tr("Answered with no person's help"), tr("Untouched, of those released")
    rows = "", *names, tr("Rejected by an approver"), tr("Problems found at a second look")
    return list(zip(rows, column(old), column(new), strict=True))


def found_wrong(tally: Tally) -> str:
    if not tally.looked:
        return tr("No reply has had a second look yet.")
    return tr("Found wrong at a second look: {share}.", share=_share(tally.wrong, tally.looked))


def strata(tallies: list[Tally]) -> list[tuple[str, ...]]:
    head = tr("Released by"), tr("Kind of message"), tr("Replies released"), tr("Not read yet"), tr("Found wrong")
    return [
        head,
        *((t.drafter, intent(t.intent), str(t.released), str(t.waiting), _share(t.wrong, t.looked)) for t in tallies),
    ]


def intent(code: str) -> str:
    return tr(INTENTS.get(code, INTENTS["other"]))


def _share(part: int, whole: int) -> str:
    return (
        tr("{part} of {whole} ({percent}%)", part=part, whole=whole, percent=round(100 * part / whole))
        if whole
        else "—"
    )
