from desktop.wording.figures import day
from engine.base.values import today


def told(user):
    return [banner.text() for banner in user.page.notices.banners if banner.isVisible()]


def test_a_clock_in_doubt_is_told_until_somebody_confirms_the_day(launch, office, clock):
    clock.move(days=21)
    user = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("drafter")
    assert "long after the last work" in told(user)[0]
    user.click(f"Today is {day(today())}")
    assert not told(user) and office.workspace.audit_log.records(step="clock_confirm")[0].actor == "drafter"


def test_wrong_passwords_bring_a_wait_and_then_a_notice(launch, office, clock):
    user = launch(office.workspace.home, runtime=office.workspace.runtime)
    for _ in range(6):
        user.sign_in("drafter", "not the password")
    assert "Try again in" in user.page.problem.text()
    clock.move(seconds=15)
    user.page.password.clear()
    assert "signed in: 5" in told(user.sign_in("drafter"))[0]
    user.click("Close", user.page.notices)
    assert not told(user)


def test_the_window_makes_the_days_backup_and_the_overview_shows_it(launch, office, clock):
    user = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("admin")
    user.window.session.wanted.emit("admin", "overview")
    user.rest()
    assert "no backup yet" in user.shown.shown.backup.text()
    clock.move(days=1)
    user.tick()
    user.until(lambda: "(today)" in user.shown.shown.backup.text())


def test_a_routine_that_fails_is_named(desk, monkeypatch):
    monkeypatch.setattr(desk.host.workspace.backups, "keep_up", lambda: 1 / 0)
    desk.tick()
    assert "the daily backup: Something went wrong (ZeroDivisionError)" in desk.page.notice.text()
