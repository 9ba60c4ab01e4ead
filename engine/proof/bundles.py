"""Exporting the log, or a part of it, as a signed bundle, which may disclose the texts of chosen cases."""

import json
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import date
from functools import partial
from importlib.resources import files
from itertools import chain, zip_longest
from pathlib import Path

from audit import bag, contents, log, merkle, sshsig
from audit.contents import Description, Disclosure, Proof, Text, keyed_hash
from audit.note import Checkpoint
from audit.record import EXPORT, LOG_KEY, NEW_HISTORY, USER_ADD, USER_RECOVER, Record, timestamp
from engine.base import OVERSIGHT, ConflictError, InputError, Person
from engine.core import Core, Service, needs
from engine.core.audit_log import day_bounds
from engine.core.workflow import no_such_case
from engine.core.workflow.approvals import rejection_reason
from engine.core.workflow.module import Member, Workflows
from engine.proof import report
from engine.proof.checkpoints import Checkpoints, Keys
from engine.proof.tree import Tree
from engine.store.connection import AMONG, database_errors
from engine.store.exports import check_outside
from engine.store.files import disk_errors
from models.catalogue import CATALOGUE

# A partial bundle holds these too: they prove whose keys signed, and show each restore.
ALWAYS = (USER_ADD, USER_RECOVER, "user_roles", "user_disable", LOG_KEY, NEW_HISTORY)
MAX_SAMPLE = 1000


@dataclass(frozen=True)
class Exported:
    path: Path
    records: int
    partial: bool
    disclosing: bool
    size: int = 0  # of the whole log; also the number of the export's own record
    disclosed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Unsealed:
    staging: ExitStack
    stage: Path
    exported: Exported
    sign: Callable[[], object]


class Bundles(Service):
    """An export is two calls, since the page inside the bundle is the desktop's to word: `begin`, then `seal`."""

    def __init__(self, core: Core, checkpoints: Checkpoints, workflows: Workflows) -> None:
        super().__init__(core)
        self.checkpoints, self.workflows, self.keys = checkpoints, workflows, Keys(core)
        self._unsealed: dict[str, Unsealed] = {}  # one for each person

    @needs(*OVERSIGHT)
    def begin(
        self,
        by: Person,
        folder: Path,
        wording: report.Wording,
        *,
        since: date | None = None,
        until: date | None = None,
        case: str | None = None,
        disclose: tuple[str, str | int] | None = None,
        reason: str = "",
    ) -> report.Summary:
        """The request is logged before anything is written, and is the bundle's last record."""
        folder, case = folder.expanduser().resolve(), None if case is None else case.strip().upper()
        if since and until and since > until:
            raise InputError("The period ends before it begins. Check the two dates.")
        if case is not None and not (case.isprintable() and self.audit_log.records(case=case, limit=1)):
            raise InputError("The log holds no such case. Check its number.")
        check_outside(folder, self.store.home)
        about = Description(
            organisation=self.settings.organisation,
            partial=bool(since or until or case),
            disclosing=bool(disclose),
            since=since,
            until=until,
            case=case,
        )
        with disk_errors(), database_errors(), ExitStack() as staging:
            if abandoned := self._unsealed.pop(by.name, None):
                abandoned.staging.close()
            stage = staging.enter_context(_staged(folder))
            with self.store.transaction():
                self.keys.ensure(by)
                shown = self._disclose(by, about, *disclose, rejection_reason(reason)) if disclose else []
                details = about.request(len(shown))
                size = self.audit_log.record(by.name, EXPORT, "done", details=details, signer=by).seq
                key, origin = self.keys.current(), self.checkpoints.origin
            tree, cases = Tree(self.store, size), tuple(each.case for each in shown)
            _put(stage, contents.CHECKPOINT, Checkpoint(origin, size, tree.root()).signed(key))
            _put(stage, contents.DESCRIPTION, about.model_dump_json(indent=2).encode())
            for each in shown:
                _put(stage, f"{contents.DISCLOSED}{each.case}.json", each.model_dump_json(indent=2).encode())
            summary = self._write_log(stage, about, tree, cases, wording)
            _put(stage, "README.txt", _instructions(about, self.store.tenant))
            info = {
                "Source-Organization": about.organisation,
                "Bagging-Date": date.today().isoformat(),
                "External-Identifier": f"{origin} {size}",
                "External-Description": f"Countersign audit bundle, {'partial' if about.partial else 'full'}",
            }
            exported = Exported(folder, summary.records, about.partial, about.disclosing, size, cases)
            self._unsealed[by.name] = Unsealed(staging.pop_all(), stage, exported, partial(bag.seal, stage, info, key))
        return summary

    @needs(*OVERSIGHT)
    def seal(self, by: Person, record: int, page: str) -> Exported:
        """`record` is the last of the summary that `page` words. The signature is moved in last."""
        if not (begun := self._unsealed.get(by.name)) or begun.exported.size != record:
            raise ConflictError("That export is no longer under way. Start it again.")
        with disk_errors(), self._unsealed.pop(by.name).staging:
            _put(begun.stage, f"data/{report.PAGE}", page.encode())
            begun.sign()
            for path in sorted(begun.stage.iterdir(), key=lambda each: each.name == bag.SIGNATURE):
                path.rename(begun.exported.path / path.name)
        self.checkpoints.keep_up()
        return begun.exported

    def _disclose(self, by: Person, about: Description, how: str, which: str | int, reason: str) -> list[Disclosure]:
        if how == "sample":
            where, values = _scope(about)
            query = f"SELECT DISTINCT case_id FROM audit_log WHERE case_id IS NOT NULL AND {where}"
            cases = sample(self.workflows, [c for (c,) in self.store.db.execute(query, values)], int(which))
        else:
            cases = [str(which).strip().upper()]
        return [disclose(self.workflows.find(c), by, c, reason, how) for c in cases]

    def _write_log(
        self, stage: Path, about: Description, tree: Tree, cases: Sequence[str], wording: report.Wording
    ) -> report.Summary:
        """One pass writes the lines, feeds the report and notes which versions the records name."""
        used: dict[str, set[str]] = {kind: set() for kind in (*contents.VERSIONS, "model")}

        def copied() -> Iterator[Record]:
            with (stage / contents.LOG).open("wb") as file:
                for seq, line in self._selected(about, tree.size, cases):
                    file.write(line + b"\n")
                    record = log.parse(seq, line)
                    for kind in used.keys() & record.fingerprints:
                        used[kind].add(record.fingerprints[kind])
                    yield record

        def write(name: str, content: bytes) -> None:
            _put(stage, f"data/{name}", content)

        summary = report.build(copied(), wording, write, about, self.store.tenant)
        self._write_versions(stage, used)
        if about.partial:
            chosen = (seq for seq, _ in self._selected(about, tree.size, cases))
            paths = ((seq, merkle.inclusion_proof(tree.subtree, seq - 1, tree.size)) for seq in chosen)
            _put_proofs(stage / contents.INCLUSION, paths)
            signed = {*self.checkpoints.sizes(), *(record.seq for record in self.audit_log.records(step=EXPORT))}
            sizes = sorted(size for size in signed if 0 < size < tree.size)
            paths = ((size, merkle.consistency_proof(tree.subtree, size, tree.size)) for size in sizes)
            _put_proofs(stage / contents.CONSISTENCY, paths)
        return summary

    def _selected(self, about: Description, size: int, cases: Sequence[str]) -> Iterable[tuple[int, bytes]]:
        query, (where, values) = "SELECT seq, CAST(line AS BLOB) FROM audit_log WHERE seq <= ?", _scope(about)
        if not about.partial:
            return self.store.db.execute(f"{query} ORDER BY seq", [size])
        tests = (where, f"step {AMONG}", f"case_id {AMONG}", "seq = ?")
        chosen = " UNION ".join(f"SELECT seq FROM audit_log WHERE {test}" for test in tests)
        values = [size, *values, json.dumps(ALWAYS), json.dumps(cases), size]
        return self.store.db.execute(f"{query} AND seq IN ({chosen}) ORDER BY seq", values)

    def _write_versions(self, stage: Path, used: Mapping[str, set[str]]) -> None:
        """Those that the records name, and those in force today. Golden sets stay out: they may quote customers."""
        query = "SELECT content FROM versions WHERE kind = ? AND sha256 = ?"
        for kind, pattern in contents.VERSIONS.items():
            for sha256 in {*used[kind], self.store.setting(f"active_{kind}")}:
                for (stored,) in self.store.db.execute(query, [kind, sha256]).fetchall():
                    content = json.loads(stored)
                    if kind == "kb":  # the hash is over escaped JSON, which nobody can read in Russian
                        pages = "\n".join(f"===== {name} =====\n{text}" for name, text in content.items())
                        _put(stage, f"data/kb/{sha256}.txt", pages.encode())
                        content = json.dumps(content, sort_keys=True, separators=(",", ":"))
                    _put(stage, pattern.format(sha256), content.encode())
        models = {
            "in_use": self.settings.model,
            "in_records": sorted(used["model"]),
            "catalogue": {name: spec.sha256 for name, spec in CATALOGUE.items()},
        }
        _put(stage, "data/models.json", json.dumps(models, indent=2).encode())


def sample(workflows: Workflows, among: Iterable[str], count: int) -> list[str]:
    """Drawn by the system's randomness, so whoever exports cannot steer it; each draw is in the log."""
    if not 0 < count <= MAX_SAMPLE:
        raise InputError("A sample has 1 to {limit} cases.", limit=MAX_SAMPLE)
    prefixes = {each.workflow.prefix: each.cases for each in workflows if each.disclosed}
    drawn = [case for case in among if case.partition("-")[0] in prefixes]
    secrets.SystemRandom().shuffle(drawn)
    # The workflows take turns, or a statement's thousands of payments would crowd out every reply.
    piles = [[case for case in drawn if case.partition("-")[0] == prefix] for prefix in prefixes]
    secrets.SystemRandom().shuffle(piles)
    chosen: list[str] = []
    for case in filter(None, chain.from_iterable(zip_longest(*piles))):
        if len(chosen) < count and not prefixes[case.partition("-")[0]].is_erased(case):
            chosen.append(case)
    if not chosen:
        raise InputError("There is no case to draw a sample from.")
    return chosen


def disclose(member: Member | None, by: Person, case_id: str, reason: str, how: str) -> Disclosure:
    """The request is in the case's own history. Its reason is free text, so the log has only the keyed hash."""
    if not (member and member.disclosed):
        raise no_such_case()
    case, audit_log = member.cases.get(case_id), member.core.audit_log
    asked = {"reason": keyed_hash(case.key, reason)}
    audit_log.record(by.name, "audit_disclose", "done", case=case.id, texts=asked, details={"chosen": how}, signer=by)
    known = {keyed_hash(case.key, text): text for text in (reason, *member.disclosed(case))}
    texts = [
        Text(seq=record.seq, label=label, text=known.get(digest))
        for record in reversed(audit_log.records(case=case.id))
        for label, digest in record.texts.items()
    ]
    return Disclosure(case=case.id, key=case.key.hex(), texts=texts)


def _scope(about: Description) -> tuple[str, list[object]]:
    start, end = day_bounds(about.since, about.until)
    tests = {"case_id = ?": about.case, "time >= ?": start and timestamp(start), "time < ?": end and timestamp(end)}
    given = {test: value for test, value in tests.items() if value}
    return " AND ".join(given) or "1", [*given.values()]


@contextmanager
def _staged(folder: Path) -> Iterator[Path]:
    """A bundle is built aside, so that a failure leaves nothing that looks whole."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError("That is not an empty folder. Choose a new or empty one for the bundle.")
    made = not folder.exists()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    stage = Path(tempfile.mkdtemp(dir=folder, prefix=".unfinished-"))
    try:
        yield stage
    finally:
        shutil.rmtree(stage, ignore_errors=True)
        if made and not any(folder.iterdir()):
            folder.rmdir()


def _put(stage: Path, name: str, content: bytes) -> None:
    (stage / name).parent.mkdir(parents=True, exist_ok=True)
    (stage / name).write_bytes(content)


def _put_proofs(path: Path, proofs: Iterable[tuple[int, list[bytes]]]) -> None:
    with path.open("wb") as file:
        for seq, hashes in proofs:
            file.write(Proof(seq=seq, path=[each.hex() for each in hashes]).model_dump_json().encode() + b"\n")


def _instructions(about: Description, tenant: str) -> bytes:
    """A line of the template that starts with a condition in brackets is kept only if that holds."""
    text = (files("audit") / "instructions.txt").read_text("utf-8").replace("@SIGNER@", sshsig.principal(tenant))
    holds = {"[full] ": not about.partial, "[partial] ": about.partial}
    holds |= {"[closed] ": not about.disclosing, "[disclosing] ": about.disclosing}
    lines = []
    for line in text.splitlines(keepends=True):
        condition = next((each for each in holds if line.startswith(each)), "")
        if holds.get(condition, True):
            lines.append(line.removeprefix(condition))
    return "".join(lines).encode()
