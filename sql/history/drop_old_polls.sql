DELETE FROM poll WHERE at < ?
