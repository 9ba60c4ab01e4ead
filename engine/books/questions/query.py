"""A question as a `Query`. Every word must be accounted for, so that nothing which narrows it is silently dropped."""

import re
from contextlib import suppress
from functools import partial

from engine.books.questions.intent import PAPERS, Intent
from engine.books.questions.lexicon import is_russian, lexicon
from engine.books.questions.naming import PARTY, Payee
from engine.books.questions.parts import Parts, cleaned, parts_of
from engine.books.questions.periods import months_in
from engine.books.questions.records import CannotTell, Known, Query, strange
from engine.books.questions.spans import ORDINALS
from engine.books.questions.subjects import ACCOUNT, Closeness, Subject, every_topic, together
from engine.books.questions.timing import timed
from engine.books.questions.tools import TOOLS, Tool
from engine.books.questions.views import shown
from engine.ledger.records import Account
from engine.ledger.vat_accounts import is_vat

_ANYWHERE = "WE US TO FROM AND ONLY MONEY HOWMUCH NOW YET IT LEAD PERIOD LIST SO PERCENT PARTY ACCOUNT HOW"
_MEASURES = (
    "SALES INCOME EARN COST BUY PROFIT LOSS MARGIN PAY PAYMENT IN OUT OWE DEBTORS CREDITORS UNPAID LATE DUE CASH MONEY"
    " BALANCE INVOICE BILL VAT FLOW RUNWAY AFFORD RECONCILE ATTENTION NUMBER"
)
_THING = re.compile(
    r"\b(?:af+ord|buy|купить|покупку|потянем|себе) ((?:(?:[^\W\dA-Z]+|ACCOUNT\d+) ){1,5})(?:for"
    r"|costing|за) SUM|SUM (?:on|for|на) ((?:[^\W\dA-Z]+\b ?){1,4})"
)
_BARE = re.compile(
    r"((?:(?:and|what|how|about|in|for|the|а|и|во?|за|на) )*"
    rf"(?:(?P<ordinal>{'|'.join(ORDINALS)}|[1-4](?:-?[а-я]{{1,2}})?)|(?:поза)?прошл\w+|эт(?:от|ом|ой)))(?: one)?\W*"
)
_RUSSIAN_UNITS = {"week": "неделе", "month": "месяц", "quarter": "квартал", "year": "год"}
_RECURRING = re.compile(r"hir|leas|loan|if\b|най|нанят|лизинг|кредит|если")


def read(question: str, known: Known, after: Query | None = None, closeness: Closeness | None = None) -> Query:
    """`after` is the question before, of which only a fragment takes anything. Raises `CannotTell`."""
    question = _with_unit(question, after) if after else question
    try:
        return _read(question, known, after, closeness)
    except CannotTell:
        if (shorter := _without_asides(question, known)) == question:
            raise
    return _read(shorter, known, None, closeness)


def draft(question: str, known: Known) -> Query | None:
    """As much as can be understood, to offer in its place. Nothing, unless its own words say what it is about."""
    with suppress(CannotTell):
        parts = parts_of(question, known, lenient=True)
        query = _Reading(parts, known, None).query(strict=False)
        is_far = len(parts.unknown) > 1 or parts.has("ORDER ADVICE NOT") or (parts.unknown and parts.has("HOWMANY WHO"))
        is_far = is_far or (parts.has("SHARE") and query.view not in ("share", "of_income"))
        is_lost = len(query.parties) < len(parts.payees) or (parts.subjects and not (query.accounts or query.banks))
        is_ahead = parts.has("FUTURE") and query.tool not in ("runway", "afford", "bills_due", "invoices_due")
        if parts.has(_MEASURES) and not (is_far or is_lost or is_ahead):
            return query
    return None


def _read(question: str, known: Known, after: Query | None, closeness: Closeness | None) -> Query:
    query = _Reading(parts_of(question, known, closeness), known, after).query()
    earlier = after.period if after and query.follows and not after.assumed else None
    if earlier and earlier.since.year == earlier.until.year < known.today.year:
        is_far = earlier.unit == "year" or earlier.since.month <= known.today.month
        if is_far or earlier.since.year < known.today.year - 1:  # "and in April?" after March of another year
            return _Reading(parts_of(question, known, closeness, earlier.since.year), known, after).query()
    return query


def _with_unit(question: str, after: Query) -> str:
    """ "And the second?" after a quarter, and "а в прошлом?" after a year."""
    if not (found := _BARE.fullmatch(cleaned(question))) or after.view in ("last", "first"):
        return question
    period = after.period if not after.assumed else None
    unit = period.unit if period else ""
    if found["ordinal"] and period and unit == "months" and months_in(period) == 6 and period.since.month in (1, 7):
        return f"{found[1]} {'полугодие' if is_russian(question) else 'half'}"
    if unit not in (("quarter",) if found["ordinal"] else _RUSSIAN_UNITS):
        raise CannotTell("odd_period")
    return f"{found[1]} {_RUSSIAN_UNITS[unit] if is_russian(question) else unit}"


def _without_asides(question: str, known: Known) -> str:
    """Without a clause that only tells why the person asks."""
    clauses = re.split(r"[.!?;:,]\s+|\s[—–-]\s", question)
    asides = [each for each in clauses if lexicon().aside.match(lexicon().courtesy.sub("", cleaned(each)).strip())]
    if not asides or len(asides) == len(clauses) or lexicon().pointing.search(cleaned(question)):
        return question
    for aside in asides:
        parts = parts_of(aside, known, lenient=True)
        named = [each for each in parts.subjects if not re.match("accountant|бухгалтер", each.said)]
        if parts.payees or named or re.search(r"\d|\w [A-ZА-Я][a-zа-я]", aside):
            return question
        if any(each.since < known.today for each in parts.periods):
            return question
    return " ".join(each for each in clauses if each not in asides)


class _Reading:
    def __init__(self, parts: Parts, known: Known, after: Query | None) -> None:
        self.parts, self.known, self.after = parts, known, after
        self.payees: dict[bool, list[Payee]] = {False: [], True: []}  # by whether they are excepted
        self.subjects: dict[bool, list[Subject]] = {False: [], True: []}
        self._faults: list[CannotTell] = []

    def query(self, strict: bool = True) -> Query:
        it = self.parts
        if it.sums and _THING.search(it.text) and not _RECURRING.search(it.text):  # what the sum would buy
            it.roles = [each for each in it.roles if not each.startswith(ACCOUNT)]
        self._gather()
        names = [name for each in self.payees[False] for name in each.names]
        if it.has("THEM") and not names and self.after:
            names = [*self.after.parties]
        accounts = [each for subject in self.subjects[False] for each in subject.accounts]
        intent = Intent(it, {kind for name in names for kind in self.known.parties.get(name, ())}, accounts)
        name = intent.tool()
        it.take("WORTH" if name else "")
        base = self._base(name, name or intent.implied())
        if not (name := name or self._continued(base, intent)):
            raise self._unknown() or CannotTell("no_tool")
        tool, it = TOOLS[name], self.parts
        query = base.but(follows=True) if base and base.tool == name else Query(tool=name, follows=bool(base))
        for step in (self._named, self._counted, partial(shown, it)):
            try:
                query = step(query, tool, base)
            except CannotTell as fault:
                self._faults.append(fault)
        try:
            query = timed(query, tool, it, self.known, base, TOOLS[base.tool] if base else None)
        except CannotTell as fault:
            self._faults.append(fault)
        it.take(_ANYWHERE + " THEM" * bool(it.payees))
        if strict and (fault_found := self._unknown(name) or next(iter(self._faults), None)):
            raise fault_found
        if strict and it.left():
            raise CannotTell("future") if it.has("FUTURE") and tool.looks != "ahead" else strange(it.left())
        return query

    def _unknown(self, tool: str = "") -> CannotTell | None:
        unknown = self.parts.unknown
        if self.parts.has("ORDER"):
            return CannotTell("order")
        if self.parts.has("ADVICE"):
            return CannotTell("advice")
        looks_ahead = tool == "runway" or (tool and TOOLS[tool].looks == "ahead")
        if unknown and not looks_ahead and (self.parts.has("FUTURE") or "next" in unknown):
            return CannotTell("future")
        bought = _THING.search(self.parts.text) if tool == "afford" else None
        if bought and not _RECURRING.search(bought[0]):  # what a stated sum would buy changes nothing
            unknown = [word for word in unknown if word not in bought[0].split()]
        return strange(unknown) if unknown and (tool or self.parts.roles) else None

    def _gather(self) -> None:
        """Words for accounts that no "and" parts mean one thing together."""
        it, excepted = self.parts, False
        groups: list[tuple[bool, list[Subject]]] = [(False, [])]
        for at, role in enumerate(it.roles):
            if role.startswith(PARTY):
                self.payees[excepted].append(it.payees[int(role.removeprefix(PARTY))])
            elif role.startswith(ACCOUNT):
                groups[-1][1].append(it.subjects[int(role.removeprefix(ACCOUNT))])
            elif role == "EXCEPT":
                is_named = re.match(
                    "(?:(?:TO|FROM|COST|SALES|PAYMENT) )*(?:PARTY|ACCOUNT)", " ".join(it.roles[at + 1 :])
                )
                self._faults += [] if is_named else [strange([it.said[role]])]
                groups.append((excepted := it.take(role), []))
            elif role in ("AND", "COMPARE") or (excepted and role not in ("TO", "FROM", "COST", "SALES", "PAYMENT")):
                groups.append((excepted := excepted and role == "AND", []))
        things = [each for _, group in groups for each in group if not each.place]
        for excepted, group in groups:
            if group and len(things) == 1 and all(each.place for each in group):
                group.append(things[0])  # "office and warehouse rent"
            banks = [each for each in group if each.accounts and all(one.use == "bank" for one in each.accounts)]
            rest = [each for each in group if each not in banks]
            sells = any(one.type == "income" for each in rest for one in each.accounts) and not it.has(
                "COST PAY PROFIT"
            )
            if all(each.place == "firm" for each in rest) and not (sells or it.follows("PARTY ACCOUNT")):
                rest = []  # "how much did the shop spend"
            for subjects in filter(None, (banks, rest)):
                try:
                    self.subjects[excepted].append(together(subjects))
                except CannotTell as fault:
                    self._faults.append(fault)

    def _base(self, named: str, implied: str) -> Query | None:
        """The question before, if this one cannot stand without it."""
        it = self.parts
        is_asked = it.has("HOWMUCH HOWMANY WHO WHOM WHEN WE") or re.search(r"\b(?:what|which|как[аои]\w+)\b", it.text)
        leans = it.has("OFTHAT") or (it.has("THEM") and not it.payees) or it.roles[:1] == ["ONLY"]
        leans = leans or (it.roles[:1] == ["EXCEPT"] and not named)
        if not (leans or not implied or (it.has("LEAD") and not (is_asked and named))):
            return None
        if self.after and it.roles and (self.after.parties or not it.has("THEM")):
            it.take("THEM OFTHAT")
            return self.after
        if leans or (not implied and it.roles and not it.unknown and it.has("LEAD WHY ONLY")):
            raise self._unknown() or CannotTell("no_context")
        return None

    def _continued(self, base: Query | None, intent: Intent) -> str:
        it = self.parts
        if not base:
            return intent.implied()
        tool = TOOLS[base.tool]
        kinds = {"customer"} if it.has("CUSTOMER") else {"vendor"} if it.has("VENDOR") else intent.kinds
        if tool.other and it.russian and it.has("WE") != it.has("US"):  # "а мы кому?"
            is_turned = it.has("WE") == (tool.party == "customer")
            if is_turned and (not tool.sums or (base.tool in ("paid", "received") and it.has("THEM WHO WHOM"))):
                return tool.other
        if tool.other and kinds and tool.party not in kinds and it.has("CUSTOMER VENDOR"):
            return tool.other
        fits = not intent.types or intent.types & {*tool.accounts}
        return base.tool if fits else intent.implied()

    def _named(self, query: Query, tool: Tool, base: Query | None) -> Query:
        it = self.parts
        parties, but_parties = ([self._party(each, tool) for each in self.payees[side]] for side in (False, True))
        (accounts, banks), (but_accounts, but_banks) = (self._accounts(side, tool) for side in (False, True))
        if query.tool == "paid" and it.has("VAT"):
            accounts = [each for each in self.known.accounts if is_vat(each) and each.id in self.known.used]
            if not accounts:
                raise CannotTell("no_vat")
        if it.take("PRETAX"):
            but_accounts += [each for each in self.known.accounts if every_topic()["profit_tax"].has(each)]
            taxes = [
                each for each in self.known.accounts if each.type == "expense" and every_topic()["taxes"].has(each)
            ]
            but_accounts += [each for each in taxes if len(each.name.split()) == 1]
        if but_banks or (tool.accounts == ("income", "expense") and accounts):
            raise CannotTell("wrong_name", name=(but_banks or accounts)[0].name)
        if it.sums and accounts:
            raise CannotTell("odd_number")
        if (parties or but_parties) and query.by == "party" and not it.has("EXCEPT"):
            query = query.but(by="", order="", count=None)
        if (parties or accounts) and not it.has("ONLY OFTHAT THEM"):
            query = query.but(parties=(), accounts=(), near=(), but_parties=(), but_accounts=(), office="")
        if base and base.parties and not parties and base.tool != query.tool and not accounts:
            fitting = [each for each in base.parties if self._fits(each, tool)]
            if it.has("THEM") and not fitting:
                raise CannotTell("wrong_name", name=base.parties[0])
            parties = fitting
        near = [each for one in self.subjects[False] for each in one.near if each.type in tool.accounts]
        return query.but(
            parties=tuple(dict.fromkeys(parties)) or query.parties,
            accounts=tuple(accounts) or query.accounts,
            near=tuple(each for each in dict.fromkeys(near) if each not in accounts) if accounts else query.near,
            banks=tuple(banks) or query.banks,
            office=it.office or query.office,
            but_parties=(*query.but_parties, *but_parties),
            but_accounts=(*query.but_accounts, *but_accounts),
        )

    def _fits(self, name: str, tool: Tool) -> bool:
        kinds = self.known.parties.get(name, frozenset())
        return bool(tool.party) and (tool.party in kinds or tool.any_party or (not kinds and tool.sums))

    def _party(self, payee: Payee, tool: Tool) -> str:
        if not (names := [each for each in payee.names if self._fits(each, tool)]):
            raise CannotTell("wrong_name", name=payee.names[0])
        if len(names) > 1:
            raise CannotTell("several_names", names=", ".join(sorted(names)[:5]))
        return names[0]

    def _accounts(self, excepted: bool, tool: Tool) -> tuple[list[Account], list[Account]]:
        accounts, banks = list[Account](), list[Account]()
        for subject in self.subjects[excepted]:
            own = [each for each in subject.accounts if each.use != "bank" and each.type in tool.accounts]
            held = [each for each in subject.accounts if each.use == "bank" and "bank" in tool.accounts]
            if not (own or held):
                raise CannotTell("no_account", words=subject.said[:60])
            if held and (not own or self.parts.has("ATBANK BANK") or not tool.sums):
                banks += [each for each in held if each not in banks]
            else:
                accounts += [each for each in own if each not in accounts]
        return accounts, banks

    def _counted(self, query: Query, tool: Tool, base: Query | None) -> Query:
        """Which part of the measure, and which sums."""
        it = self.parts
        if query.tool in ("revenue", "costs", "profit", "margin"):
            with_vat = query.tool in ("revenue", "costs") and it.take("WITHVAT")
            query = query.but(with_vat=with_vat or (query.with_vat and not it.has("NOVAT")))
            it.take("NOVAT")
        if query.tool == "revenue" and it.has("SALES TAKE BUY CUSTOMER WHO") and not it.has("INCOME"):
            query = query.but(part="sales")
        if query.tool == "vat" and it.has("OUTPUT GET CHARGE SALES") != it.has("INPUT BUY COST"):
            query = query.but(part="input" if it.has("INPUT BUY COST") else "output")
        on_papers = (
            query.tool in ("paid", "received")
            and it.has(PAPERS)
            and not (it.has("ATBANK") or query.accounts or query.banks)
        )
        if on_papers or (tool.party and it.take("CUSTOMER" if tool.party == "customer" else "VENDOR")):
            is_wider = query.tool in ("costs", "paid", "received", "creditors") and not query.parties
            query = query.but(part="trade") if is_wider else query
        only_goods = query.tool == "costs" and it.has("BUY") and not (query.parties or query.accounts or query.part)
        if only_goods:
            query = query.but(part="trade")
        if query.tool in ("profit", "margin") and it.has("GROSS"):
            direct = [each for each in self.known.accounts if each.use == "purchases" and each.id in self.known.used]
            if not any(not each.id.startswith("std.") for each in direct):
                raise strange([it.said["GROSS"]])
            sold = [
                each for each in self.known.accounts if each.use in ("sales", "discount") and each.id in self.known.used
            ]
            query = query.but(accounts=(*sold, *direct))
        if tool.limits and it.take("LIMIT"):
            query = query.but(over=it.over, under=it.under)
        if len(it.sums) > (query.tool == "afford") or 0 in it.sums:
            raise CannotTell("odd_number")
        it.take("SUM")
        number, days = it.number or query.number, it.days or query.days
        return query.but(amount=it.sums[0] if it.sums else query.amount, number=number, days=days)
