DELETE FROM chunk WHERE tier = ? AND start < ?
