from contextlib import closing

from engine.demo import office
from models.catalogue import QUICK_DRAFT
from tests.support.office import VECTORS, scripted_runtime
from tests.support.workspaces import unlock_workspace


def test_the_quick_demo_never_loads_the_big_model_and_indexes_first(tmp_path, monkeypatch):
    for module in ("engine.demo.office", "engine.knowledge.bases"):
        monkeypatch.setattr(f"{module}.Memo", lambda store: VECTORS)
    runtime, asked, steps = scripted_runtime(), set(), []
    model = runtime.gateway(QUICK_DRAFT)
    runtime.gateway = lambda name: asked.add(name) or model
    office.prepare(tmp_path / "demo", runtime=runtime)
    sample = office.prepare(tmp_path / "demo", quick=True, runtime=runtime, progress=lambda *step: steps.append(step))
    assert steps[-1][0] == steps[-1][1]
    with closing(unlock_workspace(sample.home, office.DRAFTER.name, office.DRAFTER.password, runtime)) as workspace:
        views = workspace.replies.resume(workspace.user)
    assert len(views) == len(office.WAITING["en"]) and asked == {QUICK_DRAFT}
    assert [view.id for view in views if view.wording == "tailored"] == [sample.tailored]
