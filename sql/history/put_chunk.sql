INSERT INTO chunk VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET points = excluded.points
