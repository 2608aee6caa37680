DELETE FROM poll WHERE source = ?
