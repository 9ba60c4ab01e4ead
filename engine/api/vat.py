"""VAT, the books' currency and rates, and corrections of what was booked without them."""

from engine.api.calls import command, query
from engine.books.corrections import Correction, CorrectionList, Corrections
from engine.books.rates import BooksCurrency, Rates
from engine.books.vat import Every, Vat, VatAccounts, VatPeriod, VatSummary
from engine.formats.amounts import parse_rate
from engine.ledger.currencies import RATE_DAYS, Rate
from engine.ledger.financial_statements import NoRate

currency = query(Rates.currency)
choose_currency = command(Rates.choose)
rates = query(Rates.listing)
give_rate = command(Rates.give)

summary = query.slow(Vat.summary)
accounts = query(Vat.accounts)
choose_accounts = command(Vat.choose)

corrections = query.slow(Corrections.listing)
propose_corrections = command.slow(Corrections.propose)
