"""The workspace's own golden set, and runs of any set."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from threading import Event

from engine.base.errors import InputError, RefusedError
from engine.base.person import Person, Role
from engine.base.values import now
from engine.core.roles import needs
from engine.core.service import Core, Service
from engine.core.versions import Versions, expect_hash
from engine.language.personal_data.secrets import find_secrets
from engine.quality.evaluation import judging
from engine.quality.evaluation.golden import GoldenSet, shipped
from engine.quality.evaluation.results import Result, compare
from engine.quality.evaluation.reuse import Reuse
from engine.replies.context import Context
from engine.replies.data import Pins, Reply
from engine.replies.dry_run import rehearse
from engine.store import exports
from kb.messages.own_text import senders_language
from kb.samples import SAMPLES, load_sample
from models.errors import CancelledError

READERS = (Role.ADMIN, Role.EDITOR, Role.APPROVER, Role.AUDITOR)
Progress = Callable[[int, int], None]


class Evaluation(Service):
    compare = staticmethod(compare)

    def __init__(self, core: Core, context: Context, versions: Versions) -> None:
        super().__init__(core)
        self.context, self.versions, self.reuse = context, versions, Reuse(context.runtime)

    @needs(*READERS)
    def golden(self, by: Person) -> GoldenSet | None:
        if not (sha256 := self.versions.active()):
            return None
        golden = GoldenSet.model_validate(self.versions.content(sha256))
        expect_hash(golden.sha256, sha256)
        return golden

    def export(self, by: Person) -> GoldenSet:
        """The workspace's own set, for a caller that hands it out."""
        if not (golden := self.golden(by)):
            raise no_golden_set()
        self._record_export(by, "golden_set", golden)
        return golden

    @needs(*READERS)
    def save_report(self, by: Person, golden: GoldenSet, path: Path, html: str) -> None:
        """The record commits before the file exists, so that no export goes unrecorded."""
        exports.check_target(path, self.store.home)
        self._record_export(by, "golden_report", golden)
        exports.save(path, html, self.store.home)

    def sample_name(self) -> str:
        """The sample whose title the knowledge base bears, or nothing."""
        base = self.context.knowledge.active()
        return _sample_names().get(base.title, "") if base else ""

    def sample(self, name: str | None = None) -> GoldenSet:
        """The shipped set of this name, or that of the workspace's sample."""
        name = name or self.sample_name()
        if name not in SAMPLES:
            raise InputError("After --sample, name one of: {samples}.", samples=", ".join(SAMPLES))
        return shipped(name)

    def adopt(self, by: Person, golden: GoldenSet) -> str:
        """The set is kept outside any case, where no erasure reaches it: show `personal_data` first."""
        self.versions.publish(by, golden.sha256, golden.content)
        return golden.sha256

    @needs(Role.ADMIN)
    def personal_data(self, by: Person, golden: GoldenSet) -> dict[str, tuple[str, ...]]:
        """The kinds that detection finds in each item that has any. Only a person knows whether they are invented."""
        privacy, find = self.context.policies.active().privacy, self.reuse.runtime(lambda _: None).detector.find
        found = {}
        for item in golden.items:
            given = (item.subject, item.text, "\n".join((*item.says, *item.never, *item.secrets)))
            spans = [s for t in given if t for s in (*find(t, privacy.patterns, privacy.never_hide), *find_secrets(t))]
            if spans:
                found[item.name] = tuple(sorted({span.kind for span in spans}))
        return found

    def unknown_entries(self, golden: GoldenSet) -> list[str]:
        """Ids that the set names and the knowledge base in force lacks: misspelt, or not published yet."""
        base = self.context.knowledge.active()
        named = {entry for item in golden.items for entry in (*item.entries, *item.tolerated)}
        return sorted(named - set(base.entries if base else ()))

    @needs(*READERS)
    def run(
        self, by: Person, golden: GoldenSet, pins: Pins, progress: Progress | None = None, cancel: Event | None = None
    ) -> Result:
        """Rehearses every item under `pins`, and stores nothing. Raises CancelledError rather than return a part."""
        started, verdicts, prompts = time.monotonic(), [], list[str]()
        context = replace(self.context, runtime=self.reuse.runtime(prompts.append))
        self._prepare(pins)
        secrets = {secret for item in golden.items for secret in item.secrets}
        for item in golden.items:
            prompts.clear()
            reply = Reply(message=item.message, pins=pins, language=senders_language(item.message.text))
            outcome = rehearse(context, reply.but(basis=context.policy(reply).privacy.legal_basis), cancel)
            if cancel and cancel.is_set():
                raise CancelledError("The trial was cancelled.")
            verdicts.append(judging.judge(item, outcome, context.entries(outcome.reply), prompts, secrets))
            if progress:
                progress(len(verdicts), len(golden.items))
        seconds = round(time.monotonic() - started, 1)
        return Result(golden=golden.sha256, pins=pins, at=now(), seconds=seconds, verdicts=tuple(verdicts))

    def _record_export(self, by: Person, kind: str, golden: GoldenSet) -> None:
        marks, details = {"golden": golden.sha256}, {"kind": kind, "count": len(golden.items)}
        self.audit_log.record(by.name, "export", "done", fingerprints=marks, details=details, signer=by)

    def _prepare(self, pins: Pins) -> None:
        """A missing model or version is one error, and not a fault in every item."""
        runtime = self.context.runtime
        runtime.gateway(pins.model).load()
        runtime.detector.load()
        runtime.assessor.load()
        if pins.kb:
            self.context.knowledge.index(pins.kb, pins.learned)


def no_golden_set() -> RefusedError:
    return RefusedError("This workspace has no golden set. Run `countersign eval adopt` to give it one.")


@cache
def _sample_names() -> dict[str, str]:
    return {load_sample(name).title: name for name in SAMPLES}
