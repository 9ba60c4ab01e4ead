"""Which accounts of the chart take the VAT on sales and on purchases."""

import re

from engine.base import InputError
from engine.ledger.chart import BUILT_IN, Chart, standard
from engine.ledger.records import Account, DocumentKind

SETTING = "vat_accounts"
FORMER = "former_vat_accounts"  # each that was chosen once, with its side: what it holds from then is still VAT
BUILT_IN_VAT: dict[DocumentKind, str] = {"invoice": standard("output_vat"), "bill": standard("input_vat")}
# A Russian journal brings no names, so its accounts are known by the numbers that end them.
_VAT = re.compile(
    r"\b(?:vat|gst|hst|ндс|ust|mwst|tva|iva|btw)\b|value.added|добавленн\w+ стоимость|(?:umsatz|vor|mehrwert)steuer"
    r"|(?:sales|input|output|purchase) tax|tax on (?:sales|purchases)|\((?:68\.0?2|19)(?:\.\w+)*\)$",
    re.I,
)
_SIDES: dict[DocumentKind, re.Pattern[str]] = {
    "bill": re.compile(
        r"input|purchas|recover|reclaim|deductible|\bpaid\b|vorsteuer|вход|вычет|приобрет|покуп|возмещ", re.I
    ),
    "invoice": re.compile(r"output|sales|collected|charged|umsatzsteuer|исход|начисл|продаж|реализ", re.I),
}
# These hold VAT at another stage than an invoice or a bill.
_ELSEWHERE = re.compile(r"suspense|deferred|import|reverse|advance|withh|аванс|отлож|агент|ввоз|импорт|экспорт", re.I)


def is_vat(account: Account) -> bool:
    return account.type in ("asset", "liability") and bool(_VAT.search(account.name[:500]))


def side_of(account: Account) -> DocumentKind | None:
    """Nothing for a liability that takes both."""
    named = (kind for kind, words in _SIDES.items() if words.search(account.name[:500]))
    return next(named, "bill" if account.type == "asset" else None)


def vat_account(chart: Chart, kind: DocumentKind) -> str:
    """The one that a person chose, else the chart's own for this side or for both, else the built-in one."""
    accounts = chart.current()
    if (chosen := chart.store.setting(SETTING, {}).get(kind)) in {each.id for each in accounts}:
        return str(chosen)
    own = [e for e in accounts if is_vat(e) and not e.id.startswith(BUILT_IN) and not _ELSEWHERE.search(e.name[:500])]
    found = [each for each in own if side_of(each) == kind] or [each for each in own if not side_of(each)]
    found = [
        each for each in found if all(other.id.startswith(f"{each.id}.") for other in found if other != each)
    ] or found
    if len(found) > 1:
        raise InputError(
            "Several accounts could take this VAT: {names}. Choose one under Books → VAT, or with"
            " `books vat-accounts`.",
            names=", ".join(each.name for each in found[:5]),
        )
    return found[0].id if found else BUILT_IN_VAT[kind]
