"""Messages in: files, batches and the watched folder."""
