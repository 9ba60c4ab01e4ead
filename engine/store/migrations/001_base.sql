CREATE TABLE migrations (
    name TEXT PRIMARY KEY,
    applied TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL  -- JSON
) STRICT;

CREATE TABLE users (
    name TEXT PRIMARY KEY,
    folded_name TEXT NOT NULL UNIQUE,
    roles TEXT NOT NULL,  -- JSON list
    active INTEGER NOT NULL DEFAULT 1,
    public_key TEXT NOT NULL,
    sealed_signing_key TEXT NOT NULL,
    slot TEXT NOT NULL UNIQUE  -- this user's place in the keyring
) STRICT;

CREATE TRIGGER users_are_kept BEFORE DELETE ON users
BEGIN SELECT RAISE(ABORT, 'users are disabled, never deleted'); END;

-- Computed columns cannot disagree with the line that the chain covers.
CREATE TABLE audit_log (
    seq INTEGER PRIMARY KEY,
    line TEXT NOT NULL,
    time TEXT AS (json_extract(line, '$.time')),
    actor TEXT AS (json_extract(line, '$.actor')),
    case_id TEXT AS (json_extract(line, '$.case')),
    step TEXT AS (json_extract(line, '$.step'))
) STRICT;

CREATE INDEX audit_log_time ON audit_log (time);
CREATE INDEX audit_log_actor ON audit_log (actor);
CREATE INDEX audit_log_case ON audit_log (case_id);
CREATE INDEX audit_log_step ON audit_log (step);

CREATE TRIGGER audit_log_no_update BEFORE UPDATE ON audit_log
BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;

CREATE TRIGGER audit_log_no_delete BEFORE DELETE ON audit_log
BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;

-- Stops REPLACE too, which skips delete triggers unless recursive_triggers is on.
CREATE TRIGGER audit_log_only_next BEFORE INSERT ON audit_log
WHEN NEW.seq IS NOT (SELECT coalesce(max(seq), 0) + 1 FROM audit_log)
BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
