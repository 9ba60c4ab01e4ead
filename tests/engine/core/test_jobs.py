from contextlib import closing
from queue import SimpleQueue
from threading import Event

import pytest

from engine.base.errors import InputError
from engine.base.person import Person, Role
from engine.core.jobs import Jobs, Routine
from engine.core.workers import Lane

CUSTOMER = "Anna Berg"


@pytest.fixture
def heard():
    return SimpleQueue()


@pytest.fixture
def jobs(heard):
    with closing(Jobs()) as jobs:
        jobs.listen(heard.put)
        yield jobs


def turn(jobs, *routines):
    """The quick lane keeps its order, so the routines have ended once this has."""
    jobs.repeat(routines)
    jobs.workers.submit(Lane.QUICK, (ended := Event()).set)
    assert ended.wait(30)


@pytest.mark.parametrize(
    ("error", "told"),
    [(KeyError(CUSTOMER), "Something went wrong (KeyError)"), (InputError("No {name}", name=CUSTOMER), "No Anna")],
)
def test_a_failed_job_is_shown_and_logged_without_personal_data(jobs, heard, caplog, error, told):
    def work(cancel):
        raise error

    jobs.start("R-1", "Drafting a reply", Lane.QUICK, work)
    began, failed, ended = (heard.get(timeout=30) for _ in range(3))
    assert (began.busy, ended.busy) == ({"R-1"}, set()) and str(failed.note).startswith(f"Drafting a reply: {told}")
    assert f"Drafting a reply: {type(error).__name__}" in caplog.text and CUSTOMER not in caplog.text


def test_a_job_runs_once_at_a_time_and_once_more_if_asked(jobs, heard):
    gate, runs = Event(), []
    for again in (False, False, True, True):
        jobs.start(
            "review", "Review", Lane.SLOW, lambda cancel: runs.append(gate.wait(30) and cancel.is_set()), again=again
        )
    jobs.stop("review")
    gate.set()
    while heard.get(timeout=30).busy:
        pass
    assert runs == [True, False]


def test_a_lasting_failure_is_told_once_and_again_if_it_returns(jobs, heard):
    divisors = [0, 0, 1, 0]
    routine = Routine("Backup", 3600, Lane.QUICK, lambda: 1 / divisors.pop(0))
    told = []
    for _ in range(4):
        turn(jobs, routine)
        told.append(heard.qsize())
    assert told == [1, 1, 1, 2]


def test_a_routine_with_roles_waits_for_a_person_who_holds_one(jobs):
    done = []
    for person in (None, Person("eve", frozenset({Role.EDITOR})), Person("dan", frozenset({Role.DRAFTER}))):
        jobs.attendant = person
        turn(jobs, Routine("Folder", 3600, Lane.QUICK, lambda by: done.append(by.name), [Role.DRAFTER]))
    assert done == ["dan"]
