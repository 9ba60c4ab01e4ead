import pytest

from desktop.wording import labels
from desktop.wording.i18n import tr
from engine.demo import office
from tests.support.office import VECTORS, real_runtime

CUSTOMERS = {"en": ("Helen Marsh", "202-555-0178"), "ru": ("Елена Сорокина", "+7 900 555-01-78")}


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_demo_story_on_real_models(launch, tmp_path, monkeypatch, language):
    monkeypatch.setattr("engine.knowledge.bases.Memo", lambda store: VECTORS)
    sample = office.prepare(tmp_path / "demo", language, quick=True, runtime=real_runtime())
    user = launch(sample.home, sample, real_runtime())
    user.sign_in(sample.drafter.name, sample.drafter.password)
    assert sample.approver.password in user.page.demo.text()
    waiting = user.shown.list.lines
    assert len(waiting) == len(office.WAITING[language])
    assert waiting[0].tags[0][0] == tr("Urgent")
    assert all(labels.state("received") not in dict(line.tags) for line in waiting)

    user.paste(sample.story)
    pane, (name, phone) = user.pane, CUSTOMERS[language]
    hidden = {sample.story[mark.start : mark.end]: mark.name for mark in pane.message.text.marks}
    assert hidden == {name: labels.kind("PERSON"), phone: labels.kind("PHONE")}
    reply = pane.editor.text.text()
    assert name.split()[0] in reply and "%" in reply and "19" not in reply
    assert pane.view.entry.title in pane.questions.text()
    doubted = "check_answer" in pane.view.reasons  # the small model cannot judge, so the search decides alone
    if doubted:
        user.click("Use this draft")
    assert labels.state("awaiting_approval") in pane.status.text()
    assert tr("Legal action is mentioned") in pane.concerns.text()
    assert tr("Release") not in user.buttons()

    user.click("Second signature…")
    assert user.dialog().text.text() == reply
    user.decide("Approve and release", sample.approver.name, sample.approver.password)
    assert user.dialog() is None and user.window.session.user.name == sample.drafter.name
    assert labels.state("sent") in pane.status.text()
    assert [path.read_text("utf-8") for path in (sample.home / "outbox").iterdir()] == [reply + "\n"]

    user.more("History")
    steps = ("intake", "redact", "policy", "retrieve", "draft", "validate", *["edit"] * doubted, "approve", "send")
    titles = list(dict.fromkeys(line.title for line in user.shown.shown.list.lines))
    titles.remove(f"{pane.case} · {labels.step('case_read')}")
    assert titles == [f"{pane.case} · {labels.step(step)}" for step in steps]
    assert tr("Chain verified") in user.shown.shown.chain.text()
