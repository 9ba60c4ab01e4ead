-- A line of a translation names the foreign sum that it values. See docs/concepts/vat-and-currencies.md.
ALTER TABLE lines ADD COLUMN original_currency TEXT;
ALTER TABLE lines ADD COLUMN original_amount INTEGER;
ALTER TABLE lines ADD COLUMN original_document INTEGER REFERENCES documents (id);
CREATE INDEX lines_by_original ON lines (account, original_currency, date, amount) WHERE original_currency IS NOT NULL;
CREATE INDEX lines_by_original_document ON lines (original_document, date) WHERE original_document IS NOT NULL;
CREATE INDEX entries_by_currency ON entries (currency, date);

-- What one unit of a currency is worth in the books' own, from a day on.
CREATE TABLE rates (
    own TEXT NOT NULL,
    currency TEXT NOT NULL,
    day TEXT NOT NULL,
    rate TEXT NOT NULL,
    given_by TEXT NOT NULL,
    PRIMARY KEY (own, currency, day)
) STRICT, WITHOUT ROWID;

-- The rate that a file stated for one entry.
CREATE TABLE entry_rates (
    key TEXT PRIMARY KEY,
    rate TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- The tax within a document's amount, with the amount's sign. A document has no row while no file has told its tax.
CREATE TABLE document_taxes (
    document INTEGER PRIMARY KEY REFERENCES documents (id),
    tax INTEGER NOT NULL
) STRICT;

INSERT INTO document_taxes
SELECT documents.id, iif(documents.kind = 'invoice', -1, 1) * sum(lines.amount)
FROM documents CROSS JOIN entries ON entries.key = 'document:' || documents.id CROSS JOIN lines ON entry = entries.id
WHERE lines.account != documents.account AND lines.account IN (SELECT id FROM ledger_accounts WHERE use = 'taxes')
GROUP BY documents.id;

-- A closed month locks every month before it.
CREATE TRIGGER entries_follow_the_last_close BEFORE INSERT ON entries
WHEN EXISTS (
    SELECT 1 FROM period_events AS event WHERE month > substr(NEW.date, 1, 7) AND locked
        AND id = (SELECT max(id) FROM period_events WHERE month = event.month)
)
BEGIN SELECT RAISE(ABORT, 'the period is locked'); END;
