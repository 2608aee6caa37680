-- A note on an alert has 'alert:' and its id in place of a table.
SELECT at, label, substr(tbl, 7) FROM marker WHERE source = ? AND (tbl = '' OR tbl BETWEEN 'alert:' AND 'alert;')
ORDER BY at DESC LIMIT 200
