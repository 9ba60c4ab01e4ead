-- What was proposed for a payment received when a person first decided on it. A later run may rank it anew, with
-- what it has learned since, and must not be judged by that. See docs/concepts/payments.md.
CREATE TABLE match_decisions (
    case_number INTEGER PRIMARY KEY,
    day TEXT NOT NULL,  -- of the payment
    currency TEXT NOT NULL,
    matcher TEXT NOT NULL,  -- the version of the rules
    level INTEGER,  -- the version of the level under which it was matched automatically, if it was
    proposed TEXT NOT NULL  -- JSON: the first proposal's shares, score and reasons, the margin, doubts and kind
) STRICT;

CREATE VIEW match_proposals AS
SELECT
    number, state, data, json_extract(data, '$.movement.date') AS day,
    json_extract(data, '$.movement.currency') AS currency, json_extract(data, '$.fingerprints.matcher') AS matcher,
    iif(json_extract(data, '$.automatic') IS NULL, NULL, json_extract(data, '$.threshold_version')) AS level,
    json_extract(
        data, '$.ranking.proposals[0].match.shares', '$.ranking.proposals[0].score', '$.ranking.proposals[0].why',
        '$.ranking.margin', '$.ranking.doubts', '$.ranking.kind'
    ) AS proposed
FROM cases WHERE workflow = 'payment' AND queue = 'in';

CREATE TRIGGER match_decisions_follow BEFORE UPDATE OF state ON cases
WHEN OLD.workflow = 'payment' AND (
    (OLD.state IN ('needs_review', 'auto_matched') AND NEW.state IN ('matched', 'set_aside'))
    OR (OLD.state IN ('auto_matched', 'posted', 'verified') AND NEW.state = 'needs_review')
)
BEGIN
    INSERT INTO match_decisions
    SELECT number, day, currency, matcher, level, proposed FROM match_proposals
    WHERE number = OLD.number AND matcher IS NOT NULL
        AND NOT EXISTS (SELECT 1 FROM match_decisions WHERE case_number = OLD.number);
END;

INSERT INTO match_decisions
SELECT number, day, currency, matcher, level, proposed FROM match_proposals
WHERE matcher IS NOT NULL AND (
    json_extract(data, '$.matched_by') != '' OR json_extract(data, '$.held') OR json_extract(data, '$.posting') > 0
);
