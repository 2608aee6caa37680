SELECT at, label FROM marker WHERE source = ? AND tbl = '' ORDER BY at DESC LIMIT 200
