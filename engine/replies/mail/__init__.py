"""Mail in: a reader for each kind of file, batches, and the watched folder."""
