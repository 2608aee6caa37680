INSERT INTO series (source, tbl, queue, system, metric, seen_at) VALUES (?, ?, ?, ?, ?, ?)
ON CONFLICT DO UPDATE SET seen_at = max(seen_at, excluded.seen_at) RETURNING id
