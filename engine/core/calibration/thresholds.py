"""The threshold that an admin chose for one kind of work: versioned, signed, and stale once its grounds change."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import takewhile

from pydantic import Field

from engine.base import ConflictError, InputError, Person, RefusedError, Role, Value, now
from engine.core.calibration.curve import Point, Threshold, Trial, curve, levels, point
from engine.core.roles import needs
from engine.core.service import Service

DEFAULT = "default"  # the level that hands the choice back to the program


class Measurement(Value):
    source: str  # a code for where the trials came from
    fingerprints: dict[str, str]  # of everything that decided their scores
    tolerated: dict[str, float]
    curve: tuple[Point, ...]
    levels: dict[str, Point]  # empty where the trials support no choice
    in_force: Point  # how today's threshold does on the same trials

    def meets(self, level: str) -> bool:
        """False where the trials are too few, or too often wrong, to show what the level aims at."""
        return self.levels[level].wrong_at_most <= self.tolerated[level]


class Contradiction(Value):
    """Of `answered` that a level admitted, people corrected `wrong`: more than its bound allows."""

    wrong: int
    answered: int


class Choice(Value):
    version: int
    level: str
    owner: str
    at: datetime
    point: Point | None = None  # None for the default
    source: str = ""
    fingerprints: dict[str, str] = {}  # noqa: RUF012 - pydantic copies defaults
    withdrawn: Contradiction | None = Field(default=None, exclude_if=lambda found: not found)  # why it is the default

    @property
    def threshold(self) -> Threshold | None:
        return self.point.threshold if self.point else None

    def stale(self, fingerprints: Mapping[str, str]) -> tuple[str, ...]:
        """What has changed since it was measured. A stale threshold stays in force."""
        return tuple(name for name, value in self.fingerprints.items() if fingerprints.get(name) != value)


def measure(
    trials: Sequence[Trial],
    tolerated: Mapping[str, float],
    in_force: Threshold,
    source: str,
    fingerprints: Mapping[str, str],
) -> Measurement:
    return Measurement(
        source=source,
        fingerprints=dict(fingerprints),
        tolerated=dict(tolerated),
        curve=tuple(curve(trials)),
        levels={level: each for level, each in levels(trials, tolerated).items() if each.answered},
        in_force=point(trials, in_force),
    )


class Thresholds(Service):
    kind: str

    def active(self) -> Choice | None:
        return next(iter(self._read(1)), None)

    @needs(Role.ADMIN, Role.AUDITOR)
    def history(self, by: Person) -> list[Choice]:
        """Newest first."""
        return self._read(-1)

    def choose(self, by: Person, level: str, measured: Measurement, seen: Threshold | None = None) -> Choice:
        """`seen` is the threshold that the admin was shown for this level."""
        if level not in measured.tolerated:
            raise InputError("Choose one of these levels: {levels}.", levels=", ".join(measured.tolerated))
        if level not in measured.levels:
            raise RefusedError("There is too little to measure on yet, so there is no level to choose.")
        if seen and seen != measured.levels[level].threshold:
            raise ConflictError("The figures have changed since you read them. Read them again, then choose.")
        return self._keep(by, level, measured)

    def reset(self, by: Person) -> Choice:
        return self._keep(by, DEFAULT, None)

    def withdraw(self, actor: str, version: int, why: Contradiction) -> None:
        """Goes back to the default, unless somebody has chosen again since that version."""
        with self.store.transaction():
            if (last := self.active()) and last.version == version:
                choice = Choice(version=version + 1, level=DEFAULT, owner=actor, at=now(), withdrawn=why)
                self._write(choice, why.model_dump(), None)

    def unchanged_since(self) -> int:
        """The first of the versions that have had the present threshold without a break."""
        choices = self._read(-1)
        return min(
            (each.version for each in takewhile(lambda c: c.threshold == choices[0].threshold, choices)), default=0
        )

    @needs(Role.ADMIN, atomic=True)
    def _keep(self, by: Person, level: str, measured: Measurement | None) -> Choice:
        last = self.active()
        choice = Choice(version=last.version + 1 if last else 1, level=level, owner=by.name, at=now())
        details: dict[str, object] = {}
        if measured:
            chosen = measured.levels[level]
            choice = choice.but(point=chosen, source=measured.source, fingerprints=measured.fingerprints)
            details = {
                "source": measured.source,
                "score_per_mille": round(1000 * chosen.threshold.score),
                "margin_per_mille": round(1000 * chosen.threshold.margin),
                "trials": chosen.total,
                "answered": chosen.answered,
                "wrong": chosen.wrong,
            }
            details |= {"kinds": list(chosen.threshold.kinds)} if chosen.threshold.kinds else {}
        self._write(choice, details, by)
        return choice

    def _write(self, choice: Choice, details: Mapping[str, object], signer: Person | None) -> None:
        row = [self.kind, choice.version, choice.model_dump_json()]
        self.store.db.execute("INSERT INTO thresholds VALUES (?, ?, ?)", row)
        self.audit_log.record(
            choice.owner,
            "threshold_set",
            "done",
            fingerprints=choice.fingerprints | {"threshold": str(choice.version)},
            details={"kind": self.kind, "version": choice.version, "level": choice.level, **details},
            signer=signer,
        )

    def _read(self, limit: int) -> list[Choice]:
        query = "SELECT choice FROM thresholds WHERE kind = ? ORDER BY version DESC LIMIT ?"
        return [Choice.model_validate_json(row) for (row,) in self.store.db.execute(query, [self.kind, limit])]
