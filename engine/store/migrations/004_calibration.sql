-- Every choice of how sure the machine must be. The highest version of a kind is in force.
CREATE TABLE thresholds (
    kind TEXT NOT NULL,
    version INTEGER NOT NULL,
    choice TEXT NOT NULL,  -- JSON: counts and fingerprints, nothing of a case
    PRIMARY KEY (kind, version)
) STRICT;

-- Corrections that an admin has reviewed. Erasure finds both tables by `case_number`.
CREATE TABLE learned_examples (
    case_number INTEGER PRIMARY KEY REFERENCES cases (number),
    entry TEXT NOT NULL,
    question TEXT,  -- NULL if it was declined
    reviewed_by TEXT NOT NULL,
    reviewed_at TEXT NOT NULL,
    accepted INTEGER,  -- this and the next are sequence numbers in the audit log
    retired INTEGER
) STRICT;

CREATE TABLE learned_vectors (
    case_number INTEGER NOT NULL REFERENCES cases (number),
    key TEXT NOT NULL,
    value BLOB NOT NULL,
    PRIMARY KEY (case_number, key)
) STRICT;
