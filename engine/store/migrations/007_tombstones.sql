-- What a restore must not undo. Copied to files outside the database: see engine/backup/tombstones.py.
CREATE TABLE tombstones (
    id INTEGER PRIMARY KEY,
    line TEXT NOT NULL UNIQUE
) STRICT;

-- Messages that were answered after the restored backup was made, and whose cases it does not hold.
CREATE TABLE answered (
    idempotency TEXT PRIMARY KEY
) STRICT;
