"""`payments match` end to end, with storage, audit and printing: 20,000 payments, and a tenth of that.

Run: python -m tests.benchmarks.payments_speed [PAYMENTS]
"""

import contextlib
import io
import json
import os
import random
import sys
import tempfile
import time
from collections import Counter
from datetime import date, timedelta
from itertools import product
from pathlib import Path

from desktop.cli.main import countersign
from engine.payments.matching import rank  # noqa: F401 - imported here, so that neither size pays for it
from tests.support.office import PASSWORD

SYLLABLES = ("al", "bor", "cam", "del", "fen", "gra", "hol", "jun", "kes", "lor", "mar", "nor", "pel", "ros", "tam")
TRADES = ("Dental", "Trade", "Logistics", "Foods", "Print", "Motors", "Studio", "Supply")


def write_period(folder, payments, year, seed):
    """Five invoices for four payments, and 25 to a customer. A third of the payments have some difficulty."""
    chance, count = random.Random(seed), payments * 5 // 4
    names = [f"{''.join(parts).title()} {trade} Ltd" for parts in product(SYLLABLES, repeat=2) for trade in TRADES]
    customers = chance.sample(names, min(len(names), count // 25))
    invoices = [
        (1000 + n, chance.choice(customers), date(year, 1, 1) + timedelta(300 * n // count), chance.randrange(50, 9000))
        for n in range(count)
    ]
    lines = ["number,customer,date,due,amount,currency"]
    lines += [f"{n},{name},{day},{day + timedelta(30)},{amount}.00,EUR" for n, name, day, amount in invoices]
    (folder / f"invoices-{year}.csv").write_text("\n".join(lines))
    lines = ["id,date,amount,currency,counterparty,reference,invoices"]
    for place, (number, name, day, amount) in enumerate(sorted(chance.sample(invoices, payments))):
        reference, kind = f"Invoice {number}", chance.randrange(15)
        reference = {0: "Thank you", 1: f"inv {str(number)[::-1]}"}.get(kind, reference)
        amount = {2: amount // 2, 3: amount - 15}.get(kind, amount)
        name = "PayBridge Settlements" if kind == 4 else name.upper()
        lines.append(f"B{place},{day + timedelta(chance.randrange(40))},{amount}.00,EUR,{name},{reference},{number}")
    (folder / f"payments-{year}.csv").write_text("\n".join(lines))


def command(*arguments):
    """Its rows, and the seconds by the clock and of the processor."""
    output, started = io.StringIO(), (time.perf_counter(), time.process_time())
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(io.StringIO()):
        countersign.main([*map(str, arguments), "--json"], standalone_mode=False)
    taken = time.perf_counter() - started[0], time.process_time() - started[1]
    return [json.loads(line) for line in output.getvalue().splitlines()], *taken


def measure(payments):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(
            COUNTERSIGN_HOME=str(folder / "home"), COUNTERSIGN_USER="admin", COUNTERSIGN_PASSWORD=PASSWORD
        )
        write_period(folder, 2000, 2025, seed=1)
        write_period(folder, payments, 2026, seed=2)
        command("init")
        command("payments", "calibrate", folder / "payments-2025.csv", "--invoices", folder / "invoices-2025.csv")
        command("invoices", "import", folder / "invoices-2026.csv")
        _, *imported = command("payments", "import", folder / "payments-2026.csv")
        rows, *matched = command("payments", "match")
        _, *again = command("payments", "match")
        _, *reported = command("payments", "report")
    assert len(rows) == payments
    print(f"{payments} payments, {payments * 5 // 4} invoices: {dict(Counter(row['state'] for row in rows))}")
    for label, (clock, processor) in {"import": imported, "match": matched, "again": again, "report": reported}.items():
        print(f"  {label:<7}{clock:6.1f} s, {processor:6.1f} s of processor")
    return matched


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 20_000
    tenth, whole = measure(size // 10), measure(size)
    print(f"Ratio: {whole[0] / tenth[0]:.1f} by the clock, {whole[1] / tenth[1]:.1f} of processor; the limit is 12")
    sys.exit(whole[1] > 60 or whole[1] > 12 * tenth[1])
