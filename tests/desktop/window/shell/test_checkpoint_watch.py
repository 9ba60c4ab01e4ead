def test_the_window_writes_checkpoints_and_warns_while_the_latest_is_gone(launch, office, tmp_path):
    checkpoints, folder = office.workspace.checkpoints, tmp_path / "kept"
    checkpoints.set_folder(office.admin, folder)
    desk = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("drafter")
    alarm = desk.page.alarm
    assert (alarm.isVisible(), checkpoints.status(office.admin).uncovered) == (False, 0)
    away = folder.rename(tmp_path / "away")
    desk.tick()
    desk.until(alarm.isVisible)
    assert "not confirmed by its checkpoint" in alarm.text()
    away.rename(folder)
    desk.tick()
    desk.until(alarm.isHidden)
