"""A person with one role gets a window that works, and holds their own part only."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from desktop.window.screens.admin.users import DUTIES, RoleBoxes
from desktop.window.widgets.controls import Banner
from desktop.window.widgets.saving import save_path
from engine.base.errors import RefusedError
from engine.base.person import Role
from engine.core.users import Team, User
from tests.support.bookkeeping import invoice, pay
from tests.support.changed import GOLDEN, HARMLESS, later_hours
from tests.support.office import ODD_QUESTION, PASSWORD

DESK = {"inbox", "customers", "audit"}


def signed_in(launch, office, *roles):
    office.workspace.users.add(office.admin, "kim", PASSWORD, roles)
    return launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("kim")


def places(driver):
    return [line.key for line in driver.page.navigation.lines]


def refusals(driver):
    return [each.text() for each in driver.window.findChildren(Banner) if each.isVisible() and "role" in each.text()]


@pytest.mark.parametrize(
    ("role", "has", "lacks"),
    [
        ("drafter", DESK, {"payments", "books", "knowledge", "quality", "admin"}),
        ("trainee", DESK, {"payments", "books", "knowledge", "quality", "admin"}),
        ("bookkeeper", {"payments", "books", "audit"}, {"inbox", "customers", "knowledge", "quality", "admin"}),
        ("editor", {"knowledge", "quality", "audit"}, {"inbox", "customers", "payments", "books", "admin"}),
    ],
)
def test_every_tab_that_a_role_is_shown_works(launch, office, role, has, lacks):
    office.workspace.invoices.add(office.drafter, [invoice("11")])
    pay(office, 4_000, {"11": 4_000})
    office.workspace.closes.start(office.drafter, "2026-01")
    office.draft(ODD_QUESTION)
    driver = signed_in(launch, office, role)
    assert has <= set(places(driver)) and lacks.isdisjoint(places(driver))
    for place in places(driver):
        driver.go(place)
        for tab in range(driver.shown.bar.count() if hasattr(driver.shown, "tab") else 0):
            driver.shown.bar.setCurrentIndex(tab)
            driver.rest()
            assert refusals(driver) == [], (place, driver.shown.tab)
        assert refusals(driver) == [], place


def test_a_bookkeeper_can_start_the_books_without_an_admin(launch, make_office):
    driver = signed_in(launch, make_office(None), "bookkeeper")
    driver.go("payments")
    assert "Import invoices…" in driver.buttons() and "books" in places(driver)


@pytest.mark.parametrize(("roles", "sees"), [(["editor"], False), (["editor", "drafter"], True)])
def test_unanswered_questions_need_a_role_that_reads_messages(launch, office, roles, sees):
    driver = signed_in(launch, office, *roles)
    driver.go("knowledge")
    bar, kim = driver.shown.bar, office.workspace.users.authenticate("kim", PASSWORD)
    assert ("Unanswered" in map(bar.tabText, range(bar.count()))) == sees
    if sees:
        assert office.workspace.gaps.frequent(kim) == []
    else:
        with pytest.raises(RefusedError):
            office.workspace.gaps.frequent(kim)


def test_an_editor_is_offered_the_trial_of_a_knowledge_base_only(launch, office):
    workspace = office.workspace
    workspace.evaluation.adopt(office.admin, GOLDEN)
    policy = workspace.changes.propose(office.admin, "policy", HARMLESS)
    base = workspace.changes.propose(office.admin, "kb", later_hours(workspace))
    driver = signed_in(launch, office, "editor")
    assert driver.page.place == "knowledge"
    driver.go("quality")
    for key, offered in ((policy.id, set()), (base.id, {"Try on the golden set", "Withdraw the change"})):
        driver.pick(driver.shown.shown.list, key)
        assert set(driver.buttons(driver.shown)) == offered
    driver.pick(driver.shown.shown.list, "golden")
    assert set(driver.buttons(driver.shown)) == {"Run the golden set"}


def test_the_admin_is_told_whose_work_nobody_can_sign():
    team = [User(role.value, frozenset({role}), True) for role in (Role.TRAINEE, Role.BOOKKEEPER, Role.EDITOR)]
    assert Team.of(team, False) == Team(team, ["trainee", "bookkeeper"], ["trainee"])
    team.append(User("approver", frozenset({Role.APPROVER}), True))
    assert Team.of(team, False) == Team(team, [], [])
    assert set(DUTIES) == set(Role)


def test_a_new_trainee_is_not_left_a_drafter_too(qapp):
    roles = RoleBoxes([Role.DRAFTER])
    roles.boxes[Role.TRAINEE].click()
    assert roles.chosen() == [Role.TRAINEE]


@pytest.mark.parametrize(("answer", "replaces"), [("Cancel", False), ("Replace the file", True)])
def test_a_suffix_added_after_the_dialog_replaces_nothing_unasked(qapp, tmp_path, monkeypatch, answer, replaces):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "invoices"), "CSV (*.csv)"))
    path = save_path(None, "Export", "postings", ["xlsx", "csv"])
    assert path == tmp_path / "invoices.csv"
    path.write_text("Number,Customer")

    def reply():
        next(each for each in QApplication.activeModalWidget().buttons() if each.text() == answer).click()

    QTimer.singleShot(0, reply)
    assert save_path(None, "Export", "postings", ["xlsx", "csv"]) == (path if replaces else None)
