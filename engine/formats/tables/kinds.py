"""Notices a table of another kind than the person meant to import, by headings that only that kind has."""

import re

from engine.base import Note
from engine.formats.tables.headings import words
from engine.formats.tables.table import Table

_DOCUMENT = (
    r"due|faellig|срок|оплатить до",
    r"(?:vat|tax|ust|mwst|ндс)$|(?:vat|tax) (?:amount|total)|сумма (?:с |без )?ндс",
    r"(?:invoice|bill|rechnungs?) ?(?:date|datum)|дата (?:счета|выставления)|issue",
    r"(?:invoice|bill|rechnungs?) ?(?:n[ouro]|total|amount|$)|no счета|счет no",
    r"outstanding|unpaid|open (?:balance|amount)|задолженность|к оплате|(?:amount )?paid$|оплачено",
)
_VENDOR = r"vendor|supplier|lieferant|поставщик"
_CUSTOMER = r"customer|client|kunde|покупатель|заказчик"
_TELLS = {
    "statement": (
        r"(?:running|closing|account) ?bal|saldo|kontostand|остаток после|исходящий остаток|balance$",
        r"(?:value|booking|posting|posted) date|valuta|buchungstag|wertstellung|дата (?:операции|проводки|платежа)",
        r"counterparty|payer|payee|merchant|empfaenger|плательщик|получатель",
        r"(?:payment )?reference$|remittance|verwendungszweck|назначение платежа|narrati",
        r"withdraw|deposit|(?:money|paid) (?:in|out)|debit|дебет|расход|списание",
    ),
    "invoice": (*_DOCUMENT, _CUSTOMER),
    "bill": (*_DOCUMENT, _VENDOR),
    "journal": (
        r"journal|entry(?: no| number| id)?$|voucher|проводка$|no проводки",
        r"(?:debit|credit|contra|gl) account|счет (?:дт|кт)$|(?:soll|haben|sach)konto|account (?:code|type)|account$",
        r"(?:debits?|дт|soll)$",
        r"credit account|счет кт$|habenkonto",
    ),
}
_LOOKS = {
    "statement": Note("a bank statement"),
    "invoice": Note("a list of invoices"),
    "bill": Note("a list of vendors' bills"),
    "journal": Note("a journal"),
}


def expect_kind(table: Table) -> None:
    if table.layout.right_kind or table.kind not in _TELLS:
        return
    spelled = [words(name) for name in table.names]

    def tells(*patterns: str) -> int:
        return sum(any(re.match(pattern, each) for each in spelled) for pattern in patterns)

    scores = {kind: tells(*patterns) for kind, patterns in _TELLS.items()}
    likeliest, own = max(scores, key=scores.__getitem__), scores[table.kind]
    if {likeliest, table.kind} == {"invoice", "bill"}:
        differs = scores[likeliest] > own
    else:
        differs = scores[likeliest] >= max(2, own + (2 if own else 0))
    if differs:
        error = table.question(
            "{file} looks like {other}, not {meant}. Import it as what it is, or say that this is right.",
            other=_LOOKS[likeliest],
            meant=_LOOKS[table.kind],
        )
        raise table.ask("kind", error, [(likeliest, "")])
