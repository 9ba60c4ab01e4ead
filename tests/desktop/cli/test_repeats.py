import click
import pytest
from click.testing import CliRunner

from desktop.cli.main import countersign
from desktop.cli.repeats import RefusingRepeats

REFUSED = "is given more than once"


def options(command=countersign, words=()):
    yield from ((words, each) for each in command.params if isinstance(each, click.Option))
    for name, inner in getattr(command, "commands", {}).items():
        yield from options(inner, (*words, name))


def test_no_option_of_any_command_is_dropped(cli):
    tried = 0
    for words, option in options():
        if option.secondary_opts:
            twice = [option.opts[0], option.secondary_opts[0]]
        elif option.is_flag or option.multiple or option.count:
            continue
        else:
            twice = [word for value in "12" for word in (option.opts[0], *[value] * option.nargs)]
        result = cli(*words, *twice)
        assert result.code == 2 and REFUSED in result.err and option.opts[0] in result.err, (words, option.name)
        tried += 1
    assert tried > 80


@pytest.mark.parametrize(
    "line", ["case fill R-1 time=14:30 time=15:00", "payments import a.csv --column amount=A --column Amount=B"]
)
def test_a_name_takes_one_value(cli, line):
    result = cli(*line.split())
    assert result.code == 2 and REFUSED in result.err


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("--tag a --tag b", "None ('a', 'b') None ()"),
        ("--to a --to=a --loud --loud", "a () loud ()"),
        ("--to --to -- --to b", "--to () None ('--to', 'b')"),
        ("-t a --to=b", None),
        ("-ta word -tb", None),
        ("--loud --soft", None),
    ],
)
def test_a_new_command_is_covered_however_its_options_are_spelt(line, printed):
    top = RefusingRepeats("top")

    @top.command()
    @click.option("-t", "--to")
    @click.option("--tag", multiple=True)
    @click.option("--loud", "voice", flag_value="loud")
    @click.option("--soft", "voice", flag_value="soft")
    @click.argument("words", nargs=-1)
    def new(to, tag, voice, words):
        print(to, tag, voice, words)

    result = CliRunner().invoke(top, ["new", *line.split()])
    assert result.output == f"{printed}\n" if printed else result.exit_code == 2 and REFUSED in result.output
