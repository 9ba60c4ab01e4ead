"""Seeded firms whose payers have habits, with the truth about each payment.

A model wrote this from what remittances look like, before it read the matcher. Each customer keeps one way of writing
the reference, one way of paying and one way of being named by the bank, and now and then slips out of them. The habits
in HELD_BACK come only with `held_back=True`: they are for measuring, never for tuning.
"""

import random
from dataclasses import dataclass, field
from datetime import date, timedelta

START = date(2025, 1, 1)


@dataclass(frozen=True)
class Invoice:
    number: str
    customer: str
    day: date
    amount: int
    serial: int


@dataclass(frozen=True)
class Payment:
    day: date
    payer: str
    reference: str
    amount: int
    invoices: frozenset
    habit: str


@dataclass
class Firm:
    currency: str
    invoices: list = field(default_factory=list)
    payments: list = field(default_factory=list)


LANGUAGES = {
    "en": {
        "currency": "GBP",
        "scale": 1,
        "numbers": ("INV-{year}-{n:04}", "{big}", "SI{n:05}", "INV-{n:04}"),
        "stems": "Harbour Oakfield Northgate Redwood Kestrel Albion Pennine Marlow Thistle Beacon Juniper Foxley "
        "Granite Lakeside Meridian Orchard Quayside Saxon Tidewater Willow",
        "trades": "Dental Logistics Joinery Foods Motors Print Care Estates",
        "forms": ("{} Ltd", "{} Limited", "{} LLP", "{} & Co"),
        "first": "James Olivia Priya Tom Grace Daniel Aisha Mark",
        "last": "Walker Patel Hughes Okafor Bennett Reid Shaw Doyle Clarke Nowak",
        "parent": "{} Group Holdings plc",
        "processor": "GOCARDLESS LTD",
        "months": "January February March April May June July August September October November December",
        "number": ("{n}", "Invoice {n}", "Payment for inv {n}", "{n} thank you"),
        "customer": "Acct {c}",
        "order": "PO {o}",
        "dated": "Inv {n} dated {d:%d/%m/%Y}",
        "day_only": "Your invoice of {d:%d/%m/%Y}",
        "contract": "Contract {k} services",
        "vat": "incl VAT {v}",
        "period": "{m} {d:%Y} fee",
        "nothing": ("", "Payment", "BACS", "Thanks", "On account"),
        "behalf": "on behalf of {}",
        "other": (("HMRC", "VAT repayment {o}"), ("Bank", "Interest"), ("Aviva", "Claim {o}")),
    },
    "de": {
        "currency": "EUR",
        "scale": 1,
        "numbers": ("RE-{year}-{n:04}", "{year}{n:04}", "R{yy}/{n:03}", "{big}"),
        "stems": "Müller Schäfer Nordlicht Rheintal Bergmann Köhler Weißdorn Lindner Hansa Falken Brückner Sonnen "
        "Eichhorn Vogt Albrecht Jäger Taunus Seidel Krüger Isar",
        "trades": "Bau Logistik Elektro Druck Pflege Metall Handel Technik",
        "forms": ("{} GmbH", "{} GmbH & Co. KG", "{} AG", "{} e.K."),
        "first": "Jürgen Anna Lukas Sabine Mehmet Katrin Jörg Lena",
        "last": "Hoffmann Becker Yilmaz Schröder Wagner Neumann Böhm Franke Peters Lange",
        "parent": "{} Holding SE",
        "processor": "PayPal Europe S.a.r.l.",
        "months": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        "number": ("{n}", "Rechnung {n}", "RG-NR. {n}", "ReNr {n} Danke"),
        "customer": "KD-NR {c}",
        "order": "Bestellung {o}",
        "dated": "RE {n} vom {d:%d.%m.%Y}",
        "day_only": "Rechnung vom {d:%d.%m.%y}",
        "contract": "Vertrag {k} Wartung",
        "vat": "inkl. 19% MwSt {v}",
        "period": "Beitrag {m} {d:%Y}",
        "nothing": ("", "Zahlung", "Überweisung", "siehe Avis", "Ausgleich offene Posten"),
        "behalf": "für {}",
        "other": (("Finanzamt", "Erstattung USt {o}"), ("Sparkasse", "Zinsen"), ("Allianz", "Schaden {o}")),
    },
    "ru": {
        "currency": "RUB",
        "scale": 50,
        "numbers": ("{n}", "СЧ-{n:04}", "{n}/{yy}", "00БП-{n:06}"),
        "stems": "Ромашка Вектор Северный Альфа Гранит Восход Меридиан Байкал Орион Кедр Лидер Нева Прогресс Радуга "
        "Сфера Титан Урал Феникс Эталон Янтарь",
        "trades": "Строй Торг Сервис Логистик Мед Пром Авто Снаб",
        "forms": ("ООО «{}»", 'ООО "{}"', "АО «{}»", "{} ООО"),
        "first": "Иван Сергей Пётр Олег Андрей Юрий Максим Денис",
        "last": "Соколов Кузнецов Попов Лебедев Козлов Новиков Морозов Волков Зайцев Фёдоров",
        "parent": "АО «УК {}»",
        "processor": "ООО НКО «ЮМани»",
        "months": "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
        "number": ("Оплата по счету № {n}", "Оплата по сч. {n}", "По счёту N{n} за услуги", "сч {n}"),
        "customer": "л/с {c}",
        "order": "Оплата заказа {o}",
        "dated": "Оплата по счету № {n} от {d:%d.%m.%Y} г.",
        "day_only": "Оплата по счету от {d:%d.%m.%Y}",
        "contract": "Оплата по договору № {k} от 15.01.2024",
        "vat": "В т.ч. НДС 20% - {v} руб.",
        "period": "Абонентская плата за {m} {d:%Y} г.",
        "nothing": ("Оплата за услуги. Без НДС", "Оплата за товар", "Погашение задолженности по акту сверки"),
        "behalf": "за {}",
        "other": (("УФК", "Возврат переплаты {o}"), ("Банк", "Проценты на остаток"), ("Учредитель", "Заём № 3")),
    },
}
_SPELT = "a,b,v,g,d,e,e,zh,z,i,y,k,l,m,n,o,p,r,s,t,u,f,kh,ts,ch,sh,shch,,y,,e,yu,ya,ae,oe,ue,ss,N"
LATIN = dict(zip("абвгдеёжзийклмнопрстуфхцчшщъыьэюяäöüß№", _SPELT.split(","), strict=True))

REFERENCES = {
    "number": 30, "dated": 12, "number and customer": 8, "number and VAT": 8, "digits": 6, "glued": 4, "customer": 5,
    "order": 4, "contract": 5, "period": 4, "nothing": 8, "cut": 3,
}  # fmt: skip
PAYING = {"each": 52, "subscription": 14, "together": 12, "statement": 6, "discount": 5, "fee": 4, "halves": 4}
NAMES = {"same": 45, "capitals": 25, "cut": 10, "latin": 5, "parent": 5, "owner": 5}
HELD_BACK = (
    {"day only": 4, "last time's": 3, "own number": 4, "latin": 3, "wrapped": 3, "contract and number": 6, "typo": 2},
    {"round sums": 4, "rounded": 3, "twice a month": 4, "withheld": 2},
    {"processor": 4, "branch": 6, "initials": 3},
)


def latin(text):
    return "".join(LATIN.get(letter, letter) for letter in text.lower()).upper()


class Customer:
    def __init__(self, rng, words, name, core, held_back):
        self.rng, self.words, self.name, self.core = rng, words, name, core
        self.writes, self.pays, self.called = (
            rng.choices(list(habits), list(habits.values()))[0]
            for usual, rare in zip((REFERENCES, PAYING, NAMES), HELD_BACK, strict=True)
            for habits in [usual | rare if held_back else usual]
        )
        self.account, self.contract = rng.randint(1000, 1999), rng.randint(1, 250)
        self.phrase, self.delay = rng.choice(words["number"]), rng.choice((3, 7, 14, 21, 30, 45))
        self.fee = rng.choice((300, 650, 1200, 1500, 2500)) * words["scale"]
        self.owner = f"{rng.choice(words['first'].split())} {rng.choice(words['last'].split())}"
        self.parent = words["parent"].format(rng.choice(words["last"].split()))
        self.previous = None

    def payer(self):
        return {
            "same": self.name,
            "capitals": self.name.upper().replace("«", '"').replace("»", '"'),
            "cut": self.name.upper()[:18],
            "latin": latin(self.name),
            "parent": self.parent,
            "owner": self.owner,
            "processor": self.words["processor"],
            "branch": f"{self.name} {self.account} //{self.owner.split()[1]} 12//",
            "initials": f"{self.core.split()[-1]} {self.core[0]}.".upper(),
        }[self.called]

    def reference(self, paid, amount):
        rng, words, last = self.rng, self.words, paid[-1]
        writes = self.writes if rng.random() > 0.06 else rng.choice(("number", "nothing"))
        numbers = ", ".join(each.number for each in paid)
        plain, contract = self.phrase.format(n=numbers), words["contract"].format(k=self.contract)
        account, cut = words["customer"].format(c=self.account), rng.randint(4, max(5, len(plain) - 1))
        previous, self.previous = self.previous or plain, plain
        text = {
            "number": plain,
            "dated": "; ".join(words["dated"].format(n=each.number, d=each.day) for each in paid),
            "number and customer": f"{account} {plain}",
            "number and VAT": f"{plain} {words['vat'].format(v=f'{amount / 600:.2f}')}",
            "digits": self.phrase.format(n=" ".join(str(each.serial) for each in paid)),
            "glued": "".join(letter for letter in plain + account if letter.isalnum()).upper(),
            "customer": account,
            "order": words["order"].format(o=rng.randint(100, 4999)),
            "contract": f"{contract} {words['vat'].format(v=f'{amount / 600:.2f}')}",
            "period": words["period"].format(m=words["months"].split()[last.day.month - 1], d=last.day),
            "nothing": rng.choice(words["nothing"]),
            "cut": f"{self.core[:6]} {numbers}".upper()[:18],
            "day only": words["day_only"].format(d=last.day),
            "last time's": previous if rng.random() < 0.4 else plain,
            "own number": f"{rng.randint(1, 1400)} {rng.randint(10**7, 10**8)} {plain if rng.random() < 0.5 else ''}",
            "latin": latin(plain),
            "wrapped": f"{plain[:cut]} {plain[cut:]}",
            "contract and number": f"{contract}, {plain}",
            "typo": plain.replace(numbers, numbers[:-2] + numbers[-2:][::-1]) if rng.random() < 0.4 else plain,
        }[writes]
        if self.called == "processor" or (self.called in ("parent", "owner") and self.account % 2):
            text += " " + words["behalf"].format(self.name)
        return text.strip()[:210], writes

    def billed(self, months):
        """The days and sums of this customer's invoices."""
        rng, scale = self.rng, self.words["scale"]
        tariff = rng.choice((4900, 9900, 12000, 25000, 48000)) * scale
        for month in range(months):
            first = date(START.year + month // 12, month % 12 + 1, 1)
            if self.pays in ("subscription", "twice a month"):
                yield from ((first + timedelta(day), tariff) for day in (0, 14)[: 1 + (self.pays != "subscription")])
                continue
            for _ in range(rng.choice((1, 2, 3, 4) if self.pays in ("together", "statement") else (0, 1, 1, 1, 2))):
                amount = rng.randint(3000, 400000) if rng.random() < 0.6 else rng.randint(1, 30) * 6000
                yield first + timedelta(rng.randrange(28)), amount * scale

    def settled(self, invoices):
        """The days, sums and invoices of this customer's payments."""
        rng, unit = self.rng, 100 * self.words["scale"]
        waiting = [each for each in invoices if rng.random() > 0.03 or self.pays in ("subscription", "round sums")]
        day, credit = START, 0
        while waiting:
            count = rng.choice((1, 2, 2, 3)) if self.pays == "together" else 1
            if self.pays == "statement":
                count = sum(each.day.replace(day=1) == waiting[0].day.replace(day=1) for each in waiting)
            paid, waiting = waiting[:count], waiting[count:]
            due, amount = (
                paid[-1].day + timedelta(max(0, self.delay + rng.randint(-3, 12))),
                sum(e.amount for e in paid),
            )
            day = max(day + timedelta(1), due) if self.pays in ("subscription", "twice a month", "round sums") else due
            if self.pays == "halves":
                yield day, amount // 2, paid
                yield day + timedelta(rng.randint(10, 30)), amount - amount // 2, paid
            elif self.pays == "round sums":
                sent = -(-(amount - credit) // (100 * unit)) * 100 * unit
                credit += sent - amount
                while waiting and credit > 0 and waiting[0].day <= day:
                    paid.append(waiting[0])
                    if credit < waiting[0].amount:
                        break
                    credit -= waiting.pop(0).amount
                if sent > 0:
                    yield day, sent, paid
            else:
                less = {
                    "discount": round(amount * 0.02),
                    "fee": self.fee,
                    "rounded": amount % unit,
                    "withheld": round(amount * 0.05),
                }
                yield day, amount - less.get(self.pays, 0), paid


def firm(language, seed, customers=36, months=12, held_back=False):
    """A firm with about as many payments a month as it has customers."""
    rng, words = random.Random(f"{language}{seed}"), LANGUAGES[language]
    trades = [f"{stem} {trade}" for stem in words["stems"].split() for trade in words["trades"].split()]
    people = [f"{first} {last}" for first in words["first"].split() for last in words["last"].split()]
    names = [(rng.choice(words["forms"]).format(core), core) for core in rng.sample(trades, customers - customers // 5)]
    names += [(core, core) for core in rng.sample(people, customers // 5)]
    everyone = [Customer(rng, words, name, core, held_back) for name, core in names]
    bills = sorted((day, n, amount) for n, each in enumerate(everyone) for day, amount in each.billed(months))
    made, pattern = Firm(words["currency"]), words["numbers"][seed % 4]
    for serial, (day, n, amount) in enumerate(bills, 1):
        number = pattern.format(year=day.year, yy=day.year % 100, n=serial, big=1000 + serial)
        made.invoices.append(Invoice(number, everyone[n].name, day, amount, serial + 1000 * (pattern == "{big}")))
    for each in everyone:
        for day, amount, paid in each.settled([one for one in made.invoices if one.customer == each.name]):
            reference, writes = each.reference(paid, amount)
            numbers, habit = frozenset(one.number for one in paid), f"{writes}/{each.pays}/{each.called}"
            made.payments.append(Payment(day, each.payer(), reference, amount, numbers, habit))
            if rng.random() < 0.006 and each.pays == "each":
                again = day + timedelta(rng.randint(1, 9))
                made.payments.append(Payment(again, each.payer(), reference, amount, frozenset(), "paid twice"))
    for _ in range(len(made.payments) // 30):
        payer, reference = rng.choice(words["other"])
        day, amount = START + timedelta(rng.randrange(months * 30)), rng.choice(made.invoices).amount
        amount = amount if rng.random() < 0.2 else rng.randint(100, 90000) * words["scale"]
        text = reference.format(o=rng.randint(100, 4999))
        made.payments.append(Payment(day, payer, text, amount, frozenset(), "no invoice"))
    made.payments = sorted((each for each in made.payments if each.amount > 0), key=lambda each: each.day)
    return made
