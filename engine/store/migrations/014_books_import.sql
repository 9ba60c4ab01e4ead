-- What imports of other books need to remember. See docs/books-files.md.
CREATE TABLE imported_entries (
    id INTEGER PRIMARY KEY,  -- its entry, if it needed one, has the key 'import:' || id
    date TEXT NOT NULL,
    source TEXT NOT NULL,  -- the other program's own id, if it gave one
    number TEXT NOT NULL,
    content TEXT NOT NULL,  -- a hash of its day, currency, accounts and amounts
    gross TEXT NOT NULL,  -- a hash of its day, currency and sum
    words TEXT NOT NULL  -- a hash of its names and memo, if it had any
) STRICT;

CREATE TABLE document_sources (
    source TEXT PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents (id)
) STRICT;

-- Invoices and bills that an imported journal holds too.
CREATE TABLE documents_in_journal (
    document INTEGER PRIMARY KEY REFERENCES documents (id)
) STRICT;

-- The part of a document that a file called paid, and for which no payment has been imported yet.
CREATE TABLE marked_paid (
    document INTEGER PRIMARY KEY REFERENCES documents (id),
    amount INTEGER NOT NULL,  -- with the sign of the line that raised the document
    as_of TEXT NOT NULL
) STRICT;

-- Imported lines that an invoice or a bill may yet turn out to explain.
CREATE TABLE loose_lines (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    role TEXT NOT NULL,
    reference TEXT NOT NULL,
    party INTEGER REFERENCES parties (id),
    date TEXT NOT NULL,
    currency TEXT NOT NULL,
    account TEXT NOT NULL REFERENCES ledger_accounts (id),
    amount INTEGER NOT NULL
) STRICT;
CREATE INDEX loose_lines_by_amount ON loose_lines (amount, date);
CREATE INDEX loose_lines_by_reference ON loose_lines (reference) WHERE reference != '';
