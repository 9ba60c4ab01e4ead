"""The nearest question that the books can answer, for one that was refused."""

from collections.abc import Iterator

from engine.books.questions.periods import whole
from engine.books.questions.records import Period, Query
from kb.dates import months

# How each is asked in English and in Russian, and then how it takes a name.
_ASKED = {
    "revenue": ("What was our income", "Какие были доходы", "from {}", "от {}"),
    "costs": ("What were our costs", "Какие были расходы", "with {}", "по {}"),
    "profit": ("What was our profit", "Какая была прибыль", "", ""),
    "margin": ("What was our margin", "Какая была рентабельность", "", ""),
    "received": ("How much money came in", "Сколько денег поступило", "from {}", "от {}"),
    "paid": ("How much did we pay", "Сколько мы заплатили", "to {}", "{}"),
    "cashflow": ("What was our cash flow", "Каким было движение денег", "", ""),
    "invoiced": ("How much did we invoice", "На какую сумму мы выставили счетов", "to {}", "для {}"),
    "billed": ("How much were the bills we got", "На какую сумму нам выставили счетов", "from {}", "от {}"),
    "vat": ("What was the VAT", "Сколько НДС", "", ""),
    "debtors": ("How much are we owed", "Сколько нам должны", "by {}", "{}"),
    "creditors": ("How much do we owe", "Сколько мы должны", "to {}", "{}"),
    "overdue": ("Which invoices are overdue", "Какие счета клиентов просрочены", "from {}", "у {}"),
    "late_bills": ("Which bills are overdue", "Какие счета поставщиков просрочены", "to {}", "у {}"),
    "bills_due": ("Which bills fall due soon", "Какие платежи предстоят", "", ""),
    "cash": ("How much cash do we have", "Сколько у нас денег", "", ""),
    "balance": ("What is the balance", "Какой остаток", "", ""),
    "runway": ("How long will our cash last", "Надолго ли хватит денег", "", ""),
    "reconcile": ("Do the books agree with the bank", "Сходится ли учёт с банком", "", ""),
    "closed": ("Which months are closed", "Какие месяцы закрыты", "", ""),
    "attention": ("What needs attention", "Что требует внимания", "", ""),
}
_KIN = {
    "afford": "runway",
    "invoices_due": "debtors",
    "document": "debtors",
    "vat_owed": "vat",
    "duplicates": "attention",
}
_OF_ONE = {"debtors": "Какая дебиторка по {}", "creditors": "Какая кредиторка по {}"}  # no verb to agree with it
_BY = {
    "party": ("by customer", "по клиентам"),
    "account": ("by category", "по статьям"),
    "month": ("by month", "по месяцам"),
}


def nearest(query: Query, russian: bool, dated: bool) -> Iterator[tuple[str, str]]:
    """Each with its tool, the nearest first. All keep its measure and name. `dated` says that it takes a period."""
    if (tool := _KIN.get(query.tool, query.tool)) in _ASKED and len(query.accounts) <= 3:
        accounts = query.accounts if tool == query.tool else ()
        query = query.but(tool=tool, accounts=accounts, period=query.period if dated and not query.assumed else None)
        yield from ((tool, _worded(each, russian)) for each in (query, query.but(period=None)))


def _worded(query: Query, russian: bool) -> str:
    asked, naming = _ASKED[query.tool][russian], _ASKED[query.tool][2 + russian]
    if russian and query.parties and query.tool in _OF_ONE:
        asked, naming = "", _OF_ONE[query.tool]
    words = [asked, *(naming.format(each) for each in query.parties[:1])]
    if names := [each.name for each in query.accounts or query.banks]:
        english, one, several = (
            ("for", "по статье", "по статьям") if query.accounts else ("in", "на счёте", "на счетах")
        )
        words.append((several if names[1:] else one) if russian else english)
        words.append(" и ".join(f"«{each}»" for each in names) if russian else " and ".join(names))
    if query.by in _BY and query.view != "average" and (query.by != "party" or query.tool in ("revenue", "received")):
        words.append(_BY[query.by][russian])
    words += [_period(query.period, russian)] if query.period else []
    return " ".join(filter(None, words)) + "?"


def _period(period: Period, russian: bool) -> str:
    since, until = period.since, period.until
    if period.unit == "year" and since == whole("year", since).since:
        return f"за {since.year} год" if russian else f"in {since.year}"
    if period.unit == "month":
        name = months("ru" if russian else "en", "stand-alone")[since.month - 1]
        return f"за {name} {since.year}" if russian else f"in {name.title()} {since.year}"
    if period.unit == "quarter":
        return (
            f"за {since.month // 3 + 1} квартал {since.year}" if russian else f"in Q{since.month // 3 + 1} {since.year}"
        )
    return f"с {since:%d.%m.%Y} по {until:%d.%m.%Y}" if russian else f"from {since} to {until}"
