-- The key of the journal's entry that holds a line or a document, so that a duplicate is reversed where it was booked.
ALTER TABLE loose_lines ADD COLUMN entry TEXT NOT NULL DEFAULT '';
ALTER TABLE documents_in_journal ADD COLUMN entry TEXT NOT NULL DEFAULT '';
