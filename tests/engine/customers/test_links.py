import pytest

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.base.person import Role
from engine.formats.message import Message
from engine.privacy.splitting import Split
from tests.support.office import PASSWORD

HOURS = "What are your opening hours?"
TOM, ANN, BOX, PHONE = "tom@mail.example", "ann@mail.example", "willow@mail.example", "+447700900456"
MENTION = f"My ex-wife's number is 07700 900456. {HOURS}"


def test_a_contact_in_the_text_is_only_a_suggestion(office, customers, write, whose, stopped):
    tom, hers, pasted = write(TOM, MENTION), write(PHONE), write(text=f"Write to {TOM}")
    assert len({whose(tom), whose(hers), whose(pasted)}) == 3
    assert customers.get(office.drafter, whose(tom)).contacts == (TOM,)
    (found,) = office.workspace.contacts.suggested(office.drafter, whose(tom))
    assert (found.contact, found.case, found.owner) == ("7700900456", tom, whose(hers))
    office.workspace.consents.withdraw(office.drafter, whose(hers))
    assert [stopped(case) for case in (tom, hers, write(text=MENTION))] == [False, True, False]
    with pytest.raises(RefusedError, match="merge the two"):
        office.workspace.contacts.confirm(office.drafter, whose(tom), PHONE)
    office.workspace.contacts.decline(office.drafter, whose(tom), PHONE)
    write(TOM, MENTION)
    assert office.workspace.contacts.suggested(office.drafter, whose(tom)) == []
    with pytest.raises(InputError, match="not among"):
        office.workspace.contacts.confirm(office.drafter, whose(tom), PHONE)


def test_a_confirmed_contact_links_and_brings_its_owners_withdrawal(office, customers, write, whose):
    by, tom = office.drafter, write(TOM, "Call me on 07700 900456.")
    assert office.workspace.contacts.confirm(by, whose(tom), "07700 900456") == whose(write(PHONE)) == whose(tom)
    office.workspace.consents.withdraw(by, whose(tom))
    pasted = office.draft(f"{HOURS} Write to {TOM}")
    assert pasted.state == "ready"
    assert office.workspace.contacts.confirm(by, pasted.customer_id, TOM) == whose(pasted.id) == whose(tom)
    assert office.replies.view(by, pasted.id).state == "denied"
    assert office.workspace.audit_log.records(case=pasted.id, step="assign")[0].details["customer"] == whose(tom)


def test_a_national_number_is_not_taken_for_one_of_a_country_that_dials_no_zero(write, whose):
    assert whose(write("07700 900456")) != whose(write("+1 770 090 0456"))
    assert whose(write("916 123-45-67")) == whose(write("+7 916 123-45-67"))


@pytest.mark.parametrize(
    "fields",
    [
        {"sender": "Website <no-reply@forms.example>"},
        {"sender": "registratura@clinic.example"},
        {"sender": "Jo Park <jo@mail.example>", "subject": "Fwd: a question"},
        {"sender": f"{TOM}, {ANN}"},
        {"sender": "Form 20260314"},
        {"sender": BOX, "subject": "Новая заявка с сайта"},
        {"sender": BOX, "text": f"Name: T\nEmail: {TOM}\nMessage: {HOURS}"},
        {"sender": f"Tom via Willow <{BOX}>"},
    ],
)
def test_an_address_of_many_identifies_nobody(office, customers, write, whose, stopped, fields):
    first = write(**fields)
    office.workspace.consents.withdraw(office.drafter, whose(first))
    second = write(**fields | {"sender": fields["sender"].replace("Tom via", "Mary via")})
    assert (whose(first) != whose(second), stopped(first), stopped(second)) == (True, True, False)
    assert customers.get(office.drafter, whose(second)).contacts == ()


def test_reply_to_links_nobody_but_no_reply_goes_to_one_who_withdrew(office, write, whose, stopped):
    ann, posing = write(ANN), write(ANN, origin=TOM)
    assert whose(ann) != whose(posing) != whose(write(TOM))
    office.workspace.consents.withdraw(office.drafter, whose(ann))
    through_form = write("bob@mail.example", origin="forms@site.example")
    office.workspace.consents.withdraw(office.drafter, whose(through_form))
    later = [write(sender, origin="forms@site.example") for sender in ("bob@mail.example", "eve@mail.example")]
    assert [stopped(case) for case in (posing, *later)] == [True, True, False]


def test_an_address_under_two_names_stops_linking(office, customers, write, whose, stopped):
    first, again, nameless = write(f"Tom Hale <{BOX}>"), write(f"T. Hale <{BOX}>"), write(BOX)
    assert whose(first) == whose(again) == whose(nameless)
    office.workspace.consents.withdraw(office.drafter, whose(first))
    mary, later = write(BOX, f"{HOURS}\n\nRegards,\nMary Finch"), write(f"Tom Hale-Webb <{BOX}>")
    assert whose(first) == whose(again) and len({whose(case) for case in (first, nameless, mary, later)}) == 4
    assert [stopped(case) for case in (nameless, mary, later)] == [True, False, True]
    assert [(each.address, each.why) for each in office.workspace.contacts.shared(office.drafter)] == [(BOX, "names")]


def test_marking_takes_cases_apart_with_their_rights_and_unmarking_joins_them(office, customers, write, whose, stopped):
    workspace, by = office.workspace, office.admin
    placed, cases = office.draft(HOURS, sender=BOX).id, [write(BOX) for _ in range(3)]
    old = whose(placed)
    office.replies.assign(by, placed, old)
    workspace.consents.record(by, old, "Replies", "Form 7")
    workspace.consents.withdraw(by, old, "Tom Hale phoned")
    workspace.holds.place(by, old, "Claim 7")
    assert office.workspace.contacts.mark_shared(office.drafter, BOX.upper()) == 3
    new = [whose(case) for case in cases]
    assert whose(placed) == old and len({old, *new}) == 4 and workspace.holds.held() == {old, *new}
    assert [(line.kind, line.evidence) for line in workspace.consents.lines(new[0])] == [("withdrawn", "")]
    later = write(BOX)
    assert all(map(stopped, cases)) and not stopped(later)
    assert [workspace.audit_log.records(case=case, step="assign")[0].details["customer"] for case in cases] == new
    assert workspace.audit_log.records(step="shared_address")[0].details == {
        "mark": workspace.register.mark(BOX),
        "shared": True,
    }
    with pytest.raises(InputError, match=later):
        customers.resolve(by, BOX)
    with pytest.raises(RefusedError, match="nobody's"):
        customers.add(by, "Tom", [BOX])
    with pytest.raises(RefusedError, match="needs the role"):
        office.workspace.contacts.mark_personal(office.drafter, BOX)

    office.workspace.contacts.mark_personal(by, BOX)
    assert len({whose(case) for case in (*cases, later, write(f"Anyone Else <{BOX}>"))}) == 1 and stopped(later)
    assert whose(placed) == old and workspace.audit_log.verify().ok


@pytest.mark.parametrize("role", [Role.AUDITOR, Role.BOOKKEEPER, Role.EDITOR])
def test_only_the_front_desk_sees_or_settles_contacts(office, customers, write, whose, role):
    case, contacts = write(TOM, MENTION), office.workspace.contacts
    office.workspace.users.add(office.admin, "other", PASSWORD, [role])
    by = office.workspace.users.authenticate("other", PASSWORD)
    calls = {"suggested": (), "shared": (), "mark_shared": (TOM,), "mark_personal": (TOM,), "readdress": (case, TOM)}
    calls |= dict.fromkeys(("confirm", "decline"), (whose(case), PHONE)) | {"filing": (case,)}
    assert {name for name in vars(type(contacts)) if name[0] != "_"} == set(calls)
    for name, arguments in calls.items():
        with pytest.raises(RefusedError, match="needs the role"):
            getattr(contacts, name)(by, *arguments)


def test_staff_may_give_a_teams_mailbox_to_one_customer(office, customers, write, whose):
    firm = customers.add(office.drafter, "Nova Ltd", ["info@nova.example"]).number
    assert whose(write("info@nova.example")) == firm


def test_a_forwarded_case_is_answered_at_the_confirmed_address(office, customers):
    by = office.drafter
    view = office.draft(f"{HOURS} Write to {TOM}", sender="jo@mail.example", subject="FW: hours")
    assert (view.sender.unlinked, {each.contact for each in view.sender.suggestions}) == (
        "forwarded",
        {TOM, "jo@mail.example"},
    )
    with pytest.raises(InputError, match="Confirm or add"):
        office.workspace.contacts.readdress(by, view.id, TOM)
    office.workspace.contacts.confirm(by, view.customer_id, TOM)
    assert office.replies.view(by, view.id).sender.reply_to == (TOM,)
    with pytest.raises(ConflictError, match="changed by someone else"):
        office.workspace.contacts.readdress(by, view.id, TOM, seen=ANN)
    office.workspace.contacts.readdress(by, view.id, TOM, seen="jo@mail.example")
    with pytest.raises(ConflictError):
        office.replies.approve(by, view.id, seen=view.content)
    assert f"To: {TOM}" in office.replies.approve(by, view.id).file.read_text()
    with pytest.raises(ConflictError):
        office.workspace.contacts.readdress(by, view.id, TOM)


def test_two_people_behind_one_address_are_no_repeat(office):
    def repeats(first, second):
        office.replies.receive(office.drafter, first)
        return office.replies.receive(office.drafter, second).repeat

    form = Message(text=HOURS, sender="Tom <forms@site.example>")
    assert repeats(form, form) and not repeats(form, form.but(sender="Mary <forms@site.example>"))
    assert not repeats(form.but(id="1"), form.but(id="1", text="Another export's first line"))
    assert repeats(form.but(id="<1@x>"), form.but(id="<1@x>", sender="forms@site.example"))


def test_a_customer_known_only_by_a_mark_is_found(office, customers, write, whose):
    subjects, db = office.workspace.register, office.workspace.store.db
    subject = subjects.identify([])
    with office.workspace.store.transaction():
        for contact in (TOM, ANN, "07700 900456"):
            db.execute("INSERT INTO contact_marks VALUES (?, ?)", [subjects.mark(contact), subject])
    assert whose(write(TOM)) == subject == subjects.find(PHONE) and subjects.contacts(subject) == [TOM]
    for contact in (TOM, ANN):
        customers.remove(office.drafter, subject, contact)
    assert subjects.owners(TOM) == subjects.owners(ANN) == []


@pytest.fixture
def mixed(office, customers, write, whose):
    """One record of two people, with a consent, a later withdrawal and a hold."""
    tom, hers = write(TOM), write(PHONE)
    subject = customers.merge(office.admin, whose(hers), whose(tom)).number
    customers.add(office.admin, "Mary Finch", to=subject)
    office.workspace.consents.record(office.admin, subject, "Replies", "Form 7")
    office.workspace.consents.withdraw(office.admin, subject)
    office.workspace.holds.place(office.admin, subject, "Claim 7")
    return subject, hers


def test_a_split_keeps_both_people_protected(office, customers, write, whose, mixed):
    (old, hers), workspace = mixed, office.workspace
    new = customers.split(office.approver, old, Split(cases=(hers,), names=("Mary Finch",)))
    assert (new.names, new.contacts, new.cases, new.withdrawn) == (("Mary Finch",), (PHONE,), 1, True)
    assert customers.get(office.admin, old).withdrawn and workspace.holds.held() == {old, new.number}
    assert [line.kind for line in workspace.consents.lines(new.number)] == ["withdrawn"]
    assert whose(write(PHONE)) == new.number
    assert workspace.audit_log.records(step="customer_split")[0].details == {"customer": old, "other": new.number}


def test_staff_may_say_whose_the_rights_are(office, customers, mixed):
    old, hers = mixed
    parts = Split(cases=(hers,), consents="new", withdrawal="new", holds="new")
    for by, wrong, error in (
        (office.drafter, Split(cases=(hers,)), RefusedError),
        (office.approver, parts, RefusedError),
        (office.admin, Split(), InputError),
        (office.admin, Split(contacts=(ANN,)), InputError),
        (office.admin, Split(cases=("R-1", hers), names=("Mary Finch",)), InputError),
    ):
        with pytest.raises(error):
            customers.split(by, old, wrong)
    new = customers.split(office.admin, old, parts)
    assert (
        new.withdrawn and office.workspace.holds.held() == {new.number} and office.workspace.consents.lines(old) == []
    )


def test_an_address_that_a_split_shows_to_be_two_peoples_stops_linking(office, customers, write, whose, stopped):
    first, second = write(BOX), write(BOX)
    customers.split(office.admin, whose(first), Split(cases=(second,)))
    assert len({whose(first), whose(second), whose(write(BOX))}) == 3
    office.workspace.consents.withdraw(office.admin, whose(second))
    assert stopped(write(BOX))


def test_a_record_that_has_changed_is_not_split(office, customers, write, whose):
    first, second = write(TOM), write(TOM)
    seen = customers.get(office.admin, whose(first))
    office.workspace.consents.withdraw(office.admin, seen.number)
    with pytest.raises(ConflictError):
        customers.split(office.admin, seen.number, Split(cases=(second,), withdrawal="new"), seen)
    assert whose(second) == seen.number
