"""What the books of four small firms let a question name. All of them are invented."""

from datetime import date

from engine.books.questions.records import Known
from engine.ledger.importing.account_words import use_of
from engine.ledger.records import Account

TODAY = date(2026, 10, 15)


def _firm(currency, customers, vendors, **chart):
    sides = {"customer": customers.split(", "), "vendor": vendors.split(", ")}
    parties = {name: frozenset(k for k in sides if name in sides[k]) for names in sides.values() for name in names}
    accounts = [
        Account(id=name, name=name, type="asset", use="bank")
        if kind == "bank"
        else Account(id=name, name=name, type=kind, use=use_of(kind, name))
        for kind, names in chart.items()
        for name in names.split(", ")
    ]
    return Known(parties, accounts, {each.id for each in accounts}, currency, TODAY, date(2024, 1, 1))


FIRMS = {
    "cafe": _firm(
        "GBP",
        "Alder & Co, Riverside School, May Events, Daily Bread",
        "Bean Brothers, Daily Bread, Fresh, British Gas, Oakfield Properties, After Hours Cafe, Total",
        bank="Barclays current account, Savings account, Till cash",
        income="Food sales, Drink sales, Catering",
        expense="Coffee and ingredients, Kitchen wages, Front of house pay,"
        " Payroll taxes, Shop rent, Storage unit lease,"
        " Electricity and gas, Water, Instagram ads, Flyers and printing,"
        " Insurance, Card fees, Repairs, Corporation tax",
        liability="Bank loan, VAT",
    ),
    "studio": _firm(
        "USD",
        "Northwind, Apple Tree Nursery, Best Ltd, March & Sons, Pixel Print",
        "Adobe, Figma, WeWork, Pixel Print",
        bank="Checking, Reserve, Euro account",
        income="Design fees, Retainers",
        expense="Salaries, Freelancers, Software subscriptions, Studio rent, Travel, Advertising, Income tax",
    ),
    "clinic": _firm(
        "RUB",
        "СОГАЗ, Ингосстрах, Иванов Пётр, ООО «Весна»",
        "ООО «Дентал Снаб», ИП Кузнецова, ООО «Ромашка», Мосэнерго",
        bank="Расчётный счёт Сбербанк, Касса, Депозит",
        income="Выручка от лечения, Выручка от протезирования",
        expense="Зарплата врачей, Оплата труда администраторов, Страховые взносы, Аренда помещения, Материалы, Реклама,"
        " Продвижение сайта, Коммунальные услуги, Налог УСН, Банковские комиссии",
    ),
    "trade": _firm(
        "RUB",
        "ООО «Магнит», ООО «Север», ИП Сидоров, ООО «Восток-Трейд»",
        "АО «Агрохолдинг», ООО «Деловые линии», ООО «Победа», ООО «Восток-Трейд»",
        bank="Расчётный счёт Альфа-Банк, Счёт в Тинькофф, Валютный счёт",
        income="Выручка",
        expense="Себестоимость, ФОТ склада, Зарплата офиса, Аренда склада, Аренда офиса, Доставка, Маркетинг,"
        " Связь и интернет, Налог на прибыль",
    ),
}
