from models.catalogue import QUICK_DRAFT
from tests.support.office import scripted_runtime


def test_import_then_suggest_then_publish(cli, tmp_path, monkeypatch):
    runtime = scripted_runtime()
    runtime.gateway(QUICK_DRAFT).answer = {"questions": ["What time do you close?", "Where do I park my car?"]}
    monkeypatch.setattr("engine.api.host.Runtime", lambda: runtime)
    assert cli("init", "--model", QUICK_DRAFT).code == 0
    assert "kb import" in cli("kb", "suggest").err
    rows = "id,question,answer\nhours,When are you open?,We close at six.\nparking,Is there parking?,Park behind us.\n"
    (file := tmp_path / "faq.csv").write_text(rows)
    assert "kb suggest" in cli("kb", "import", file).err
    assert "Nothing was added" in cli("kb", "suggest", "hours").err and cli("kb", "publish").code == 1
    accepted = {row["entry"]: row["accepted"] for row in cli("kb", "suggest", "--yes", "--json").rows}
    assert accepted == {"hours": ["What time do you close?"], "parking": ["Where do I park my car?"]}
    assert "~ hours" in cli("kb", "publish").err
    assert "more than one question" in cli("kb", "suggest").err and cli("kb", "suggest", "nothing").code == 1
