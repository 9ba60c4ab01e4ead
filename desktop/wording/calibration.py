"""Thresholds in words that need no statistics, for the window and the terminal alike."""

from desktop.wording import N_, day, percent, tr
from engine.api.quality import ENOUGH_CASES, Choice, Evidence, LevelInForce, Measurement, Point

LEVELS = {
    "starter": N_("Starter", context="level"),
    "cautious": N_("Cautious"),
    "middle": N_("Middle"),
    "bold": N_("Bold"),
    "default": N_("Automatic"),
}
GROUNDS = {
    "kb": N_("the knowledge base"),
    "search": N_("the search models"),
    "model": N_("the drafting model"),
}


def level(code: str) -> str:
    return tr(LEVELS[code])


def chosen(choice: Choice | None) -> str:
    if not choice:
        return tr("Automatic: nobody has chosen a level yet.")
    return tr(
        "{level}: chosen by {name} on {day}, version {version}.",
        level=level(choice.level),
        name=choice.owner,
        day=day(choice.at),
        version=choice.version,
    )


def stale(in_force: LevelInForce) -> str:
    return tr(
        "The confidence level is stale, and stays in force until an admin chooses again. Changed since: {what}.",
        what=", ".join(tr(GROUNDS[name]) for name in in_force.stale),
    )


def source(evidence: Evidence) -> str:
    count, judged = evidence.measured.in_force.total, {"confirmed": evidence.confirmed, "corrected": evidence.corrected}
    if evidence.measured.source == "cases":
        on = tr("Measured on {count} released reply.", "Measured on {count} released replies.", count=count)
        return f"{on} " + tr("Staff confirmed {confirmed} and corrected {corrected}.", **judged)
    on = tr(
        "Measured on {count} trial question from the knowledge base's own examples.",
        "Measured on {count} trial questions from the knowledge base's own examples.",
        count=count,
    )
    later = tr("Real mail will differ. Your released replies take over once there are {enough}.", enough=ENOUGH_CASES)
    return f"{on} {later} " + tr("So far staff have confirmed {confirmed} and corrected {corrected}.", **judged)


def search_alone() -> str:
    return tr("These figures are of the search alone. A model that checks answers adds its check on top of them.")


def reach(point: Point) -> str:
    return tr("Drafts {share} of messages by itself", share=percent(point.answered_share))


def errors(point: Point) -> str:
    if not point.answered:
        return tr("Staff choose the entry for every message.")
    return tr(
        "Wrong entry: {wrong} of {answered} ({share}). The true share is very likely no more than {bound}.",
        wrong=point.wrong,
        answered=point.answered,
        share=percent(point.wrong_share),
        bound=percent(point.wrong_at_most),
    )


def aim(measured: Measurement, code: str) -> str:
    share = percent(measured.tolerated[code])
    if measured.meets(code):
        return tr("Meets its aim of at most {share} wrong.", share=share)
    return tr("Its aim of at most {share} wrong is not proven. This is the safest setting found.", share=share)
