"""What an admin does with a change, or an editor with one of the knowledge base.

Every step commits together with its signed record.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from difflib import unified_diff
from pathlib import Path
from threading import Event
from typing import Any, Literal

from engine.base import ConflictError, InputError, Person, RefusedError, Role, Value, now
from engine.core import Service, needs
from engine.core.audit_log import keyed_hash
from engine.core.settings import is_gated
from engine.core.versions import EDITORS, Versions, publishers
from engine.formats.text import MEGABYTE, decode, read_bytes
from engine.knowledge.bases import Knowledge
from engine.policy.change import OPEN, Change, Kind, State, key_of, open_change, rolling, save, select
from engine.policy.rules import Policies, checked_version
from engine.quality.evaluation.results import Comparison, Grade, compare
from engine.quality.evaluation.service import READERS, Evaluation, Progress
from engine.replies import queries, rollout
from engine.replies.data import Pins
from engine.replies.workflow import REPLIES
from kb.content.base import KnowledgeBase
from models.catalogue import find

SETTINGS = {"kb": "active_kb", "policy": "active_policy", "model": "model"}
PUBLISHED = {"kb": "kb_publish", "policy": "policy_publish", "model": "model_use"}


class Trial(Value):
    at: datetime
    golden: str
    live: Pins
    before: dict[Grade, int]
    after: dict[Grade, int]
    comparison: Comparison


@dataclass(frozen=True)
class Difference:
    name: str  # a page of the knowledge base, or the kind of change
    how: Literal["added", "removed", "changed"]
    lines: tuple[str, ...]  # each starts with +, - or a space


def differences(before: Mapping[str, str], after: Mapping[str, str]) -> list[Difference]:
    return [
        Difference(
            name,
            "added" if name not in before else "removed" if name not in after else "changed",
            changed_lines(before.get(name, ""), after.get(name, "")),
        )
        for name in sorted({*before, *after})
        if before.get(name) != after.get(name)
    ]


def changed_lines(before: str, after: str) -> tuple[str, ...]:
    lines = list(unified_diff(before.splitlines(), after.splitlines(), n=1, lineterm=""))[3:]
    return tuple("  …" if line.startswith("@@") else f"{line[0]} {line[1:]}" for line in lines if line[1:].strip())


@dataclass(frozen=True)
class ChangeView:
    change: Change
    differences: list[Difference]
    trial: Trial | None
    void: bool  # the golden set or a live version is no longer what the trial ran with
    unaccepted: tuple[str, ...]
    old: rollout.Side
    new: rollout.Side
    behind: str | None  # the other change that is live for a share of cases, and must end first
    reversible: bool
    stranded: tuple[str, ...]  # unsent cases that still hold a version that was rolled back
    mine: bool  # this person may take it further

    @property
    def to_try(self) -> bool:
        return self.change.open and (self.void or not self.trial)

    @property
    def stage(self) -> int | None:
        """The share of cases that it may take now."""
        return None if self.to_try or self.unaccepted or self.behind else self.change.next_stage


class Changes(Service):
    evaluation: Evaluation
    knowledge: Knowledge
    policies: Policies
    pins: Callable[[], Pins]

    def propose(self, by: Person, kind: Kind, new: KnowledgeBase | str) -> Change:
        """`new` is a knowledge base, a policy's text or a model's name. It is live at once only with no golden set.

        The version that is already live changes nothing, and comes back with the number 0.
        """
        self.users.require(by, *publishers(kind))
        if isinstance(new, KnowledgeBase) != (kind == "kb"):
            raise TypeError(f"this is no {kind}")
        if isinstance(new, KnowledgeBase):
            version = new.sha256
        else:
            version = checked_version(new) if kind == "policy" else find(new, "draft").name
        with self.store.transaction() as db:
            self.users.require(by, *publishers(kind))
            live, gated = self._live(kind), is_gated(self.store)
            if gated and (same := self._make_way(by, kind, version)):
                return same
            self._store_version(by, kind, new, version, publish=not gated)
            (number,) = db.execute("SELECT coalesce(max(number), 0) + 1 FROM changes").fetchone()
            fields = {"number": number, "kind": kind, "version": version, "previous": live, "by": by.name, "at": now()}
            change = Change.model_validate(fields | {"state": State.PROPOSED})
            if version == live:
                return change.but(number=0, state=State.COMPLETE, percent=100)
            if gated:
                return self._commit(by, change, "change_propose")
            return save(self.store, change.but(state=State.COMPLETE, percent=100))

    @needs(Role.ADMIN)
    def propose_policy(self, by: Person, file: Path) -> Change:
        return self.propose(by, "policy", decode(read_bytes(file, MEGABYTE), file.name))

    @needs(*READERS)
    def listing(self, by: Person, limit: int = -1) -> list[Change]:
        """Open ones first, then the newest."""
        return select(self.store, f"1 ORDER BY {OPEN} DESC, number DESC LIMIT ?", limit)

    @needs(*READERS)
    def view(self, by: Person, change_id: str) -> ChangeView:
        change = self._get(change_id)
        trial, live = self._trial(change), self._live(change.kind)
        other, old = rolling(self.store), live if change.open else change.previous
        gone = change.state == State.ROLLED_BACK and live != change.version
        numbers = queries.unsent_with(self.store, change.kind, change.version) if gone else []
        return ChangeView(
            change,
            differences(self._texts(change.kind, old), self._texts(change.kind, change.version)),
            trial,
            bool(trial and change.open and self._is_void(trial)),
            _unaccepted(change, trial),
            *rollout.sides(self.store, change),
            behind=other.id if other and change.state == State.PROPOSED else None,
            reversible=self._is_reversible(change),
            stranded=tuple(f"{REPLIES.prefix}-{number}" for number in numbers),
            mine=not by.roles.isdisjoint(publishers(change.kind)),
        )

    @needs(*EDITORS)
    def try_out(
        self, by: Person, change_id: str, progress: Progress | None = None, cancel: Event | None = None
    ) -> ChangeView:
        """Runs the golden set on what is live and on the change. Acceptances of an earlier trial lapse."""
        change, golden, live = self._open(by, change_id), self.evaluation.golden(by), self.pins()
        assert golden  # a change is open only where there is one, and a golden set is never removed

        def half(start: int) -> Progress | None:
            return (lambda done, total: progress(start * total + done, 2 * total)) if progress else None

        before = self.evaluation.run(by, golden, live, half(0), cancel)
        after = self.evaluation.run(by, golden, change.applied_to(live), half(1), cancel)
        found = compare(before, after)
        trial = Trial(
            at=now(), golden=golden.sha256, live=live, before=before.counts, after=after.counts, comparison=found
        )
        counts = {"items": len(golden.items), "regressions": len(found.regressions), "fixes": len(found.fixes)}
        with self.store.transaction() as db:
            self._commit(by, self._open(by, change_id).but(accepted={}), "change_trial", details=counts, trial=trial)
            db.execute("UPDATE changes SET trial = ? WHERE number = ?", [trial.model_dump_json(), change.number])
        return self.view(by, change_id)

    @needs(*EDITORS, atomic=True)
    def accept(self, by: Person, change_id: str, names: list[str], *, seen: datetime | None = None) -> Change:
        """One record for each regression. `seen` is the time of the trial that the person read."""
        change = self._open(by, change_id)
        trial = self._valid_trial(change)
        if seen and seen != trial.at:
            raise ConflictError("{change} was tried again after you read it. Read it again.", change=change.id)
        regressions = {regression.name: regression for regression in trial.comparison.regressions}
        for name in names:
            if name not in regressions:
                raise InputError("{change} has no regression named {name}.", change=change.id, name=name[:100])
            if name not in change.accepted:
                change = change.but(accepted=change.accepted | {name: by.name})
                # A name may be made of the message's words, and so stays out of the log.
                texts = {"item": keyed_hash(key_of(self.store, change), name)}
                findings = regressions[name].after.findings
                self._commit(by, change, "change_accept", trial=trial, texts=texts, reasons=findings)
        return change

    @needs(*EDITORS, atomic=True)
    def advance(self, by: Person, change_id: str, percent: int) -> Change:
        """The caller names the stage, so that a repeated click cannot take two steps."""
        change = self._open(by, change_id)
        trial = self._valid_trial(change)
        if left := _unaccepted(change, trial):
            raise RefusedError(
                "Accept each regression by name first, or withdraw the change. {count} is left: {name}.",
                "Accept each regression by name first, or withdraw the change. {count} are left, such as {name}.",
                count=len(left),
                name=left[0],
            )
        if percent != change.next_stage:
            raise RefusedError("The next stage of {change} is {next}%.", change=change.id, next=change.next_stage)
        if (other := rolling(self.store)) and other.number != change.number:
            raise _busy(other)
        state = State.COMPLETE if percent == 100 else State.ROLLING
        live, started = self._live(change.kind), change.started or now()
        change = change.but(state=state, percent=percent, previous=live, started=started)
        self._commit(by, change, "change_stage", trial=trial)
        if state == State.COMPLETE:
            self._put_live(by, change, change.version)
        return change

    @needs(*EDITORS, atomic=True)
    def roll_back(self, by: Person, change_id: str, seen: int | None = None) -> Change:
        """Needs no trial: it restores what was live. A change that never went live is simply withdrawn.

        `seen` is the share of cases that the person saw it take.
        """
        change = self._own(by, change_id)
        if not self._is_reversible(change):
            raise ConflictError("{change} is not in use, so there is nothing to roll back.", change=change.id)
        if seen not in (None, change.percent):
            raise ConflictError("{change} has gone a stage further. Read it again.", change=change.id)
        if change.state == State.PROPOSED:
            return self._commit(by, change.but(state=State.WITHDRAWN), "change_withdraw")
        ended = self._commit(by, change.but(state=State.ROLLED_BACK, percent=0), "change_roll_back")
        if change.state == State.COMPLETE:
            self._put_live(by, change, change.previous)
        return ended

    def _make_way(self, by: Person, kind: Kind, version: str) -> Change | None:
        """A kind has one open change. Returns it if it is this very version."""
        if other := open_change(self.store, kind):
            if other.version == version:
                return other
            if other.state == State.ROLLING:
                raise _busy(other)
            self._commit(by, other.but(state=State.WITHDRAWN), "change_withdraw")
        return None

    def _store_version(self, by: Person, kind: Kind, new: KnowledgeBase | str, version: str, *, publish: bool) -> None:
        if kind != "model":
            versions = Versions(self.core, kind)
            content = dict(new.files) if isinstance(new, KnowledgeBase) else new
            (versions.publish if publish else versions.keep)(by, version, content)
        elif publish:
            self.settings.use_model(by, version)

    def _put_live(self, by: Person, change: Change, version: str | None) -> None:
        """Under the usual step, so that one search of the log shows all that was ever in force."""
        self.store.set_setting(SETTINGS[change.kind], version)
        marks, details = _fingerprint(change.kind, version), {"change": change.id}
        self.audit_log.record(by.name, PUBLISHED[change.kind], "done", fingerprints=marks, details=details, signer=by)

    def _commit(self, by: Person, change: Change, step: str, trial: Trial | None = None, **said: Any) -> Change:
        """`said` is what else the record holds."""
        self.users.require(by, *publishers(change.kind))
        marks = _fingerprint(change.kind, change.version) | ({"golden": trial.golden} if trial else {})
        said["details"] = {"change": change.id, "percent": change.percent, **said.get("details", {})}
        self.audit_log.record(by.name, step, "done", fingerprints=marks, signer=by, **said)
        return save(self.store, change)

    def _get(self, change_id: str) -> Change:
        match = re.fullmatch("[CС]-([0-9]{1,15})", change_id.strip(), re.IGNORECASE)  # the second C is Cyrillic
        if not (match and (found := select(self.store, "number = ?", int(match[1])))):
            raise InputError("There is no such change. Its number looks like C-3.")
        return found[0]

    def _own(self, by: Person, change_id: str) -> Change:
        change = self._get(change_id)
        self.users.require(by, *publishers(change.kind))
        return change

    def _open(self, by: Person, change_id: str) -> Change:
        if not (change := self._own(by, change_id)).open:
            raise ConflictError("{change} has ended. Propose the version again if you want it.", change=change.id)
        return change

    def _trial(self, change: Change) -> Trial | None:
        (kept,) = self.store.db.execute("SELECT trial FROM changes WHERE number = ?", [change.number]).fetchone()
        return Trial.model_validate_json(kept) if kept else None

    def _valid_trial(self, change: Change) -> Trial:
        if not (trial := self._trial(change)):
            raise RefusedError("Try {change} on the golden set first.", change=change.id)
        if self._is_void(trial):
            raise RefusedError(
                "The golden set or a live version has changed since the trial. Try {change} again.", change=change.id
            )
        return trial

    def _is_void(self, trial: Trial) -> bool:
        live = self.pins().but(day=trial.live.day)
        return (trial.golden, trial.live) != (Versions(self.core, "golden").active(), live)

    def _is_reversible(self, change: Change) -> bool:
        if change.state != State.COMPLETE:
            return change.open
        later = select(self.store, "kind = ? AND state = ? AND number > ?", change.kind, State.COMPLETE, change.number)
        return not later and self._live(change.kind) == change.version

    def _texts(self, kind: Kind, version: str | None) -> Mapping[str, str]:
        if version and kind == "kb":
            return self.knowledge.get(version).files
        return {kind: self.policies.text(version) if kind == "policy" else version} if version else {}

    def _live(self, kind: Kind) -> str | None:
        return self.settings.model if kind == "model" else self.store.setting(SETTINGS[kind])


def _unaccepted(change: Change, trial: Trial | None) -> tuple[str, ...]:
    regressions = trial.comparison.regressions if trial else ()
    return tuple(regression.name for regression in regressions if regression.name not in change.accepted)


def _fingerprint(kind: Kind, version: str | None) -> dict[str, str]:
    return {kind: find(version).sha256 if kind == "model" else version} if version else {}


def _busy(other: Change) -> RefusedError:
    return RefusedError("{change} is live for a share of cases. Finish it or roll it back first.", change=other.id)
