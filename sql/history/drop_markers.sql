DELETE FROM marker WHERE at < ?
