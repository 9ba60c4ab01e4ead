"""Keeps checkpoints coming while the window is open, and warns everyone when the log departs from them."""

from desktop.window.session import Session
from desktop.window.widgets.controls import Banner
from desktop.wording.i18n import tr, translate_message
from engine.base.person import Person
from engine.proof.checkpoints import Coverage


class CheckpointWatch(Banner):
    """It has no Close button: the warning goes when its cause does."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        session.clock.timeout.connect(self.check)
        self.check()

    def check(self) -> None:
        checkpoints = self._session.workspace.checkpoints

        def kept_up(by: Person) -> Coverage:
            checkpoints.keep_up()
            return checkpoints.status(by)

        # A busy workspace or a changed account is for the screens to report; the next minute tries again.
        self._session.ask(self, kept_up, self._show, lambda _: None)

    def _show(self, status: Coverage) -> None:
        if status.problem:
            title = tr("The audit log is not confirmed by its checkpoint. Tell an admin.")
            self.tell("error", translate_message(status.problem), title=title)
        else:
            self.hide()
