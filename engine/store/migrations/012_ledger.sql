-- The books. Amounts are in minor units, and a debit is positive. See docs/ledger.md.
CREATE TABLE ledger_accounts (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    type TEXT NOT NULL CHECK (type IN ('asset', 'liability', 'equity', 'income', 'expense')),
    use TEXT NOT NULL
) STRICT;

CREATE TABLE parties (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('customer', 'vendor')),
    name TEXT NOT NULL,  -- as first spelt
    folded TEXT NOT NULL,
    UNIQUE (kind, folded)
) STRICT;

CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('invoice', 'bill')),
    number TEXT NOT NULL,
    party INTEGER NOT NULL REFERENCES parties (id),
    date TEXT NOT NULL,
    due TEXT NOT NULL,
    amount INTEGER NOT NULL,  -- negative for a credit note
    currency TEXT NOT NULL,
    control TEXT NOT NULL REFERENCES ledger_accounts (id),  -- the receivable or payable account that carries it
    account TEXT NOT NULL REFERENCES ledger_accounts (id),
    memo TEXT NOT NULL,
    bank_account TEXT NOT NULL,
    tax_id TEXT NOT NULL,
    raised INTEGER AS (iif(kind = 'invoice', amount, -amount))
) STRICT;

CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    date TEXT NOT NULL,
    currency TEXT NOT NULL,
    kind TEXT NOT NULL,
    memo TEXT NOT NULL,
    reverses INTEGER UNIQUE REFERENCES entries (id),
    origin TEXT NOT NULL,  -- the case under whose signature it was posted, if any
    chain TEXT NOT NULL  -- a hash of this entry and all before it
) STRICT;
CREATE INDEX entries_by_origin ON entries (origin);

-- An entry's lines are written first. Its own row then seals them, if they balance.
-- They repeat its date and currency, so that a sum reads one index and no table.
CREATE TABLE lines (
    entry INTEGER NOT NULL REFERENCES entries (id) DEFERRABLE INITIALLY DEFERRED,
    position INTEGER NOT NULL,
    date TEXT NOT NULL,
    currency TEXT NOT NULL,
    account TEXT NOT NULL REFERENCES ledger_accounts (id),
    amount INTEGER NOT NULL,
    party INTEGER REFERENCES parties (id),
    document INTEGER REFERENCES documents (id),
    memo TEXT NOT NULL,
    PRIMARY KEY (entry, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX lines_by_account ON lines (currency, account, date, amount, party);
CREATE INDEX lines_by_document ON lines (document, date, amount) WHERE document IS NOT NULL;

-- Each locking and reopening of a month. The latest row of a month is in force.
CREATE TABLE period_events (
    id INTEGER PRIMARY KEY,
    month TEXT NOT NULL,
    locked INTEGER NOT NULL
) STRICT;
CREATE INDEX period_events_by_month ON period_events (month, id);

-- These checks also stop REPLACE, which skips delete triggers.
CREATE TRIGGER entries_are_sound BEFORE INSERT ON entries
BEGIN
    SELECT RAISE(ABORT, 'the ledger is append-only')
    WHERE NEW.id IS NOT (SELECT coalesce(max(id), 0) + 1 FROM entries)
        OR EXISTS (SELECT 1 FROM entries WHERE key = NEW.key)
        OR EXISTS (SELECT 1 FROM entries WHERE reverses = NEW.reverses);
    SELECT RAISE(ABORT, 'an entry must balance')
    WHERE (SELECT count(*) < 2 OR sum(amount) != 0 OR max(date != NEW.date OR currency != NEW.currency)
        FROM lines WHERE entry = NEW.id);
    SELECT RAISE(ABORT, 'the period is locked')
    WHERE (SELECT locked FROM period_events WHERE month = substr(NEW.date, 1, 7) ORDER BY id DESC LIMIT 1);
    SELECT RAISE(ABORT, 'a document is over-allocated')
    FROM lines JOIN documents ON documents.id = lines.document
    WHERE lines.entry = NEW.id AND (documents.currency != NEW.currency
        OR (SELECT sum(amount) FROM lines AS other WHERE other.document = documents.id)
            NOT BETWEEN min(0, raised) AND max(0, raised));
END;

CREATE TRIGGER lines_are_sealed BEFORE INSERT ON lines
WHEN NEW.entry <= (SELECT max(id) FROM entries)
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

CREATE TRIGGER documents_no_replace BEFORE INSERT ON documents
WHEN EXISTS (SELECT 1 FROM documents WHERE id = NEW.id)
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

CREATE TRIGGER ledger_accounts_keep_their_type BEFORE UPDATE OF id, type ON ledger_accounts
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

CREATE TRIGGER entries_no_update BEFORE UPDATE ON entries
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

CREATE TRIGGER entries_no_delete BEFORE DELETE ON entries
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

CREATE TRIGGER lines_no_update BEFORE UPDATE ON lines
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

CREATE TRIGGER lines_no_delete BEFORE DELETE ON lines
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

CREATE TRIGGER documents_no_update BEFORE UPDATE ON documents
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

CREATE TRIGGER documents_no_delete BEFORE DELETE ON documents
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

CREATE TRIGGER period_events_no_update BEFORE UPDATE ON period_events
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

CREATE TRIGGER period_events_no_delete BEFORE DELETE ON period_events
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

-- What a batch would post, beside its case so that lists need not read it.
CREATE TABLE batch_items (
    batch INTEGER NOT NULL REFERENCES cases (number),
    position INTEGER NOT NULL,
    payment INTEGER REFERENCES cases (number),
    revision INTEGER,  -- the payment's, when the batch was prepared
    content TEXT NOT NULL,
    PRIMARY KEY (batch, position)
) STRICT;
CREATE INDEX batch_items_revisions ON batch_items (batch, payment, revision);

-- Marks of entries that a restore took out of the ledger, and that an export may already have carried elsewhere.
CREATE TABLE posted_before (
    mark TEXT PRIMARY KEY
) STRICT;
