DELETE FROM alert WHERE seen_at < ?
