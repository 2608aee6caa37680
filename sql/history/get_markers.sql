SELECT at, label FROM marker WHERE source = ? AND tbl = ? AND at BETWEEN ? AND ? ORDER BY at
