"""An option that is given twice adds up or is refused. Left to itself, click keeps the last value in silence."""

import re
from collections import defaultdict
from collections.abc import Iterable
from copy import copy

import click

from desktop.cli.common import Group
from desktop.wording import tr

PAIRS = re.compile(r"[A-Z]+=[A-Z]+")  # a parameter with such a metavar takes one value for each name


class RefusingRepeats(Group):
    """For the top group: it checks the whole line, so a command under it needs to do nothing."""

    group_class = Group

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:
            _check(self, ctx.info_name, None, args)
        return super().parse_args(ctx, args)


def _check(command: click.Command, name: str | None, parent: click.Context | None, args: list[str]) -> None:
    """Parses with every option collecting its values. Any other mistake is left for the real parse to report."""
    context = click.Context(command, parent, name, resilient_parsing=True, **command.context_settings)
    collecting = copy(command)
    collecting.params = [copy(parameter) for parameter in command.params]
    for parameter in collecting.params:
        parameter.multiple = isinstance(parameter, click.Option) and not parameter.count
    given, rest, _ = collecting.make_parser(context).parse_args(list(args))
    for parameter in command.params:
        if not isinstance(values := given.get(parameter.name or ""), list | tuple):
            continue
        if isinstance(parameter, click.Option) and not parameter.multiple:
            spellings = (word for p in command.params if p.name == parameter.name for word in p.opts + p.secondary_opts)
            _expect_one(" / ".join(spellings), values, context)
        elif PAIRS.match(parameter.metavar or ""):
            named = defaultdict(list)
            for key, _, value in (pair.partition("=") for pair in values):
                named[key.strip().lower()].append(value)
            for key, each in named.items():
                _expect_one(f"{key}=", each, context)
    if isinstance(command, click.Group) and rest and (inner := command.get_command(context, rest[0])):
        _check(inner, rest[0], context, rest[1:])


def _expect_one(option: str, values: Iterable[object], context: click.Context) -> None:
    """The same value again drops nothing."""
    if len(set(values)) > 1:
        words = tr("{option} is given more than once, with different values. Give only one.", option=option)
        raise click.UsageError(words, context)
