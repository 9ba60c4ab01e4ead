"""What an account is and what it is for, from the words that charts use in English, Russian and German."""

import re
import unicodedata

from engine.ledger.records import AccountType
from kb.text import fold

_LONGEST = 500  # of a name; the patterns are slow on far longer text
# In each table the first match wins.
_TYPES: tuple[tuple[AccountType, str], ...] = (
    # The types of Xero, Sage and QuickBooks whose words say nothing, or the wrong thing.
    (
        "liability",
        r"^(?:vat|gst|hst|(?:sales )?tax|payg|paye|historical(?: ?adjustment)?|rounding|tracking(?: ?\w+)?|suspense"
        r"|accruals?|provisions?|ap|ccard|ocliab|ltliab)$|^(?:vat|gst|sales tax) (?:control|on )|expense ?claim|expclm"
        r"|creditors|^accrued expense|^accruals|(?:deferred|unearned) (?:income|revenue)",
    ),
    ("expense", r"revaluation(?:s|$)|currency ?gain|^(?:purchases|taxation|exp|exexp|(?:gross )?wages|salaries)$"),
    ("asset", r"debtors|accumulated (?:deprec|amorti)|^(?:stocks?|non.?current|paypal|ar|investments?)$"),
    ("equity", r"^(?:reserves|drawings|dividends)$|^shareholders"),
    ("income", r"^(?:turnover|inc|exinc)$"),
    (
        "liability",
        r"liabilit|payable|credit ?card|currliab|termliab|loan|обязательств|кредиторск|verbindlichk"
        r"|rückstellung|fremdkapital|kreditor",
    ),
    ("asset", r"asset|receivable|inventory|prepay|prepaid|дебиторск|forderung|debitor|vermögen"),
    ("expense", r"expense|cost|cogs|overhead|depreciatn|^depreciation$|расход|затрат|себестоим|aufw[ae]nd|kosten"),
    ("income", r"income|revenue|sales|доход|выручк|ertr[aä]g|erlös|einnahm"),
    ("equity", r"equity|retained|capital|капитал|kapital"),
    ("liability", r"^(?:пассив\w*|passiv\w*|п)$"),
    (
        "asset",
        r"bank|cash|^(?:fixed|current)$|банк|денежн|касс|kasse|^(?:актив(?:ы|ный)?|aktiv\w*|а)$|внеоборотн|оборотн",
    ),
)
# An account's name is weaker evidence than the word for a type: "Loan interest" and "Bank charges" are costs.
_EVIDENT: tuple[tuple[AccountType, str], ...] = (
    ("liability", r"(?:payable(?: \(a/p\))?|liabilit\w+)$|^(?:vat|gst|hst|sales tax)(?: control| suspense)?$"),
    ("asset", r"(?:assets?|receivable(?: \(a/r\))?)$|^prepaid|^undeposited|^(?:inventory|stock)$"),
    ("equity", r"equity$|^retained earnings$"),
    ("income", r"(?<!on )(?:income|revenues?)$|^sales$"),
    ("expense", r"(?<!accrued )(?<!billable )\bexpenses?$|^cost of"),
)
_UNSORTED = (
    r"uncategori[sz]|unclassified|ask my accountant|без категории|нераспредел|неразнес|nicht (?:zugeordn|kategor)"
)
_SUSPENSE = r"suspense|unidentified|невыясн|ungeklärt|klärung"
_TAXES = r"\b(?:vat|gst|ust|ндс)\b|tax|налог|steuer"
_USES: dict[AccountType, tuple[tuple[str, str], ...]] = {
    "asset": (
        ("uncategorised", _UNSORTED),
        ("suspense", _SUSPENSE),
        (
            "vendor_credit",
            r"advances? to (?:vendor|supplier)|(?:vendor|supplier) (?:advance|prepay)|авансы выдан|geleistete anz",
        ),
        ("", r"allowance|doubtful|loan|notes? rec|interest|employee|tax|\bvat\b|wertbericht|steuer|резерв"),
        ("receivable", r"receivable|debtors|\ba/r\b|^ar$|покупател|дебиторск|forderungen|debitor"),
        (
            "bank",
            r"bank|cash|che(?:ck|qu)ing|savings|undeposited|current account|money ?market|paypal|банк|касса"
            r"|(?:расчетн|валютн)\w+ счет|денежные средства|kasse|giro",
        ),
    ),
    "liability": (
        ("suspense", _SUSPENSE),
        ("taxes", _TAXES),
        ("accrued", r"accru|начисленн|rückstellung"),
        ("customer_credit", r"customer\S* (?:deposit|credit|advance|prepay)|авансы получ|erhaltene anz"),
        (
            "payable",
            r"accounts? ?payable|trade (?:payable|creditor)|^(?:creditors|payables?|ap)$|\ba/p\b|поставщик"
            r"|кредиторск|kreditor|verbindlichkeiten (?:aus )?l(?:ieferung|\.? ?(?:u|\+|&))",
        ),
    ),
    "equity": (("capital", r"capital|owner|stock|капитал|kapital"),),
    "income": (
        ("uncategorised", _UNSORTED),
        ("discount", r"discount|refund|returns|скидк|возврат|skont|rabatt|schmälerung"),
        ("other_income", r"other ?(?:misc\w*)?income|interest|dividend|gain|проч|процент|sonstig|zins"),
        ("sales", ""),
    ),
    "expense": (
        ("uncategorised", _UNSORTED),
        (
            "bank_fees",
            r"bank ?(?:service )?(?:fee|charge)|комисси\w+ банк|банковск|услуги банк|bankgeb|kontoführ|geldverkehr",
        ),
        ("purchases", r"cost ?of ?(?:goods|sales)|cogs|direct ?cost|purchases|себестоим|закупк|warenein|materialaufw"),
        ("wages", r"wage|salar|payroll|зарплат|заработн|оплат\w труда|l[oö]hn|geh[aä]lt"),
        ("", r"equipment ?rent|car ?rent"),
        ("rent", r"\brent(?:\b|or)|аренд|miete"),
        ("other_expense", r"other ?(?:misc\w*)?expense|miscell|прочие|sonstig"),
    ),
}
# The Russian standard chart. Its "active-passive" accounts have no type of their own, so the number decides.
_RUSSIAN: dict[str, tuple[AccountType, str, str]] = {
    "01 02 03 04 05 07 08 09": ("asset", "", "Внеоборотные активы"),
    "10 11 14 15 16 21 40 41 42 43 45 46": ("asset", "", "Запасы"),
    "19": ("asset", "", "НДС по приобретённым ценностям"),
    "20 23 25 28 29 90.02": ("expense", "purchases", "Себестоимость"),
    "26 90.08": ("expense", "", "Управленческие расходы"),
    "44 90.07": ("expense", "", "Расходы на продажу"),
    "50 51 52 55 57": ("asset", "bank", "Денежные средства"),
    "58 59": ("asset", "", "Финансовые вложения"),
    "60": ("liability", "payable", "Расчёты с поставщиками"),
    "60.02": ("asset", "vendor_credit", "Авансы выданные"),
    "62": ("asset", "receivable", "Расчёты с покупателями"),
    "62.02": ("liability", "customer_credit", "Авансы полученные"),
    "63 71 73 94 97": ("asset", "", "Прочие активы"),
    "66 67": ("liability", "", "Кредиты и займы"),
    "68 69": ("liability", "taxes", "Налоги и взносы"),
    "70": ("liability", "", "Расчёты по оплате труда"),
    "75 76 77 79 86 96 98": ("liability", "", "Прочие расчёты"),
    "80 81 82 83": ("equity", "capital", "Капитал"),
    "84 99 000 90.09 91.09": ("equity", "", "Прибыли и убытки"),
    "90": ("income", "sales", "Выручка"),
    "90.03 90.04 90.05": ("income", "discount", "Налоги с выручки"),
    "91": ("income", "other_income", "Прочие доходы"),
    "91.02": ("expense", "other_expense", "Прочие расходы"),
}
_BY_NUMBER = {number: meaning for numbers, meaning in _RUSSIAN.items() for number in numbers.split()}
_FORMATTED = re.compile(r"(\d{3,}|[1-9](?:[ ,.]\d{3})|[1-9]\d{1,2}[ ,]\d{3})(?:[.,]0)?")
_RUSSIAN_NUMBER = re.compile(r"(\d\d?|000)(?:[.,/-](\w{1,2}))?(?:\.\w+)*")


def type_of(words: str) -> AccountType | None:
    return next((kind for kind, pattern in _TYPES if re.search(pattern, _plain(words))), None)


def evident_type(name: str) -> AccountType | None:
    """Where an English name leaves no doubt."""
    return next((kind for kind, pattern in _EVIDENT if re.search(pattern, _plain(name))), None)


def use_of(kind: AccountType, name: str, *details: str) -> str:
    """`details` are the chart's own words for its type."""
    texts = [_plain(text) for text in (name.rpartition(":")[2], *details)]
    return next((use for use, pattern in _USES[kind] if any(re.search(pattern, text) for text in texts)), "")


def account_number(cell: str) -> str:
    """Without what a spreadsheet adds to a column that it takes for amounts: 1200.0, 1,200 and 1 200 are 1200."""
    cell = unicodedata.normalize("NFKC", cell)
    found = _FORMATTED.fullmatch(cell)
    return re.sub(r"\D", "", found[1]) if found else cell


def russian_number(number: str) -> str:
    """The account and its first subaccount, as 90.01; nothing for another kind of number."""
    found = _RUSSIAN_NUMBER.fullmatch(number)
    return "" if not found else found[1].zfill(2) + (f".{found[2].zfill(2)}" if found[2] else "")


def russian_account(number: str) -> tuple[AccountType, str, str] | None:
    """Its type, use and a name."""
    number = russian_number(number)
    return _BY_NUMBER.get(number) or _BY_NUMBER.get(number.partition(".")[0])


def _plain(text: str) -> str:
    return fold(text.strip()[:_LONGEST])
