"""What every command shares: signing in, printing, and progress."""

import json
import os
import sys
from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path
from typing import Any

import click

from desktop.client.local import Client, open_client
from desktop.wording import N_, set_language, tr, translate_message
from engine.api import InputError, RefusedError, sessions


class _Date(click.DateTime):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> date:  # type: ignore[override]
        return super().convert(value, param, ctx).date()


PATH = click.Path(path_type=Path, allow_dash=True)
FOLDER = click.Path(path_type=Path, file_okay=False)
DAY = _Date(["%Y-%m-%d", "%d.%m.%Y"])
MONTH = _Date(["%Y-%m"])
STAGES = {
    "download": N_("downloading"),
    "convert": N_("converting"),
    "check": N_("checking"),
    "index": N_("indexing"),
}


def _remember_json(context: click.Context, parameter: click.Parameter, value: bool) -> None:
    context.meta["json"] = value


json_option = click.option(
    "--json", is_flag=True, expose_value=False, callback=_remember_json, help="Print one JSON object per line."
)
force_option = click.option("--force", is_flag=True, help="Replace the file if it exists, without asking.")


class Command(click.Command):
    """Takes `--json`: as its last option, unless it has placed `json_option` itself."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        if not any(parameter.name == "json" for parameter in self.params):
            json_option(self)


class Group(click.Group):
    command_class = Command


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("json"))


def agrees(question: str) -> bool:
    """Never, where there is no terminal to ask in."""
    return sys.stdin.isatty() and click.confirm(question, err=True)


def may_write(path: Path, force: bool) -> None:
    """Call before the work, so that nobody waits for a refusal."""
    if force or not os.path.lexists(path) or path.is_dir():
        return
    if not agrees(tr("{path} exists. Replace it?", path=path)):
        raise RefusedError("{path} exists, and is kept. Choose another name, or add --force to replace it.", path=path)


def emit(fields: Mapping[str, object], words: str) -> None:
    """One result: `fields` for a script, or `words` for a person."""
    if wants_json():
        # Line and paragraph separators are escaped, because many readers would split a line at them.
        line = json.dumps(fields, ensure_ascii=False, default=str)
        click.echo(line.translate({0x85: "\\u0085", 0x2028: "\\u2028", 0x2029: "\\u2029"}))
    else:
        click.echo(words)


def warn(*lines: str) -> None:
    for line in lines:
        click.echo(line, err=True)


def ask(variable: str, question: str, *, secret: bool = False, twice: bool = False) -> str:
    if (value := os.environ.get(variable)) is not None:
        return value
    if not sys.stdin.isatty():
        raise InputError("Set {variable}, or run this in a terminal to be asked.", variable=variable)
    return str(click.prompt(question, hide_input=secret, confirmation_prompt=twice, err=True))


def credentials(*, new: bool = False) -> tuple[str, str]:
    name = ask("COUNTERSIGN_USER", tr("User name"))
    return name, ask("COUNTERSIGN_PASSWORD", tr("Password"), secret=True, twice=new)


def connect(home: Path | None = None) -> Client:
    """For what needs no sign-in. It lasts until the command ends."""
    client = open_client(home)
    click.get_current_context().call_on_close(client.close)
    return client


def sign_in(*, quiet: bool = False) -> Client:
    """As the user that the environment or the prompt names."""
    client = connect()
    client(sessions.expect_workspace())
    client = client.seated(seat := client(sessions.sign_in(*credentials())))
    if "COUNTERSIGN_LANGUAGE" not in os.environ:
        set_language(seat.language)
    if problem := client(sessions.checkpoint_problem()):
        warn(tr("Warning: the audit log is not confirmed by its checkpoint. {cause}", cause=problem))
    client(sessions.keep_house())
    for notice in [] if quiet else client(sessions.notices()):
        warn(translate_message(notice))
        if notice.action == sessions.CONFIRM:
            warn(tr("If the clock is right, run `countersign clock confirm DAY` with today's date."))
        if notice.once and sys.stderr.isatty():  # nobody may be reading what a script prints
            client(sessions.close_notice(notice.once))
    return client


def progress(label: str) -> Callable[[str, int, int], None]:
    """A line on standard error, rewritten in a terminal, and repeated for every quarter in a log."""
    live, last = sys.stderr.isatty(), ("", -1)

    def report(stage: str, done: int, total: int) -> None:
        nonlocal last
        percent = 100 * done // total if total else 100
        mark = (stage, percent if live else percent // 25)
        if mark != last:
            last, line = mark, f"{label}: {tr(STAGES.get(stage, stage))} {percent}%"
            click.echo(f"\r{line:<60}" if live else line, err=True, nl=not live or percent == 100)

    return report
