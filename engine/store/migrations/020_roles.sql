-- Accounts from before the bookkeeper and editor roles. The next opening gives them out, with audit records.
INSERT INTO settings (name, value)
SELECT 'roles_to_upgrade', json_group_array(name) FROM users HAVING count(*) > 0;
