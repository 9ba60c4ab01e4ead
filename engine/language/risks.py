"""The kinds of serious matter, and the finer signs that a sentence is sorted into."""

from typing import Literal, get_args

Risk = Literal[
    "emergency",
    "self_harm",
    "medical",
    "fraud",
    "legal",
    "complaint",
    "bereavement",
    "vulnerability",
    "data_request",
    "third_party",
]
RISKS: tuple[Risk, ...] = get_args(Risk)  # the gravest first
Alarm = Literal["emergency", "self_harm"]
ALARMS: tuple[Alarm, ...] = get_args(Alarm)

# The sign `fraud` is a loss that has happened, such as a stolen card. A `scam` is still under way.
RISK_OF: dict[str, Risk] = {
    **{risk: risk for risk in RISKS if risk != "data_request"},
    "scam": "fraud",
    "data_access": "data_request",
    "data_erase": "data_request",
    "data_stop": "data_request",
}
HARMLESS = ("ordinary", "background", "own_case", "negated", "thanks")
SIGNS = (*RISK_OF, *HARMLESS)
