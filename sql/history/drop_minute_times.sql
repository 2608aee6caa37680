DELETE FROM times WHERE tier = 0 AND start < ?
