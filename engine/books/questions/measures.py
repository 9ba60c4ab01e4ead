"""The sums that a period has, such as its costs or the money that came in, narrowed as a query asks."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from engine.books.questions.items import Event, Item, Items, mentions
from engine.books.questions.naming import is_office
from engine.books.questions.records import CannotTell, Estimate, Period, Query, Statement
from engine.books.questions.snapshot import Snapshot
from engine.books.questions.subjects import every_topic
from engine.books.vat import Vat
from engine.ledger.records import Figure, Rows

NAMED = 8  # accounts that are named as counted
_NOT_SALES = ("other_income", "exchange_gain")
_BASES = {"invoiced": "by_paper", "billed": "by_paper", "vat": "by_vat_entry"}
_NEEDS = {
    "revenue": ("income",),
    "costs": ("expense",),
    "profit": ("income", "expense"),
    "margin": ("income", "expense"),
}


def total(items: Iterable[Item]) -> int:
    return sum(each.amount for each in items)


def percent(part: int, base: int) -> int:
    return (200 * part + base) // (2 * base)


class Measure:
    def __init__(self, view: Snapshot, query: Query) -> None:
        self.view, self.query, self.tool = view, query, query.tool
        self.is_cash = self.tool in ("paid", "received", "cashflow")
        self.chart = {each.id: each for each in view.known.accounts}
        self._every: dict[Period, list[Item]] = {}
        for kind in _NEEDS.get(self.tool, ()):
            view.expect(view.accounts(kind), f"no_{kind}")
        if self.is_cash:
            view.expect(view.accounts("bank"), "no_cash")
        if query.accounts and not any(each.id in view.known.used for each in query.accounts):
            raise CannotTell("unused_account")

    @cached_property
    def source(self) -> Items:
        return Items(self.view)

    def items(self, period: Period) -> list[Item]:
        query, found = self.query, [each for each in self.every(period) if self._is_asked(each, self.query)]
        if query.accounts and self.tool in ("paid", "received"):
            self._expect_traced(period, found)
        if query.over is None and query.under is None:
            return found
        low, high = query.over or 0, query.under or float("inf")
        return [each for group in by_event(found) if low < total(group) < high for each in group]

    def _expect_traced(self, period: Period, found: Sequence[Item]) -> None:
        """A cost that was paid through a debt may be paid, though no payment can be set against it."""
        query, asked = self.query, {each.id for each in self.query.accounts}
        others = (e for e in self.every(period) if e.account not in asked and self._is_asked(e, query.but(accounts=())))
        booked = () if found else self.source.booked(period, "expense" if self.tool == "paid" else "income")
        if any(asked & self.source.may_be_for(each) for each in others if not each.event.undone) or any(
            all(line.account.use not in ("payable", "receivable", "bank") for line in each.event.lines)
            for each in booked
            if each.account in asked
        ):
            raise CannotTell("untraced")

    def every(self, period: Period) -> list[Item]:
        if period not in self._every:
            items = self._read(period)
            self._every[period] = [e._replace(amount=e.amount + e.tax) if self.query.with_vat else e for e in items]
        return self._every[period]

    def _read(self, period: Period) -> Iterable[Item]:
        source, query = self.source, self.query
        match self.tool:
            case "revenue":
                return source.booked(period, "income")
            case "costs":
                return source.booked(period, "expense", bool(query.parties or query.part) and not query.accounts)
            case "profit" | "margin":
                return [*source.booked(period, "income"), *_negated(source.booked(period, "expense"))]
            case "cashflow":
                return [*source.moved(period, 1), *_negated(source.moved(period, -1))]
            case "received" | "paid":
                return source.moved(period, 1 if self.tool == "received" else -1)
            case "invoiced" | "billed":
                return source.papers(period, "receivable" if self.tool == "invoiced" else "payable")
        financials = self.view.financials
        return [
            Item(
                Event((entry,), day, "", "", False, False, []),
                account,
                amount if query.part == "input" else -amount,
                side,
            )
            for entry, day, side, account, amount in Vat(financials.core, financials.ledger, financials).parts(
                period.since, period.until
            )
            if side in ("output", "input")
        ]

    def _is_asked(self, item: Item, query: Query) -> bool:
        if query.part in ("output", "input"):
            return item.name == query.part
        return not (
            (query.parties and item.name not in query.parties)
            or item.name in query.but_parties
            or (query.accounts and all(item.account != each.id for each in query.accounts))
            or any(item.account == each.id for each in query.but_accounts)
            or (query.banks and all(item.bank != each.id for each in query.banks))
            or (query.part == "trade" and not item.is_trade)
            or (query.part == "sales" and not query.accounts and self.chart[item.account].use in _NOT_SALES)
        )

    def figure(self, items: Sequence[Item], period: Period, sign: int = 1) -> Figure | Estimate:
        """With the plainest rows that add up to it. A share of a payment has none."""
        amount, view = sign * total(items), self.view
        entries = tuple(sorted({number for each in items for number in each.event.entries}))
        accounts = tuple(sorted({each.account for each in items}))
        tries: list[Rows] = [view.rows(period, accounts)] if items and not self.is_cash else []
        tries += [view.rows(period, view.accounts("bank")).but(entries=entries)] if self.is_cash else []
        debts = view.accounts("payable", "receivable") if self.is_cash else ()
        tries.append(view.rows(period, (*accounts, *debts)).but(entries=entries))
        parties = {line.party for each in items[:1] for line in each.event.lines if line.party}
        tries += [tries[-1].but(party=each) for each in sorted(parties)[:20]]
        rows = next((each for each in tries if abs(view.financials.total(each)) == abs(amount)), None)
        return Figure(amount=amount, rows=rows) if rows else view.money(amount)

    def said(self, period: Period) -> Statement:
        items = self.items(period)
        if self.tool in ("profit", "margin"):
            earned = [each for each in items if self.chart[each.account].type == "income"]
            spent = [each for each in items if self.chart[each.account].type != "income"]
            income, made = self.figure(earned, period), total(items)
            if self.tool == "profit":
                amount, costs = self.figure(items, period, -1 if made < 0 else 1), self.figure(spent, period, -1)
                return Statement(
                    "loss" if made < 0 else "profit", period=period, amount=amount, income=income, costs=costs
                )
            if income.amount <= 0:
                raise CannotTell("no_margin")
            code, share = "gross_margin" if self.query.accounts else "margin", percent(made, income.amount)
            return Statement(code, period=period, percent=share, amount=self.figure(items, period), income=income)
        if self.tool == "cashflow":
            came = [each for each in items if (_net(each) > 0) != each.event.undoes]
            went = [each for each in items if (_net(each) > 0) == each.event.undoes]
            sums = {"came": self.figure(came, period), "went": self.figure(went, period, -1)}
            return Statement("cashflow", period=period, amount=self.figure(items, period), **sums)
        if self.tool == "vat" and not self.query.part:
            output, bought = ([each for each in items if each.name == side] for side in ("output", "input"))
            sums = {"output": self.figure(output, period), "input": self.figure(bought, period, -1)}
            code, sign = ("vat_back", -1) if total(items) < 0 else ("vat_due", 1)
            return Statement(code, period=period, amount=self.figure(items, period, sign), **sums)
        if not items and (moved := self._transferred(period)):
            return Statement(f"moved_{self.tool}", period=period, amount=self.view.money(moved))
        codes = {
            "revenue": "sales" if self.query.part else "income",
            "costs": "expense",
            "vat": f"vat_{self.query.part}",
        }
        return Statement(codes.get(self.tool, self.tool), period=period, amount=self.figure(items, period))

    def _transferred(self, period: Period) -> int:
        query = self.query
        if self.tool not in ("paid", "received") or not query.banks or query.parties or query.accounts or query.part:
            return 0
        return self.source.transferred(period, [each.id for each in query.banks], 1 if self.tool == "received" else -1)

    def beside(self, period: Period) -> list[Statement]:
        """What the same words might also have meant, where that is another sum."""
        query, view, items, every = self.query, self.view, self.items(period), self.every(period)
        notes: list[Statement] = []

        def note(code: str, found: Sequence[Item], **values: object) -> None:
            if total(found):
                notes.append(Statement(code, amount=self.figure(found, period), **values))

        def other(tool: str, **changes: object) -> list[Item]:
            try:
                return Measure(view, query.but(tool=tool, **changes)).items(period)
            except CannotTell:
                return []

        if query.over is not None or query.under is not None:
            return notes
        if query.part == "sales" and total(
            whole := [e for e in every if self._is_asked(e, query.but(part=""))]
        ) != total(items):
            note("with_other_income", whole)
        if query.near:
            near = [each for each in every if self._is_asked(each, query.but(accounts=query.near))]
            note("not_counted", near, names=self.names(near))
        if self.tool == "costs":
            note("of_that_assets", [each for each in items if self.chart[each.account].type == "asset"])
        if self.tool in ("invoiced", "billed"):
            standing = [each for each in items if not (each.event.undoes or each.event.undone)]
            note("credit_notes", _negated(each for each in standing if each.amount < 0))
            if tax := sum(each.tax for each in items):
                notes.append(Statement("without_vat", amount=view.money(total(items) - tax)))
        if query.parties:
            unnamed = [
                each for each in every if each.name not in query.parties and self._is_asked(each, query.but(parties=()))
            ]
            note("mentioned", [each for each in unnamed if any(mentions(each, name) for name in query.parties)])
        if self.tool in ("paid", "received"):
            if query.parties and total(back := other("received" if self.tool == "paid" else "paid")):
                note("came_back" if self.tool == "paid" else "went_back", back)
                if (net := (total(items) - total(back)) * (1 if self.tool == "paid" else -1)) and total(items):
                    notes.append(
                        Statement("we_paid_more" if net > 0 else "they_paid_more", amount=view.money(abs(net)))
                    )
            if query.parties:
                debts = {each.account for each in items if self.chart[each.account].type == "liability"}
                if any(map(is_office, query.parties)):
                    debts |= {each.id for each in self.chart.values() if every_topic()["taxes"].has(each)}
                nameless = [each for each in unnamed if each.account in debts and not view.is_a_party(each.name)]
                note("nameless", nameless, names=self.names(nameless))
            if query.parties and not items:
                notes.append(Statement("none_named"))
            if items and (moved := self._transferred(period)):
                notes.append(Statement("transfers", amount=view.money(moved)))
            # Booked costs are no match for payments that also went to a debt, as taxes and wages do.
            if query.accounts and not query.banks and all(e.type in ("income", "expense") for e in query.accounts):
                booked = other(tool := "costs" if self.tool == "paid" else "revenue")
                if total(booked) not in (0, total(items)):
                    figure = Measure(view, query.but(tool=tool)).figure(booked, period)
                    notes.append(Statement("as_booked", amount=figure))
            if not items and query.accounts and all(each.id in self.source.vat for each in query.accounts):
                notes.append(Measure(view, Query(tool="vat")).said(period))
        return notes

    def counted(self, items: Sequence[Item], shown: Collection[object] = ()) -> list[Statement]:
        """The accounts are named, unless they are all of their kind or have been `shown` already."""
        query = self.query
        basis = "by_payment" if self.is_cash else _BASES.get(self.tool, "by_booking")
        said = [Statement(basis)]
        if basis == "by_booking" and self.source.vat & {*self.view.known.used}:
            said.append(Statement("vat_in" if query.with_vat else "vat_out"))
        if query.part == "trade" and self.tool in ("costs", "paid"):
            said.append(Statement("only_vendors"))
        accounts = [*dict.fromkeys(self.chart[each.account].name for each in items)]
        is_narrowed = query.accounts or (not self.is_cash and (query.parties or query.part == "sales"))
        is_told = len(query.accounts) == 1 or {*accounts} <= {*shown}
        if is_narrowed and not is_told and len(accounts) <= NAMED and self.tool not in ("invoiced", "billed"):
            said.append(Statement("accounts", names=", ".join(accounts)))
        return said

    def names(self, items: Iterable[Item]) -> str:
        return ", ".join([*dict.fromkeys(self.chart[each.account].name for each in items)][:NAMED])


def by_event(items: Iterable[Item]) -> list[list[Item]]:
    """Each payment or invoice, the oldest first, without those that were undone and what undid them."""
    groups: dict[tuple[tuple[int, ...], str], list[Item]] = {}
    for each in sorted(items, key=lambda each: (each.event.day, each.event.entries)):
        if not (each.event.undone or "reversal:" in each.event.key):
            groups.setdefault((each.event.entries, "" if each.bank else each.name), []).append(each)
    standing: dict[tuple[str, int], list[list[Item]]] = {}
    for group in groups.values():
        if total(group) > 0:
            standing.setdefault((group[0].name, total(group)), []).append(group)
        elif group[0].event.undoes:
            del standing.get((group[0].name, -total(group)), [])[-1:]
    return sorted(
        (each for own in standing.values() for each in own), key=lambda it: (it[0].event.day, it[0].event.entries)
    )


def _net(item: Item) -> int:
    return sum(each.amount for each in item.event.lines if each.account.use == "bank")


def _negated(items: Iterable[Item]) -> list[Item]:
    return [each._replace(amount=-each.amount) for each in items]
