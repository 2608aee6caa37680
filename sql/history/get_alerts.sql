SELECT seen_at, json FROM alert WHERE source = ? ORDER BY seen_at DESC LIMIT 1000
