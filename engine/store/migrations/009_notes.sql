-- Kept apart from the case's data, so that no step, and so no prompt or reply, can reach them.
CREATE TABLE internal_notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    case_number INTEGER NOT NULL REFERENCES cases (number),
    author TEXT NOT NULL,
    written_at TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX internal_notes_by_case ON internal_notes (case_number);
