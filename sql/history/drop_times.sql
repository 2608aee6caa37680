DELETE FROM times WHERE tier IN (0, 1) AND start < ?
