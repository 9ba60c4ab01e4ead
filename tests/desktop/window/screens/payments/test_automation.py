from tests.engine.payments.matched import history_files


def open_tab(launch, office, name):
    office.workspace.payments.switch(office.admin, True)
    driver = launch(office.workspace.home, runtime=office.workspace.runtime).sign_in(name)
    driver.go("payments")
    driver.shown.open("automation")
    driver.rest()
    return driver, driver.shown.shown


def test_an_admin_calibrates_sets_costs_chooses_and_switches_off(launch, make_office, tmp_path):
    office = make_office(None)
    driver, tab = open_tab(launch, office, "admin")
    assert "off until it is calibrated" in tab.chosen.text()
    assert "0 of 120" in tab.goals[0][0].text()
    tab.payments.box.setText(str(tmp_path))
    driver.click("Calibrate", tab)
    assert "Choose both files" in tab.notice.text()
    for box, path in zip((tab.payments, tab.invoices), history_files(tmp_path, 800, 100, 3), strict=True):
        box.box.setText(str(path))
    driver.click("Calibrate", tab)
    assert tab.chosen.text().startswith("Middle: chosen by admin")
    assert [marker.name for marker in tab.chart.markers] == ["Starter", "Cautious · Middle · In force", "Bold"]

    tab.fields["hourly"].setText("60")
    driver.click("Save the costs", tab)
    assert "4,000" in tab.by_hand.text()
    tab.buttons["bold"].click()
    driver.rest()
    assert office.workspace.match_calibration.active().level == "bold"
    driver.click("Switch off", tab)
    assert office.workspace.match_calibration.threshold() is None
