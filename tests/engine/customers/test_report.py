import html

import pytest

from desktop.reports.privacy import access_page
from engine.base.errors import ConflictError
from tests.support.reports import export

TOM = "Tom Hale <tom@mail.example>"


@pytest.fixture
def report(office, whose, tmp_path):
    def written(case):
        export(office.workspace, office.drafter, whose(case), tmp_path / "r.html")
        return html.unescape((tmp_path / "r.html").read_text("utf-8"))

    return written


@pytest.mark.parametrize(
    ("sender", "text", "kept", "hidden"),
    [
        (
            TOM,
            "I am Tom Hale, card 4111 1111 1111 1111. My ex-wife Mary Finch moved. Her card is 5555 5555 5555 4444, "
            "and her number is 07700 900456. I have a rash. Write to tom@mail.example.",
            ["I am Tom Hale", "4111 1111", "I have a rash", "Write to tom@mail.example"],
            ["Mary", "Finch", "5555", "900456"],
        ),
        (
            "Анна Петрова <anna@mail.example>",
            "Это Анна Петрова, паспорт 4510 123456. У моей сестры Ольги Смирновой диабет. Её СНИЛС 112-233-445 95.",
            ["Это Анна Петрова", "4510 123456"],
            ["Ольг", "Смирнов", "диабет", "112-233"],
        ),
        (
            TOM,
            "Is it true?\n\nOn 3 March 2026, Mary Finch <mary@mail.example> wrote:\n> The test was positive.",
            ["Is it true?"],
            ["Finch", "mary@", "positive"],
        ),
        (
            TOM,
            "Thanks.\n\nOn 3 March 2026, Tom Hale <tom@mail.example> wrote:\n> When are you open?",
            ["When are you open?"],
            [],
        ),
        (
            "Jo Park <jo@mail.example>",
            "FYI\n---------- Forwarded message ---------\nFrom: Tom Hale <tom@mail.example>\n\nWhen are you open?\n\n"
            "From: Mary Finch <mary@mail.example>\nSent: Monday\n\nThe test was positive.",
            ["When are you open?"],
            ["Jo Park", "jo@", "Finch", "positive"],
        ),
    ],
    ids=["relative", "russian", "quoted", "own quote", "forwarded"],
)
def test_other_peoples_details_are_hidden_in_a_message(write, report, sender, text, kept, hidden):
    page = report(write(sender, text))
    assert ([words for words in kept if words not in page], [words for words in hidden if words in page]) == ([], [])


def test_what_a_customer_forwards_is_not_theirs(office, write, whose, report):
    own = write(TOM)
    text = "Look.\n\nBegin forwarded message:\n\nFrom: mary@mail.example\n\nThe test was positive."
    passed_on = office.draft(text, sender=TOM, subject="Fwd: biopsy")
    assert "positive" not in report(passed_on.id)
    office.replies.assign(office.drafter, passed_on.id, whose(own))
    assert [words for words in ("Look.", "positive", "biopsy") if words in report(own)] == ["Look."]


def test_they_are_hidden_in_all_that_staff_wrote(office, report):
    by, files = office.drafter, ("Mary_Finch_passport.jpg", "receipt.jpg")
    view = office.draft("What are your opening hours?", sender=TOM, subject="Mary Finch and me", attachments=files)
    office.replies.edit(by, view.id, "Dear Tom Hale, we told Oliver Grant on 07700 900123 that we open at nine.")
    office.workspace.manual_drafting.add_note(
        by, view.id, "He rang twice. His sister has HIV. Oliver Grant owes us money."
    )
    office.workspace.consents.record(by, view.customer_id, "Replies", "Form 7, brought by Oliver Grant")
    page = report(view.id)
    assert [words for words in ("Finch", "Oliver", "900123", "HIV", "owes") if words in page] == []
    assert all(words in page for words in ("Dear Tom Hale", "open at nine", "He rang twice.", "Form 7", "receipt.jpg"))


def test_staff_see_whose_messages_a_report_holds(office, write, whose, tmp_path):
    by, access, subject = office.drafter, office.workspace.access, whose(write(TOM))
    write(TOM)
    hers = office.draft("Hello", sender="Mary Finch <mary@mail.example>")
    seen = access.dossier(by, subject)
    office.replies.assign(by, hers.id, subject)
    with pytest.raises(ConflictError):
        export(office.workspace, by, subject, tmp_path / "r.html", seen)
    held = access.dossier(by, subject)
    assert not (tmp_path / "r.html").exists() and held.customer.names == ("Tom Hale",)
    assert [(each.address, each.cases, each.doubts) for each in held.sources] == [
        ("tom@mail.example", ("R-1", "R-2"), ()),
        ("mary@mail.example", ("R-3",), ("other_customer", "other_name")),
    ]


def test_reading_and_searching_are_recorded_once(office, customers, write, whose):
    subject = whose(write(TOM))
    for _ in range(2):
        customers.find(office.drafter, "Tom Hale")
        office.workspace.access.dossier(office.drafter, subject)
    (read,), (search,) = (
        office.workspace.audit_log.records(step=step) for step in ("customer_read", "customer_search")
    )
    assert (read.details, list(search.details["first"])) == ({"customer": subject}, [subject])


def test_a_report_is_not_written_once_a_case_has_left_the_record(office, customers, tmp_path):
    report = office.workspace.access.report(office.drafter, (case := office.draft("Hello", sender=TOM)).customer_id)
    office.replies.assign(office.drafter, case.id, customers.add(office.drafter, "Mary Finch").number)
    with pytest.raises(ConflictError):
        office.workspace.access.export(office.drafter, tmp_path / "r.html", access_page(report), report)
    assert not (tmp_path / "r.html").exists()
