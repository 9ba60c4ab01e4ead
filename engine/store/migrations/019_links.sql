-- What staff have said of an address, by its keyed hash. It overrules what the program would make of it.
CREATE TABLE shared_addresses (
    mark TEXT PRIMARY KEY,
    shared INTEGER NOT NULL
) STRICT;

-- The address and name that a case came under, and what was made of them: see engine/customers/links.py.
CREATE TABLE case_senders (
    case_number INTEGER PRIMARY KEY REFERENCES cases (number),
    contact TEXT NOT NULL,
    name TEXT NOT NULL,
    link TEXT NOT NULL
);
CREATE INDEX case_senders_by_contact ON case_senders (contact);

-- A suggestion follows its case. One whose case was erased before the upgrade hangs on the customer.
CREATE TABLE suggested_contacts (
    case_number INTEGER REFERENCES cases (number),
    subject INTEGER REFERENCES subjects (id),
    contact TEXT NOT NULL,
    declined INTEGER NOT NULL DEFAULT 0,
    UNIQUE (case_number, contact),
    CHECK ((case_number IS NULL) != (subject IS NULL))
);
CREATE INDEX suggested_contacts_by_subject ON suggested_contacts (subject);
CREATE INDEX suggested_contacts_by_contact ON suggested_contacts (contact);

-- Without its zero, such a number reads as a Russian or an American one.
UPDATE contacts SET contact = '0' || contact
WHERE contact NOT GLOB '*[^0-9]*' AND (length(contact) = 6 OR (length(contact) = 11 AND contact GLOB '[178]*'));

INSERT INTO settings (name, value) SELECT 'links_pending', 'true' WHERE EXISTS (SELECT 1 FROM subjects);
