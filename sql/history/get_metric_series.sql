SELECT id, system, tbl, queue FROM series WHERE source = ? AND metric = ? ORDER BY seen_at DESC, id LIMIT 200
