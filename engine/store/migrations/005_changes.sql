CREATE TABLE changes (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    state TEXT NOT NULL,
    data TEXT NOT NULL,
    trial TEXT  -- apart from `data`, which intake reads for every message
) STRICT;

-- Two changes at once would give some cases a pair of versions that no trial has seen.
CREATE UNIQUE INDEX changes_one_rolling ON changes (state) WHERE state = 'rolling';

-- Every reply that one person released, drawn for a second look or not.
CREATE TABLE second_looks (
    turn INTEGER PRIMARY KEY AUTOINCREMENT,
    case_number INTEGER NOT NULL UNIQUE REFERENCES cases (number),
    drafter TEXT NOT NULL,
    intent TEXT NOT NULL,
    sent_at TEXT NOT NULL,
    state TEXT NOT NULL,  -- passed (not drawn), waiting, fine or problem
    looked_by TEXT NOT NULL DEFAULT '',
    note TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE INDEX second_looks_by_stratum ON second_looks (drafter, intent, turn);
CREATE INDEX second_looks_by_state ON second_looks (state);
