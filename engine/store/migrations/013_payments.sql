CREATE TABLE statements (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    format TEXT NOT NULL,
    digest TEXT NOT NULL,
    imported_by TEXT NOT NULL,
    imported_at TEXT NOT NULL
) STRICT;

-- What matches that are not posted yet take from invoices and bills. The trigger keeps it true, whoever moves the case.
CREATE TABLE payment_shares (
    case_number INTEGER NOT NULL,
    document INTEGER NOT NULL,
    amount INTEGER NOT NULL
) STRICT;
CREATE INDEX payment_shares_by_case ON payment_shares (case_number);
CREATE INDEX payment_shares_by_document ON payment_shares (document, amount, case_number);

CREATE TRIGGER payment_shares_follow AFTER UPDATE OF state, data ON cases
WHEN NEW.workflow = 'payment'
    AND (OLD.state IN ('auto_matched', 'matched') OR NEW.state IN ('auto_matched', 'matched'))
BEGIN
    DELETE FROM payment_shares WHERE case_number = NEW.number;
    INSERT INTO payment_shares
    SELECT NEW.number, json_extract(value, '$.document'), json_extract(value, '$.amount')
    FROM json_each(NEW.data, '$.match.shares') WHERE NEW.state IN ('auto_matched', 'matched');
END;
