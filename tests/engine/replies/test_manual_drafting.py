from dataclasses import replace
from datetime import timedelta
from email import message_from_bytes, policy

import pytest

from desktop.reports.privacy import access_page
from desktop.wording.explanations import sections
from engine.base.errors import InputError, RefusedError
from engine.base.values import today
from engine.formats.message import Message
from engine.proof.bundles import disclose
from engine.replies import composing, editing
from engine.replies.data import Draft, Pins, Reply
from engine.replies.differences import differences

RATE = "What's your deposit rate?"


def key_of(office, words):
    return next(each.key for each in office.workspace.manual_drafting.passages(office.drafter) if words in each.text)


def test_an_internal_note_reaches_only_staff_the_access_report_and_erasure(office):
    workspace, note = office.workspace, "Rang twice about zebrafish, CVV 123"
    view = office.draft(RATE, sender="tom@mail.example")
    for bad in ("  ", "x" * 4001, "a\x00"):
        with pytest.raises(InputError):
            workspace.manual_drafting.add_note(office.approver, view.id, bad)
    noted = workspace.manual_drafting.add_note(office.approver, view.id, note)
    (kept,) = noted.internal_notes
    assert "zebrafish" in kept.text and "123" not in kept.text and noted.editors == ()
    office.replies.redraft(office.drafter, view.id)
    sent = office.replies.approve(office.drafter, view.id)
    log = b"".join(line for _, line in workspace.audit_log.lines_after(None, 1000))
    assert b"internal_note" in log and b"zebrafish" not in log + sent.file.read_bytes()
    assert office.model.requests and "zebrafish" not in repr(office.model.requests)
    assert "zebrafish" in access_page(workspace.access.dossier(office.admin, sent.customer_id))
    shown = disclose(workspace.workflows.find(view.id), office.admin, view.id, "a check", "named")
    assert kept.text in [each.text for each in shown.texts]
    workspace.erasure.erase(office.admin, sent.customer_id)
    assert workspace.store.db.execute("SELECT count(*) FROM internal_notes").fetchone() == (0,)


def test_an_inserted_entry_keeps_its_source_its_blanks_and_its_last_day(office, monkeypatch):
    writing, by, view = office.workspace.manual_drafting, office.drafter, office.draft(RATE)
    first = editing.sentences(view.entry.answer)[0]
    view = writing.insert(by, view.id, key_of(office, "is booked for"), view.text.index(first) + 5)
    assert f"{first}\n\nYour meeting with an adviser is booked for {{date}}" in view.text
    assert not view.edited and len(view.entries) == 2 and "empty_blank" in view.reasons
    with pytest.raises(InputError, match="already has a blank"):
        writing.insert(by, view.id, key_of(office, "opened a dispute"))
    view = writing.insert(by, view.id, "snippet:en:apologise")
    assert not view.edited and "We apologise" in view.text
    assert office.workspace.explanations.replay(by, view.id).result == "identical"
    assert office.workspace.explanations.explain(by, view.id).facts.entries == view.entries
    view = office.replies.fill(by, view.id, {"date": "14 March", "time": "14:30"})

    entries = office.workspace.knowledge.active().entries
    expired = replace(view.entries[1], valid_until=today() - timedelta(days=1))
    monkeypatch.setitem(entries, expired.id, expired)
    with pytest.raises(RefusedError, match="expired"):
        office.replies.approve(office.approver, view.id)
    with pytest.raises(InputError, match="no longer in force"):
        writing.insert(by, view.id, f"entry:{expired.id}")
    with pytest.raises(InputError, match="no longer in force"):
        writing.start(by, "tom@mail.example", "Hello", f"entry:{expired.id}")
    assert len(office.replies.redraft(by, view.id).entries) == 1


def test_a_message_from_a_template_meets_a_replys_checks(office):
    workspace, by, key = office.workspace, office.drafter, key_of(office, "opened a dispute")
    start = workspace.manual_drafting.start
    for recipient, subject in [("", "Hi"), ("Tom", "Hi"), ("a@b.example, c@d.example", "Hi"), ("a@b.example", " ")]:
        with pytest.raises(InputError):
            start(by, recipient, subject, key)
    with pytest.raises(RefusedError):
        start(office.approver, "tom@mail.example", "Hi", key)
    view = office.replies.run(by, start(by, "Tom <tom@mail.example>", "Your dispute", key))
    assert view.reasons == ("empty_blank",) and "Thank you for your message" not in view.text
    assert office.replies.redraft(by, view.id).text == view.text
    view = office.replies.fill(by, view.id, {"amount": "$40", "date": "3 March"})
    assert view.state == "awaiting_approval" and "staff_money" in view.reasons
    mail = message_from_bytes(office.replies.approve(office.approver, view.id).file.read_bytes(), policy=policy.default)
    assert (mail["To"], mail["Subject"], mail["In-Reply-To"]) == ("Tom <tom@mail.example>", "Your dispute", None)
    assert workspace.explanations.replay(by, view.id).result == "identical"
    told = sections(workspace.explanations.reveal(by, view.id, "audit"))
    assert any("from a template" in line for each in told for line in each.lines)

    priced = office.replies.run(by, start(by, "tom@mail.example", "Your $500", "snippet:en:apologise"))
    assert "staff_money" in priced.reasons and priced.customer_id == view.customer_id
    workspace.consents.withdraw(office.admin, view.customer_id)
    refused = office.replies.run(by, start(by, "tom@mail.example", "Sorry", "snippet:en:apologise"))
    assert (refused.state, refused.reasons) == ("denied", ("consent_withdrawn",))
    assert office.model.requests == []


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        ("The fee is not refunded. Bring your ID.", []),
        ("The fee is refunded. Bring your ID.", [("removed", "not")]),
        ("The fee is not refunded.", [("removed", "Bring your ID.")]),
        (
            "The fee is not refunded. Bring your passport. Ask for Ann!",
            [("removed", "ID"), ("added", "passport"), ("added", "Ask for Ann!")],
        ),
    ],
)
def test_the_differences_show_what_is_gone_as_well_as_what_is_new(edited, expected):
    parts = tuple(composing.quoted("The fee is not refunded. Bring your ID."))
    pins = Pins(day=today(), policy="", kb=None, model="", organisation="")
    reply = Reply(message=Message(text="?"), pins=pins, language="en", draft=Draft(parts=parts))
    changes = differences(reply.but(parts=editing.rewrite(edited, [parts])), [])
    assert [(run.kind, run.text.strip()) for change in changes for run in change if run.kind != "same"] == expected
