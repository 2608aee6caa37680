SELECT tier, start FROM chunk ORDER BY tier, start LIMIT 1
