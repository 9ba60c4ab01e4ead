-- A restore can bring back a customer's rights without their contacts, which tombstones hold only as keyed hashes.
CREATE TABLE contact_marks (
    mark TEXT PRIMARY KEY,
    subject INTEGER NOT NULL REFERENCES subjects (id)
) STRICT;
