SELECT id FROM series WHERE source = ? AND tbl = ? AND queue = ? AND system = ? AND metric = ?
