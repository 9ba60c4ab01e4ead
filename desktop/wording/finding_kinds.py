"""What is said of each finding that is not the accountant's. `findings` fills the templates."""

from desktop.wording import N_

# A title, a sentence and a recommendation. `findings` picks the variants that have a slash in their key.
KINDS = {
    "overdue_invoice": (
        N_("Overdue invoice"),
        N_(
            "{party} still owes {amount} on invoice {subject}, which was due on {due} and is {count} day overdue.",
            "{party} still owes {amount} on invoice {subject}, which was due on {due} and is {count} days overdue.",
        ),
        N_("Check that no payment for it is waiting to be posted, then remind the customer."),
    ),
    "receivables_ageing": (
        N_("Old debts"),
        N_("{amount}, or {percent}% of what customers owe, is more than {days} days overdue."),
        N_("Agree on a date with each of these customers, and decide which debts will not be paid."),
    ),
    "cash_runway": (
        N_("Cash is running down"),
        N_(
            "Cash fell by {fall} in the last {months} whole months and stands at {amount}. At that pace it would "
            "last an estimated {count} day.",
            "Cash fell by {fall} in the last {months} whole months and stands at {amount}. At that pace it would "
            "last an estimated {count} days.",
        ),
        N_("Collect what is overdue, put off spending that can wait, and arrange funding early."),
    ),
    "cash_runway/overdrawn": (
        N_("Cash is below zero"),
        N_("The bank accounts stand at {amount} in the books."),
        N_("Compare it with the bank's statement: an opening balance or receipts may be missing from the books."),
    ),
    "bills_due": (
        N_("Bills coming due"),
        N_("Bills for {amount} are due by {until}, and cash stands at {cash}."),
        N_("Decide which bills to pay first, and ask the other vendors for more time."),
    ),
    "bills_due/no_cash": (
        N_("Bills coming due"),
        N_("Bills for {amount} are due by {until}, and the books do not show how much cash there is."),
        N_("Check the bank's balance, and import the bank account's entries."),
    ),
    "customer_concentration": (
        N_("Dependence on one customer"),
        N_("{subject} brought {percent}% of the last 12 months' income: {amount} of {income}."),
        N_("Secure this customer's contract, and look for others so that losing one would hurt less."),
    ),
    "revenue_swing": (
        N_("Revenue fell"),
        N_("{subject}: revenue was {amount}, {percent}% below the usual {usual}."),
        N_("Check that all of the month's invoices are entered, then see which customers bought less."),
    ),
    "revenue_swing/up": (
        N_("Revenue rose"),
        N_("{subject}: revenue was {amount}, {percent}% above the usual {usual}."),
        N_("Check that nothing is entered twice, and whether the rise will last, before you plan on it."),
    ),
    "margin_swing": (
        N_("Margin fell"),
        N_("{subject}: profit was {amount}, or {percent}% of income, against the usual {usual_percent}%."),
        N_("Compare the month's expenses and prices with those of the months before."),
    ),
    "margin_swing/up": (
        N_("Margin rose"),
        N_("{subject}: profit was {amount}, or {percent}% of income, against the usual {usual_percent}%."),
        N_("Check that all of the month's bills are entered."),
    ),
    "stale_books": (
        N_("The books are behind"),
        N_(
            "The last entry, of {last}, is {count} day old, so the figures may be out of date.",
            "The last entry, of {last}, is {count} days old, so the figures may be out of date.",
        ),
        N_("Import what has happened since, and review again."),
    ),
    "other_currency": (
        N_("Another currency is left out"),
        N_(
            "Entries in {subject} are left out of the totals, which are in {own}. Only overdue invoices are "
            "checked in every currency."
        ),
        N_("Allow for these sums when you read cash, income and debts."),
    ),
    "unlisted_debts/receivables": (
        N_("Receivables differ from the invoices"),
        N_(
            "The balance sheet has {booked} in receivables, but the invoices leave {listed} to pay. Only the invoices "
            "are checked for overdue debts."
        ),
        N_(
            "Import the missing invoices, or the payments of those that a file called paid. A payment settles an "
            "invoice only if it names it."
        ),
    ),
    "unlisted_debts/payables": (
        N_("Payables differ from the bills"),
        N_(
            "The balance sheet has {booked} in payables, but the bills leave {listed} to pay. Only the bills are "
            "checked for due dates and duplicates."
        ),
        N_(
            "Import the missing bills, or the payments of those that a file called paid. A payment settles a bill "
            "only if it names it."
        ),
    ),
    "missing_data/performance": (
        N_("No income or expenses"),
        N_("The last 12 months show no income or expenses, so profit was not checked."),
        N_("Import invoices, bills or a journal."),
    ),
    "missing_data/trend": (
        N_("Too few months for a trend"),
        N_("The last year has fewer than three whole months with income or expenses, so swings were not checked."),
        N_("Import earlier months, if there are any."),
    ),
    "missing_data/cash": (
        N_("No bank entries"),
        N_("Nothing is entered on a bank account, so how long cash will last was not checked."),
        N_("Import a journal with the bank's opening balance, or post matched payments."),
    ),
    "missing_data/receivables": (
        N_("No invoices to customers"),
        N_("The books hold no invoices, so customers' debts were not checked."),
        N_("Import your invoices, if you issue any."),
    ),
    "missing_data/ledger_quality": (
        N_("The ledger is empty"),
        N_("The ledger has no entries up to this day, so nothing was checked for mistakes."),
        N_("Import invoices, bills or a journal."),
    ),
}

EVIDENCE = {
    "invoice_settled": N_("Settled in full on {day}. Entries: {entries}."),
    "invoice_cancelled": N_("Cancelled on {day}. Entries: {entries}."),
    "not_due": N_("It is not due until {due}."),
    "not_yet": N_("Only a review as of a future day saw this. As of today it is not so."),
    "debts_agree": N_("The balance sheet has {booked} and the documents {listed}, which is within the threshold."),
    "ageing_normal": N_("{amount} is now more than {days} days overdue, which is within the limit."),
    "cash_positive": N_("Cash stands at {amount}."),
    "cash_lasts": N_("Cash stands at {amount}, and would last at least {days} days at the recent pace."),
    "bills_covered": N_("Cash of {cash} covers the {amount} due by {until}."),
    "bills_settled": N_("Nothing is left to pay on bills due by {until}."),
    "share_normal": N_("The customer's share is now {percent}%: {amount} of {income}."),
    "immaterial": N_("{amount} is below the materiality threshold."),
    "swing_gone": N_("{month}, computed again, is within the limits."),
    "month_steady": N_("{month} was in line with the months before it."),
    "data_present": N_("The books now hold this data."),
    "books_current": N_("The last entry is now dated {last}."),
    "currency_taken_back": N_("The invoices and bills in this currency were taken back with their import."),
    "currency_settled": N_("Nothing is held or owed in this currency, and its last entry is dated {last}."),
}
