-- Of one queue, or with an empty name of all.
SELECT system, tbl, queue, kind, histograms FROM times
WHERE source = ? AND tier = ? AND start BETWEEN ? AND ? AND (? = '' OR (tbl, queue) = (?, ?))
