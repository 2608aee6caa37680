SELECT histograms FROM times WHERE (source, tier, start, tbl, queue, system, kind) = (?, ?, ?, ?, ?, ?, ?)
