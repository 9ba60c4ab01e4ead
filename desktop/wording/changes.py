"""Changes and second looks in words, for the window and the terminal alike."""

from desktop.wording import N_, NOTHING, labels, number, tr
from desktop.wording.evaluation import finding_words
from engine.api.quality import Change, ChangedItem, ChangeView, Difference, Side, State, Tally, Trial

KINDS = {"kb": N_("New knowledge base"), "policy": N_("New policy"), "model": N_("New drafting model")}
STATES = {
    State.PROPOSED: N_("Not live yet"),
    State.ROLLING: N_("Live for {percent}% of new cases"),
    State.COMPLETE: N_("Went live for all new cases"),
    State.ROLLED_BACK: N_("Rolled back"),
    State.WITHDRAWN: N_("Withdrawn before use"),
}
HOW = {"added": N_("Added: {name}"), "removed": N_("Removed: {name}"), "changed": N_("Changed: {name}")}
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


def groups(trial: Trial) -> list[tuple[str, tuple[ChangedItem, ...]]]:
    found = trial.comparison
    headings = (
        (N_("{count} regression", "{count} regressions"), found.regressions),
        (N_("{count} improvement", "{count} improvements"), found.fixes),
        (N_("{count} other reply differs", "{count} other replies differ"), found.changed_replies),
    )
    return [(tr(heading, count=len(items)), items) for heading, items in headings]


def outcomes(item: ChangedItem) -> str:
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
            "{count} regression is still to accept. Accept it, or give up the change.",
            "{count} regressions are still to accept. Accept each, or give up the change.",
            count=len(view.unaccepted),
        )
    if view.behind:
        return tr("{change} is live for a share of cases. Finish it or roll it back first.", change=view.behind)
    return tr("It can go live for {percent}% of new cases.", percent=view.change.next_stage)


def fares(old: Side, new: Side) -> list[tuple[str, ...]]:
    def column(side: Side) -> list[str]:
        return [
            tr("With the change") if side is new else tr("Without it"),
            number(side.cases),
            _share(side.answered, side.cases),
            _share(side.untouched, side.sent),
            _share(side.rejected, side.cases),
            number(side.problems),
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
    rows: list[tuple[str, ...]] = [head]
    for each in tallies:
        kind, counts = tr(INTENTS.get(each.intent, INTENTS["other"])), map(number, (each.released, each.waiting))
        rows.append((each.drafter, kind, *counts, _share(each.wrong, each.looked)))
    return rows


def questions_added(count: int) -> str:
    return tr(
        "{count} question was added to the unpublished version.",
        "{count} questions were added to the unpublished version.",
        count=count,
    )


def _share(part: int, whole: int) -> str:
    share = tr("{part} of {whole} ({percent}%)", part=part, whole=whole, percent=round(100 * part / (whole or 1)))
    return share if whole else NOTHING
