"""An office's life at random: whatever comes in whatever order, nobody gets another's message or loses a right."""

import os
import random
import shutil
from datetime import timedelta

import pytest

from engine.admin.restore.service import Login, restore
from engine.base.errors import RefusedError, SignInError
from engine.base.values import today
from engine.formats.message import Message
from engine.privacy.splitting import Split
from tests.support.office import PASSWORD, scripted_runtime
from tests.support.workspaces import unlock_workspace

PEOPLE = {
    "Kim Lee": ("kim@example.org", "+44 7700 900401"),
    "Tom Hale": ("tom@example.org", "+44 7700 900402"),
    "Анна Петрова": ("anna@example.org", "+7 916 000-11-03"),
}
SHARED = ("noreply@forms.example.net", "")
SEEDS, STEPS = int(os.environ.get("COUNTERSIGN_TEST_SEEDS", "6")), 45


class Life:
    """Plays the staff, who know who is who, and remembers what each person may expect."""

    def __init__(self, office, clock, folder, seed):
        self.workspace, self.clock, self.random = office.workspace, clock, random.Random(seed)
        self.workspace.backups.configure(self.by, folder=folder)
        self.writers, self.erased = {}, []  # by a message's subject line; messages
        self.withdrawn, self.held = set(), set()  # addresses
        self.staff, self.leavers, self.out_by = {"drafter": [PASSWORD], "approver": [PASSWORD]}, set(), timedelta()

    @property
    def by(self):
        return self.workspace.user

    def known(self):
        """Somebody on record: their name, address and number."""
        found = [(name, own[0], self.workspace.register.find(own[0])) for name, own in PEOPLE.items()]
        return self.random.choice([each for each in found if each[2]] or [None])

    def cases_of(self, subject):
        return self.workspace.replies.cases.about(subject)

    def write(self, name=None, sender=None):
        name = name or self.random.choice(list(PEOPLE))
        mentioned = self.random.choice([each for other, own in PEOPLE.items() if other != name for each in own])
        if sender is None:
            sender = self.random.choice([*PEOPLE[name], PEOPLE[name][0], *SHARED])
        self.writers[title := f"Question {len(self.writers)}"] = name
        message = Message(text=f"When are you open? Ask {mentioned} too. {title}.", subject=title, sender=sender)
        view = self.workspace.replies.run(self.by, self.workspace.replies.receive(self.by, message).case)
        assert sender not in self.withdrawn or view.state == "denied"
        return view

    def link(self):
        """Staff join the records that are truly one person's."""
        if who := self.known():
            for subject in self.subjects():
                if subject != who[2] and self.writers_of(subject) == {who[0]}:
                    self.workspace.customers.merge(self.by, subject, who[2])

    def mistake(self):
        """Two people are merged, and that is backed up before somebody notices."""
        one, other = self.known(), self.known()
        if one != other and self.cases_of(other[2]):
            record = self.workspace.customers.get(self.by, other[2])
            parts = Split(cases=tuple(case.id for case in self.cases_of(other[2])), contacts=record.contacts)
            if record.contacts and self.workspace.customers.get(self.by, one[2]).contacts:
                self.workspace.customers.merge(self.by, other[2], one[2])
                self.back_up()
                self.workspace.customers.split(self.by, one[2], parts)

    def withdraw(self):
        if who := self.known():
            self.workspace.consents.withdraw(self.by, who[2])
            self.withdrawn.add(who[1])

    def consent(self):
        if (who := self.known()) and not self.doubt():
            try:
                self.workspace.consents.record(self.by, who[2], "replies", "form 7")
            except RefusedError:  # somebody had confirmed a later day
                return
            self.withdrawn.discard(who[1])

    def hold(self):
        if who := self.known():
            self.workspace.holds.place(self.by, who[2], "claim 7")
            self.held.add(who[1])

    def release(self):
        if who := self.known():
            for hold in self.workspace.holds.listing(self.by, who[2]):
                self.workspace.holds.release(self.by, hold.id)
            self.held.discard(who[1])

    def erase(self):
        if (who := self.known()) and not self.workspace.holds.listing(self.by, who[2]):
            self.erased += [case.data.message for case in self.cases_of(who[2])]
            assert self.workspace.erasure.erase(self.by, who[2]).finished
            self.withdrawn.discard(who[1])

    def change_staff(self):
        if staying := sorted(self.staff.keys() - self.leavers):
            name, users = self.random.choice(staying), self.workspace.users
            if self.random.random() < 0.4:
                users.disable(self.by, name)
                self.leavers.add(name)
            else:
                old, new = self.staff[name][-1], f"password {len(self.staff[name])} of {name}"
                users.change_password(users.authenticate(name, old), old, new)
                self.staff[name].append(new)

    def back_up(self):
        self.workspace.backups.make(self.by)

    def go_back(self):
        if backups := self.backups():
            chosen, home = self.random.choice(backups), self.workspace.home
            self.workspace.close()
            if not chosen.is_relative_to(home) and self.random.random() < 0.4:
                shutil.rmtree(home)
            restore(chosen, home, Login("admin", PASSWORD))
            self.workspace = unlock_workspace(home, "admin", PASSWORD, scripted_runtime())
            self.check_staff()

    def jump(self):
        """The clock goes wrong, or is put right."""
        step = -self.out_by or timedelta(days=self.random.choice([-4000, -2, 40, 4000]))
        backups, cases = self.backups(), self.titles()
        self.clock.move(seconds=step.total_seconds())
        self.out_by += step
        self.workspace.keep_house()
        try:
            self.workspace.retention.sweep(self.by)
        except RefusedError:
            assert self.doubt()
        assert set(backups) <= set(self.backups()) and cases == self.titles()

    def next_day(self):
        self.clock.move(days=1)
        if not self.out_by:
            self.workspace.calendar.confirm(self.by, today())
        self.workspace.keep_house()

    def doubt(self):
        return self.workspace.calendar.doubt(self.by)

    def backups(self):
        return [each.path for each in self.workspace.backups.status(self.by).backups]

    def subjects(self):
        return [subject for (subject,) in self.workspace.store.db.execute("SELECT id FROM subjects").fetchall()]

    def titles(self):
        return {title for (title,) in self.workspace.store.db.execute("SELECT title FROM cases")}

    def writers_of(self, subject):
        report = self.workspace.access.dossier(self.by, subject, elsewhere=False)
        return {self.writers[case.message.subject] for case in report.cases}

    def check(self):
        workspace = self.workspace
        for subject in self.subjects():
            contacts = workspace.register.contacts(subject)
            owners = {name for name, own in PEOPLE.items() if own[0] in contacts}
            assert len(owners | self.writers_of(subject)) <= 1
        for address in self.withdrawn:
            assert workspace.consents.obstacle(workspace.register.find(address), "", today()) == "consent_withdrawn"
        assert {workspace.register.find(address) for address in self.held} <= workspace.holds.held()
        assert not {message.subject for message in self.erased} & self.titles()
        assert all(workspace.replies.receive(self.by, message).erased for message in self.erased)

    def check_staff(self):
        for name, passwords in self.staff.items():
            for password in passwords[-3:]:
                if password == passwords[-1] and name not in self.leavers:
                    self.workspace.users.authenticate(name, password)
                else:
                    with pytest.raises((SignInError, RefusedError)):
                        self.workspace.users.authenticate(name, password)


ACTS = {"write": 8, "link": 2, "mistake": 2, "withdraw": 2, "consent": 1, "hold": 1, "release": 1, "erase": 2}
ACTS |= {"change_staff": 1, "back_up": 3, "go_back": 4, "jump": 2, "next_day": 1}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_no_report_holds_anothers_message_and_no_right_is_undone(make_office, clock, tmp_path, seed):
    life = Life(make_office(None), clock, tmp_path / "backups", seed)
    try:
        for act in life.random.choices(list(ACTS), list(ACTS.values()), k=STEPS):
            print(act, end=" ")
            getattr(life, act)()
            life.check()
        assert life.workspace.audit_log.verify().ok
    finally:
        life.workspace.close()
