"""The invented customers and suppliers of the demo's firm."""

from dataclasses import dataclass

CURRENCY = {"en": "USD", "ru": "RUB"}


@dataclass(frozen=True)
class Firm:
    name: str
    bank_account: str
    other_name: str  # as a bank abroad, or one with a short field, prints it


# Several differ by one word, so that a payer's name alone does not always tell who it is.
_CUSTOMERS = {
    "en": """Alderbrook Dental LLC; Alderbrook Design LLC; Birchgate Logistics Inc; Blue Finch Bakery LLC;
        Calloway & Trent LLP; Copperleaf Hotels Inc; Dunmarrow Farms LLC; Eastwick Print Works Inc;
        Fennhollow Foods Inc; Fennhollow Freight Inc; Glassmere Optics LLC; Harrowby Motors Inc; Ivelle Studio LLC;
        Juniper Row Books LLC; Kestrel Point Marine Inc; Larkmoor Pharmacy LLC; Marlowe Quay Cafe LLC;
        Norvane Trading Inc; Norvane Holdings Inc; Oakhurst Mill Joinery LLC; Pellwick Tools Inc;
        Quillon Software Inc; Redwharf Fisheries LLC; Saltgrass Lane Catering LLC; Thornmere Garden Supply Inc;
        Ulverne Textiles Inc; Vantry Medical Supply LLC; Westerlin Roofing LLC; Yarrow Creek Dairy Inc;
        Zellmann Instruments Inc""",
    "ru": """ООО «Ольховый Берег»; ООО «Ольховый Бор»; АО «Вереск-Логистик»; ООО «Пекарня Зяблик»;
        ИП Калугина Вера Павловна; ИП Калугин Павел Ильич; ООО «Медный Лист»; ООО «Дубравские Фермы»;
        ООО «Ярмолка Продукт»; ООО «Ярмолка Транс»; ООО «Светозар Оптика»; АО «Горислав Моторс»; ООО «Студия Ивель»;
        ООО «Можжевеловые Книги»; АО «Пустельга Марин»; ООО «Аптека Жаворонок»; ИП Щеглов Юрий Львович;
        ООО «Норвэйн Трейд»; АО «Норвэйн Холдинг»; ООО «Столярный Причал»; ООО «Пеллвик Инструмент»;
        ООО «Квиллон Софт»; ООО «Рыбная Заводь»; ООО «Солончак Кейтеринг»; ООО «Терновый Сад»; АО «Ульверн Текстиль»;
        ООО «Вантри Мед»; ООО «Кровля Вестерлин»; АО «Тысячелистник»; ООО «Цельман Приборы»""",
}
_SUPPLIERS = {
    "en": "Granite Court Properties LLC; Lumen Vale Power Inc; Papermoor Office Supply LLC; Wirefield Telecom Inc",
    "ru": "ООО «Гранитный Двор»; АО «Люмен-Энерго»; ООО «Бумажная Пойма»; ООО «Проводное Поле»",
}
_LATIN = dict(
    zip(
        "АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
        "A B V G D E ZH Z I Y K L M N O P R S T U F KH TS CH SH SHCH Y E YU YA".split(),  # noqa: SIM905
        strict=True,
    )
)
_PLAIN = str.maketrans({**_LATIN, **dict.fromkeys("ЬЪ«»", "")})
SHORT_FIELD = 18


def customers(language: str) -> tuple[Firm, ...]:
    return _firms(_CUSTOMERS[language], language, 1)


def suppliers(language: str) -> tuple[Firm, ...]:
    return _firms(_SUPPLIERS[language], language, 101)


def _firms(names: str, language: str, first: int) -> tuple[Firm, ...]:
    firms = []
    for number, name in enumerate(map(str.strip, names.split(";")), first):
        if language == "ru":
            firms.append(Firm(name, f"40702810{number * 7919:012}", name.upper().translate(_PLAIN)))
        else:
            firms.append(Firm(name, f"5550{number * 7919:08}", name.upper()[:SHORT_FIELD].strip()))
    return tuple(firms)
