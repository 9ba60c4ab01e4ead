"""Which tool the roles of a question's words call for. Each rule takes the roles that it has understood."""

import re

from engine.books.questions.naming import is_office
from engine.books.questions.parts import Parts
from engine.books.questions.records import CannotTell
from engine.ledger.records import Account

PAPERS = "INVOICE BILL PAPER"
_THEY = "(?:PARTY|CUSTOMER|VENDOR|WHO|THEM)"
_BETWEEN = "(?: (?:LAST|FIRST|NOT|ONE|NOW|TOP|YET|EACH|CUSTOMER|VENDOR|AND|PARTY|FUTURE))*"
_NOT_PAID_OVER = (
    "OWE OURDEBT DUE CREDITORS BALANCE UNPAID LEFT OUTPUT INPUT GET CHARGE SALES BUY COST CAN US"
    " PARTY ACCOUNT CUSTOMER VENDOR"
)
_INTO = r"\b(to|into|на|в) (?:the |our |my |счет (?:ATBANK )?(?:в )?)?(?:ACCOUNT|{})"
_OF_A_PERIOD = re.compile(r"PERIOD (?:invoice|bill)|(?:invoices?|bills?|счета?) (?:for|from|за) PERIOD")


class Intent:
    """`kinds` are those of the parties named, and `accounts` what the other words mean."""

    def __init__(self, parts: Parts, kinds: set[str], accounts: list[Account]) -> None:
        self.parts, self.kinds = parts, kinds
        self.types = {"bank" if each.use == "bank" else each.type for each in accounts}
        # Most taxes are no cost, so what "went on taxes" is what was paid.
        self.is_tax = [each.is_all_taxes for each in parts.subjects] == [True] and "liability" in self.types
        self.is_office = any(is_office(name) for each in parts.payees for name in each.names)

    def tool(self) -> str:
        """Nothing, if the words name no measure."""
        if self.parts.take("REPAY"):  # a loan is paid, and a customer's debt is settled
            is_paid = self.types and not self.parts.has("LEFT UNPAID")
            self.parts.roles.append("PAY" if is_paid else "SETTLED")
        rules = (self._keeping, self._ahead, self._vat, self._debts, self._result, self._papers, self._cash)
        return next((tool for rule in (*rules, self._booked, self._moved) if (tool := rule())), "")

    def implied(self) -> str:
        """What a question is about when it names only an account, a ranking or a comparison."""
        it = self.parts
        if it.has("WORTH") and self.types:
            is_price = it.russian and "expense" in self.types  # "сколько стоит аренда"
            it.take("WORTH")
            return "balance" if "asset" in self.types else "costs" if is_price else ""
        if (self.is_tax and not it.edge) or (self.is_office and not it.has("LEAD ONLY EXCEPT")):
            return "paid"
        if self.types:
            by_type = {"expense": "costs", "income": "revenue", "bank": "cash"}
            # Wages that a chart has only as a debt to staff: "wages in March" is not that debt's balance.
            held = "paid" if it.periods and not it.edge and "liability" in self.types else "balance"
            return next((tool for kind, tool in by_type.items() if kind in self.types), held)
        if it.has("TOP BEST BOTTOM") and it.has("CUSTOMER VENDOR"):
            return "revenue" if it.has("CUSTOMER") else "costs"
        is_ranked = it.has("TOP BEST WORST") and it.has("MONTH QUARTER YEAR")
        compares = it.has("COMPARE WHY") and len(it.periods) + it.has("EARLIER YEARAGO") > 1
        compares = compares or (it.follows("WE COMPARE") and bool(it.periods) and not it.has("PARTY"))
        return "profit" if is_ranked or compares else ""

    def _keeping(self) -> str:
        it = self.parts
        of_a_bank = it.has("BANK STATEMENT ATBANK") or "bank" in self.types or not it.has(f"PAYMENT {PAPERS}")
        if of_a_bank and (it.has("RECONCILE") or (it.has("DIFFERENCE") and it.has("BANK STATEMENT"))):
            it.take("RECONCILE DIFFERENCE BANK STATEMENT ATBANK PAPER BALANCE NOT WHY CASH HOWMUCH")
            return "reconcile"
        if it.take("NUMBER"):
            it.take(f"NUMBER {PAPERS} PAY PAYMENT BE ONE DUE LATE UNPAID SETTLED OPEN CLOSED LEFT OWE BALANCE WHEN")
            it.take("WHO WHOM NOT LIST ISSUE")
            return "document"
        if it.take("DUPLICATE"):
            it.take("BILL PAPER VENDOR PAY INVOICE")
            return "duplicates"
        if it.take("ATTENTION"):
            it.take("TOP")
            return "attention"
        if it.has("CLOSED") or (it.has("OPEN") and not it.has(f"{PAPERS} BANK ATBANK BALANCE OWE")):
            it.take("CLOSED OPEN MONTH NOT LAST")
            return "closed"
        return ""

    def _ahead(self) -> str:
        it = self.parts
        if it.take("RUNWAY"):
            it.take("CASH MONEY WHEN FUTURE CAN LEFT HOWMANY MONTH AFFORD LAST")
            return "runway"
        if it.has("AFFORD") or (it.has("CAN") and it.has("PAY COST BUY EARN TAKE OUT")):
            it.take("AFFORD CAN PAY PAYMENT COST BUY EARN TAKE OUT SEND CASH FUTURE SUM BILL DUE UNPAID")
            if it.has("HOWMUCH") or not (it.sums or self.types or it.has("AFFORD")):
                raise CannotTell("no_tool")
            return "afford"
        return ""

    def _vat(self) -> str:
        it = self.parts
        if not it.take("VAT"):
            return ""
        it.take("OWE OURDEBT DUE PAY PAYMENT CREDITORS BALANCE UNPAID NET ONE LEFT SEND BE")
        if it.has("PAY PAYMENT SEND") and not it.follows("TO PAY") and not it.has(_NOT_PAID_OVER):
            return "paid"
        it.take("OUTPUT INPUT GET CHARGE SALES BUY COST CAN")
        is_owed = it.has("OWE OURDEBT DUE CREDITORS BALANCE UNPAID")
        return "vat_owed" if is_owed and (not it.periods or it.edge == "end") else "vat"

    def _debts(self) -> str:
        it = self.parts
        unpaid = it.follows("NOT(?: (?:WE|US|BE|YET|ONE|PARTY))* (?:PAY|SETTLED)")
        unpaid = unpaid or (it.has("PAY") and bool(_OF_A_PERIOD.search(it.text)))
        is_due = it.has("DUE") and not it.has("LATE")
        of_a_party = it.has("BALANCE") and it.has("PARTY CUSTOMER VENDOR THEM")
        is_open = it.has("OPEN") and it.has(f"{PAPERS} BALANCE")
        if not (
            unpaid or of_a_party or is_open or it.has("OWE OURDEBT DEBTORS CREDITORS UNPAID SETTLED LATE DUE DAYS")
        ):
            return ""
        we_owe = self._we_owe(is_due)
        it.take(f"OWE OURDEBT DEBTORS CREDITORS UNPAID SETTLED BALANCE OPEN LEFT PAY BE ONE PAYMENT WITHUS {PAPERS}")
        it.take(("NOT " if unpaid else "") + ("BANK" if it.follows("BANK (?:CREDITORS|DEBTORS)") else ""))
        if self.is_tax and not it.has("LATE DAYS WHEN PERIOD") and it.take("DUE"):
            return "balance"
        if self.types - {"bank"} and not it.has("LATE DUE DAYS") and not unpaid:
            return "balance"
        if it.take("LATE DAYS"):
            it.take("DUE")
            return "late_bills" if we_owe else "overdue"
        if it.take("DUE"):
            it.take("WHEN FUTURE IN GET")
            return "bills_due" if we_owe else "invoices_due"
        return "creditors" if we_owe else "debtors"

    def _we_owe(self, is_due: bool) -> bool:
        it = self.parts
        if it.has("CREDITORS VENDOR") != it.has("DEBTORS CUSTOMER") and not it.follows("WE OWE CUSTOMER|VENDOR OWE US"):
            return it.has("CREDITORS VENDOR")
        if it.follows(f"WE{_BETWEEN} (?:OWE|PAY|LATE)|OWE WE|FROM US|TO PARTY|BE WE") and not it.has("SETTLED"):
            return not (it.has("US") and it.follows("US(?: PARTY)? OWE"))
        if it.has("US") and not (is_due and it.russian and not it.has("PARTY WHO")):
            return False
        if it.has("OURDEBT") or (it.has("WHOM") and not it.has("WHO")):
            return True
        if it.follows(f"{_THEY}{_BETWEEN} (?:OWE|PAY)") and not it.follows("PARTY OWE WE"):
            return False
        if len(self.kinds) == 1:
            return self.kinds == {"vendor"}
        if (it.has("WE") and it.has("SETTLED")) or it.has("BILL") or (it.follows("OWE THEM") and it.russian):
            return True
        return (is_due and not it.has("INVOICE IN GET WHO FROM")) or it.follows("(?:INVOICE|PAPER) WE DUE|DUE WE")

    def _result(self) -> str:
        it = self.parts
        if it.take("MARGIN"):
            it.take("PROFIT NET GROSS EARN SALES PERCENT")
            return "margin"
        both = it.has("SALES INCOME EARN") and it.has("COST") and not it.has("EXCEPT SHARE ACCOUNT PARTY")
        ours = not (it.has("PARTY CUSTOMER THEM WHO FROM") or self.types - {"expense"})
        if it.has("PROFIT LOSS PRETAX") or both or (it.has("EARN") and ours and not it.has("SALES INCOME PAYMENT")):
            it.take(
                "PROFIT LOSS PRETAX NET GROSS EARN HOW LEFT GET" + (" SALES INCOME COST DIFFERENCE" if both else "")
            )
            return "profit"
        if it.has("NET") and it.has("LEFT EARN GET") and not it.has("SALES PARTY"):
            it.take("NET LEFT EARN GET")
            return "profit"
        if it.take("HOW") and not it.has("SALES INCOME COST CASH MONEY OWE") and not self.types:
            return "profit"
        return ""

    def _papers(self) -> str:
        it = self.parts
        is_paper = it.has("INVOICE BILL ISSUE") or (it.has("PAPER") and not it.has("ATBANK BALANCE LEFT MONEY IN OUT"))
        if not (is_paper or (it.has("CHARGE") and it.has("PARTY THEM"))) or it.has("ATBANK") or "bank" in self.types:
            return ""
        if it.has("PAY") or (it.has("ACCOUNT") and not it.has("INVOICE ISSUE HOWMANY")):
            if it.has("HOWMANY") and it.has("PAY"):  # one payment may settle several
                raise CannotTell("no_tool")
            it.take(PAPERS)
            return ""
        it.take(f"{PAPERS} ISSUE CHARGE SEND GET ONE SALES BUY OUT IN WITHVAT")
        theirs = it.has("US VENDOR GET BUY IN") or it.follows(
            "FROM (?:PARTY|THEM)|PARTY(?: LAST| ONE)* (?:CHARGE|ISSUE)"
        )
        ours = it.has("CUSTOMER SALES") or it.follows("WE(?: LAST| FIRST)? (?:INVOICE|BILL|CHARGE|ISSUE|SEND)|TO PARTY")
        is_vendors = self.kinds == {"vendor"} or (not self.kinds and it.has("BILL") and "billed" not in it.text)
        is_bill = theirs if theirs != ours else is_vendors
        if it.take("NOVAT") and not it.has("HOWMANY LAST AVERAGE TOP"):
            return "costs" if is_bill else "revenue"
        return "billed" if is_bill else "invoiced"

    def _cash(self) -> str:
        it = self.parts
        if it.take("FLOW") or (it.has("IN") and it.has("OUT COST") and it.has("AND COMPARE")):
            it.take("IN OUT COST CASH NET BANK ATBANK PAPER")
            return "cashflow"
        if it.has("PAY PAYMENT IN OUT GET SEND COST BUY SALES INCOME EARN TAKE CHARGE") and not (
            it.has("ATBANK LEFT CASH MONEY") and it.said.get("GET") == "got" and not it.has("FROM PAY PERIOD")
        ):
            return ""
        if self.types - {"bank"}:
            return "balance" if it.has("BALANCE LEFT") and it.take("BALANCE LEFT BANK ATBANK PAPER") else ""
        if not (it.has("CASH MONEY BALANCE ATBANK") or (it.has("LEFT BANK") and it.has("HOWMUCH ACCOUNT"))):
            return ""
        it.take("CASH BALANCE ATBANK BANK PAPER LEFT GET EACH")
        is_moved = (
            it.has("WHY")
            or (it.has("COMPARE") and it.edge == "open")
            or (it.has("COMPARE") and len(it.periods) < 2 and not it.follows("COMPARE (?:TO )?PERIOD"))
        )
        if is_moved or (it.has("COMPARE") and len(it.periods) < 2 and not it.has("NOW") and " in " in it.text):
            it.take("COMPARE MORE")
            return "cashflow"
        return "cash"

    def _booked(self) -> str:
        it = self.parts
        if it.has("SHARE") and self.types & {"expense", "income"} == {"expense"} and it.has("SALES INCOME"):
            it.take("SALES INCOME COST")
            return "costs"
        is_sold = re.match("sell|sold|прода[лвею]|отгру[зж][иа]", it.said.get("SALES", ""))
        if it.take("SUPPLY") or (is_sold and it.has("US") and it.has("PARTY WHO THEM VENDOR")):
            it.take("ONE SALES")
            return "costs" if it.has("US ONE") or self.kinds == {"vendor"} else "revenue"
        if it.has("BUY COST") and (it.has("WITHUS CUSTOMER") or (it.has("BUY") and self._they_buy())):
            it.take("BUY COST WITHUS ONE")
            return "revenue"
        if (
            it.has("SALES INCOME EARN TAKE")
            and not (it.has("COST PAYMENT") and not it.has("SHARE"))
            and not it.has("PAY")
        ):
            if it.has("TAKE") and it.has("ATBANK") and not it.has("SALES"):
                return ""
            it.take("SALES INCOME EARN TAKE GET IN NET GROSS ONE")
            return "revenue"
        if it.has("COST BUY") or (it.has("CHARGE") and self.types):
            from_a_bank = it.has("ATBANK") or ("bank" in self.types and "expense" not in self.types)
            if self.is_office and not it.has("EXCEPT"):
                return ""
            if self.is_tax and not re.match("cost|expense|расход|затрат", it.said.get("COST", "")):
                return ""
            if from_a_bank or (self.types and "expense" not in self.types) or (it.has("PAY OUT") and it.has("PARTY")):
                return ""
            it.take("COST BUY CHARGE OUT PAY ONE EARN")
            return "costs"
        return ""

    def _they_buy(self) -> bool:
        it = self.parts
        return self.kinds == {"customer"} or (
            it.follows(f"(?:PARTY|WHO){_BETWEEN} BUY") and not it.has("WE") and (it.has("ONE") or not it.russian)
        )

    def _moved(self) -> str:
        it = self.parts
        if not it.has("PAY PAYMENT IN OUT GET SEND COST BUY"):
            return ""
        is_passive = it.follows("BE PAY") or re.search("ен[аоы]?$", it.said.get("PAY", ""))
        if is_passive and it.has("ACCOUNT") and it.periods and not it.has("HOWMUCH"):
            raise CannotTell("untraced")  # "is October's rent paid?" may be answered by a payment of another month
        it.take("PAY PAYMENT IN OUT GET SEND BE ONE EARN WITHUS WITHVAT")
        it.take("BANK PAPER ATBANK CASH" if it.has("ATBANK") or "bank" in self.types else "")
        it.take("CASH" if it.follows("CASH(?: WE)? (?:IN|OUT|GET)") else "")
        if self._comes_in():
            return "received"
        it.take("COST BUY")
        return "paid"

    def _comes_in(self) -> bool:
        it, paying = self.parts, "(?:PAY|SEND)"
        if it.has("IN") != it.has("OUT COST BUY"):
            return it.has("IN")
        if self.types == {"equity"} and it.said.get("PAY", "").startswith("вн"):
            return True
        to = re.search(_INTO.format(re.escape(it.said.get("ACCOUNT", ""))), it.text)
        if to and self.types == {"bank"} and it.has("PAY SEND") and not it.has("PARTY US"):
            if to[1] in ("to", "в") and not it.has("SEND"):  # it may be the bank that was paid
                raise CannotTell("which_way")
            return True
        if it.follows(f"(?:WE BE|BE WE)(?: LAST)? PAY|{paying}(?: TO)? US|US{_BETWEEN}(?: WHO)? {paying}|FROM {_THEY}"):
            return True
        if it.follows(f"{_THEY}(?: LAST)? BE|BE{_BETWEEN} PAY|PARTY GET WITHUS|WE{_BETWEEN} {paying}|TO {_THEY}|WHOM"):
            return False
        if it.has("GET"):
            they_get = it.follows(f"(?:PARTY|VENDOR|WHO){_BETWEEN} GET|ONE GET PARTY") and not it.has("WE US")
            return not (they_get and self.kinds != {"customer"})
        if not it.russian and it.follows(f"{_THEY}{_BETWEEN} {paying}"):
            return self.kinds != {"vendor"} or it.said.get("PAY") != "paid"
        if not it.russian and it.follows(f"{paying} {_THEY}"):
            return False
        if it.has("ONE") and it.has("PARTY WHO THEM"):
            return True
        if it.has("CUSTOMER VENDOR"):
            return it.has("CUSTOMER") and not it.said["CUSTOMER"].endswith(("ам", "ям"))
        if len(self.kinds) > 1 and not it.has("PAY"):
            raise CannotTell("which_way")
        if not self.kinds and it.has("INVOICE PAPER") and not it.has("ATBANK BANK"):
            raise CannotTell("which_way")
        return self.kinds == {"customer"} or self.types - {"bank"} == {"income"}
