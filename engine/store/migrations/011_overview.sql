-- The overview counts from these alone, so it never decrypts the cases' texts.
CREATE INDEX cases_by_arrival ON cases (workflow, created_at, state, updated_at, editors);
CREATE INDEX cases_rejected ON cases (workflow, created_at) WHERE instr(data, '"rejection":{');
