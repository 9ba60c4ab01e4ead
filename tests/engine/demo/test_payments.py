from datetime import timedelta

import pytest

from engine.base.values import today
from engine.demo import payments as demo
from engine.demo.books import complete_books
from tests.support.workspaces import signer_of


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_demo_has_hard_payments_and_adds_nothing_twice(make_office, language):
    workspace = make_office(None).workspace
    by = workspace.user
    demo.add_payments(workspace, workspace.user, language)
    length, rows = workspace.log_reader.length(), workspace.payments.listing(by)
    demo.add_payments(workspace, workspace.user, language)
    assert (len(rows), workspace.log_reader.length()) == (200, length)
    assert {"above_threshold", "already_paid", "ambiguous", "currency"} <= {r for row in rows for r in row.reasons}
    assert min(each.date for each in workspace.invoices.listing(by)) > today() - timedelta(90)
    preview = workspace.statements.preview(by, workspace.home / demo.FOLDER / demo.NEXT_STATEMENT)
    assert (preview.new.count(True), preview.new.count(False)) == (15, 10)
    level = workspace.match_calibration.threshold()
    complete_books(
        workspace, workspace.user, signer_of(workspace), language
    )  # its year has a customer whom the history lacks
    assert level and (workspace.match_calibration.threshold(), workspace.match_calibration.stale()) == (level, ())
