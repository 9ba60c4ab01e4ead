"""What such lists call their columns, in English, German and Russian. The likeliest heading comes first."""

from engine.formats.tables import statuses
from engine.formats.tables.contents import FIGURES, Content
from engine.formats.tables.headings import Vocabulary

CUSTOMERS = """customer, customer name, customer full name, client, client name, buyer, debtor, bill to, kunde,
    kundenname, debitor, rechnungsempfänger, покупатель, клиент, заказчик, плательщик, payer"""
SUPPLIERS = "supplier, supplier name, vendor, vendor name, creditor, payee, lieferant, kreditor, поставщик, продавец"
ANYONE = """party, counterparty, contact name, contact, контрагент, наименование контрагента, geschäftspartner,
    partner, company, company name, firma, name"""
BILLABLE = "billable to, billable customer, rebill to, weiterberechnen an, перевыставить, перевыставить клиенту"
_NAMES = {
    "number": """invoice number, invoice no, invoice num, invoice nr, inv no, bill number, bill no, rechnungsnummer,
        rechnungsnr, re-nr, номер счета, № счета, счет №, number, document number, doc number, doc no, belegnummer,
        belegnr, номер документа, № документа, номер, nummer, num, invoice, bill, rechnung, счет, invoice id, no, nr,
        reference, ref no, id""",
    "date": """invoice date, bill date, issue date, date issued, date of issue, issued, issued on, rechnungsdatum,
        дата счета, дата выставления, date, datum, дата, document date, belegdatum, дата документа, transaction date,
        txn date, created""",
    "due": """due, due date, date due, due on, payment due, pay by, fällig, fällig am, fälligkeit, fälligkeitsdatum,
        zahlbar bis, срок оплаты, оплатить до, срок платежа, срок""",
    "terms": "terms, payment terms, zahlungsziel, отсрочка",
    "amount": """invoice total, invoice amount, total amount, grand total, gross, gross amount, total incl vat,
        amount incl vat, total incl tax, rechnungsbetrag, gesamtbetrag, bruttobetrag, betrag brutto, brutto,
        сумма с ндс, всего с ндс, сумма счета, сумма документа, total, gesamt, всего, итого, amount, original amount,
        betrag, summe, сумма, sum, value""",
    "net": """net, net amount, subtotal, taxable value, amount excl vat, netto,
        nettobetrag, betrag netto, сумма без ндс""",
    "tax": "tax amount, vat amount, tax, vat, ust, mwst, umsatzsteuer, steuerbetrag, сумма ндс, ндс, cgst",
    "second_tax": "tax 2, sgst, pst",
    "tax_rate": "vat rate, tax rate, ставка ндс, steuersatz",
    "line_amount": "line amount, line total, item amount, item total, positionsbetrag, сумма строки",
    "item": """quantity, qty, item, item name, product, product/service, menge, position, artikel, количество, кол-во,
        номенклатура, товар""",
    "open": """amount due, invoice amount due, balance due, open balance, open amount, outstanding, amount outstanding,
        balance, remaining, unpaid, offen, offener betrag, restbetrag, остаток, остаток к оплате, к оплате, долг,
        задолженность, не оплачено""",
    "paid": "amount paid, invoice amount paid, paid amount, paid, bezahlt, gezahlt, оплачено, сумма оплаты, оплачен",
    "paid_on": "date paid, paid on, paid date, дата оплаты, bezahlt am",
    "status": "payment status, status, invoice status, state, zahlungsstatus, статус оплаты, статус, состояние",
    "type": "type, document type, transaction type, belegart, typ, вид документа, тип документа, тип",
    "currency": "currency, currency code, ccy, währung, whg, валюта",
    "exchange_rate": """exchange rate, fx rate, currency rate, conversion rate, wechselkurs, kurs, курс, курс валюты,
        курс цб""",
    "account": """account, account code, income account, expense account, nominal code, erlöskonto, sachkonto,
        счет учета, счет затрат, счет доходов""",
    "memo": "memo, description, note, notes, beschreibung, betreff, bezeichnung, описание, комментарий, назначение",
    "bank_account": "bank account, iban, customer iban, bankverbindung, расчетный счет, р/с",
    "tax_id": "tax id, vat id, vat number, ust-idnr, steuernummer, инн, инн контрагента, инн покупателя",
}
MONEY = ("amount", "line_amount", "net", "tax", "second_tax", "open", "paid")
WHOLE_SUM = ("amount", "line_amount", "net", "open")
_NEEDS = (("number",), ("party",), ("date",), WHOLE_SUM)
_HOLDS = {
    **dict.fromkeys(MONEY, FIGURES),
    **dict.fromkeys(("date", "due", "paid_on"), (Content.DAY,)),
    **dict.fromkeys(("party", "status", "type"), (Content.TEXT,)),
    "paid": (*FIGURES, Content.DAY),
    "tax_rate": (*FIGURES, Content.RATE),
    "currency": (Content.CURRENCY,),
    "account": (*FIGURES, Content.CODE, Content.TEXT),
    "number": (*FIGURES, Content.CODE, Content.TEXT, Content.DAY, Content.ACCOUNT),
}
_TAX = r"(?:vat|tax|gst|mwst|ust|ндс|налог)\b"
_STEMS = {
    "account": r"сч(?:ет)? (?:затрат|доход|расход|учет)|nominal (?:a|cod)|g ?l (?:acc|cod)|aufwandskonto"
    r"|(?:expense|cost|income|revenue|sales|ledger) (?:acc|cod)",
    "open": r"due|outstand|ow[ei]|balanc|unpaid|remain|остат|к оплате|долг|задолж",
    "due": r"due|deadline|pa[yi]\w* (?:by|before)|to be|expect|faellig|план|срок|до\b",
    "paid_on": r"paid|settled|оплач|bezahlt|факт",
    "date": r"invoice|bill|issue|счет|выставл",
    "tax_rate": rf"{_TAX} (?:rate|percent)|ставк",
    "net": rf"(?:ex\w*|before|without|без) {_TAX}|net\b|sub ?total",
    "amount": rf"(?:inc\w*|with|с) {_TAX}|gross",
    "tax": _TAX,
    "paid": r"paid|(?:amount|sum) receiv|оплата|оплач|получено",
    "number": r"(?:inv\w*|bill|doc\w*|счет\w*) (?:n[our]|id|ref)|no (?:счет|док)|номер|ref\b",
    "status": statuses.STEMS,
}
VOCABULARIES = {
    "invoice": Vocabulary(
        "invoice",
        _NAMES | {"party": f"{CUSTOMERS}, {ANYONE}"},
        _NEEDS,
        holds=_HOLDS,
        stems=_STEMS | {"party": r"party|customer|client|patient|покупат|клиент|пациент|контраг"},
    ),
    "bill": Vocabulary(
        "bill",
        _NAMES | {"party": f"{SUPPLIERS}, {ANYONE}", "customer": f"{BILLABLE}, customer, kunde, клиент"},
        _NEEDS,
        holds=_HOLDS,
        stems=_STEMS | {"party": r"party|vendor|supplier|поставщ|контраг"},
    ),
}
