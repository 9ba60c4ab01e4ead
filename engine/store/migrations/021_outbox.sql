-- What is known of a reply's file beyond its hand-over: see engine/replies/outbox_stays.py.
-- After a restore a file can outlive its case, so `case_number` refers to nothing.
CREATE TABLE outbox (
    file TEXT PRIMARY KEY,
    case_number INTEGER NOT NULL,
    handed_over TEXT NOT NULL,
    since TEXT NOT NULL,
    behind TEXT NOT NULL DEFAULT '',
    collected TEXT NOT NULL DEFAULT '',
    collector TEXT NOT NULL DEFAULT '',
    untracked INTEGER NOT NULL DEFAULT 0,
    removed INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX outbox_uncollected ON outbox (untracked, case_number) WHERE removed AND collected = '';

-- Until now nobody recorded whether a reply was collected.
INSERT OR IGNORE INTO outbox (file, case_number, handed_over, since, untracked)
SELECT json_extract(data, path), number, intended_at, intended_at, 1
FROM cases
CROSS JOIN (SELECT 'send' AS effect, '$.file' AS path UNION ALL SELECT 'send_holding', '$.sent_holding.file')
JOIN effects ON effects.key = 'R-' || number || ':' || effect
WHERE workflow = 'reply' AND json_extract(data, path) IS NOT NULL;
