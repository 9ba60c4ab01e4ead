"""VAT, the books' currency and rates, and corrections of what was booked without them."""

from datetime import date

import click

from desktop.cli.common import DAY, emit, sign_in, warn
from desktop.cli.postings import emit_batch, entry_fields
from desktop.cli.root import books_group
from desktop.client.local import Client
from desktop.wording import day, money, tr, translate_message
from desktop.wording import vat as words
from desktop.wording.explanations import printable
from engine.api import to_decimal, vat


def tell_currency(client: Client) -> None:
    """After an import: what the totals are in, while that is not chosen, and what they leave out."""
    found = client(vat.currency())
    if found.currency and not found.chosen:
        warn(f"{words.currency(found)} {tr('Choose it with `countersign books currency CODE`.')}")
    if found.left_out:
        warn(f"{words.left_out(found.left_out)} {tr('`countersign books corrections` says what to do.')}")


@books_group.command()
@click.argument("code", required=False)
def currency(code: str | None) -> None:
    """Show the books' currency, or choose it, such as EUR."""
    found = sign_in()(vat.choose_currency(code, seen=None) if code else vat.currency())
    fields = {"currency": found.currency, "chosen": found.chosen, "left_out": [e.currency for e in found.left_out]}
    emit(fields, f"{words.currency(found)} {words.left_out(found.left_out)}".strip())


@books_group.command()
@click.argument("code", required=False)
@click.argument("rate", required=False)
@click.option("--on", type=DAY, help="The day from which it holds. Default: today.")
def rate(code: str | None, rate: str | None, on: date | None) -> None:
    """List the rates, or say what one unit of a currency is worth in the books' own: `rate USD 0.92`."""
    if on and not rate:
        raise click.UsageError(tr("Give a currency and its rate, as in `books rate USD 0.92`."))
    client = sign_in()
    given = [client(vat.give_rate(code, vat.parse_rate(rate), on))] if code and rate else []
    own = client(vat.currency()).currency
    for each in given or [e for e in client(vat.rates()) if not code or e.currency == code.upper()]:
        emit(vars(each), f"{day(each.day)}  {words.rate(each.currency, each.rate, own)}  {each.given_by}")
    tell_currency(client)


@books_group.command("vat")
@click.option("--by", "every", type=click.Choice(["month", "quarter", "year"]), default="quarter", show_default=True)
@click.option("--since", type=DAY, help="The first day, as 2026-01-01.")
@click.option("--until", type=DAY, help="The last day.")
def vat_summary(every: vat.Every, since: date | None, until: date | None) -> None:
    """Show the VAT on sales and purchases for each period, and what is left to pay."""
    found = sign_in()(vat.summary(every, since, until)) or vat.VatSummary("", [], [])
    for each in reversed(found.periods):
        sums = {"sales": each.sales, "output": each.output.amount, "purchases": each.purchases}
        sums |= {"input": each.input.amount, "payable": each.payable}
        fields = {"first": each.first, "last": each.last, "currency": found.currency}
        fields |= {name: to_decimal(amount, found.currency) for name, amount in sums.items()}
        told = tr(
            "Sales {sales}, their VAT {output}. Purchases {purchases}, their VAT {input}. To pay: {payable}.",
            **{name: money(amount, found.currency) for name, amount in sums.items()},
        )
        emit(fields | {"left_out": [e.currency for e in found.left_out]}, f"{words.period(each)}  {told}")
    warn(*filter(None, ["" if found.periods else tr("No sales or purchases yet."), words.left_out(found.left_out)]))


@books_group.command("vat-accounts")
@click.option("--output", default="", help="The account for VAT on sales, by id or name.")
@click.option("--input", "input_", default="", help="The account for VAT on purchases.")
def vat_accounts(output: str, input_: str) -> None:
    """Show or choose the accounts that take the VAT of invoices and bills."""
    found = sign_in()(vat.choose_accounts(output, input_, seen=None) if output or input_ else vat.accounts())
    sides = {"output": (tr("VAT on sales"), found.output), "input": (tr("VAT on purchases"), found.input)}
    lines = [f"{title}: {account.name if account else '—'}" for title, account in sides.values()]
    emit({name: account and account.id for name, (_, account) in sides.items()}, "\n".join(map(printable, lines)))
    warn(*(printable(translate_message(each)) for each in found.doubts))


@books_group.command()
@click.argument("numbers", type=int, nargs=-1)
@click.option("--propose", is_flag=True, help="Send them for a second signature: all, or those with these numbers.")
def corrections(numbers: tuple[int, ...], propose: bool) -> None:
    """List what was booked wrongly, each with the entry that would put it right."""
    client = sign_in()
    if propose:
        emit_batch(client(vat.propose_corrections(numbers, seen=None)))
        return
    found = client(vat.corrections())
    for number, each in enumerate(found.items, 1):
        if number in numbers or not numbers:
            fields = each.model_dump(include={"kind", "key", "date", "what", "batch"}) | each.amount.model_dump()
            fields |= {"number": number, "entries": [*map(entry_fields, each.entries)]}
            head = f"{number}. {day(each.date)}  {each.what}  {words.amount(each)}  {tr(words.KINDS[each.kind])}"
            lines = head, f"    {words.remedy(each, found.accounts)}"
            problem = translate_message(each.problem) if each.problem else None
            emit(fields | {"problem": problem}, "\n".join(map(printable, lines)))
    if any(each.entries and not each.batch for each in found.items):
        warn(tr("`countersign books corrections --propose` sends them for a signature."))
    elif not found.items:
        warn(tr("Nothing needs correcting."))
