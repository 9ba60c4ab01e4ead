"""The accountant's findings: for each a title, what was seen and what to do, and then what can resolve one."""

from desktop.wording import N_
from engine.api.books import Sighting

_DUPLICATE_BILL_SENTENCE = N_(
    "{party}: bill {number} of {date} looks like a second copy of bill {first} of {first_date}. Each is for {amount}."
)
_UNCATEGORISED_TITLE = N_("Uncategorised item")
_UNCATEGORISED_SENTENCE = N_("{amount} of {date} is on the account {account}: {what}.")
_UNUSUAL_ADVICE = N_(
    "Check the document. The month's close proposes to move it to {home}; leave that out if it is right as it is."
)
_COST_AS_INCOME_TITLE = N_("Cost on an income account")
_COST_AS_INCOME_SENTENCE = N_(
    "{party}: a cost of {amount} on {date} was booked to {account}, so both income and costs are too low."
)
_NEGATIVE_REVENUE_TITLE = N_("Negative revenue")
_BILLED_TITLE = N_("Accrual to release")
KINDS = {
    "duplicate_bill": (
        N_("Bill entered twice"),
        _DUPLICATE_BILL_SENTENCE,
        N_("Do not pay {spare} until you have compared the two. The month's close proposes to reverse it."),
    ),
    "duplicate_bill/in_journal": (
        N_("Bill entered twice"),
        _DUPLICATE_BILL_SENTENCE,
        N_(
            "Do not pay {spare} until you have compared the two. The journal books it together with other business, "
            "so import a correcting entry that names it."
        ),
    ),
    "duplicate_bill/paid": (
        N_("Bill paid twice"),
        _DUPLICATE_BILL_SENTENCE,
        N_(
            "Payments have been made on both, so neither can be reversed. If they are one bill, ask the vendor "
            "for a refund or a credit note."
        ),
    ),
    "uncategorised": (
        _UNCATEGORISED_TITLE,
        _UNCATEGORISED_SENTENCE,
        N_("This name's other items go to {home}. The month's close proposes to move it there."),
    ),
    "uncategorised/ask": (
        _UNCATEGORISED_TITLE,
        _UNCATEGORISED_SENTENCE,
        N_("The books do not show where it belongs. Choose its account in the month's close."),
    ),
    "misposted/unusual": (
        N_("Cost on an unusual account"),
        N_("{party}: {amount} of {date} is on {account}, but this vendor's costs usually go to {home}."),
        _UNUSUAL_ADVICE,
    ),
    "misposted/income_as_cost": (
        N_("Income on an expense account"),
        N_("{party}: income of {amount} on {date} was booked to {account}, so both income and costs are too low."),
        _UNUSUAL_ADVICE,
    ),
    "misposted/cost_as_income": (_COST_AS_INCOME_TITLE, _COST_AS_INCOME_SENTENCE, _UNUSUAL_ADVICE),
    "misposted/ask": (
        _COST_AS_INCOME_TITLE,
        _COST_AS_INCOME_SENTENCE,
        N_("The books do not show which expense it is. Move it with a journal entry."),
    ),
    "negative_revenue": (
        _NEGATIVE_REVENUE_TITLE,
        N_("Entries for {amount}, the last on {date}, take that month's {account} below zero."),
        N_("Look for a wrong sign, or for a cost or a discount that belongs on another account."),
    ),
    "negative_revenue/customer": (
        _NEGATIVE_REVENUE_TITLE,
        N_("{party} has been credited {amount}, the last on {date}. That is more than the books show as sold to them."),
        N_("Look for a wrong sign or customer, or import the invoice that was credited."),
    ),
    "booked_twice": (
        N_("Booked twice, by a payment and a document"),
        N_(
            "{number} of {party}, for {amount}, stands unpaid. A payment of that sum on {date} is booked straight to"
            " income or a cost."
        ),
        N_("If they are the same business, reverse that payment and match it to the invoice or bill."),
    ),
    "unbilled_cost": (
        N_("Cost not passed on"),
        N_("{amount} was spent for {party} on {date} ({account}), and they have not been charged as much since."),
        N_("Invoice the customer for it, if they agreed to bear it."),
    ),
    "missing_bill": (
        N_("Regular bill missing"),
        N_("{party} bills about {amount} each month, and the books have no bill for {month}."),
        N_(
            "Ask the vendor for it. Meanwhile the month's close proposes to accrue that sum to {account}, as an "
            "estimate."
        ),
    ),
    "spent_adjustment/billed": (
        _BILLED_TITLE,
        N_("{party} has now billed for {month}, so the {amount} accrued for it is counted twice."),
        N_("The month's close proposes to release it."),
    ),
    "spent_adjustment/never_billed": (
        _BILLED_TITLE,
        N_("{amount} was accrued for {party} for {month}, and no bill has come in the months since."),
        N_("Ask the vendor whether anything is owed. The month's close proposes to release it."),
    ),
    "spent_adjustment/reversed": (
        N_("Adjustment to undo"),
        N_(
            "An item of {amount} from {month} was moved to another account, and has since been reversed on the old one."
        ),
        N_("The month's close proposes to undo the move."),
    ),
    "suspense_balance": (
        N_("Unidentified payment"),
        N_("{amount} has been on the account {account} since {date}: {what}."),
        N_("Find out whose it is. Then reverse the payment and match it again, or move it with a journal entry."),
    ),
    "unmatched_payment": (
        N_("Payments not matched"),
        N_(
            "Nobody has decided on {count} statement line for {month}: {case}, of {date}.",
            "Nobody has decided on {count} statement lines for {month}. The oldest is {case}, of {date}.",
        ),
        N_(
            "Match them or set them aside under Payments. Until they are posted, cash and debts in the books "
            "leave them out."
        ),
    ),
    "unposted_payment": (
        N_("Payments not posted"),
        N_(
            "{count} statement line for {month} is matched but not posted: {case}, of {date}.",
            "{count} statement lines for {month} are matched but not posted. The oldest is {case}, of {date}.",
        ),
        N_("Send them for signature under Payments. After a close, they are booked in the first open month."),
    ),
}
# These are shown beside a name: their subjects also hold an entry's number, to tell them apart.
NAMED = {key.partition("/")[0] for key in KINDS} - {"unmatched_payment", "unposted_payment"}
EVIDENCE = {
    "adjusted": N_("A signed adjustment has mended it. Entries: {entries}."),
    "entry_reversed": N_("It has been reversed. Entries: {entries}."),
    "offset": N_("The same sum has been taken off the account. Entries: {entries}."),
    "account_cleared": N_("The account has been brought to zero. Entries: {entries}."),
    "vendor_credited": N_("The vendor has credited or refunded that sum. Entries: {entries}."),
    "standing_order": N_("Later bills show that this vendor often bills that sum. Entries: {entries}."),
    "new_habit": N_("More of this vendor's costs have gone to that account since. Entries: {entries}."),
    "passed_on": N_("The customer has since been charged at least as much. Entries: {entries}."),
    "revenue_restored": N_("The revenue is no longer below zero. Entries: {entries}."),
    "bill_came": N_("The bill has come. Entries: {entries}."),
    "billed_abroad": N_("The month's bill has come, in another currency."),
    "vendor_ended": N_(
        "The books go on, and the vendor has not billed for {count} month.",
        "The books go on, and the vendor has not billed for {count} months.",
    ),
    "lines_decided": N_(
        "The month's {count} statement line has been matched or set aside.",
        "The month's {count} statement lines have been matched or set aside.",
    ),
    "lines_taken_back": N_(
        "The month's {count} statement line was taken back with the import.",
        "The month's {count} statement lines were taken back with the import.",
    ),
    "lines_posted": N_(
        "No matched line of the month waits to be posted. {count} line was examined.",
        "No matched line of the month waits to be posted. {count} lines were examined.",
    ),
}


def variant(sighting: Sighting) -> str:
    """Which of its kind's wordings fits. Empty for the plain one, and for other specialists' kinds."""
    values = sighting.values
    match sighting.kind:
        case "duplicate_bill" if not values["spare"]:
            return "paid"
        case "uncategorised" | "misposted" if not values["home"]:
            return "ask"
        case "duplicate_bill" | "misposted" | "spent_adjustment":
            return str(values.get("cause", ""))
        case "negative_revenue" if values["party"]:
            return "customer"
    return ""
