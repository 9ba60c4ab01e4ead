"""The bank formats that are not tables, from text. A size is a number of entries."""

from functools import partial

from engine.formats.bank import camt, ofx, one_c, swift
from tests.benchmarks.readers import Case
from tests.engine.formats.bank import samples
from tests.engine.formats.bank.samples import read_with

PAST = 200_001
DETAILS = [details for details, _ in samples.DETAILS.values()]


def mt940(size: int) -> str:
    return samples.mt940("\n".join(f":61:251230C{n},NTRF//{n}\n:86:{DETAILS[n % len(DETAILS)]}" for n in range(size)))


def mt940_pages(size: int) -> str:
    return "".join(samples.mt940(f":61:251230C{n},NTRF//{n}\n:86:Invoice {n}") for n in range(size))


def camt_entries(size: int) -> bytes:
    return samples.camt(*(samples.entry(n, samples.detail(n, f"Firm {n}")) for n in range(size))).encode()


def camt_batch(size: int) -> bytes:
    """That does not add up, which is the most work."""
    return samples.camt(samples.entry(1, *(samples.detail(n, f"Firm {n}") for n in range(size)))).encode()


def ofx_accounts(size: int) -> str:
    statements = "".join(
        f"<STMTRS><CURDEF>USD<ACCTID>{n}<BANKTRANLIST>\n<STMTTRN><DTPOSTED>20260105<TRNAMT>{n}.50<FITID>{n}"
        f"<NAME>Firm {n}<MEMO>Invoice {n}</STMTTRN></BANKTRANLIST></STMTRS>\n"
        for n in range(size)
    )
    return f"OFXHEADER:100\n\n<OFX>{statements}</OFX>"


def one_c_accounts(size: int) -> str:
    users = [f"40702810{n:012}" for n in range(size)]
    balances = (
        f"СекцияРасчСчет\nРасчСчет={each}\nНачальныйОстаток=0\nКонечныйОстаток=150\nКонецРасчСчет\n" for each in users
    )
    return samples.one_c(*balances, *(samples.order(samples.THEIRS, each) for each in users))


CASES = [
    Case("MT940, every dialect", mt940, partial(read_with, swift), 10_000, past=PAST),
    Case("MT940, a page for each entry", mt940_pages, partial(read_with, swift), 10_000),
    Case("camt", camt_entries, partial(read_with, camt), 5_000, past=PAST),
    Case("camt, one batch", camt_batch, partial(read_with, camt), 5_000, past=PAST),
    Case("OFX, an account for each entry", ofx_accounts, partial(read_with, ofx), 10_000, past=PAST),
    Case("1C, an account for each entry", one_c_accounts, partial(read_with, one_c), 10_000, past=PAST),
]
