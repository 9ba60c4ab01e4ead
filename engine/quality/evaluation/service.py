"""The workspace's own golden set, and runs of any set."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from threading import Event

from engine.base import ConflictError, InputError, Person, RefusedError, Role, Value, now
from engine.core import Core, Service, needs
from engine.core.versions import Versions, expect_hash
from engine.formats.tables.coverage import Coverage
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.knowledge.bases import Knowledge
from engine.language.personal_data.secrets import find_secrets
from engine.policy.rules import Policies
from engine.quality.evaluation import judging
from engine.quality.evaluation.golden import GoldenSet, read_golden, shipped
from engine.quality.evaluation.results import Result
from engine.quality.evaluation.reuse import Reuse
from engine.replies.context import Context
from engine.replies.data import Pins, Reply, Wording
from engine.replies.dry_run import rehearse
from engine.runtime import Runtime
from engine.store import exports
from kb.messages.own_text import senders_language
from kb.samples import SAMPLES, load_sample
from models.catalogue import find
from models.errors import CancelledError

READERS = (Role.ADMIN, Role.EDITOR, Role.APPROVER, Role.AUDITOR)
Progress = Callable[[int, int], None]


class Preview(Value):
    golden: GoldenSet
    coverage: Coverage | None = None  # of a table
    unknown: list[str]  # entries that it names and the knowledge base in force lacks: misspelt, or not published yet
    personal: list[str]  # items that seem to hold personal data. Only a person knows whether it is invented


class Evaluation(Service):
    def __init__(
        self, core: Core, context: Context, knowledge: Knowledge, policies: Policies, runtime: Runtime
    ) -> None:
        super().__init__(core)
        self.context, self.knowledge, self.policies, self.runtime = context, knowledge, policies, runtime
        self.versions, self.reuse = Versions(core, "golden"), Reuse(runtime)

    @needs(*READERS)
    def golden(self, by: Person) -> GoldenSet | None:
        if not (sha256 := self.versions.active()):
            return None
        golden = GoldenSet.model_validate(self.versions.content(sha256))
        expect_hash(golden.sha256, sha256)
        return golden

    @needs(*READERS)
    def export(self, by: Person) -> GoldenSet:
        """The workspace's own set, for a caller that hands it out."""
        self._record_export(by, "golden_set", golden := self.read(by).golden)
        return golden

    @needs(*READERS)
    def save_report(self, by: Person, golden: GoldenSet, path: Path, html: str) -> None:
        """The record commits before the file exists, so that no export goes unrecorded."""
        exports.check_target(path, self.store.home)
        self._record_export(by, "golden_report", golden)
        exports.save(path, html, self.store.home)

    def sample_name(self) -> str:
        """The sample whose title the knowledge base bears, or nothing."""
        base = self.knowledge.active()
        return _sample_names().get(base.title, "") if base else ""

    @needs(*READERS)
    def read(self, by: Person, file: Path | None = None, answers: Answers = NO_ANSWERS) -> Preview:
        """The set in a file, or else the workspace's own."""
        golden, coverage = read_golden(file, answers) if file else (self.golden(by), None)
        if not golden:
            raise RefusedError("This workspace has no golden set. Run `countersign eval adopt` to give it one.")
        return self._preview(golden).but(coverage=coverage)

    @needs(Role.ADMIN)
    def preview(self, by: Person, file: Path, answers: Answers = NO_ANSWERS, cancel: Event | None = None) -> Preview:
        """As `read`, and it looks for personal data."""
        found, privacy = self.read(by, file, answers), self.policies.active().privacy
        detect, personal = self.reuse.runtime(lambda _: None).detector.find, []
        for item in found.golden.items:
            given = (item.subject, item.text, "\n".join((*item.says, *item.never, *item.secrets)))
            if any(detect(text, privacy.patterns, privacy.never_hide) or find_secrets(text) for text in given if text):
                personal.append(item.name)
            if cancel and cancel.is_set():
                raise CancelledError("The trial was cancelled.")
        return found.but(personal=personal)

    @needs(Role.ADMIN)
    def adopt_file(self, by: Person, file: Path, answers: Answers, seen: str, *, invented: bool = False) -> Preview:
        """`seen` is the hash of the set that was previewed."""
        found = self.preview(by, file, answers)
        if found.golden.sha256 != seen:
            raise ConflictError("{file} has changed since it was read. Load it again.", file=file.name)
        if found.personal and not invented:
            raise InputError(
                "Erasure cannot reach a golden set, so it must hold no real customer's data. "
                "Replace that data, or add --invented if it is made up."
            )
        self.adopt(by, found.golden)
        return found

    @needs(Role.ADMIN)
    def adopt_sample(self, by: Person, name: str | None = None) -> Preview:
        """The shipped set of this name, or that of the workspace's sample."""
        self.adopt(by, golden := shipped(name or self.sample_name()))
        return self._preview(golden)

    def adopt(self, by: Person, golden: GoldenSet) -> None:
        self.versions.publish(by, golden.sha256, golden.content)

    @needs(*READERS)
    def try_live(
        self,
        by: Person,
        golden: GoldenSet,
        wording: Wording = "approved",
        model: str | None = None,
        progress: Progress | None = None,
        cancel: Event | None = None,
    ) -> Result:
        """Under what is in force, but for the `model`."""
        pins = self.context.pins(wording)
        return self.run(by, golden, pins.but(model=find(model, "draft").name) if model else pins, progress, cancel)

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

    def _preview(self, golden: GoldenSet) -> Preview:
        base = self.knowledge.active()
        named = {entry for item in golden.items for entry in (*item.entries, *item.tolerated)}
        return Preview(golden=golden, unknown=sorted(named - set(base.entries if base else ())), personal=[])

    def _record_export(self, by: Person, kind: str, golden: GoldenSet) -> None:
        marks, details = {"golden": golden.sha256}, {"kind": kind, "count": len(golden.items)}
        self.audit_log.record(by.name, "export", "done", fingerprints=marks, details=details, signer=by)

    def _prepare(self, pins: Pins) -> None:
        """A missing model or version is one error, and not a fault in every item."""
        for model in (self.runtime.gateway(pins.model), self.runtime.detector, self.runtime.assessor):
            model.load()
        if pins.kb:
            self.knowledge.index(pins.kb, pins.learned)


@cache
def _sample_names() -> dict[str, str]:
    return {load_sample(name).title: name for name in SAMPLES}
