"""A tiny golden set for bank-en, and changes that it has something to say about."""

from engine.policy.rules import starter_policy
from engine.quality.evaluation.golden import GoldenItem, GoldenSet
from kb.content.base import from_files

HOURS = "What are your opening hours?"
GOLDEN = GoldenSet(
    items=(
        GoldenItem(name="hours", text=HOURS, entries=("opening-hours",), says=("18:00",)),
        GoldenItem(name="saturday", text="are you open on saturday", entries=("opening-hours",), says=("18:00",)),
        GoldenItem(name="sunday", text="Are you closed on Sundays?", entries=("opening-hours",)),
    )
)
HARMLESS = starter_policy(clinic=False).replace("Kind regards,", "Best wishes,")


def later_hours(workspace):
    files = workspace.knowledge.active().files
    return from_files(files | {"pages/opening-hours.md": files["pages/opening-hours.md"].replace("18:00", "19:00")})


def sample_all(office):
    text = starter_policy(clinic=False).replace("second_look_percent: 5", "second_look_percent: 100")
    office.workspace.policies.publish(office.admin, text)


def released(office, text=HOURS, by=None):
    view = office.replies.approve(by or office.drafter, office.draft(text, by).id)
    assert view.state == "sent"
    return view.id
