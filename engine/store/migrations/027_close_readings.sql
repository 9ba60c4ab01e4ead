-- What each person was last shown of how a waiting close stands with the bank. See docs/concepts/books.md.
CREATE TABLE close_readings (
    close INTEGER NOT NULL REFERENCES cases (number),
    reader TEXT NOT NULL,
    digest TEXT NOT NULL,
    UNIQUE (close, reader)
) STRICT;

-- Months whose close is signed, and which are about to be locked.
CREATE VIEW months_closing AS SELECT title AS month FROM cases WHERE workflow = 'close' AND state = 'posted';
