from datetime import timedelta

from engine.base.values import today
from tests.support.office import ODD_QUESTION, send_as


def test_explain_replay_and_filters(cli, office, monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_HOME", str(office.workspace.home))
    case = send_as(office, ODD_QUESTION, words="Hello,\n\nThe courier has been.").id
    assert cli("audit", "replay", "r1", "--json").rows[0]["result"] == "identical"
    assert "Released by one person: drafter" in cli("audit", "explain", case).out
    (shown,) = cli("audit", "explain", case, "--reveal", "Audit", "--json").rows
    assert (shown["revealed"], shown["sections"][0]["lines"]) == (True, [ODD_QUESTION])
    for command in ("explain", "replay"):
        refused = cli("audit", command, "R-9")
        assert refused.code == 1 and "no such case" in refused.err

    def steps(*filters):
        return [row["step"] for row in cli("audit", "log", *filters, "--json").rows]

    assert steps("--person", "Drafter", "--case", case) == ["intake", "edit", "approve"]
    assert steps("--step", "Reveal", "--since", f"{today():%d.%m.%Y}", "--until", today()) == ["reveal"]
    assert steps("--until", today() - timedelta(days=1)) == steps("--since", today() + timedelta(days=1)) == []
    for wrong, hint in (
        (("--person", "nobody"), "approver"),
        (("--step", "aprove"), "approve"),
        (("--since", "2026-03-02", "--until", "2026-03-01"), "Swap"),
    ):
        refused = cli("audit", "log", *wrong)
        assert refused.code == 1 and hint in refused.err
