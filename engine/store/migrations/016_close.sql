-- The management report as it was built when its month closed. See docs/month-end.md.
CREATE TABLE close_reports (
    close INTEGER PRIMARY KEY REFERENCES cases (number),
    content TEXT NOT NULL
) STRICT;

CREATE TRIGGER close_reports_no_replace BEFORE INSERT ON close_reports
WHEN EXISTS (SELECT 1 FROM close_reports WHERE close = NEW.close)
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

CREATE TRIGGER close_reports_no_update BEFORE UPDATE ON close_reports
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

CREATE TRIGGER close_reports_no_delete BEFORE DELETE ON close_reports
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
