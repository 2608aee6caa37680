-- Those of the source's last hour on record.
SELECT DISTINCT system, tbl, queue FROM series
WHERE source = ? AND queue <> '' AND seen_at > (SELECT max(seen_at) FROM series WHERE source = ?) - 3600
