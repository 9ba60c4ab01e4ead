CREATE TABLE subjects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    created_at TEXT NOT NULL
);

CREATE TABLE contacts (
    contact TEXT PRIMARY KEY,
    subject INTEGER NOT NULL REFERENCES subjects (id) ON DELETE CASCADE
);
CREATE INDEX contacts_by_subject ON contacts (subject);

CREATE TABLE cases (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    workflow TEXT NOT NULL,
    state TEXT NOT NULL,
    revision INTEGER NOT NULL,
    priority INTEGER NOT NULL,
    queue TEXT NOT NULL DEFAULT '',
    subject INTEGER REFERENCES subjects (id),
    idempotency TEXT,
    created_by TEXT NOT NULL,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    title TEXT NOT NULL,
    reasons TEXT NOT NULL,
    editors TEXT NOT NULL,
    spent TEXT NOT NULL,
    key BLOB NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX cases_by_state ON cases (workflow, state, priority DESC, number);
CREATE INDEX cases_by_queue ON cases (workflow, queue, state);
CREATE INDEX cases_by_idempotency ON cases (idempotency);
CREATE INDEX cases_by_subject ON cases (subject);

CREATE TABLE effects (
    key TEXT PRIMARY KEY,
    intended_at TEXT NOT NULL
);

CREATE TABLE versions (
    kind TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    created_by TEXT NOT NULL,
    created_at TEXT NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (kind, sha256)
);

CREATE TABLE memo (
    key TEXT PRIMARY KEY,
    value BLOB NOT NULL
);
