"""Replies that lie in the outbox, waiting to be collected. Nothing here changes a case."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from engine.base import RELEASERS, STAFF, ConflictError, Person, RefusedError, StorageError, now, today
from engine.core import Core, Service, needs
from engine.core.notices import Notice
from engine.core.workflow import Case, Row
from engine.core.workflow.runner import SYSTEM
from engine.replies import steps
from engine.replies.context import Context
from engine.replies.data import Reply
from engine.replies.outbox import file as outbox
from engine.replies.outbox.stays import KEEP_DAYS, PRESENT, UNCOLLECTED, FileState, ReplyFile, Stay, Stays, Way
from engine.replies.outbox.tidying import LAST_REMOVAL, Tidying, files_in, leaving
from engine.replies.workflow import released
from engine.store.connection import database_errors
from engine.store.files import disk_errors, write_atomically

NAMED = 10  # cases in one notice


class Outbox(Service):
    def __init__(self, core: Core, context: Context) -> None:
        super().__init__(core)
        self._context, self._cases = context, context.cases
        self._folder, self._stays = self.settings.outbox, Stays(context.cases, self.settings.outbox)

    def tidy(self) -> None:
        """What a wrong clock makes it remove too early is named to staff, and can be written again."""
        with suppress(StorageError), database_errors():
            self._stop_withdrawn()
        Tidying(self._cases, self._stays, self._folder).run()

    @needs(*STAFF)
    def uncollected(self, by: Person) -> list[ReplyFile]:
        """Those that were removed, then those that still wait; in each, the newest case first."""
        waiting = filter(None, map(self._stays.find, files_in(self._folder)))
        stays = [*self._stays.removed_uncollected(untracked=False), *sorted(waiting, key=lambda s: -s.case_number)]
        return [file for file in dict.fromkeys(map(self._stays.describe, stays)) if file.state in UNCOLLECTED]

    @needs(*STAFF)
    def neglected(self, by: Person) -> list[tuple[Row, FileState]]:
        """The cases that the notices speak of."""
        files = [file for file in self.uncollected(by) if file.state != "waiting"]
        states = {file.case: file.state for file in reversed(files)}
        numbers = dict.fromkeys(int(file.case.partition("-")[2]) for file in files)
        return [(row, states[row.id]) for row in self._cases.numbered(list(numbers))]

    def notices(self, by: Person) -> Iterator[Notice]:
        try:
            self.users.require(by, *RELEASERS)
        except RefusedError:
            return
        files, last = self.uncollected(by), self.store.setting(LAST_REMOVAL, {})
        if missed := [file.case for file in files if file.state == "missed"]:
            yield Notice(
                "Nobody collected these replies in {days} days, so they were removed from the outbox: {cases}. "
                "Their customers may have had no answer. Write each to the outbox again, or mark it as sent.",
                once=f"outbox_missed:{last.get('uncollected')}",
                days=KEEP_DAYS,
                cases=_named(missed),
            )
        if overdue := [file for file in files if file.state == "overdue"]:
            yield Notice(
                "Replies lie uncollected in the outbox: {cases}. Send them, or mark them as sent. "
                "The first will be removed on {day}.",
                cases=_named([file.case for file in overdue]),
                day=min(file.leaves for file in overdue if file.leaves),
            )
        if "untracked" in last and (old := self._stays.removed_uncollected(untracked=True, limit=NAMED + 1)):
            yield Notice(
                "Replies from before the update were removed from the outbox: {cases}. "
                "It is not known whether they were sent. Each can be written again from its case.",
                once=f"outbox_untracked:{last['untracked']}",
                cases=_named([stay.case for stay in old]),
            )

    @needs(*STAFF)
    def collect(self, by: Person, case_id: str, way: Way, *, holding: bool = False) -> ReplyFile:
        """A trainee may open or copy what a colleague released, but does not vouch that it was sent."""
        with self.store.transaction():
            self.users.require(by, *(RELEASERS if way == "said" else STAFF))
            if not (stay := self._left_by_restore(case_id, holding)):
                case = self._cases.get(case_id)
                file = self._stays.file_of(case, _chosen(case, holding))
                if file.state not in PRESENT | UNCOLLECTED or not (stay := self._stays.find(file.path.name)):
                    return file
            present = (self._folder / stay.file).is_file()
            stay = replace(stay.anew(now()), collected=way, collector=by.name, removed=not present)
            self._stays.save(stay)
            if not present:
                self.audit_log.sign(by, "outbox_clear", "went", case=stay.case, cause=way, holding=stay.holding)
        self.tidy()
        return self._stays.describe(self._stays.find(stay.file) or stay)

    @needs(*RELEASERS)
    def write_again(self, by: Person, case_id: str, *, holding: bool = False) -> ReplyFile:
        """The intent is recorded first, so that a kill leaves no file that the log does not know of.

        The file is written under the write lock, so an erasure or a withdrawal either stops it or comes after it.
        """
        with self.store.transaction():
            self._record_writing(by, case_id, holding, "intended")
        with self.store.transaction(), disk_errors():
            case, reply = self._record_writing(by, case_id, holding, "done")
            path = self._folder / outbox.file_name(case.id, reply)
            self._stays.begin(path.name, case.number, now())
            self._folder.mkdir(mode=0o700, exist_ok=True)
            leaving(path).unlink(missing_ok=True)
            write_atomically(path, outbox.render(reply))
            return self._stays.file_of(case, reply)

    def _stop_withdrawn(self) -> None:
        if not self.store.db.execute("SELECT 1 FROM consents WHERE kind = 'withdrawn' LIMIT 1").fetchone():
            return
        waiting = filter(None, map(self._stays.find, files_in(self._folder)))
        for stay in [*waiting, *self._stays.removed_uncollected(untracked=False)]:
            for case in [] if stay.collected else self._cases.many([stay.case]):
                signed = replace(case, data=outbox.as_signed(case.data, holding=stay.holding))
                if steps.obstacle_to_sending(self._context, signed) == "consent_withdrawn":
                    with self.store.transaction():
                        if self._stays.find(stay.file) == stay:
                            self._stays.save(replace(stay, collected="withdrawn", collector=SYSTEM))

    @needs(*RELEASERS)
    def _record_writing(self, by: Person, case_id: str, holding: bool, verdict: str) -> tuple[Case[Reply], Reply]:
        context, case = self._context, self._cases.get(case_id)
        reply = _chosen(case, holding)
        signature = steps.signature_of(case, reply)
        if steps.obstacle_to_sending(context, replace(case, data=reply)):
            raise RefusedError("The register holds no consent of this customer in force, so the reply stays here.")
        context.expect_sure_date(replace(case, data=reply))
        entries = [] if reply.is_interim else context.entries(reply)
        if entries and (not all(entry.valid_on(today()) for entry in entries) or context.quotes_rolled_back(reply)):
            raise RefusedError("The answer that this reply quotes is no longer in force. Write a new message instead.")
        if self._stays.file_of(case, reply).state in PRESENT:
            raise ConflictError("The reply of case {case} is still in the outbox. Send it from there.", case=case.id)
        texts, details = {"content": signature.content}, {"holding": reply.is_interim}
        self.audit_log.record(by.name, "outbox_write", verdict, case=case.id, texts=texts, details=details, signer=by)
        return case, reply

    def _left_by_restore(self, case_id: str, holding: bool) -> Stay | None:
        """An uncollected reply that its case no longer knows of, or whose case is gone."""
        stem = f"{case_id.strip().upper()}{'-holding' if holding else ''}"
        stays = filter(None, (self._stays.find(f"{stem}.{kind}") for kind in ("eml", "txt")))
        left = (each for each in stays if not each.handed_over and self._stays.describe(each).state in UNCOLLECTED)
        return next(left, None)


def _chosen(case: Case[Reply], holding: bool) -> Reply:
    """The answer; or the holding reply, if that is asked for or is all that went."""
    if not (replies := [reply for reply in released(case) if reply.is_interim or not holding]):
        raise ConflictError("Case {case} has no such released reply. Open it to see where it stands.", case=case.id)
    return replies[-1]


def _named(cases: Sequence[str]) -> str:
    cases = list(dict.fromkeys(cases))
    return ", ".join(cases[:NAMED]) + (", …" if cases[NAMED:] else "")
