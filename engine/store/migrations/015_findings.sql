-- What daily reviews have found. A review itself is a case. See docs/books.md.
CREATE TABLE findings (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    owner TEXT NOT NULL,
    sighting TEXT NOT NULL,  -- the latest
    seen INTEGER NOT NULL,
    opened TEXT NOT NULL,
    last_seen TEXT NOT NULL,
    closed TEXT,
    evidence TEXT,
    UNIQUE (kind, subject),
    CHECK ((closed IS NULL) = (evidence IS NULL))
) STRICT;
CREATE INDEX findings_by_closing ON findings (closed);

CREATE TABLE finding_changes (
    id INTEGER PRIMARY KEY,
    finding INTEGER NOT NULL REFERENCES findings (id),
    content TEXT NOT NULL
) STRICT;
CREATE INDEX finding_changes_by_finding ON finding_changes (finding);
