-- The Merkle tree's complete subtrees of 256 records and more, each over records start + 1 to start + size.
-- It is filled when a checkpoint is signed, so an append never touches it. Verification does not read it.
CREATE TABLE audit_tree (
    size INTEGER NOT NULL,
    start INTEGER NOT NULL,
    hash BLOB NOT NULL,
    PRIMARY KEY (size, start)
) STRICT, WITHOUT ROWID;
