"""What accounts hold on a day, and whether the banks say the same."""

from collections.abc import Sequence
from datetime import date

from engine.books.questions.analysis import change, stretches
from engine.books.questions.items import Items
from engine.books.questions.records import Answer, CannotTell, Estimate, Period, Query, Statement
from engine.books.questions.snapshot import Snapshot, period_of
from engine.books.reconciliation.compare import reconcile
from engine.ledger.records import Account, Figure

_FOREIGN = (
    "SELECT currency, sum(amount) FROM lines WHERE (currency < ?1 OR"
    " currency > ?1) AND account = ?2 AND date <= ?3 GROUP BY 1"
)


def cash(view: Snapshot, query: Query) -> Answer:
    view.expect(view.accounts("bank"), "no_cash")
    banks, day = query.banks or [each for each in view.known.accounts if each.use == "bank"], period_of(query).until
    answer = _held(view, query, banks, "cash", 1)
    for bank in banks:
        for code, amount in view.financials.store.db.execute(_FOREIGN, [view.currency, bank.id, day.isoformat()]):
            if amount:
                answer.facts.append(Statement("held_in", name=bank.name, amount=Estimate(amount=amount, currency=code)))
    return answer


def balance(view: Snapshot, query: Query) -> Answer:
    if not (accounts := [each for each in query.accounts if each.id in view.known.used]):
        raise CannotTell("unused_account")
    is_owed = any(each.type == "liability" for each in accounts)
    return _held(
        view, query, accounts, "owed" if is_owed else "balance", -1 if is_owed or accounts[0].type == "equity" else 1
    )


def vat_owed(view: Snapshot, query: Query) -> Answer:
    vat = Items(view).vat
    if not (accounts := [each for each in view.known.accounts if each.id in vat and each.id in view.known.used]):
        raise CannotTell("no_vat")
    return _held(view, query, accounts, "owed", -1)


def _held(view: Snapshot, query: Query, accounts: Sequence[Account], code: str, sign: int) -> Answer:
    def on(day: date, *own: Account) -> Figure:
        return view.figure(view.rows(Period(since=date.min, until=day), tuple(each.id for each in own)), sign)

    period = period_of(query)
    facts = [Statement(code, amount=(now := on(period.until, *accounts)))]
    if code == "owed" and now.amount < 0 and not query.against:
        facts = [Statement("overpaid", amount=now.but(amount=-now.amount))]
    if query.against:
        then = on(query.against.until, *accounts)
        facts += [Statement("on_day", day=query.against.until, amount=then), change(view, now.amount, then.amount)]
    elif query.by:
        ends = [each.until for each in stretches(period, query.by) if each.until >= view.days[0]]
        facts += [Statement("on_day", day=day, amount=on(day, *accounts)) for day in ends[-24:]]
    elif len(lines := [(each, figure) for each in accounts if (figure := on(period.until, each)).amount]) > 1:
        facts += [Statement("named", name=each.name, amount=figure) for each, figure in lines]
    used = [each.name for each in accounts if each.id in view.known.used]
    is_told = query.accounts or query.banks or any(each.code == "named" for each in facts)
    if (near := [each for each in query.near if each.type == "liability"]) and on(period.until, *near).amount:
        names = ", ".join(each.name for each in near)
        facts.append(Statement("not_counted", amount=on(period.until, *near), names=names))
    return Answer(facts=facts, counted=[Statement("accounts", names=", ".join(used))] if used and not is_told else [])


def agreement(view: Snapshot, query: Query) -> Answer:
    asked = {each.id for each in query.banks}
    found = [each for each in reconcile(view.financials, period_of(query).until) if not asked or each.account in asked]
    if all(each.bank is None for each in found):
        raise CannotTell("no_bank_balance")
    facts = []
    for each in found:
        name, books = each.name or "?", Estimate(amount=each.books, currency=each.currency)
        if each.bank is None:
            facts.append(Statement("bank_unknown", name=name, books=books))
            continue
        sums = {"bank": books.but(amount=each.bank), "books": books, "amount": books.but(amount=each.difference)}
        code = "bank_differs" if each.difference else "bank_seems" if each.only_seems_to_agree else "bank_agrees"
        facts.append(Statement(code, name=name, day=each.as_of or period_of(query).until, **sums))
        facts += [Statement("bank_typed", name=typed.by, day=typed.day) for typed in each.typed]
        facts += [Statement("bank_gap", period=Period(since=gap.first, until=gap.last)) for gap in each.gaps[:5]]
    return Answer(facts=facts)
