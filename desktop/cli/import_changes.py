"""What an import or its reversal changes, as JSON fields and as text."""

from desktop.wording import import_changes as words
from desktop.wording import translate_message
from engine.api import to_decimal
from engine.api.books import Changes


def changes_text(changes: Changes, with_lines: bool = False) -> list[str]:
    tables = (each for each in words.tables(changes) if with_lines or each.key != "lines")
    return list(filter(None, [words.in_short(changes), *(line for each in tables for line in words.as_text(each))]))


def changes_fields(changes: Changes) -> dict[str, object]:
    """Balances are debits less credits."""

    def span(before: int, change: int, currency: str) -> dict[str, object]:
        return {"before": to_decimal(before, currency), "after": to_decimal(before + change, currency)}

    own = changes.currency
    return {
        **changes.model_dump(include={"currency", "accounts", "entries", "documents", "written_off", "unvalued"}),
        "balances": [
            {"account": e.account.id, "name": e.account.name, "currency": e.currency}
            | span(e.before, e.change, e.currency)
            for e in changes.balances
        ],
        "profit": span(changes.profit_before, changes.profit, own),
        "months": [
            {
                "month": f"{e.month:%Y-%m}",
                "entries": e.entries,
                "income": to_decimal(e.income, own),
                "expenses": to_decimal(e.expenses, own),
            }
            for e in changes.months
        ],
        "settled": [
            e.model_dump(exclude={"known"}) | {"amount": to_decimal(e.amount, e.currency)} for e in changes.settled
        ],
        "doubts": [translate_message(each) for each in changes.doubts],
    }
