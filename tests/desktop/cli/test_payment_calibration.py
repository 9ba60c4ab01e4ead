from tests.engine.payments.matched import history_files


def test_calibrate_then_set_costs_choose_and_switch_off(cli, tmp_path, make_office, monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_HOME", str(make_office(None).workspace.home))
    past, issued = history_files(tmp_path, 50)
    small = cli("payments", "calibrate", past, "--invoices", issued, "--json")
    assert (small.rows[0]["automatic"], small.rows[0]["recommended"]) == (False, None)
    assert "Towards the level “Bold”: 50 of 299 matches checked, 0 wrong." in small.err

    cli("payments", "costs", "--error-hours", "1")
    assert cli("payments", "calibrate", "--json").rows[0]["goals"][0]["needed"] == 59
    cli("payments", "costs", "--error-hours", "16")

    past, issued = history_files(tmp_path, 300)
    assert "Bold (recommended). Matches 100%" in cli("payments", "calibrate", past, "--invoices", issued).out
    assert cli("payments", "costs", "--hourly", "45,50", "--json").rows[0]["hourly"] == "45.50"
    assert cli("payments", "curve", "--json").rows[0]["by_hand"]["money"] == 3033
    assert "not proven" in cli("payments", "level", "cautious").err
    assert cli("payments", "level", "off", "--json").rows[0]["automatic"] is False
    assert [row["level"] for row in cli("payments", "levels", "--json").rows] == ["off", "cautious", "bold"]
