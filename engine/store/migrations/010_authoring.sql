-- The unpublished knowledge base: what its owners changed, entry by entry, over whichever version is live.
CREATE TABLE kb_edits (
    entry TEXT PRIMARY KEY,
    form TEXT NOT NULL,  -- empty for a removal
    origin TEXT NOT NULL,  -- the digest of the live entry that the edit began from
    proposed TEXT,  -- the digest with which it last went to a trial
    edited_by TEXT NOT NULL
) STRICT;
