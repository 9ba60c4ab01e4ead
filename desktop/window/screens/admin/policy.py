"""The policy in a form."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame, QGridLayout

from desktop.window.screens.admin.editing import FormTab, announce, narrow
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, Item, captioned, card, column, explain, label, row
from desktop.wording import LANGUAGES, N_, tr
from engine.api import InputError, quality
from engine.api.calls import Request

ACTIONS = {
    "escalate": N_("Needs a second signature"),
    "urgent": N_("Goes to the top of the list"),
    "staff": N_("A person writes the reply"),
}
RISKS = {
    "fraud": N_("Fraud, theft and scams"),
    "legal": N_("Legal threats"),
    "complaint": N_("Complaints"),
    "bereavement": N_("A death"),
    "vulnerability": N_("Hardship or a need for extra care"),
    "data_request": N_("Requests about personal data"),
    "third_party": N_("Questions about another person"),
}
TOPICS = {  # the first three are in older policies
    "legal": N_("Legal threats"),
    "complaint": N_("Complaints"),
    "fraud": N_("Fraud and theft"),
    "trouble": N_("Something does not work"),
}
STAFF_WORDS = {
    "money_words": N_("Words about money"),
    "promises": N_("Words that promise"),
    "forbidden": N_("Words that may never be sent"),
}
WORDING = {
    "emergency_number": N_("Emergency number"),
    "greeting": N_("Greeting"),
    "greeting_by_name": N_("Greeting by name"),
    "thanks": N_("Usual opening"),
    "sorry": N_("Opening with an apology"),
    "closing": N_("Closing sentence"),
    "sign_off": N_("Sign-off"),
    "scam": N_("Warning of a scam"),
    "bereavement": N_("Opening after a death"),
    "vulnerability": N_("Opening for someone in hardship"),
    "data_request": N_("Opening for a request about personal data"),
    "third_party": N_("Refusal to tell of another person"),
    "holding": N_("While a clinician is asked"),
    "emergency": N_("In a medical emergency"),
    "self_harm": N_("At a risk of self-harm"),
}
LONG = {"serious", "holding", "emergency", "self_harm"}


class PolicyTab(FormTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Publish the policy"))

    def read(self) -> Request[quality.PolicyFields]:
        return quality.policy_fields()

    def fields(self, form: quality.PolicyFields) -> Mapping[Any, Any]:
        return dict(form.fields)

    def lay_out(self) -> None:
        if proposal := self.seen.proposal:
            self.body.addWidget(banner := Banner())
            banner.tell("info", tr("This form shows proposal {change}, not yet fully in force.", change=proposal))
        for make in (self._signing, self._risks, self._amounts, self._topics, self._staff_words, self._wording):
            self.body.addWidget(make())

    def store(self, changed: dict[Any, Any]) -> None:
        for place in changed:
            try:
                quality.check(place, {**self.values, **changed})
            except InputError as error:
                control = self.controls[place]
                title = tr(RISKS[place[1]]) if place[0] == "risk" else control.accessibleName()
                self.notice.tell("error", explain(error), title=title)
                self.page.ensureWidgetVisible(control)
                control.setFocus()
                return
        publish = quality.publish_policy_fields([*changed.items()], self.seen.version)
        self.submit(publish, partial(announce, self.notice, self.session))

    def _under(self, *start: str) -> list[quality.Place]:
        return [place for place in self.values if place[: len(start)] == start]

    def _signing(self) -> QFrame:
        alone = self.switch(("single_signer",), tr("One-person office: the drafter may give the second signature"))
        looks = self.number(("second_look_percent",), tr("Replies that get a second look, %"), 0, 100)
        days = self.number(
            ("privacy", "retention_days"), tr("Days to keep a case before it is due for erasure"), 1, 36_500
        )
        about = tr("Each decision that one person makes alone is recorded as self-signed.")
        return _section(tr("Signatures and retention"), about, alone, row(narrow(looks), narrow(days), STRETCH, gap=24))

    def _risks(self) -> QFrame:
        grid = QGridLayout()
        grid.setHorizontalSpacing(24)
        grid.setVerticalSpacing(8)
        for at, (risk, name) in enumerate(RISKS.items()):
            grid.addWidget(label(tr(name), wrap=False), at, 0)
            for side, (action, words) in enumerate(ACTIONS.items(), 1):
                grid.addWidget(box := self.switch(("risk", risk, action), tr(words)), at, side)
                box.setAccessibleName(f"{tr(name)}: {box.text()}")
        grid.setColumnStretch(len(ACTIONS) + 1, 1)
        queue = self.switch(("clinician_queue",), tr("Medical questions and emergencies wait for a clinician"))
        days = self.number(("complaint_days",), tr("Working days to answer a complaint"), 1, 365)
        about = tr(
            "These are recognised by meaning. Tick at least one box for each."
            " An emergency, a risk of self-harm and a scam always go to a person."
        )
        return _section(tr("Serious matters"), about, grid, queue, row(narrow(days), STRETCH))

    def _amounts(self) -> QFrame:
        rules = dict.fromkeys(rule for _, rule, _ in self._under("amount"))
        rows: list[Item] = []
        for rule in rules:
            boxes = [captioned(self.amount(place, place[2])) for place in self._under("amount", rule)]
            rows += [label(rule)] if len(rules) > 1 else []
            rows.append(row(*boxes, STRETCH, gap=24))
        about = tr("A message that names this much or more, or a sum in another currency, counts as large.")
        made = _section(tr("Large amounts"), about, *rows)
        if not rules:
            made.hide()
        return made

    def _topics(self) -> QFrame:
        rows = []
        for _, topic in self._under("topics"):
            name = tr(TOPICS[topic]) if topic in TOPICS else topic
            switches = [self.switch(("then", topic, action), tr(words)) for action, words in ACTIONS.items()]
            for each in switches:
                each.setAccessibleName(f"{name}: {each.text()}")
            phrases = self.phrases(("topics", topic), name)
            rows.append(column(label(name, "heading"), row(*switches, STRETCH, gap=24), phrases, gap=6))
        about = tr("Separate phrases with commas. They match whole words, and * stands for any ending.")
        return _section(tr("Topics that are found by their phrases"), about, *rows)

    def _staff_words(self) -> QFrame:
        boxes = [captioned(self.phrases(("staff_edits", key), tr(name))) for key, name in STAFF_WORDS.items()]
        return _section(tr("Staff's own words"), tr("These are looked for only in what a person typed."), *boxes)

    def _wording(self) -> QFrame:
        grid = QGridLayout()
        grid.setSpacing(12)
        order = list(WORDING)
        tails = dict.fromkeys(place[2:] for place in self._under("wording"))
        for at, tail in enumerate(
            sorted(tails, key=lambda t: len(order) if t[0] == "snippets" else order.index(t[-1]))
        ):
            name = tr("Approved snippet") if tail[0] == "snippets" else tr(WORDING[tail[-1]])
            for side, (language, title) in enumerate(LANGUAGES.items()):
                if (place := ("wording", language, *tail)) in self.values:
                    make = self.text if tail[0] in LONG or "\n" in self.values[place] else self.line
                    grid.addLayout(captioned(make(place, f"{name} ({title})")), at, side)
                    grid.setColumnStretch(side, 1)
        about = tr("Replies are built from these sentences. Set the emergency number of your own country.")
        return _section(tr("Approved wording and emergency numbers"), about, grid)


def _section(title: str, about: str, *items: Item) -> QFrame:
    return card(column(label(title, "strong"), label(about, "muted"), gap=2), *items, gap=12)
