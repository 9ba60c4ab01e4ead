"""What is said of each finding that is not the accountant's. `findings` fills the templates."""

from desktop.wording import N_

_CORRECT = N_("Look through the corrections under Books → VAT, and send them for signature.")
_DIFFERS = N_("The books differ from the bank")
_DIFFERENCE = N_("{account}: the bank had {bank} on {date} and the books have {books}, a difference of {sum}.")
_NO_STATEMENT = N_("A statement is missing")
_GET_STATEMENT = N_("Get the statement for these days from the bank, and import it.")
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
    "revenue_swing/leap": (
        N_("Revenue rose"),
        N_("{subject}: revenue was {amount}, against the usual {usual}."),
        N_("Check that nothing is entered twice, and whether the rise will last, before you plan on it."),
    ),
    "margin_swing/sums": (
        N_("Margin changed"),
        N_("{subject}: profit was {amount} on income of {income}, which is far from the usual."),
        N_("Compare the month's expenses and prices with those of the months before."),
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
    "other_currency/no_rate": (
        N_("Foreign sums are left out of the totals"),
        N_(
            "{count} entry for {sum}, of {first_date}, is left out of the totals, which are in {own}.",
            "{count} entries for {sum}, the first of {first_date}, are left out of the totals, which are in {own}.",
        ),
        N_("Give the rates under Books → VAT, and send the corrections for signature."),
    ),
    "tax_correction/tax_unsplit": (
        N_("VAT is booked as income or a cost"),
        N_(
            "The VAT of {count} invoice or bill is booked as income or a cost, so the profit and the VAT are wrong.",
            "The VAT of {count} invoices or bills is booked as income or a cost, so the profit and the VAT are wrong.",
        ),
        _CORRECT,
    ),
    "tax_correction/tax_misplaced": (
        N_("VAT is on a built-in account"),
        N_(
            "The VAT of {count} invoice or bill is on a built-in account, though your chart has its own.",
            "The VAT of {count} invoices or bills is on a built-in account, though your chart has its own.",
        ),
        _CORRECT,
    ),
    "bank_difference": (
        _DIFFERS,
        _DIFFERENCE,
        N_("See under Books → Bank what explains it, and book or correct those items."),
    ),
    "bank_difference/unposted": (
        _DIFFERS,
        _DIFFERENCE,
        N_("Statement lines that are not posted explain it. Match them and send them for signature."),
    ),
    "bank_difference/opening": (
        _DIFFERS,
        _DIFFERENCE,
        N_("They differed before the first statement. Enter the opening balance under Books → Journal."),
    ),
    "missing_statement": (
        _NO_STATEMENT,
        N_("{account}: no statement covers the days from {first_date} to {date}."),
        _GET_STATEMENT,
    ),
    "missing_statement/ended": (
        _NO_STATEMENT,
        N_("{account}: no statement covers the days since {first_date}."),
        _GET_STATEMENT,
    ),
    "unsigned_batch": (
        N_("A signature is overdue"),
        N_(
            "{subject} has waited for its signature since {date}, {count} day. Until then the books leave it out.",
            "{subject} has waited for its signature since {date}, {count} days. Until then the books leave it out.",
        ),
        N_("An approver signs or rejects it under Payments → Posting."),
    ),
    "idle_advance": (
        N_("Advance with no bill"),
        N_("{party} holds {amount} of ours as an advance, paid from {date} on, and has not billed since."),
        N_("Ask for the bill or the money. If it was simply a cost, move it to its expense account."),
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
    "unlisted_debts/receivables_short": (
        N_("Receivables differ from the invoices"),
        N_("The invoices leave {listed} to pay, but the balance sheet has only {booked} in receivables."),
        N_("Look for a payment that names no invoice, or for opening balances that leave an invoice out."),
    ),
    "unlisted_debts/payables_short": (
        N_("Payables differ from the bills"),
        N_("The bills leave {listed} to pay, but the balance sheet has only {booked} in payables."),
        N_("Look for a payment that names no bill, or for opening balances that leave a bill out."),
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
    "invoice_written_off": N_("Closed on {day}, but {amount} was written off, not paid. Entries: {entries}."),
    "invoice_credited": N_("Closed on {day}, with {amount} met by a credit note. Entries: {entries}."),
    "no_news": N_("It rests on too little to be worth reporting."),
    "bank_agrees": N_("The reconciliation no longer shows a difference that needs anyone."),
    "days_covered": N_("The reconciliation no longer shows this gap."),
    "currency_valued": N_("No entry in this currency is left out of the totals any more."),
    "tax_corrected": N_("No such correction waits any more."),
    "batch_decided": N_("It no longer waits for a signature."),
    "advance_used": N_("That advance has been used, refunded or moved."),
    "vendor_billed": N_("The vendor billed on {date}."),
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
