import hashlib
from datetime import date

from pypdf import PdfReader

from tests.support.bookkeeping import invoice


def test_only_a_closed_month_has_a_report_and_each_file_is_recorded(qapp, cli, make_office, tmp_path, monkeypatch):
    office, file = make_office(None), tmp_path / "march.PDF"
    workspace = office.workspace
    monkeypatch.setenv("COUNTERSIGN_HOME", str(workspace.home))
    workspace.invoices.add(office.drafter, [invoice("1", 12_345)])
    close = workspace.closes.start(office.drafter, "2026-03")
    assert cli("books", "report", "2026-03", file).code == 1 and not file.exists()

    workspace.closes.approve(office.approver, close.id)
    for wrong in (tmp_path / "march.txt", tmp_path / "absent" / "march.pdf", workspace.home / "march.pdf"):
        assert cli("books", "report", "2026-03", wrong).code == 1 and not wrong.exists()
    assert cli("books", "report", "March", file).code == 2
    (row,) = cli("books", "report", "2026-03", file, "--json").rows
    text = "".join(page.extract_text() for page in PdfReader(file).pages)
    assert "123.45" in text and "approver" in text and row["books"] in text
    (record,) = workspace.audit_log.records(step="report_export")
    assert record.case == close.id and record.fingerprints["file"] == hashlib.sha256(file.read_bytes()).hexdigest()

    workspace.ledger.periods.set_locked(date(2026, 3, 1), False)  # the first release left February open
    workspace.invoices.add(office.drafter, [invoice("2", date=date(2026, 2, 1))])
    assert "1 entry has been posted in earlier months" in cli("books", "report", "2026-03", file, "--force").err
