"""The destruction act and the log extract, with the fields of Roskomnadzor's order 179, as pages to print."""

from collections.abc import Mapping
from datetime import datetime
from itertools import count
from pathlib import Path

from engine.base.values import Value
from engine.core.tombstones import Reason
from engine.formats.pages import html
from engine.store.files import disk_errors, write_atomically

LANGUAGES = ("en", "ru")
BLANK = "_" * 32


class Erased(Value):
    """What is remembered of an erasure: numbers and codes, and nobody's name but the signer's."""

    id: int
    at: datetime
    by: str
    operator: str
    reason: Reason
    customers: tuple[int, ...]  # whose data went, in whole or in part
    removed_customers: int
    cases: tuple[str, ...]
    sending: tuple[int, ...]  # cases whose file may have been on its way to the outbox
    categories: tuple[str, ...]
    rows: int
    files: int
    record: int
    record_hash: str
    backups_until: datetime | None = None  # when the last backup that may hold the data is due to be deleted
    repeated: bool = False  # by a restore
    finished: bool = False  # the outbox, the free pages and the write-ahead log are clean too


# The page's language is chosen for its reader, apart from the language of the window.
_WORDS = {
    "name": ("name", "фамилия, имя, отчество"),
    "contacts": ("contact details", "контактные данные"),
    "address": ("address or place", "адрес или место жительства"),
    "birth": ("date of birth or age", "дата рождения или возраст"),
    "work": ("employer", "место работы"),
    "money": ("card or account numbers", "номера карт или счетов"),
    "documents": ("numbers of documents", "реквизиты документов"),
    "identifiers": ("other identifiers", "иные идентификаторы"),
    "health": ("health information", "сведения о состоянии здоровья"),
    "letters": ("messages and replies", "тексты обращений и ответов"),
    "consents": ("consent records", "записи о согласиях"),
    "number": ("customer number", "номер клиента"),
    "request": ("The data subject's request", "Требование субъекта персональных данных"),
    "consent_withdrawn": ("Consent was withdrawn", "Отзыв согласия на обработку персональных данных"),
    "purpose_ended": ("The purpose of processing has been achieved", "Достижение цели обработки"),
    "unlawful": ("The processing was unlawful", "Выявление неправомерной обработки"),
    "retention": ("The retention period has ended", "Истечение срока хранения"),
    "act": ("Act of destruction of personal data No. {}", "Акт об уничтожении персональных данных № {}"),
    "extract": (
        "Extract from the event log, for act No. {}",
        "Выгрузка из журнала регистрации событий в информационной системе персональных данных к акту № {}",
    ),
    "operator": ("Operator", "Оператор"),
    "operator_address": ("Operator's address", "Адрес оператора"),
    "processor": (
        "Processor and its address, if any",
        "Лицо, обрабатывающее данные по поручению, и его адрес (если есть)",
    ),
    "subject": ("Data subject", "Субъект персональных данных"),
    "customers": ("Customer numbers", "Номера клиентов"),
    "cases": ("Cases", "Обращения"),
    "categories": ("Categories of data destroyed", "Категории уничтоженных персональных данных"),
    "system": ("Information system", "Информационная система"),
    "workspace": ("Countersign, workspace {}", "Countersign, рабочее пространство {}"),
    "method": ("Method", "Способ уничтожения"),
    "how": (
        "The records and their keys were deleted from the encrypted database, its file was rewritten and its "
        "write-ahead log emptied. Outgoing files deleted: {}.",
        "Записи и их ключи удалены из зашифрованной базы данных, её файл перезаписан, журнал упреждающей записи "
        "очищен. Удалено исходящих файлов: {}.",
    ),
    "reason": ("Reason", "Причина уничтожения"),
    "date": ("Date of destruction", "Дата уничтожения"),
    "backups": ("The last backup made before it expires on", "Срок хранения последней прежней резервной копии"),
    "who": ("Destroyed by (account)", "Уничтожение выполнил (учётная запись)"),
    "position": ("Full name and position", "Фамилия, имя, отчество и должность"),
    "signature": ("Signature", "Подпись"),
    "record": ("Signed log record", "Подписанная запись журнала"),
    "hash": ("SHA-256 of the record", "SHA-256 записи"),
    "scope": (
        "This covers the named system only. Backups, and copies that have left its outbox, are destroyed separately.",
        "Документ относится только к указанной системе. Резервные копии и копии, вынесенные из папки исходящих, "
        "уничтожаются отдельно.",
    ),
}


def pages(erased: Erased, tenant: str, language: str, person: str, address: str) -> dict[str, str]:
    """What the workspace does not know is left as a line to fill in by hand."""
    words = {code: texts[LANGUAGES.index(language)] for code, texts in _WORDS.items()}
    moment = erased.at.astimezone()
    values = {
        "operator": erased.operator or BLANK,
        "operator_address": address or BLANK,
        "processor": BLANK,
        "subject": person or BLANK,
        "customers": ", ".join(map(str, erased.customers)) or "—",
        "cases": ", ".join(erased.cases) or "—",
        "categories": "; ".join(text for code, text in words.items() if code in erased.categories),
        "system": words["workspace"].format(tenant),
        "method": words["how"].format(erased.files),
        "reason": words[erased.reason],
        "date": moment.strftime(("%d.%m.%Y" if language == "ru" else "%Y-%m-%d") + " %H:%M:%S (UTC%z)"),
        "who": erased.by,
    }
    if erased.backups_until:
        values["backups"] = erased.backups_until.astimezone().strftime("%d.%m.%Y" if language == "ru" else "%Y-%m-%d")
    unlogged = ("operator_address", "processor", "method", "backups")
    logged = {name: value for name, value in values.items() if name not in unlogged}
    fields = {
        "act": values | {"position": BLANK, "signature": BLANK},
        "extract": logged | {"record": str(erased.record), "hash": erased.record_hash},
    }
    return {
        page: html.page(
            words[page].format(erased.id),
            html.facts((words[name], value) for name, value in rows.items()),
            html.note(words["scope"]),
            language=language,
        )
        for page, rows in fields.items()
    }


def write(folder: Path, number: int, texts: Mapping[str, str]) -> list[Path]:
    """Never over an earlier copy, which may be the only one that has the person's name."""
    with disk_errors():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for copy in count(1):
            paths = [folder / f"erasure-{number}-{page}{f'-{copy}' if copy > 1 else ''}.html" for page in texts]
            if not any(path.exists() for path in paths):
                break
    for path, text in zip(paths, texts.values(), strict=True):
        write_atomically(path, text.encode())
    return paths
