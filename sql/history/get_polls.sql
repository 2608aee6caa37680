SELECT points FROM poll WHERE source = ? ORDER BY rowid
