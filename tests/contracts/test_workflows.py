"""What holds for every workflow, whoever adds it. A new one gets a story here, and these tests do the rest."""

import json
import re
import runpy
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from audit.bundle import verify_bundle
from desktop.cli import main  # noqa: F401 - its commands register their views
from desktop.cli.decisions import render_case
from desktop.window.screens.audit.timeline import HOMES
from desktop.wording.explanations import explanation_sections, sections
from engine.admin.restore.service import Login, restore
from engine.api import cases as api
from engine.base.errors import ConflictError, InputError, RefusedError, StorageError
from engine.base.person import Role
from engine.base.values import Value, now
from engine.books.review.module import ReviewModule
from engine.core import tombstones
from engine.core.workflow.cases import Cases
from engine.core.workflow.definition import Outcome, Workflow
from engine.core.workflow.personal_data import CustomerData, Erasable, Held, HeldCase, Searchable
from engine.formats.message import Message
from engine.workspace import WORKFLOWS
from tests import ROOT
from tests.support.bookkeeping import invoice, movement, pay, receive
from tests.support.bundles import export_bundle
from tests.support.office import PASSWORD, scripted_runtime
from tests.support.workspaces import unlock_workspace

NAME = "Quorrel"  # of the customer or payer in every story
BOOKS = "bookkeeper approver auditor admin"
FOLLOWERS = {"R": "drafter trainee approver clinician auditor admin", **dict.fromkeys("PBDC", BOOKS)}
DEFINES = re.compile(r"(?<!class )\bWorkflow(\[\w+\])?\(")

each_workflow = pytest.mark.parametrize("kind", WORKFLOWS, ids=lambda each: each.workflow.name)


def a_reply(office):
    return office.draft("What are your opening hours?", sender=f"Anna {NAME} <anna@example.org>").id


def a_payment(office):
    office.workspace.invoices.add(office.drafter, [invoice("1", party=NAME)])
    (case,) = receive(office, movement(10_000, counterparty=NAME, reference="Invoice 1"))
    office.workspace.payments.match(office.drafter)
    return case


def a_batch(office):
    office.workspace.invoices.add(office.drafter, [invoice("1", party=NAME)])
    pay(office, 100, {"1": 100})
    return office.workspace.batches.prepare(office.drafter).id


def a_review(office):
    office.workspace.invoices.add(office.drafter, [invoice("1", party=NAME)])
    return office.workspace.reviews.run(office.drafter).id


def a_close(office):
    office.workspace.invoices.add(office.drafter, [invoice("1", party=NAME)])
    return office.workspace.closes.start(office.drafter, "2026-03").id


# A real case up to its decision; who decides; and what a person does after a kill, where the opening is not enough.
STORIES = {
    "reply": (a_reply, "approver", lambda office: office.replies.resume(office.drafter)),
    "payment": (a_payment, "drafter", lambda office: office.workspace.payments.match(office.drafter)),
    "batch": (a_batch, "approver", None),
    "review": (a_review, None, lambda office: office.workspace.reviews.run(office.drafter)),
    "close": (a_close, "approver", None),
}


class Story:
    def __init__(self, office, kind):
        self.office, self.workspace, self.workflow = office, office.workspace, kind.workflow
        self.member = office.workspace.workflows.find(kind.workflow.prefix)
        self._begin, self._signer, self.take_up = STORIES[kind.workflow.name]

    def begin(self):
        return self._begin(self.office)

    def sign(self, case, workspace=None, seen=None):
        if self._signer:
            api.approve.function(workspace or self.workspace, getattr(self.office, self._signer), case, seen=seen)
        return case

    def reopened(self):
        return closing(unlock_workspace(self.workspace.home, "admin", PASSWORD, scripted_runtime()))


@pytest.fixture
def story(kind, make_office):
    return Story(make_office("bank-en" if kind.workflow.name == "reply" else None), kind)


class Killed(BaseException):
    pass


def unlisted(folder):
    sources = [path for path in folder.rglob("*.py") if DEFINES.search(path.read_text("utf-8"))]
    defined = {each.name for path in sources for each in runpy.run_path(path).values() if isinstance(each, Workflow)}
    return defined - {each.workflow.name for each in WORKFLOWS}, len(defined)


def test_every_workflow_is_listed_once():
    assert unlisted(ROOT / "engine") == (set(), len({each.workflow.prefix for each in WORKFLOWS}))


def test_a_workflow_outside_the_list_is_noticed(tmp_path):
    table = "'call', 'X', dict, {}, {}, None, None, str, None, None"
    (tmp_path / "calls.py").write_text(f"from {Workflow.__module__} import Workflow\nCALLS = Workflow({table})")
    assert unlisted(tmp_path) == ({"call"}, 1)


@each_workflow
def test_a_case_killed_between_two_steps_is_taken_up(story, monkeypatch):
    update, steps = Cases._update, story.workflow.steps

    def dying(cases, case, *rest):
        if cases.workflow is story.workflow and case.state in steps:
            raise Killed
        return update(cases, case, *rest)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Cases, "_update", dying)
        story.sign(story.begin())
    assert story.member.cases.count(steps) == 1
    with story.reopened() as workspace:
        if story.take_up:
            story.take_up(replace(story.office, workspace=workspace))
        assert story.member.cases.count(steps) == 0 and workspace.audit_log.verify().ok


def crossed(call, value):
    return call.load("return", json.loads(json.dumps(call.dump("return", value))))


@each_workflow
def test_a_case_is_shown_and_explained_and_its_texts_only_on_the_record(story):
    workspace, admin, case = story.workspace, story.office.admin, story.begin()
    if story.member.decider:
        with pytest.raises(ConflictError):
            story.sign(case, seen="0" * 64)
    story.sign(case)
    plain, revealed = (crossed(api.explain, api.explain.function(workspace, admin, case, p)) for p in (None, "audit"))
    assert len(sections(plain)) > 1 and NAME not in repr(plain) and plain.texts is None
    assert revealed.texts == story.member.texts(story.member.cases.get(case))
    assert [record.case for record in workspace.audit_log.records(step="reveal")] == [case]
    assert workspace.explanations.replay(admin, case).result == ("identical" if plain.replayable else "unavailable")
    if story.member.decider:
        assert render_case(crossed(api.view, api.view.function(workspace, admin, case)), True)[0]["case"] == case
    else:
        with pytest.raises(InputError, match="no such case"):
            api.view.function(workspace, admin, case)


def test_only_its_followers_may_ask_about_a_case_and_an_admin_reads_no_text(make_office):
    workspace = make_office(None).workspace
    for role in Role:
        workspace.users.add(workspace.user, f"only-{role}", PASSWORD, [role])
    people = {role: workspace.users.authenticate(f"only-{role}", PASSWORD) for role in Role}

    def allowed(call, *arguments, **options):
        ended = {}
        for role, person in people.items():
            try:
                call(person, *arguments, **options)
            except (InputError, RefusedError) as error:
                ended[role] = type(error)
        return {role for role in Role if ended.get(role) is not RefusedError}

    for prefix in (each.workflow.prefix for each in WORKFLOWS):
        case, roles, explanations = f"{prefix}-1", set(FOLLOWERS[prefix].split()), workspace.explanations
        assert allowed(workspace.log_reader.records, case=case) == roles
        assert allowed(explanations.explain, case) == allowed(explanations.replay, case) == roles
        assert allowed(explanations.reveal, case, "audit") == roles - {"admin"}
    assert allowed(workspace.log_reader.records) == {"auditor", "admin"}


def test_the_desktop_has_words_and_a_place_for_every_workflow():
    sections(api.Explanation("X-1", "", None, (), None, None, False, False))
    for words, places in ((render_case, [1]), (explanation_sections, [2, 3])):
        kinds = {kind for place in places for kind in api.OneOf(place).kinds().values()} - {type(None)}
        assert kinds and kinds <= words.registry.keys()
    assert HOMES.keys() == {each.workflow.prefix for each in WORKFLOWS}


@each_workflow
def test_a_bundle_discloses_every_text_that_the_log_has_a_hash_of(story, tmp_path):
    case = story.sign(story.begin())
    hashed = any(record.texts for record in story.workspace.audit_log.records(case=case))
    assert hashed == bool(story.member.disclosed)
    scope = {"disclose": ("case", case), "reason": "Inspection"} if hashed else {}
    bundle = export_bundle(story.workspace, story.office.admin, tmp_path / "bundle", case=case, **scope).path
    assert verify_bundle(bundle).ok and case in (bundle / "data/log.jsonl").read_text("utf-8")
    files = list(bundle.rglob(f"{case}.json"))
    texts = [each for file in files for each in json.loads(file.read_bytes())["texts"]]
    assert len(files) == hashed and [each["label"] for each in texts if each["text"] is None] == []


def check_rights(office, member, case, monkeypatch):
    """A customer's case is in their report, falls due, and goes with them. Any other case stays."""
    workspace, admin, owner = office.workspace, office.admin, member.cases.get(case).customer_id
    customer = owner or workspace.customers.add(admin, f"Anna {NAME}").number
    theirs = [case] if owner else []
    assert bool(owner) == bool(member.customer_data), "a workflow that links cases to customers says what it holds"
    assert [each.id for each in workspace.access.dossier(admin, customer).cases] == theirs
    with monkeypatch.context() as patch:
        patch.setattr("engine.privacy.retention.now", lambda: now() + timedelta(days=40_000))
        assert list(workspace.retention.due(admin).cases) == theirs
    erased = workspace.erasure.erase(admin, customer)
    assert (list(erased.cases), member.cases.is_erased(case)) == (theirs, bool(owner))
    assert ("letters" in erased.categories) == bool(owner)
    assert not owner or NAME not in "".join(map(str, workspace.store.db.execute("SELECT * FROM cases")))
    assert workspace.explanations.explain(admin, case).erased == bool(owner)


@each_workflow
def test_a_customers_case_is_reported_and_erased(story, monkeypatch):
    check_rights(story.office, story.member, story.sign(story.begin()), monkeypatch)


class Note(Value):
    party: str


class CallData(CustomerData):
    ended = ("done",)

    def __init__(self, cases):
        self.cases, self.stopped = cases, []

    def held(self, case):
        said = Message(text=case.data.party)
        return Held(HeldCase(id=case.id, state=case.state, received=case.created_at, basis=None, message=said))

    def searchable(self):
        return [Searchable(number, owner, "", texts) for number, owner, texts in self.cases.extract(["$.party"])]

    def erasable(self, numbers):
        return [Erasable(number, ["letters"]) for number, *_ in self.cases.extract(["$.party"], numbers)]

    def forget(self, numbers):
        pass

    def stop(self, by, customer_id):
        self.stopped.append(customer_id)


@pytest.mark.parametrize("skips", [False, True])
def test_joining_the_list_covers_a_new_workflow_and_skipping_erasure_fails(make_office, monkeypatch, skips):
    class CallModule(ReviewModule):
        workflow = replace(
            ReviewModule.workflow, name="call", prefix="X", data=Note, title=str, fingerprints=lambda _: {}
        )

    office = make_office(None)
    workspace, member = office.workspace, CallModule(office.workspace.core)
    CallModule.customer_data = None if skips else CallData(member.cases)
    workspace.workflows.members += (member,)
    case = member.cases.open(office.admin, "call", Outcome("done", Note(party=NAME), "done"))
    workspace.links.attach(case.number, customer := workspace.register.identify(["anna@example.org"]))
    if skips:
        with pytest.raises(AssertionError, match="says what it holds"):
            check_rights(office, member, case.id, monkeypatch)
        return
    assert [match.cases for match in workspace.customers.find(office.admin, NAME)] == [(case.id,)]
    workspace.consents.withdraw(office.admin, customer, "By letter")
    assert member.customer_data.stopped == [customer]
    check_rights(office, member, case.id, monkeypatch)


@each_workflow
def test_what_was_signed_after_a_backup_is_not_done_twice_after_its_restore(story, tmp_path):
    workspace, admin, member = story.workspace, story.office.admin, story.member
    workspace.backups.configure(admin, folder=tmp_path / "backups")
    before, backup = member.cases.get(story.begin()), workspace.backups.make(admin).path
    known = tombstones.last(workspace.store)
    story.sign(before.id)
    assert {stone.kind for stone in tombstones.stored(workspace.store, known)} == set(member.tombstones)
    workspace.close()
    restore(backup, workspace.home, Login("admin", PASSWORD))
    with story.reopened() as restored:
        if member.tombstones:
            with pytest.raises(ConflictError):
                story.sign(before.id, restored)
        else:
            assert restored.workflows.case(before.id) == before


def test_a_tombstone_of_an_unknown_workflow_stops_a_restore(make_office, tmp_path):
    office = make_office(None)
    workspace = office.workspace
    workspace.backups.configure(office.admin, folder=tmp_path / "backups")
    case, backup = workspace.workflows.case(a_review(office)), workspace.backups.make(office.admin).path
    with workspace.store.transaction():
        tombstones.signed(workspace.store, "called", case.number, ["mark"])
    workspace.close()
    with pytest.raises(StorageError, match="newer version"):
        restore(backup, workspace.home, Login("admin", PASSWORD))
