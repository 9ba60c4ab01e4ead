"""The whole ledger as Beancount text."""

import re
import unicodedata
from collections.abc import Iterable

from engine.base import InputError
from engine.base.money import to_decimal
from engine.ledger.exporting import ExportResult
from engine.ledger.invoices import Invoices
from engine.ledger.journal import Ledger
from engine.ledger.records import Account, translated_key
from kb.text import one_line

ROOTS = {"asset": "Assets", "liability": "Liabilities", "equity": "Equity", "income": "Income", "expense": "Expenses"}


def account_names(accounts: Iterable[Account]) -> dict[str, str]:
    """A different valid name for each id. A colon in a name makes a subaccount, as in QuickBooks."""
    names: dict[str, str] = {}
    taken = set()
    for each in accounts:
        name = ":".join([ROOTS[each.type], *map(_component, each.name.split(":"))])
        while name in taken:
            name += "-" + _component(each.id)
        taken.add(name)
        names[each.id] = name
    return names


def whole_ledger(ledger: Ledger, invoices: Invoices) -> tuple[str, ExportResult]:
    """A foreign entry that has a translation is written as that, so that Beancount counts it once."""
    entries = sorted(ledger.entries(), key=lambda each: each.entry.date)
    undone = {each.entry.reverses for each in entries}
    valued = {translated_key(e.entry) for e in entries if e.entry.kind == "translation" and e.id not in undone}
    entries = [each for each in entries if each.entry.key not in valued]
    if not entries:
        raise InputError("The books are empty, so there is nothing to export.")
    used = {line.account for each in entries for line in each.entry.lines}
    accounts = [each for each in ledger.chart.accounts() if each.id in used]
    names, parties = account_names(accounts), {key: _quoted(name) for key, name in ledger.parties.names().items()}
    numbers = {each.id: _quoted(each.number) for each in invoices.every()}
    out = [f'option "operating_currency" "{ledger.currency}"', ""]
    for account in accounts:
        out += [f"{entries[0].entry.date} open {names[account.id]}", f"  id: {_quoted(account.id)}"]
        out.append(f"  name: {_quoted(account.name)}")
    for posted in entries:
        entry = posted.entry
        payee = next((line.party for line in entry.lines if line.party), 0)
        out += ["", f"{entry.date} * {parties[payee] + ' ' if payee else ''}{_quoted(entry.memo)}"]
        out += [f"  entry: {posted.id}", f"  kind: {_quoted(entry.kind)}"]
        out += [f"  signed: {_quoted(posted.origin)}"] if posted.origin else []
        for line in entry.lines:
            out.append(f"  {names[line.account]}  {to_decimal(line.amount, entry.currency):f} {entry.currency}")
            out += [f"    party: {parties[line.party]}"] if line.party and line.party != payee else []
            document = line.original.document if line.original else line.document
            out += [f"    number: {numbers[document]}"] if document else []
            if of := line.original:
                out.append(f"    original: {to_decimal(of.amount, of.currency):f} {of.currency}")
            out += [f"    memo: {_quoted(line.memo)}"] if line.memo else []
    return "\n".join(out) + "\n", ExportResult(entries=len(entries))


def _component(text: str) -> str:
    """Letters, digits and dashes, beginning with a capital or a digit."""
    kept = (each if each.isalpha() or each.isdecimal() else " " for each in unicodedata.normalize("NFKC", text))
    name = "-".join(word[0].upper() + word[1:] for word in "".join(kept).split())
    return name if name and unicodedata.category(name[0]) in ("Lu", "Nd") else f"X{name}"


def _quoted(text: str) -> str:
    plain = one_line(re.sub(r"[\x00-\x1f\x7f]", " ", text))
    return '"' + plain.replace("\\", "\\\\").replace('"', '\\"') + '"'
