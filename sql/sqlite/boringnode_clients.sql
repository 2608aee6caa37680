-- SQLite has no list of its clients.
SELECT NULL WHERE 0
