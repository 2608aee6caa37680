DELETE FROM series WHERE seen_at < ?
