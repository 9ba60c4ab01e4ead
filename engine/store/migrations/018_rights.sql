-- A restore can bring back a customer's rights without their contacts, which tombstones hold only as keyed hashes.
CREATE TABLE contact_marks (
    mark TEXT PRIMARY KEY,
    subject INTEGER NOT NULL REFERENCES subjects (id)
) STRICT;

-- The key pair through which a user receives a new database key. Until their next password it is their signing pair.
ALTER TABLE users ADD COLUMN lock_key TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN sealed_lock_key TEXT NOT NULL DEFAULT '';
UPDATE users SET lock_key = public_key, sealed_lock_key = sealed_signing_key;
UPDATE settings SET value = json_set(
    value, '$.lock_key', json_extract(value, '$.public_key'),
    '$.sealed_lock_key', json_extract(value, '$.sealed_signing_key')
) WHERE name = 'recovery';

INSERT INTO settings SELECT 'key_change_due', 'true' FROM users WHERE NOT active LIMIT 1;
INSERT INTO settings SELECT 'rights_unnoted', 'true' FROM users LIMIT 1;

-- Renamed so that the version before, restoring the backup from before this migration, meets no line that it cannot read.
ALTER TABLE tombstones RENAME TO tombstone_lines;

-- A message with no id is known by its sender, its words and the day on which it came.
CREATE TABLE erased_messages (
    idempotency TEXT NOT NULL,
    day TEXT NOT NULL,
    number INTEGER NOT NULL,  -- of its case, which a restored workspace may not hold
    swept INTEGER NOT NULL,
    PRIMARY KEY (day, idempotency)
) STRICT, WITHOUT ROWID;
CREATE INDEX erased_messages_by_key ON erased_messages (idempotency);

-- The office's day is gone with the case's content, and is within one of the day in UTC.
INSERT OR IGNORE INTO erased_messages
SELECT idempotency, date(created_at, shift.value), number, json_extract(facts, '$.reason') = 'retention'
FROM erasures, json_each(facts, '$.cases') AS gone
CROSS JOIN cases ON number = CAST(substr(gone.value, 3) AS INTEGER)
CROSS JOIN json_each('["-1 day", "+0 days", "+1 day"]') AS shift
WHERE idempotency IS NOT NULL;
