from engine.language.personal_data.tokens import Span
from tests.engine.payments.matched import ALDER, history, invoice, row_of


def test_the_model_sees_tokens_picks_from_the_text_and_makes_nothing_automatic(make_office, tmp_path, monkeypatch):
    office = make_office(None)
    workspace, by, reference = office.workspace, office.admin, "Mary Jones 5550123: doc 908 for office 12"
    hidden = [Span(start=0, end=10, kind="PERSON"), Span(start=11, end=18, kind="PHONE")]
    monkeypatch.setattr(workspace.runtime.detector, "find", lambda *_: hidden)
    workspace.match_calibration.calibrate_on(by, *history(300))
    workspace.invoices.add(by, [row_of(invoice(number, 500)) for number in (12, 908)])
    statement = tmp_path / "statement.csv"
    statement.write_text(f"date,amount,currency,counterparty,reference\n2025-03-20,500.00,EUR,{ALDER},{reference}\n")
    workspace.statements.commit(by, workspace.statements.preview(by, statement).id)

    workspace.payments.match(by)
    assert (workspace.payments.listing(by)[0].invoices, office.model.requests) == (("12",), [])
    workspace.payments.match(by, model=True)
    (row,), (request,) = workspace.payments.listing(by), office.model.requests
    assert (row.state, row.invoices) == ("needs_review", ("908",))
    assert request.user == "[PERSON_1] [PHONE_1]: doc 908 for office 12"
    assert request.schema["properties"]["invoices"]["items"] == {"enum": ["908", "12"]}
