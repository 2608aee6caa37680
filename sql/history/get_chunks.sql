SELECT points FROM chunk WHERE series = ? AND tier = ? AND start BETWEEN ? AND ? ORDER BY start
