-- Open findings that a person has dismissed or snoozed. Their history is in finding_changes. See docs/concepts/review.md.
CREATE TABLE dismissals (
    finding INTEGER PRIMARY KEY REFERENCES findings (id),
    content TEXT NOT NULL
) STRICT;
