-- Lists and counts read only this index, and then the rows of one page.
CREATE INDEX cases_listed ON cases (workflow, state, number, priority, queue);

-- A row's rowid is its case's number. `case_number` is how erasure finds the index and rebuilds it.
CREATE VIRTUAL TABLE case_words USING fts5 (case_number UNINDEXED, words, detail = none);

CREATE VIEW case_texts AS
SELECT number, replace(replace(
    coalesce(json_extract(data, '$.message.sender'), '') || ' ' ||
    coalesce(json_extract(data, '$.message.subject'), '') || ' ' ||
    json_extract(data, '$.message.text'), 'ё', 'е'), 'Ё', 'Е') AS words
FROM cases WHERE json_extract(data, '$.message.text') IS NOT NULL;

INSERT INTO case_words (rowid, case_number, words) SELECT number, number, words FROM case_texts;

CREATE TRIGGER case_words_added AFTER INSERT ON cases
BEGIN
    INSERT INTO case_words (rowid, case_number, words)
    SELECT number, number, words FROM case_texts WHERE number = NEW.number;
END;

CREATE TRIGGER case_words_changed AFTER UPDATE OF data ON cases
WHEN json_extract(OLD.data, '$.message') IS NOT json_extract(NEW.data, '$.message')
BEGIN
    DELETE FROM case_words WHERE rowid = OLD.number;
    INSERT INTO case_words (rowid, case_number, words)
    SELECT number, number, words FROM case_texts WHERE number = NEW.number;
END;
