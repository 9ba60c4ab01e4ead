-- What ties statements to the books. See docs/concepts/bank.md.
-- One account and currency of one imported file.
CREATE TABLE bank_statements (
    id INTEGER PRIMARY KEY,
    import INTEGER NOT NULL,
    named TEXT NOT NULL,  -- the own account as its lines have it
    currency TEXT NOT NULL,
    number TEXT NOT NULL,  -- the same, or what the file says above its lines
    account TEXT NOT NULL DEFAULT '',  -- of the chart, once it is known
    said INTEGER NOT NULL DEFAULT 0,  -- by a person
    UNIQUE (import, named, currency)
) STRICT;

CREATE TABLE bank_periods (
    statement INTEGER NOT NULL REFERENCES bank_statements (id) ON DELETE CASCADE,
    first TEXT NOT NULL,
    last TEXT NOT NULL,
    PRIMARY KEY (statement, first, last)
) STRICT, WITHOUT ROWID;

-- The bank's balance at the end of a day.
CREATE TABLE bank_balances (
    statement INTEGER NOT NULL REFERENCES bank_statements (id) ON DELETE CASCADE,
    day TEXT NOT NULL,
    amount INTEGER NOT NULL,
    ahead INTEGER NOT NULL,  -- how many days its period goes on; -1 for an opening balance
    PRIMARY KEY (statement, day)
) STRICT, WITHOUT ROWID;

CREATE TABLE typed_balances (
    account TEXT NOT NULL,
    currency TEXT NOT NULL,
    day TEXT NOT NULL,
    amount INTEGER NOT NULL,
    typed_by TEXT NOT NULL,
    PRIMARY KEY (account, currency, day)
) STRICT, WITHOUT ROWID;

-- Each payment that counts, and the ledger's line that holds it. The triggers keep it true, whoever moves the case.
CREATE TABLE bank_lines (
    payment INTEGER PRIMARY KEY REFERENCES cases (number) ON DELETE CASCADE,
    statement INTEGER NOT NULL,
    date TEXT NOT NULL,
    amount INTEGER NOT NULL,
    repeats INTEGER NOT NULL,  -- the payment that it may repeat, or 0
    standing TEXT NOT NULL DEFAULT 'open' CHECK (standing IN ('open', 'aside', 'posted', 'paired')),
    entry INTEGER,
    position INTEGER,
    account TEXT,  -- this and the next are those of the ledger's line
    booked TEXT,
    other INTEGER,  -- the payment that posts the transfer of which this is the other side
    apart INTEGER NOT NULL DEFAULT 0  -- a person has undone its pairing
) STRICT;
CREATE INDEX bank_lines_by_statement ON bank_lines (statement, date, amount);
CREATE UNIQUE INDEX bank_lines_by_entry ON bank_lines (entry, position) WHERE entry IS NOT NULL;
CREATE INDEX bank_lines_by_other ON bank_lines (other) WHERE other IS NOT NULL;
CREATE INDEX bank_lines_repeating ON bank_lines (repeats) WHERE repeats > 0;
CREATE INDEX bank_lines_loose ON bank_lines (amount, date) WHERE entry IS NULL;

-- What a journal's entry left out, because a posted payment had booked it.
CREATE TABLE journal_twins (
    key TEXT PRIMARY KEY,
    payment INTEGER NOT NULL,
    moved INTEGER NOT NULL,  -- the rest of that entry has moved the payment to the journal's accounts
    left_out TEXT NOT NULL  -- as an entry under this key, which is posted if they were two payments after all
) STRICT;
CREATE INDEX journal_twins_by_payment ON journal_twins (payment);

CREATE VIEW payment_facts AS
SELECT number AS payment, state, data ->> '$.statement' AS import, data ->> '$.movement.own_account' AS named,
    data ->> '$.movement.currency' AS currency, data ->> '$.movement.date' AS date,
    data ->> '$.movement.amount' AS amount, coalesce(CAST(substr(data ->> '$.resembles', 3) AS INTEGER), 0) AS repeats,
    CAST(substr(data ->> '$.batch', 3) AS INTEGER) AS batch
FROM cases WHERE workflow = 'payment' AND state != 'taken_back' AND data ->> '$.movement.own_account' IS NOT NULL;

CREATE VIEW payment_entries AS
SELECT facts.payment, entry, lines.position, account, lines.date AS booked
FROM payment_facts AS facts CROSS JOIN batch_items AS item ON item.batch = facts.batch AND item.payment = facts.payment
    CROSS JOIN entries ON key = content ->> '$.entries[0].key' CROSS JOIN lines ON entry = id AND lines.position = 0;

-- With the counterparty, the reference, the counterparty's account and the match, as a JSON list.
CREATE VIEW bank_lines_told AS
SELECT bank_lines.*, state, revision,
    json_extract(data, '$.movement.counterparty', '$.movement.reference', '$.movement.bank_account', '$.match') AS told
FROM bank_lines CROSS JOIN cases ON number = payment;

CREATE TRIGGER bank_lines_come AFTER INSERT ON cases WHEN NEW.workflow = 'payment'
BEGIN
    INSERT OR IGNORE INTO bank_statements (import, named, currency, number)
    SELECT import, named, currency, named FROM payment_facts WHERE payment = NEW.number;
    INSERT INTO bank_lines (payment, statement, date, amount, repeats)
    SELECT payment, id, date, amount, repeats FROM payment_facts CROSS JOIN bank_statements
    USING (import, named, currency) WHERE payment = NEW.number;
END;

CREATE TRIGGER bank_lines_follow AFTER UPDATE OF state ON cases
WHEN NEW.workflow = 'payment' AND NEW.state NOT IN (OLD.state, 'verified')
    AND (NEW.state IN ('posted', 'set_aside', 'taken_back') OR OLD.state IN ('posted', 'verified', 'set_aside'))
BEGIN
    DELETE FROM bank_lines WHERE payment = NEW.number AND NEW.state = 'taken_back';
    UPDATE bank_lines SET apart = apart OR standing = 'paired', other = NULL,
        standing = CASE NEW.state WHEN 'posted' THEN 'posted' WHEN 'set_aside' THEN 'aside' ELSE 'open' END,
        (entry, position, account, booked) = (
            SELECT entry, position, account, booked FROM payment_entries
            WHERE payment = NEW.number AND NEW.state = 'posted'
        )
    WHERE payment = NEW.number;
END;

CREATE TRIGGER bank_statements_go AFTER UPDATE OF taken_back_at ON imports WHEN NEW.taken_back_at IS NOT NULL
BEGIN DELETE FROM bank_statements WHERE import = NEW.id; END;

INSERT OR IGNORE INTO bank_statements (import, named, currency, number)
SELECT import, named, currency, named FROM payment_facts;

INSERT INTO bank_lines (payment, statement, date, amount, repeats, standing)
SELECT payment, id, date, amount, repeats,
    CASE WHEN state IN ('posted', 'verified') THEN 'posted' WHEN state = 'set_aside' THEN 'aside' ELSE 'open' END
FROM payment_facts CROSS JOIN bank_statements USING (import, named, currency);

UPDATE bank_lines SET (entry, position, account, booked) = (
    SELECT entry, position, account, booked FROM payment_entries WHERE payment = bank_lines.payment
) WHERE standing = 'posted';

UPDATE bank_statements SET account = coalesce(
    (SELECT max(account) FROM bank_lines WHERE statement = bank_statements.id AND account != 'std.bank'), ''
);
