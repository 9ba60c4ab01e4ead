-- An import of a journal or a chart, or its reversal, beside its batch. See docs/reference/books-files.md.
CREATE TABLE batch_imports (
    batch INTEGER PRIMARY KEY REFERENCES cases (number),
    digest TEXT NOT NULL,  -- of its files, or the batch that it reverses
    changes TEXT NOT NULL,  -- what a reader is shown
    signed BLOB NOT NULL,  -- this and the next two are compressed
    source BLOB,  -- its files, while it waits
    trace BLOB  -- what its reversal must undo, from its posting until then
) STRICT;

CREATE TRIGGER batch_imports_drop_their_files AFTER UPDATE OF state ON cases WHEN NEW.workflow = 'batch'
BEGIN UPDATE batch_imports SET source = NULL WHERE batch = NEW.number AND source IS NOT NULL; END;

-- Entries that went with their import, and their reversals. Each pair cancels out on its own day.
CREATE TABLE entries_taken_back (
    entry INTEGER PRIMARY KEY REFERENCES entries (id)
) STRICT;

INSERT INTO entries_taken_back
SELECT entry FROM documents_taken_back CROSS JOIN lines USING (document)
UNION SELECT entry FROM documents_taken_back AS gone CROSS JOIN lines ON original_document = gone.document;

-- An account that went with its import may come again with another type.
DROP TRIGGER ledger_accounts_keep_their_type;
CREATE TRIGGER ledger_accounts_keep_their_type BEFORE UPDATE OF id, type ON ledger_accounts
WHEN NEW.id != OLD.id OR OLD.use NOT IN ('taken_back', 'removed')
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
