"""Which files in the outbox are ours, and how long each has lain there. File times play no part."""

from dataclasses import asdict, dataclass, replace
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Literal, Self

from engine.base import now
from engine.core.workflow import Case, Cases
from engine.replies import queries
from engine.replies.data import Reply
from engine.replies.outbox import file as outbox

WARN_DAYS, KEEP_DAYS, OPEN_MINUTES = 1, 5, 15
Way = Literal["opened", "copied", "said"]
FileState = Literal[
    "waiting",
    "overdue",  # still waiting, and warned of
    "leaving",  # collected, and about to be removed
    "collected",
    "taken",  # moved or deleted by something else
    "missed",  # removed though nobody collected it
    "untracked",  # removed; it dates from before collection was recorded
    "stopped",  # removed, since the customer withdrew their consent before it was collected
    "copied",  # released to the clipboard, with no file
]
PRESENT = frozenset({"waiting", "overdue", "leaving"})
UNCOLLECTED = frozenset({"waiting", "overdue", "missed", "untracked"})


@dataclass(frozen=True)
class ReplyFile:
    case: str
    holding: bool
    path: Path
    state: FileState
    leaves: date | None = None  # while it waits


@dataclass(frozen=True)
class Stay:
    """A file that was handed over and left alone since has no row: its hand-over says all."""

    file: str
    case_number: int
    handed_over: str  # the time of the recorded intent, which tells this reply from an earlier one of the same name
    since: str  # when it was written, or collected; empty if nobody knows
    behind: str = ""  # when the clock was first found to be before `since`
    collected: Way | Literal["", "withdrawn"] = ""
    collector: str = ""
    untracked: bool = False  # handed over by a version that did not record collection
    removed: bool = False

    @property
    def case(self) -> str:
        return f"R-{self.case_number}"

    @property
    def holding(self) -> bool:
        return "-holding" in self.file

    def anew(self, moment: datetime) -> Self:
        return type(self)(self.file, self.case_number, self.handed_over, moment.isoformat())

    def seen(self, moment: datetime) -> Self:
        """The file is there now. A clock that was set back starts a second count, which holds only while it is back."""
        if self.removed or not self.since:
            return self.anew(moment)
        if all(moment < datetime.fromisoformat(stamp) for stamp in (self.since, self.behind) if stamp):
            return replace(self, behind=moment.isoformat())
        return self

    def age(self, moment: datetime) -> timedelta:
        ages = (moment - datetime.fromisoformat(stamp) for stamp in (self.since, self.behind) if stamp)
        return next((age for age in ages if age >= timedelta()), timedelta())

    def left(self, moment: datetime) -> timedelta:
        """A mail program reads the file some time after it was asked to open it."""
        allowed = {"": timedelta(days=KEEP_DAYS), "opened": timedelta(minutes=OPEN_MINUTES)}
        return allowed.get(self.collected, timedelta()) - self.age(moment)


class Stays:
    def __init__(self, cases: Cases[Reply], folder: Path) -> None:
        self._cases, self._store, self._folder = cases, cases.store, folder

    def find(self, file: str) -> Stay | None:
        """None for a file that this workspace did not write, however it is named."""
        if not (named := outbox.REPLY_FILE.fullmatch(file)):
            return None
        db, number, holding = self._store.db, int(named["number"]), bool(named["holding"])
        key = f"{named['case']}:{outbox.effect_for(holding=holding)}"
        (handed_over,) = db.execute("SELECT intended_at FROM effects WHERE key = ?", [key]).fetchone() or ("",)
        if rows := list(db.query("SELECT * FROM outbox WHERE file = ? AND handed_over = ?", [file, handed_over])):
            return Stay(**rows[0])
        case = queries.released_file(self._store, number, holding=holding)
        if case and handed_over:
            ours = case[0] in (None, file)
        elif case:  # a restore took its hand-over away
            ours = bool(self._cases.audit_log.records(case=named["case"], step="restore_hold", limit=1))
        else:  # or the whole case, whose number stays taken
            ours = bool(self._store.value("SELECT 1 FROM sqlite_sequence WHERE name = 'cases' AND seq >= ?", number))
        return Stay(file, number, handed_over, since=handed_over) if ours else None

    def begin(self, file: str, case_number: int, moment: datetime) -> None:
        self.save((self.find(file) or Stay(file, case_number, "", "")).anew(moment))

    def save(self, stay: Stay) -> None:
        row = asdict(stay)
        query = f"REPLACE INTO outbox ({', '.join(row)}) VALUES ({', '.join(f':{name}' for name in row)})"
        self._store.db.execute(query, row)

    def removed_uncollected(self, *, untracked: bool, limit: int = -1) -> list[Stay]:
        """The newest first, without those whose case has handed over another reply since."""
        query = (
            "SELECT outbox.* FROM outbox LEFT JOIN effects"
            " ON key = 'R-' || case_number || iif(file LIKE '%-holding.%', ':send_holding', ':send')"
            " WHERE removed AND collected = '' AND untracked = ? AND handed_over = coalesce(intended_at, '')"
            " ORDER BY case_number DESC LIMIT ?"
        )
        return [Stay(**row) for row in self._store.db.query(query, [untracked, limit])]

    def file_of(self, case: Case[Reply], reply: Reply) -> ReplyFile:
        name = outbox.file_name(case.id, reply)
        stay = self.find(name)
        return self.describe(stay) if stay else ReplyFile(case.id, reply.is_interim, self._folder / name, "copied")

    def describe(self, stay: Stay) -> ReplyFile:
        moment, file = now(), ReplyFile(stay.case, stay.holding, self._folder / stay.file, "taken")
        if file.path.is_file():
            stay = stay.seen(moment)
            if stay.collected:
                return replace(file, state="leaving")
            leaves = (moment + max(stay.left(moment), timedelta())).astimezone().date()
            overdue = stay.age(moment) >= timedelta(days=WARN_DAYS)
            return replace(file, state="overdue" if overdue else "waiting", leaves=leaves)
        if stay.collected:
            return replace(file, state="stopped" if stay.collected == "withdrawn" else "collected")
        return replace(file, state="untracked" if stay.untracked else "missed") if stay.removed else file
