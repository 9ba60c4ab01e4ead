-- Erasure deletes the rows of every table that has a `case_number` or `subject` column: see engine/privacy/reach.py.

CREATE TABLE consents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    subject INTEGER NOT NULL REFERENCES subjects (id),
    kind TEXT NOT NULL CHECK (kind IN ('given', 'withdrawn')),
    purpose TEXT NOT NULL,
    evidence TEXT NOT NULL,
    day TEXT NOT NULL,
    until TEXT,
    recorded_by TEXT NOT NULL,
    recorded_at TEXT NOT NULL
);
CREATE INDEX consents_by_subject ON consents (subject);

CREATE TABLE subject_names (
    subject INTEGER NOT NULL REFERENCES subjects (id),
    name TEXT NOT NULL,
    PRIMARY KEY (subject, name)
);

CREATE TABLE legal_holds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    subject INTEGER NOT NULL REFERENCES subjects (id),
    reason TEXT NOT NULL,
    placed_by TEXT NOT NULL,
    placed_at TEXT NOT NULL
);
CREATE INDEX legal_holds_by_subject ON legal_holds (subject);

-- What a destruction act says, less the person's name.
CREATE TABLE erasures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    facts TEXT NOT NULL,  -- JSON
    finished INTEGER NOT NULL DEFAULT 0  -- the outbox and the write-ahead log are clean too
);
