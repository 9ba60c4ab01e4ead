from engine.base.values import today


def test_every_command_tells_of_a_wrong_clock_until_it_is_confirmed(cli, clock):
    cli("init")
    assert cli("clock", "show", "--json").rows[0]["state"] == "sure" and not cli("user", "list").err
    clock.move(days=-3)
    assert "clock confirm DAY" in cli("user", "list").err
    assert cli("clock", "show", "--json").rows[0]["state"] == "behind"
    assert cli("clock", "confirm", "2001-01-01").code == 1
    assert cli("clock", "confirm", f"{today():%d.%m.%Y}", "--json").rows[0]["state"] == "sure"
    assert not cli("user", "list").err


def test_the_first_command_of_a_day_makes_its_backup(cli, clock):
    cli("init")
    clock.move(days=1)
    assert [row["occasion"] for row in cli("backup", "list", "--json").rows] == ["daily"]
    cli("customer", "add", "--contact", "kim@example.org")
    assert "backup that may hold them expires" in cli("erasure", "run", "kim@example.org", "--yes").out
