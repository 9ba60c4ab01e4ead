"""Invents invoices, and payments made as untidily as real ones. The same seed and day give the same lines."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from random import Random

from engine.demo.firms import CURRENCY, Firm, customers, suppliers
from engine.formats.bank.statement import Movement
from engine.ledger.records import DocumentRow
from engine.payments.records import PastPayment

TERM = timedelta(45)
LONGEST_WAIT = 35  # days from an invoice to its payment
MISLEADING = 300  # one payment in so many looks like what it is not, so that a bolder level has a price
UNIT = {"en": 100, "ru": 6000}  # minor units in about a dollar
FOREIGN = {"en": "EUR", "ru": "CNY"}
WORDS = {
    "en": {
        "number": ("INV-{n}",),
        "full": ("{numbers}", "Invoice {numbers}", "Payment for {numbers}, thank you", "ACH CREDIT {numbers}"),
        "short": ("inv {numbers}", "Ref {numbers}", "{numbers}"),
        "part": ("Part payment {numbers}", "{numbers} first installment"),
        "behalf": ("{numbers} on behalf of {party}", "Invoice {numbers}"),
        "none": ("Payment", "Services", "Monthly payment", ""),
        "person": ("J. Whitlock", "Maria Okonedo", "Tarn Payments Inc", "R. Castellan"),
        "other": ("Interest on balance", "Insurance claim settlement", "Deposit returned"),
        "out": ("Parking permits", "Meter replacement", "Stationery", "Router and cabling"),
    },
    "ru": {
        "number": ("СЧ-{n}",),
        "full": ("Оплата по счёту {numbers}. Без НДС", "По счету № {numbers} за услуги", "Оплата {numbers}"),
        "short": ("Оплата по сч. {numbers}", "сч {numbers}", "Счет №{numbers}"),
        "part": ("Частичная оплата по счёту {numbers}", "Аванс по счёту {numbers}"),
        "behalf": ("Оплата за {party} по счёту {numbers}", "Оплата по счёту {numbers}"),
        "none": ("Оплата за услуги. Без НДС", "Оплата по договору", "За обслуживание"),
        "person": ("Белозёров Антон Игоревич", "Сурикова Мария Олеговна", "ООО «Тарн Платежи»"),
        "other": ("Проценты на остаток", "Страховое возмещение", "Возврат обеспечительного платежа"),
        "out": ("Пропуска на парковку", "Замена счётчика", "Канцелярские товары", "Роутер и кабель"),
    },
}


class Receipts:
    """`count` payments over the `days` up to `last`, each with the invoices that it was meant for."""

    def __init__(self, language: str, seed: int, last: date, days: int, count: int, first_number: int) -> None:
        self._language, self._random, self._number = language, Random(seed), first_number
        self.invoices: list[DocumentRow] = []
        self.payments: list[PastPayment] = []
        rare: list[Callable[[], None]] = [self._twice, self._twins, self._namesake, self._foreign, self._no_invoice]
        rare += [self._over, self._fee, self._mistyped, self._third_party, self._spent]
        usual = [self._no_reference, self._partial, self._several, self._short, self._respelled]
        habits = [*rare, *usual * 3, *[self._plain] * 27]
        turns: list[Callable[[], None]] = []
        while len(self.payments) < count:
            turns = turns or self._random.sample(habits, len(habits))  # dealt, not drawn, so that each one occurs
            self._day = last - timedelta(days - 1 - days * len(self.payments) // count)
            self._firm = self._random.choice(customers(language))
            (self._misleading if len(self.payments) % MISLEADING == MISLEADING - 1 else turns.pop())()
            if self._random.random() < 0.15:  # not paid yet
                self._invoice(self._random.choice(customers(language)))
        del self.payments[count:]

    def _words(self, kind: str, **values: object) -> str:
        return self._random.choice(WORDS[self._language][kind]).format(**values)

    def _sum(self) -> int:
        unit = UNIT[self._language]
        amount = round(self._random.lognormvariate(6.8, 0.8) * unit) + 100 * unit
        return amount - amount % self._random.choice((1, 100, 100, 50 * unit))

    def _invoice(self, firm: Firm | None = None, amount: int = 0) -> DocumentRow:
        firm, dated = firm or self._firm, self._day - timedelta(self._random.randint(2, LONGEST_WAIT))
        self._number += self._random.randint(1, 3)
        self.invoices.append(
            DocumentRow(
                number=self._words("number", n=self._number),
                party=firm.name,
                date=dated,
                due=dated + TERM,
                amount=amount or self._sum(),
                currency=CURRENCY[self._language],
                bank_account=firm.bank_account,
            )
        )
        return self.invoices[-1]

    def _pay(self, invoices: Sequence[DocumentRow], words: str = "full", **odd: object) -> None:
        numbers = odd.pop("numbers", ", ".join(each.number for each in invoices))
        movement = Movement(
            date=self._day,
            amount=sum(each.amount for each in invoices),
            currency=CURRENCY[self._language],
            counterparty=self._firm.name,
            reference=self._words(words, numbers=numbers, party=self._firm.name),
            bank_account=self._firm.bank_account,
        )
        self.payments.append(PastPayment(movement=movement.but(**odd), invoices=tuple(i.number for i in invoices)))

    def _plain(self) -> None:
        self._pay([self._invoice()])

    def _short(self) -> None:
        self._pay([self._invoice()], "short", numbers=self._number)

    def _respelled(self) -> None:
        self._pay([self._invoice()], counterparty=self._firm.other_name, bank_account="")

    def _no_reference(self) -> None:
        self._pay([self._invoice()], "none")

    def _several(self) -> None:
        self._pay([self._invoice() for _ in range(self._random.randint(2, 3))], self._random.choice(("full", "none")))

    def _partial(self) -> None:
        invoice = self._invoice()
        self._pay([invoice], "part", amount=invoice.amount * self._random.choice((30, 50, 60)) // 10_000 * 100)

    def _over(self) -> None:
        invoice, step = self._invoice(), 100 * UNIT[self._language]
        self._pay([invoice], amount=(invoice.amount // step + 1) * step)

    def _fee(self) -> None:
        invoice = self._invoice(amount=self._sum() + 900 * UNIT[self._language])
        self._pay([invoice], amount=invoice.amount - self._random.choice((10, 15, 25)) * UNIT[self._language])

    def _mistyped(self) -> None:
        invoice = self._invoice()
        self._pay([invoice], numbers=invoice.number[:-2] + invoice.number[-1] + invoice.number[-2])

    def _third_party(self) -> None:
        self._pay([self._invoice()], "behalf", counterparty=self._words("person"), bank_account="")

    def _twice(self) -> None:
        """The customer really sent it twice, so both lines stay and the second pays nothing."""
        self._plain()
        self.payments.append(self.payments[-1].but(invoices=()))

    def _twins(self) -> None:
        """Two invoices for one sum, and nothing to tell which is paid."""
        first = self._invoice()
        self._pay([self._random.choice((first, self._invoice(amount=first.amount)))], "none")

    def _misleading(self) -> None:
        """A part payment that happens to equal another of the customer's invoices."""
        small = self._invoice()
        self._pay([self._invoice(amount=2 * small.amount)], "none", amount=small.amount)

    def _namesake(self) -> None:
        """The bank prints only the words that two customers share."""
        firms = customers(self._language)
        at = self._random.choice((0, 8, 17))
        first = self._invoice(firms[at])
        paid = self._random.choice((first, self._invoice(firms[at + 1], first.amount)))
        shared = [word for word in firms[at].name.split() if word in firms[at + 1].name.split()]
        self._pay([paid], "none", counterparty=" ".join(shared).replace("«", "").upper(), bank_account="")

    def _foreign(self) -> None:
        invoice = self._invoice()
        amount = invoice.amount * 92 // 100 if self._language == "en" else invoice.amount // 12
        self._pay([invoice], amount=amount, currency=FOREIGN[self._language])

    def _no_invoice(self) -> None:
        self._pay([], "other", amount=self._sum() // 7, counterparty="", bank_account="")

    def _spent(self) -> None:
        firm, purpose = self._random.choice(
            list(zip(suppliers(self._language), WORDS[self._language]["out"], strict=True))
        )
        self._pay([], amount=-self._sum(), counterparty=firm.name, bank_account=firm.bank_account, reference=purpose)
