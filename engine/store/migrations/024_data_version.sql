-- The version of a case's JSON. The index lets an opening find old cases without reading any content.
ALTER TABLE cases ADD COLUMN data_version INTEGER NOT NULL DEFAULT 1;
CREATE INDEX cases_by_data_version ON cases (workflow, data_version);
