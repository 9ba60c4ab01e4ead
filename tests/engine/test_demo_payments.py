from datetime import timedelta

import pytest

from engine import demo_payments as demo
from engine.demo_books import complete_books
from engine.values import today


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_demo_has_hard_payments_and_adds_nothing_twice(make_office, language):
    workspace = make_office(None).workspace
    by = workspace.user
    demo.add_payments(workspace, language)
    length, rows = workspace.history.length(), workspace.payments.listing(by)
    demo.add_payments(workspace, language)
    assert (len(rows), workspace.history.length()) == (200, length)
    assert {"above_threshold", "already_paid", "ambiguous", "currency"} <= {r for row in rows for r in row.reasons}
    assert min(each.date for each in workspace.documents.listing(by)) > today() - timedelta(90)
    preview = workspace.statements.preview(by, workspace.home / demo.FOLDER / demo.NEXT_STATEMENT)
    assert (preview.new.count(True), preview.new.count(False)) == (15, 10)
    level = workspace.calibrating.threshold()
    complete_books(workspace, language)  # its year has a customer whom the history lacks
    assert level and (workspace.calibrating.threshold(), workspace.calibrating.stale()) == (level, ())
