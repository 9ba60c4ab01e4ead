"""One entry of a camt report: its payments, their parties and their fees."""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from engine.base import InputError
from engine.base.money import to_minor
from engine.formats.amounts import parse_amount
from engine.formats.bank.narrative import read_narrative
from engine.formats.bank.statement import MAX_TEXT, Movement, joined, stated
from engine.formats.days import read_day

# The first version names two of them otherwise.
_STRUCTURED = ("RfrdDocInf/Nb", "RfrdDocInf/RfrdDocNb", "CdtrRefInf/Ref", "CdtrRefInf/CdtrRef", "AddtlRmtInf")
_BANKS_CODE = re.compile(r"\?[A-Z]+\?\d+")  # Swiss banks put ?REJECT?0 among the payer's words
_FULL_LINE = 140


def read_entry(entry: Element, day: str, currency: str, account: str) -> tuple[Movement, bool]:
    """And whether it is a batch."""
    if (written := entry.find("Amt")) is None:
        raise InputError("The amount is missing.")
    # The indicator is the direction of this booking even in a reversal, so RvslInd changes no sign.
    sign, amount = sign_of(entry), minor(written, currency)
    if amount < 0 < sign:
        raise InputError("It does not say whether money came in or went out.")
    details = entry.findall("NtryDtls/TxDtls") or entry.findall("TxDtls")
    movement = Movement(
        id=text_of(entry, "AcctSvcrRef", "NtryDtls/TxDtls/Refs/AcctSvcrRef", "NtryRef"),
        date=read_day(day),
        amount=sign * abs(amount),
        currency=currency,
        reference=text_of(entry, "AddtlNtryInf"),
        own_account=account,
    )
    reversal = text_of(entry, "RvslInd") in ("true", "1")
    if len(details) == 1:
        charged = details[0] if _charges(details[0], currency) else entry
        return _described(movement, details[0], reversal).but(fee=_kept(movement, details[0], charged)), False
    if details and (parts := _parts(movement, entry, details, reversal)):
        return movement.but(parts=parts), True
    batch = entry.find("NtryDtls/Btch")
    batch = entry.find("Btch") if batch is None else batch
    whole = _together(movement, details, reversal) if details else _from_text(movement, reversal)
    reference = whole.reference or ("" if batch is None else text_of(batch, "PmtInfId", "MsgId"))
    is_batch = bool(details) or (batch is not None and text_of(batch, "NbOfTxs").lstrip("0") not in ("", "1"))
    return whole.but(reference=reference, fee=_kept(movement, entry, entry)), is_batch


def _parts(batch: Movement, entry: Element, details: list[Element], reversal: bool) -> tuple[Movement, ...]:
    """They add up to the entry exactly, or there are none."""
    parts, usual = [], sign_of(entry)
    for number, detail in enumerate(details, 1):
        amount = _amount(
            detail, batch.currency, "Amt", "AmtDtls/TxAmt/Amt", "AmtDtls/CntrValAmt/Amt", "AmtDtls/InstdAmt/Amt"
        )
        if amount is None:
            return ()
        sign = usual if detail.find("CdtDbtInd") is None else sign_of(detail)
        own_id = text_of(detail, "Refs/AcctSvcrRef")
        part_id = own_id if own_id and own_id != batch.id else batch.id and f"{batch.id}/{number}"
        part = _described(batch.but(id=part_id, amount=sign * amount, reference=""), detail, reversal)
        parts.append(part.but(fee=_kept(part, detail, detail)))
    short = sum(part.amount for part in parts) - batch.amount
    fees = [_charges(detail, batch.currency) for detail in details]
    if not short:
        return tuple(parts)
    if short == sum(fees):
        return tuple(part.but(amount=part.amount - fee, fee=fee) for part, fee in zip(parts, fees, strict=True))
    if short == _charges(entry, batch.currency):  # one fee for the batch, which no payer's sum should bear
        return *parts, batch.but(id=batch.id and f"{batch.id}/fee", amount=-short, reference="CHRG")
    return ()


def _together(batch: Movement, details: list[Element], reversal: bool) -> Movement:
    """One sum with every payer's name and reference. An account or a tax id counts only if it is everyone's."""
    payments = [_described(batch.but(reference=""), detail, reversal) for detail in details]
    accounts, tax_ids = {each.bank_account for each in payments}, {each.tax_id for each in payments}
    return batch.but(
        counterparty=_each_once((each.counterparty for each in payments), ", "),
        reference=_each_once(each.reference for each in payments) or batch.reference,
        bank_account=accounts.pop() if len(accounts) == 1 else "",
        tax_id=tax_ids.pop() if len(tax_ids) == 1 else "",
    )


def _described(movement: Movement, detail: Element, reversal: bool) -> Movement:
    # A reversal keeps the parties of the payment that it undoes.
    role, other = ("Dbtr", "Cdtr") if (movement.amount > 0) != reversal else ("Cdtr", "Dbtr")
    parties = detail.find("RltdPties")
    parties = Element("") if parties is None else parties
    if movement.own_account and account_of(parties.find(f"{role}Acct")) == movement.own_account:
        role = other
    name, behind = _name(parties, role), _name(parties, f"Ultmt{role}")
    remittance = _remittance(detail)
    banks = joined(text_of(detail, "AddtlTxInf"), movement.reference)
    movement = movement.but(
        counterparty=name or behind,
        bank_account=account_of(parties.find(f"{role}Acct")),
        tax_id=_tax_id(parties, role),
        reference=banks,
    )
    if not movement.counterparty:
        movement = _from_text(movement, reversal)
    reference = remittance or joined(text_of(detail, "Refs/EndToEndId"), movement.reference)
    return movement.but(reference=joined(reference, behind if name and behind != name else ""))


def _from_text(movement: Movement, reversal: bool) -> Movement:
    """Where the bank has put the party in its text, as it would in MT940."""
    if not movement.reference or len(movement.reference) > MAX_TEXT:
        return movement
    said = read_narrative([movement.reference], movement.own_account, (movement.amount > 0) != reversal)
    return movement.but(
        counterparty=said.name,
        bank_account=movement.bank_account or said.account,
        tax_id=movement.tax_id or said.tax_id,
        reference=(said.reference if said.name else "") or movement.reference,
    )


def _remittance(detail: Element) -> str:
    said: list[str] = []
    for information in detail.findall("RmtInf"):
        said += _run_on(element.text or "" for element in information.findall("Ustrd"))
        said += (element.text or "" for path in _STRUCTURED for element in information.findall(f"Strd/{path}"))
    said = [text for text in map(stated, said) if not _BANKS_CODE.fullmatch(text)]
    return joined(*said) if sum(map(len, said)) <= MAX_TEXT else _each_once(said)


def _run_on(lines: Iterable[str]) -> Iterator[str]:
    """A full line was cut in the middle of a word."""
    held: list[str] = []
    for line in lines:
        held.append(line)
        if len(line) != _FULL_LINE:
            yield "".join(held)
            held = []
    yield "".join(held)


def _each_once(texts: Iterable[str], between: str = " ") -> str:
    return between.join(dict.fromkeys(filter(None, texts)))


def _name(parties: Element, role: str) -> str:
    return text_of(parties, f"{role}/Nm", f"{role}/Pty/Nm", f"{role}/Agt/FinInstnId/Nm")


def _tax_id(parties: Element, role: str) -> str:
    party = parties.find(role)
    for other in () if party is None else party.iter("Othr"):
        if text_of(other, "SchmeNm/Cd", "SchmeNm/Prtry") in ("TXID", "INN"):
            return text_of(other, "Id")
    return ""


def _kept(movement: Movement, detail: Element, charged: Element) -> int:
    """The charges that came out of this sum. A bank also lists those that it bills later."""
    fee = _charges(charged, movement.currency)
    if not fee:
        return 0
    sent = _amount(detail, movement.currency, "AmtDtls/InstdAmt/Amt", "AmtDtls/TxAmt/Amt", "Amt")
    included = text_of(charged, "Chrgs/Rcrd/ChrgInclInd")
    if included in ("true", "1") or (sent is not None and abs(sent - abs(movement.amount)) == fee):
        return fee
    return fee if sent is None and not included else 0


def _charges(element: Element, currency: str) -> int:
    total = 0
    for charges in element.findall("Chrgs"):
        whole = _amount(charges, currency, "TtlChrgsAndTaxAmt", "Amt")
        total += whole or sum(_amount(record, currency, "Amt") or 0 for record in charges.findall("Rcrd"))
    return total


def _amount(element: Element, currency: str, *paths: str) -> int | None:
    """The first that is in this currency."""
    for amount in map(element.find, paths):
        if amount is not None and amount.get("Ccy", currency) == currency:
            return abs(minor(amount, currency))
    return None


def sign_of(element: Element) -> int:
    indicator = text_of(element, "CdtDbtInd")
    if indicator not in ("CRDT", "DBIT"):
        raise InputError("It does not say whether money came in or went out.")
    return 1 if indicator == "CRDT" else -1


def minor(amount: Element, currency: str) -> int:
    return to_minor(parse_amount(amount.text or "", "."), currency)


def account_of(account: Element | None) -> str:
    paths = ("Id/IBAN", "Id/Othr/Id", "Id/BBAN", "Id/PrtryAcct/Id", "Id/UPIC")
    return "" if account is None else text_of(account, *paths).replace(" ", "")


def text_of(element: Element, *paths: str) -> str:
    return next(filter(None, (stated(element.findtext(path)) for path in paths)), "")
