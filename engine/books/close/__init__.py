"""The month-end close: a proposal, a signature, a lock and a report."""
