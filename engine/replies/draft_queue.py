"""The model's work that nobody has clicked for: loading, unfinished cases, and those that came in files."""

from engine.base import N_, STAFF, Person
from engine.core import Core, Service, needs
from engine.core.jobs import News, attempt
from engine.core.workers import Lane
from engine.replies.reader import MessageReader
from engine.replies.service import Replies
from engine.replies.workflow import RUNNING
from engine.runtime import Runtime

LOADING = "models"


class DraftQueue(Service):
    def __init__(self, core: Core, replies: Replies, reader: MessageReader, runtime: Runtime) -> None:
        super().__init__(core)
        self._replies, self._reader, self._runtime = replies, reader, runtime

    def take_up(self, by: Person) -> None:
        """Loads the models and finishes what was left. With a model missing, it is done once that is installed."""
        if by.roles.isdisjoint(STAFF) or self._runtime.missing(self.settings.model):
            return
        self.jobs.start(LOADING, N_("Loading the models"), Lane.MODEL, lambda _: self._reader.warm_up(by))
        for row in self._replies.listing(by, RUNNING):
            self.add(by, row.id)
        self._read_ahead(by, 0)

    def add(self, by: Person, case_id: str) -> None:
        def stepped(_: str) -> None:
            self.jobs.tell(News(topic="changed"))

        if not self._runtime.missing(self.settings.model):
            self.jobs.start(
                case_id,
                N_("Drafting a reply"),
                Lane.BACKLOG,
                lambda cancel: self._replies.run(by, case_id, cancel, stepped),
            )

    @needs(*STAFF)
    def stop(self, by: Person, case_id: str) -> None:
        self.jobs.stop(case_id)

    def _read_ahead(self, by: Person, place: int) -> None:
        """Each step queues anew, so that a batch of files need not wait for them all. A real case tells of a fault."""

        def step() -> None:
            if self._reader.read_ahead(by, place):
                self._read_ahead(by, place + 1)

        self.jobs.workers.submit(Lane.BACKLOG, lambda: attempt("Reading ahead", step))
