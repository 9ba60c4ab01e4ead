import os
from datetime import timedelta

import pytest

from desktop.reports import html as reports
from desktop.reports.privacy import shadow_page
from engine.base.errors import InputError, RefusedError, StorageError
from engine.base.person import Role
from engine.base.values import today
from engine.customers.register import as_contact
from engine.formats.message import Message
from engine.privacy.customer_search import _folded, contact_finder, name_finder
from engine.store import exports
from tests.support.office import PASSWORD
from tests.support.reports import export

HOURS = "What are your opening hours?"
ANNA = "Anna Lee <anna@example.com>"


@pytest.mark.parametrize(
    ("typed", "text", "found"),
    [
        ("Анна Петрова", "передайте петровой анне", True),
        ("анне петровой", "Пишет АННА ПЕТРОВА.", True),
        ("Петрова Анна Сергеевна", "от Анны Петровой", True),
        ("Анна Петрова", "для Анны Сергеевны Петровой", True),
        ("Анна Петрова", "Петрова А.С.", True),
        ("Анна Петрова", "от А. С. Петровой", True),
        ("Петрова А.", "с Анной Петровой", True),
        ("Пётр Королёв", "с Петром Королевым", True),
        ("Лев Толстой", "у Льва Толстого", True),
        ("Шмурдяк", "Шмурдяку", True),
        ("Анна Петрова", "Мария Петрова, а не я", False),
        ("Иван", "Иванов", False),
        ("anna o'neil", "Anna O’Neil's card", True),
        ("Anna Lee", "LEE, ANNA", True),
        ("Anna Lee", "Joanna Leeds", False),
        ("(.*", "anything", False),
        ("8 916 123-45-67", "тел. +7 (916) 1234567.", True),
        ("+44 7911 123456", "call 07911 123 456", True),
        ("8 916 123-45-67", "счёт 9161234567000", False),
        ("Anna@Example.com", "write to anna@example.COM.", True),
        ("anna@example.com", "jo.anna@example.com or anna@example.com.au", False),
    ],
)
def test_spellings(typed, text, found):
    finder = contact_finder(key) if (key := as_contact(typed)) else name_finder(typed)
    assert bool(finder(_folded(text))) is found


def test_resolving_and_keeping_the_register(office):
    customers, by, case = office.workspace.customers, office.drafter, office.draft(HOURS, sender=ANNA)
    customers.add(by, "Анна Ли", ["\u202a+7 916 123-45-67\u202c"], to=case.customer_id)
    for who in (
        str(case.customer_id),
        f"#{case.customer_id}",
        "ANNA@example.com",
        "89161234567",
        "916 1234567",
        " r-1 ",
    ):
        assert customers.resolve(by, who) == case.customer_id
    for who in ("", "99", "Anna", "R-9", "bob@example.com", "9" * 600, "a\x00"):
        with pytest.raises(InputError):
            customers.resolve(by, who)
    with pytest.raises(RefusedError, match="already has"):
        customers.add(by, "Someone", ["8 (916) 123 45 67"])
    with pytest.raises(InputError, match="must be an email"):
        customers.add(by, "Someone", ["not@"])
    american = customers.add(by, "", ["+1 916 123 4567"])
    assert american.number == case.customer_id + 1
    with pytest.raises(InputError, match="fits customers"):
        customers.resolve(by, "9161234567")
    assert customers.remove(by, case.customer_id, "8 916 123 45 67").contacts == ("anna@example.com",)


def test_an_auditor_sees_no_customer(office, tmp_path):
    workspace, subject = office.workspace, office.workspace.customers.add(office.drafter, "Anna Lee").number
    workspace.users.add(office.admin, "auditor", PASSWORD, [Role.AUDITOR])
    by = workspace.users.authenticate("auditor", PASSWORD)
    for call in (
        lambda: workspace.customers.find(by, "Anna"),
        lambda: workspace.customers.add(by, "Bob"),
        lambda: workspace.consents.withdraw(by, subject),
        lambda: export(workspace, by, subject, tmp_path / "a.html"),
        lambda: workspace.shadow.survey(by, tmp_path),
        lambda: workspace.customers.merge(office.drafter, subject, subject),
    ):
        with pytest.raises(RefusedError, match="needs the role"):
            call()


def test_the_consent_register(office):
    consents, by, day = office.workspace.consents, office.drafter, timedelta(days=1)
    subject = office.workspace.customers.add(by, "Anna Lee").number
    assert [consents.obstacle(subject, basis, today()) for basis in ("contract", "consent")] == [None, "no_consent"]
    consents.record(by, subject, "Replies", "Form 1", given=today() - day, until=today())
    assert [consents.obstacle(subject, "consent", when) for when in (today(), today() + day)] == [None, "no_consent"]
    consents.withdraw(by, subject)
    assert consents.obstacle(subject, "contract", today()) == "consent_withdrawn"
    with pytest.raises(RefusedError, match="after that date"):
        consents.record(by, subject, "Replies", "Form 1", given=today() - day)
    for wrong in ({"given": today() + day}, {"until": today() - day}):
        with pytest.raises(InputError, match="Check the dates"):
            consents.record(by, subject, "Replies", "Form 2", **wrong)
    consents.record(by, subject, "Replies", "Form 2")
    assert consents.obstacle(subject, "consent", today()) is None


def test_a_merge_moves_everything_and_a_withdrawal_then_stops_the_case(office):
    workspace, by, case = office.workspace, office.admin, office.draft(HOURS, sender=ANNA)
    twin = workspace.customers.add(by, "Anna Lee", ["+44 7911 123456"]).number
    workspace.customers.add(by, "Anna Lee", to=case.customer_id)
    workspace.consents.withdraw(by, twin)
    workspace.holds.place(by, twin, "Claim 7")
    merged = workspace.customers.merge(by, twin, case.customer_id)
    assert (merged.names, len(merged.contacts), merged.withdrawn) == (("Anna Lee",), 2, True)
    assert office.replies.view(by, case.id).state == "denied"
    assert workspace.access.dossier(by, case.customer_id).on_hold
    assert [match.customer.number for match in workspace.customers.find(by, "")] == [case.customer_id]


def test_the_report_holds_their_cases_and_only_the_numbers_of_others(office, tmp_path):
    workspace, by = office.workspace, office.drafter
    own = office.draft(HOURS, sender=ANNA, subject="<script>alert(1)</script>")
    office.replies.approve(by, own.id)
    other = office.draft("Can my sister anna lee use my gold card?", sender="bob@example.com")
    unlinked = office.replies.receive(by, Message(text="Forwarded for Lee, Anna")).case
    matches = workspace.customers.find(by, "ANNA LEE")
    assert [(m.customer and m.customer.number, m.registered, m.cases) for m in matches] == [
        (own.customer_id, True, (own.id,)),
        (None, False, (unlinked,)),
        (other.customer_id, False, (other.id,)),
    ]
    workspace.consents.record(by, own.customer_id, "Replies", "Form 17")
    export(workspace, by, own.customer_id, tmp_path / "anna.html")
    html = (tmp_path / "anna.html").read_text("utf-8")
    for words in (HOURS, "Our reply", "Form 17", "drafter: Reply signed", "a contract with", other.id, "&lt;script"):
        assert words in html
    assert [words for words in ("<script", "gold card", "bob@", "Forwarded") if words in html] == []
    (record,) = workspace.audit_log.records(step="access_export")
    assert record.signature
    assert record.details == {"customer": own.customer_id, "cases": 1, "elsewhere": 2}
    assert workspace.audit_log.verify().ok


def test_a_report_that_is_not_written_is_not_recorded(office, tmp_path, monkeypatch):
    workspace, by = office.workspace, office.drafter
    subject = workspace.customers.add(by, "Anna Lee").number
    (tmp_path / "link").symlink_to(workspace.home)
    for path in (workspace.home / "a.html", tmp_path / "link" / "a.html", tmp_path, tmp_path / "no" / "a.html"):
        with pytest.raises(InputError):
            export(workspace, by, subject, path)

    def full(*_):
        raise StorageError("The disk is full. Free some space and try again.")

    monkeypatch.setattr(exports, "write_atomically", full)
    with pytest.raises(StorageError):
        export(workspace, by, subject, tmp_path / "a.html")
    assert workspace.audit_log.records(step="access_export") == []


def test_every_part_of_a_page_is_escaped():
    bad = "<i>"
    blocks = reports.heading(bad), reports.note(bad), reports.table([bad], [[bad]]), reports.facts([(bad, bad)]), bad
    assert reports.page(bad, reports.paragraph(bad), *blocks).count("&lt;i&gt;") == 10


def test_the_shadow_report_counts_and_keeps_nothing(office, tmp_path):
    (inner := tmp_path / "past" / "2025").mkdir(parents=True)
    (inner / "a.txt").write_bytes("Пишите на anna@example.com или ann@example.org".encode("cp1251"))
    (inner / "b.jsonl").write_text(f'{{"text": "{HOURS}"}}\n{{"text": "I have a rash. What medicine should I take?"}}')
    for name in ("Anna Lee.pdf", "empty.txt", ".DS_Store"):
        (inner / name).touch()
    os.mkfifo(inner / "pipe.txt")
    before, shares = office.workspace.log_reader.length(), []
    result = office.workspace.shadow.survey(office.drafter, inner.parent, lambda done, _: shares.append(done))
    assert (shares, shares[-1]) == (sorted(shares), 100)
    assert (result.messages, result.with_personal_data, result.with_health, result.complete) == (3, 1, 1, True)
    assert (result.messages_with, result.occurrences) == ({"EMAIL": 1}, {"EMAIL": 2})
    assert [name for name, _ in result.unreadable] == ["2025/Anna Lee.pdf", "2025/empty.txt", "2025/pipe.txt"]
    assert "33.3%" in shadow_page(result)
    assert "anna" not in shadow_page(result).lower()
    assert (office.workspace.log_reader.length(), office.replies.cases.counts()) == (before, {})
