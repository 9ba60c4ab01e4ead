"""Small books whose March has a duplicate bill and an uncategorised one."""

import json
import subprocess
import sys
from datetime import date

from tests.support.bookkeeping import invoice

MARCH = "2026-03"


def bill(number, amount, party, day, **fields):
    return invoice(number, amount, party, kind="bill", date=day, due=day, **fields)


def fill(office):
    rows = [
        invoice("0", 5_000, date=date(2026, 2, 9)),
        invoice("1", 100_000),
        bill("M-7", 20_000, "Mill", date(2026, 3, 3)),
        bill("m 007", 20_000, "Mill", date(2026, 3, 5)),
        bill("K-1", 3_000, "Kiosk", date(2026, 3, 9), account="std.uncategorised"),
    ]
    office.workspace.invoices.add(office.drafter, rows)
    return office


def adjustments(workspace):
    return [each for each in workspace.ledger.entries() if each.entry.kind == "adjustment"]


def elsewhere(*arguments):
    """In a process of its own, as whoever the environment names."""
    command = [sys.executable, "-c", "from desktop.cli.main import main; main()", *arguments, "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def plain(lines):
    return " ".join(" ".join(lines).split())
