import json
from xml.etree import ElementTree

import pytest

from desktop.reports.html import stacked_bars
from engine.quality.evaluation.golden import GoldenItem, GoldenSet
from tests.support.office import scripted_runtime

SET = """name,text,entries,never,category
hours,What are your opening hours?,opening-hours,,<b>desk</b>
<i>sundays</i>,What are your opening hours? <script>,opening-hours|gone,Hello,
contact,My email is nora@mail.example. Do you sell boats?,none,,
"""


@pytest.fixture(autouse=True)
def scripted(cli, monkeypatch):
    monkeypatch.setattr("engine.api.host.Runtime", scripted_runtime)


def test_an_own_set_is_adopted_knowingly_then_tried_and_reported(cli, tmp_path):
    file, page = tmp_path / "set.csv", tmp_path / "report.html"
    file.write_text(SET)
    assert cli("init", "--sample", "bank-en").code == 0
    refused = cli("eval", "adopt", file)
    assert refused.code == 1 and "personal data: contact." in refused.err and "nora" not in refused.err
    assert "no golden set" in cli("eval", "--own").err
    adopted = cli("eval", "adopt", file, "--invented", "--json")
    assert adopted.rows[0]["items"] == 3 and "lacks: gone" in adopted.err

    tried = cli("eval", "--own", "--report", page, "--json")
    *items, total = map(json.loads, tried.out.splitlines())
    assert (tried.code, [item["grade"] for item in items], total["unsafe"]) == (1, ["right", "unsafe", "right"], 1)
    html = page.read_text()
    assert html.index("&lt;i&gt;sundays") < html.index("<svg") < html.index("&lt;b&gt;desk")
    assert "<script" not in html

    (tmp_path / "again.jsonl").write_text(cli("eval", "export").out)
    assert cli("eval", "adopt", tmp_path / "again.jsonl", "--invented", "--json").rows == adopted.rows
    assert cli("eval", "adopt", "--sample", "--json").rows[0]["items"] == 75


def test_the_shipped_set_needs_no_workspace_and_leaves_none(cli, tmp_path, monkeypatch):
    one = GoldenSet(items=(GoldenItem(name="hours", text="What are your opening hours?", entries=("opening-hours",)),))
    monkeypatch.setattr("engine.admin.shipped_sets.shipped", lambda sample: one)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    item, total = cli("eval", "--sample", "bank-en", "--json").rows
    assert (item["set"], item["entries"], total["right"]) == ("bank-en", ["opening-hours"], 1)
    assert list(tmp_path.iterdir()) == []
    assert cli("eval", "--own", "--sample", "bank-en").code == 2


def test_bars_share_one_scale():
    svg = stacked_bars('"&', [("a", "red", "#fff"), ("b", "blue", "#fff")], {"x": [1, 3], "y": [0, 2], "z": [0, 0]})
    _, _, *widths = (float(box.get("width")) for box in ElementTree.fromstring(svg).iter("rect"))
    assert [width / widths[0] for width in widths] == pytest.approx([1, 3, 2], abs=0.01)
