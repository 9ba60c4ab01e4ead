-- What is left of an import or a posting that is too long for one transaction. See engine/store/long_work.py.
CREATE TABLE long_work (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    number INTEGER NOT NULL,  -- of its import or batch
    holds_books INTEGER NOT NULL,
    part TEXT NOT NULL
) STRICT;
CREATE INDEX long_work_by_kind ON long_work (kind, number, holds_books);
