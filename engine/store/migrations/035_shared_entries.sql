-- One line of the ledger may hold several lines of a statement, such as a payroll's total.
DROP INDEX bank_lines_by_entry;
CREATE INDEX bank_lines_by_entry ON bank_lines (entry, position) WHERE entry IS NOT NULL;
