-- What a person has said about where payments go. See docs/concepts/payments.md.
CREATE TABLE booking_rules (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    revision INTEGER NOT NULL,
    changed_by TEXT NOT NULL,
    terms TEXT NOT NULL
) STRICT;

-- The payments that a person has booked to an account, and that stand. Habits are read from these.
CREATE INDEX cases_booked_to_accounts ON cases (number, revision, updated_at)
WHERE workflow = 'payment' AND state IN ('matched', 'posted', 'verified')
    AND json_extract(data, '$.match.account') != '' AND json_array_length(data, '$.match.shares') = 0;
