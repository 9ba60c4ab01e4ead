import random
from contextlib import contextmanager

import pytest

from engine.customers.links import Links
from engine.privacy import link_upgrade
from engine.privacy.link_upgrade import PENDING

TOM, ANN, FORM, PHONE = "tom@mail.example", "ann@mail.example", "noreply@site.example", "+447700900456"


def link_as_released(links, number, reply):
    """The sender, then the text's only email address and only phone number."""
    contacts = [reply.message.sender]
    for kind in ("EMAIL", "PHONE"):
        found = {reply.message.text[span.start : span.end] for span in reply.redaction.spans if span.kind == kind}
        contacts += found if len(found) == 1 else ()
    links.attach(number, links.register.identify(contacts))


@pytest.fixture
def before_upgrade(office, monkeypatch):
    @contextmanager
    def earlier():
        with monkeypatch.context() as patch:
            patch.setattr(Links, "link", link_as_released)
            patch.setattr(Links, "suggest", lambda *_: None)
            yield
        office.workspace.store.set_setting(PENDING, True)
        link_upgrade.upgrade(office.workspace.links)

    return earlier


def test_wrong_links_become_suggestions(office, customers, before_upgrade, write, whose, stopped):
    by, workspace = office.admin, office.workspace
    with before_upgrade():
        tom, again = write(TOM, "Her number is 07700 900456."), write(TOM, f"Copy it to {ANN}")
        hers, more, pasted = write(PHONE), write("07700 900456"), write(text=f"Write to {TOM}")
        forms = [write(FORM), write(FORM)]
        assert len({whose(case) for case in (tom, again, hers, more, pasted)}) == 1
        workspace.consents.withdraw(by, old := whose(tom))
        workspace.holds.place(by, old, "Claim 7")
    assert (whose(tom), whose(again), whose(hers)) == (old, old, whose(more))
    assert len({whose(case) for case in (tom, hers, pasted, *forms)}) == 5
    assert customers.get(by, old).contacts == (TOM,)
    assert {each.contact for each in office.workspace.contacts.suggested(by, old)} == {ANN, "7700900456"}
    assert all(map(stopped, (tom, hers, pasted, write(ANN)))) and not stopped(write(FORM))
    assert {whose(hers), whose(pasted)} <= workspace.holds.held()
    (moved,) = workspace.audit_log.records(case=hers, step="assign")
    assert (moved.actor, moved.details["customer"]) == ("system", whose(hers))

    (notice,) = customers.notices(by)
    assert notice.once and notice.values["cases"] == 4 and not list(customers.notices(office.drafter))
    length = workspace.log_reader.length()
    link_upgrade.upgrade(customers.links)
    assert workspace.log_reader.length() == length and workspace.audit_log.verify().ok


def test_what_staff_did_by_hand_stays(office, customers, before_upgrade, write, whose):
    by = office.admin
    with before_upgrade():
        ann = customers.add(by, "Ann Lee", [ANN, PHONE]).number
        own = [write(ANN, "Call 07700 900456."), write(PHONE), write("ann.lee@work.example"), write()]
        for case in own[2:]:
            customers.merge(by, whose(case), ann)
        own.append(office.draft("Hello", sender=TOM).id)
        office.replies.assign(by, own[-1], ann)
        stranger = write(ANN, "Ask bob@mail.example."), write("bob@mail.example")
        moved_house = write("old@mail.example"), write("old@mail.example")
        customers.add(by, "", ["new@mail.example"], to=(eve := whose(moved_house[0])))
        customers.remove(by, eve, "old@mail.example")
    assert {whose(case) for case in (*own, stranger[0])} == {ann} != {whose(stranger[1])}
    assert set(customers.get(by, ann).contacts) == {ANN, PHONE, "7700900456", "ann.lee@work.example"}
    assert {*map(whose, moved_house)} == {eve} and customers.get(by, eve).contacts == ("new@mail.example",)


def test_a_link_through_a_case_that_was_swept_away_is_undone(office, customers, before_upgrade, write, whose):
    with before_upgrade():
        write(TOM, "Her number is 07700 900456."), write(TOM, f"Copy it to {ANN}")
        old = whose(hers := write(PHONE))
        office.workspace.erasure.destroy(office.admin, "retention", [1, 2], [])
    assert whose(hers) != old == customers.resolve(office.admin, TOM)
    assert ANN in [each.contact for each in office.workspace.contacts.suggested(office.admin, old)]


@pytest.mark.parametrize("seed", range(6))
def test_no_record_is_left_with_two_people_or_without_its_protection(
    office, before_upgrade, write, whose, stopped, seed
):
    draw, workspace = random.Random(seed), office.workspace
    people, writers, direct = [f"{name}@mail.example" for name in ("ann", "bob", "eve", "kim", "tom")], {}, {}
    with before_upgrade():
        for _ in range(16):
            person, way = draw.choice(people), draw.choice(["own", "own", "own", "form", "paste", "forward"])
            sender = {"own": person, "form": FORM, "paste": "", "forward": draw.choice(people)}[way]
            text = draw.choice(["Hello.", f"Please write to {draw.choice(people)} about it."])
            writers[case := write(sender, text, subject="Fwd: hello" * (way == "forward"))] = person
            direct |= {case: person} if way == "own" else {}
        workspace.consents.withdraw(office.admin, withdrawn := whose(draw.choice(list(writers))))
        workspace.holds.place(office.admin, held := whose(draw.choice(list(writers))), "Claim 7")
        was, contacts = {case: whose(case) for case in writers}, set(workspace.register.contacts(withdrawn))
    assert len({(whose(case), person) for case, person in writers.items()}) == len(set(map(whose, writers)))
    assert all(whose(case) == workspace.register.find(person) for case, person in direct.items())
    assert all(stopped(case) for case in was if was[case] == withdrawn)
    assert all(stopped(write(contact)) for contact in contacts - {FORM})
    assert all(whose(case) in workspace.holds.held() for case in was if was[case] == held)
