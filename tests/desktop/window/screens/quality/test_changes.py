from engine.quality.evaluation.golden import shipped
from tests.support.changed import GOLDEN, later_hours, released, sample_all


def open_tab(launch, office, name, tab):
    driver = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in(name)
    driver.go("quality")
    driver.shown.open(tab)
    driver.rest()
    return driver, driver.shown.shown


def test_an_admin_loads_a_golden_set_and_takes_a_change_through(launch, office, tmp_path):
    driver, tab = open_tab(launch, office, "admin", "changes")
    (tmp_path / "set.jsonl").write_text("\n".join(item.model_dump_json() for item in GOLDEN.items))
    tab.golden.load(tmp_path / "set.jsonl")
    driver.until(lambda: tab.golden.golden == GOLDEN)
    driver.click("Run the golden set")
    assert tab.golden.result.counts["right"] == 3

    change = office.workspace.changes.propose(office.admin, "kb", later_hours(office.workspace))
    driver.until(lambda: len(tab.list.lines) == 2)
    driver.pick(tab.list, change.id)
    driver.click("Try on the golden set")
    for _ in range(2):
        assert "Go live for 5%" not in driver.buttons()
        driver.click("Accept this regression")
    for step, percent in (("Go live for 5%", 5), ("Go live for 25%", 25), ("Roll back", 0)):
        driver.click(step)
        driver.click("Sign this step")
        assert tab.page.view.change.percent == percent
    assert tab.page.view.change.state == "rolled_back"


def test_a_samples_golden_set_needs_no_file(launch, office):
    driver, tab = open_tab(launch, office, "admin", "changes")
    driver.click("Use the sample's set")
    assert office.workspace.evaluation.golden(office.admin) is None
    driver.click("Sign this step")
    driver.until(lambda: tab.golden.golden == shipped("bank-en"))
    assert "Use the sample's set" not in driver.buttons()


def test_an_approver_works_through_the_sample(launch, office):
    sample_all(office)
    first, second = released(office), released(office)
    driver, tab = open_tab(launch, office, "approver", "second_look")
    assert {line.key: line.corner for line in driver.page.navigation.lines}["quality"] == "2"
    assert tab.case == first and "18:00" in tab.reply.text()
    driver.click("It was fine")
    assert tab.case == second and not tab.problem.isEnabled()
    driver.until(tab.fine.isEnabled)
    driver.type(tab.note, "Wrong branch")
    assert not tab.fine.isEnabled()
    driver.click("Record a problem")
    assert "1 of 2 (50%)" in tab.share.text()
    driver.pick(tab.list, second)
    assert "Wrong branch" in tab.finding.text()
