"""A statement's way in: a preview, then exactly that preview's new lines as cases, all or none."""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from engine.base import ConflictError, InputError, Note, Person, RefusedError, Role
from engine.core import Core, Service, layouts, needs
from engine.core.audit_log import keyed_hash
from engine.core.previews import Previews
from engine.core.workflow import Case, Cases, Outcome, case_number, runner
from engine.formats.bank.statement import Movement, Statement
from engine.formats.notes import counted
from engine.formats.tables.coverage import QuestionError
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.ledger.bank_accounts import BankAccounts, Source
from engine.ledger.imports import ImportKind, InvoiceList, register
from engine.ledger.invoices import Invoices
from engine.ledger.journal import Ledger
from engine.payments import queries
from engine.payments.data import Payment, PaymentState
from engine.payments.pairings import Pairings
from engine.payments.records import StatementLine
from engine.payments.sources import Sources
from engine.store import Store
from engine.store.long_work import LongWork, in_parts

T = TypeVar("T")
WORK = "statement"
_PART = TypeAdapter(Sequence[tuple[StatementLine, bool]])  # with whether each is to be imported
_TELLING_ID = 8  # a shorter id may be a counter that starts again, so the reference has to agree too


@dataclass(frozen=True)
class StatementPreview:
    statement: Statement
    new: tuple[bool, ...]  # for each of `movements`, whether it is to be imported
    like: tuple[str, ...]  # for each, the case that it was taken for or, if it is new, that it may repeat
    similar: int  # new lines that may be earlier payments, and that the person has not called second ones
    sources: tuple[Source, ...]  # the file's accounts and currencies, each with its account in the chart
    accounts: dict[str, str]  # the bank accounts to choose from: names by id
    tells_more: bool  # it has balances, days or an account that the books lack
    id: str = ""  # to commit it by

    @property
    def movements(self) -> list[Movement]:
        return single_payments(self.statement.movements)

    @property
    def needs_currency(self) -> bool:
        return not all(movement.currency for movement in self.movements)


@dataclass(frozen=True)
class ImportResult:
    number: int  # the import's, by which it can be taken back
    cases: tuple[str | None, ...]  # for each movement its new case, or None where it was there already
    new: int
    paired: int  # of the new ones, those that the books have already


class StatementImporter(Service):
    def __init__(self, core: Core, cases: Cases[Payment], ledger: Ledger, invoices: Invoices) -> None:
        super().__init__(core)
        self.cases, self.ledger, self.invoices = cases, ledger, invoices
        self._work = LongWork(self.store, WORK)
        self._previews = Previews[tuple[StatementPreview, list[str], Sources]]()  # with each line's idempotency key

    @needs(Role.BOOKKEEPER)
    def guess_kind(self, by: Person, path: Path) -> tuple[ImportKind | None, StatementPreview | InvoiceList | None]:
        """Of a dropped file, with its preview if there is one yet. No kind, if it is a statement as much as a list."""
        as_statement, statement = _tried(lambda: self.preview(by, path))
        if statement and not statement.statement.coverage:  # only a table can be anything else
            return "statement", statement
        as_invoices, invoices = _tried(lambda: self.invoices.preview(by, path))
        if "bill" in (as_statement, as_invoices):
            return "bill", None
        if as_statement == "invoice" or (as_invoices == "fits" and not as_statement):
            return "invoice", invoices
        return (None, None) if as_invoices == "fits" else ("statement", statement)

    @needs(Role.BOOKKEEPER)
    def preview(
        self,
        by: Person,
        path: Path,
        answers: Answers = NO_ANSWERS,
        currency: str = "",
        *,
        again: Sequence[str] = (),
        skip_similar: bool = False,
        accounts: dict[str, str] | None = None,
    ) -> StatementPreview:
        """Stores nothing. `currency` is for a file that names none; the books' own is assumed otherwise.

        `accounts` says which bank account of the chart it is of: by a source's label or number, or by "" for all.
        """
        from engine.formats.bank.reading import read_statement  # the parsers are slow to import

        answers, currency = layouts.recall(self.store, answers), currency.strip().upper() or self.ledger.currency
        statement = read_statement(path, answers, currency)
        return self.preview_of(by, statement, again=again, skip_similar=skip_similar, accounts=accounts)

    @needs(Role.BOOKKEEPER)
    def preview_of(
        self,
        by: Person,
        statement: Statement,
        *,
        again: Sequence[str] = (),
        skip_similar: bool = False,
        accounts: Mapping[str, str] | None = None,
    ) -> StatementPreview:
        """The lines that would be taken for the cases in `again` are further payments, and are imported."""
        secret, movements = self.store.derived_key("payments"), single_payments(statement.movements)
        keys = [keyed_hash(secret, each) for each in identities(movements)]
        known, with_entries = queries.known(self.store, keys), list(zip(movements, _entries(statement), strict=True))
        sources = Sources(self.store, statement, accounts or {}, [*known.values()] * (len(known) == len(keys)))
        if apart := _of_other_accounts(sources, movements, [known.get(key, "") for key in keys]):
            keys = [keyed_hash(secret, key + apart[at]) if at in apart else key for at, key in enumerate(keys)]
            known = queries.known(self.store, keys)
        alike = lookalikes(self.store, statement.format, with_entries, known, sources.of)
        like = [known.get(key) or case for key, case in zip(keys, alike, strict=True)]
        new = [key not in known and not (skip_similar and case) for key, case in zip(keys, like, strict=True)]
        for case in (seconds := dict.fromkeys(map(case_number, again))):
            if case not in known.values():
                raise InputError("No line of this file was taken for payment {case}.", case=case)
            # It gets the key that it would have in a statement of the whole day, which then adds nothing.
            at = next(at for at, key in enumerate(keys) if known.get(key) == case)
            further = (keyed_hash(secret, identities([movements[at]] * times)[-1]) for times in count(2))
            free = (key for key in further if key not in keys and not queries.known(self.store, [key]))
            keys[at], new[at] = next(free), True
        similar = sum(wanted and bool(case) for wanted, case in zip(new, like, strict=True))
        unsure = sum(key in known and not each.id for key, each in zip(keys, movements, strict=True))
        notes = (*statement.notes, *_repeat_notes(similar, unsure), *sources.notes())
        about = tuple(sources.placed.values()), sources.accounts.choices(), sources.adds_anything()
        preview = StatementPreview(
            replace(statement, notes=notes), tuple(new), tuple(like), similar - len(seconds), *about
        )
        return replace(preview, id=self._previews.hold(by, (preview, keys, sources)))

    @needs(Role.BOOKKEEPER)
    def commit(self, by: Person, preview_id: str, confirmed: bool = False) -> ImportResult:
        """The file is not read again. A line that a colleague has imported since the preview is left out."""
        preview, keys, sources = self._previews.get(by, preview_id)
        statement = preview.statement
        if preview.needs_currency:
            raise InputError("The file names no currency, and the books have none yet. Say which it is, such as EUR.")
        if statement.imbalances and not confirmed:
            raise RefusedError("The statement's balances do not add up, so nothing was imported. Confirm to import it.")
        lines = list(map(StatementLine, keys, preview.movements, _entries(statement), preview.like))
        told = [e.key + e.movement.model_dump_json() for e in lines] or [e.model_dump_json() for e in statement.periods]
        digest = hashlib.sha256("\n".join(told).encode()).hexdigest()
        parts = [_PART.dump_json(part).decode() for part in in_parts(list(zip(lines, preview.new, strict=True)))]
        with self.store.bulk():
            self.users.require(by, Role.BOOKKEEPER)
            if queries.any_taken_back(self.store, preview.like):
                raise ConflictError("An import has just been taken back. Nothing was imported: preview it again.")
            known = queries.known(self.store, keys)
            new = [line for line, wanted in zip(lines, preview.new, strict=True) if wanted and line.key not in known]
            number, first_time = register(self.store, by, "statement", digest, adds=bool(new), format=statement.format)
            counts = {"new": len(new), "known": len(lines) - len(new)}
            self.audit_log.record(
                by.name,
                "statement_import",
                "overruled" if statement.imbalances else "done",
                reasons=["balance_differs"] if statement.imbalances else [],
                fingerprints={"statement": digest},
                details={"statement": number, "format": statement.format, **counts},
                signer=by,
            )
            if (coming := [line.movement.currency for line in new]) and {*coming} != {self.ledger.currency}:
                self.ledger.currencies.follow(coming)
            layouts.remember(self.store, statement.coverage, number)
            sources.keep(number, ((line.movement, known[line.key]) for line in lines if line.key in known))
            opened: list[Case[Payment]] = []
            take = partial(self._take, number, opened)
            if first_time:
                self._work.begin(number, parts, take)
        self._previews.drop(by, preview_id)
        self._work.finish(number, take)
        runner.run_many(self.cases, None, opened, until=PaymentState.PARSED)
        ids = queries.known(self.store, (line.key for line in new))
        paired = Pairings(self.cases, self.ledger).settle() & {*ids.values()}
        return ImportResult(number, tuple(map(ids.get, keys)), len(new), len(paired))

    def resume(self) -> None:
        self._work.resume(lambda number: partial(self._take, number, []))

    def _take(self, number: int, opened: list[Case[Payment]], part: str) -> None:
        """A colleague's import may have brought some of these lines since this one began."""
        lines = _PART.validate_json(part)
        known = queries.known(self.store, (line.key for line, _ in lines))
        new = {line.key: line for line, wanted in lines if wanted and line.key not in known}
        importer = self.store.value("SELECT imported_by FROM imports WHERE id = ?", number)
        opened += receive(self.cases, importer, number, list(new.values()))
        left_out = (line._replace(like=known.get(line.key, line.like)) for line, _ in lines if line.key not in new)
        queries.leave_out(self.store, number, left_out)


def single_payments(movements: Iterable[Movement]) -> list[Movement]:
    """With each batch replaced by the payments in it."""
    return [payment for movement in movements for payment in movement.parts or (movement,)]


def identities(movements: Iterable[Movement]) -> list[str]:
    """Tell a payment that was imported before from a second one that looks like it.

    Each is the same in every statement that has the payment. Equal movements in one file are numbered, so both stay.
    An id alone is never enough, because banks reuse them. These are plain hashes: key them before they are logged."""
    seen: Counter[str] = Counter()
    found = []
    for movement in movements:
        bank_id = _plain(movement.id)
        texts = [movement.own_account, movement.counterparty, "" if len(bank_id) >= _TELLING_ID else movement.reference]
        facts = json.dumps([bank_id, str(movement.date), movement.amount, movement.currency, *map(_plain, texts)])
        seen[facts] += 1
        found.append(hashlib.sha256(f"{facts}{seen[facts]}".encode()).hexdigest())
    return found


def _plain(text: str) -> str:
    """What survives a spreadsheet: not spacing, case, punctuation or leading zeros."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold()).lstrip("0")


def _of_other_accounts(sources: Sources, movements: Sequence[Movement], equal: Sequence[str]) -> dict[int, str]:
    """The places of lines that only equal a payment of another account, with what tells theirs from it."""
    theirs = sources.of_payments(filter(None, equal))
    # In a file that comes again, such a line is one of a few.
    most = Counter(each.account for each in theirs.values()).most_common(1)[0][0] if sources.is_repeat else None
    return {
        at: own.number or own.account
        for at, (movement, case) in enumerate(zip(movements, equal, strict=True))
        if case and not movement.own_account and theirs[case].account != most
        if (own := sources.of(movement)).is_other_than(theirs[case])
    }


def lookalikes(
    store: Store,
    format: str,
    lines: Sequence[tuple[Movement, int]],
    besides: Collection[str],
    source_of: Callable[[Movement], Source],
    before: int = 0,
) -> list[str]:
    """For each movement with its entry, the payment that it may repeat. One of another account is not such a one.

    `besides` has the keys of those that are in its file as themselves. With `before`, only earlier imports count.
    """
    from engine.payments.lookalikes import NEAR_DAYS, Lookalikes

    days, sources = [movement.date.isoformat() for movement, _ in lines], BankAccounts(store).sources
    near = [
        (sources[its_source], (queries.case_id(number), Payment.model_validate_json(data), its_format != format))
        for number, key, data, its_format, its_import, its_source in queries.around(store, days, NEAR_DAYS)
        if key not in besides and not 0 < before <= its_import
    ]
    earlier = cache(lambda own: Lookalikes(payment for its, payment in near if not its.is_other_than(own)))
    return [earlier(source_of(movement)).of(movement, entry) for movement, entry in lines]


def receive(cases: Cases[Payment], actor: str, statement: int, lines: Sequence[StatementLine]) -> list[Case[Payment]]:
    """Call in a transaction."""
    # A line that was posted, reversed and taken back has used up keys in the ledger.
    postings = queries.postings(cases.store, (line.key for line in lines))

    def received(key: str, movement: Movement, entry: int, like: str) -> tuple[Outcome[Payment], str]:
        data = Payment(
            movement=movement, statement=statement, entry=entry, resembles=like, posting=postings.get(key, 0)
        )
        texts = {"movement": movement.model_dump_json()}
        return Outcome(PaymentState.RECEIVED, data, "done", texts=texts, details={"statement": statement}), key

    return cases.open_many(actor, "receive", (received(*line) for line in lines))


def _repeat_notes(similar: int, unsure: int) -> list[Note]:
    return counted(
        "{count} line may repeat a payment of an earlier statement. It is not matched automatically."
        " Set it aside if so.",
        "{count} lines may repeat payments of an earlier statement. None of them is matched automatically."
        " Set aside those that do.",
        similar,
    ) + counted(
        "{count} line with no bank id is left out, because an equal payment is already here."
        " If the file has only a part of a day, check that it is not a second payment.",
        "{count} lines with no bank id are left out, because equal payments are already here."
        " If the file has only a part of a day, check that none is a second payment.",
        unsure,
    )


def _tried(read: Callable[[], T]) -> tuple[str, T | None]:
    """`fits`, another kind that the file shows, or nothing; and what was read."""
    try:
        return "fits", read()
    except QuestionError as asked:
        return {"kind": next(iter(asked.subjects), ""), "columns": ""}.get(asked.topic, "fits"), None
    except InputError:
        return "", None


def _entries(statement: Statement) -> list[int]:
    return [entry.amount if entry.parts else 0 for entry in statement.movements for _ in entry.parts or (entry,)]
