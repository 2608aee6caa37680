-- The same over rows that all wait. It runs over a million rows at a time, so it does as little for each as it can.
count(*) FILTER (WHERE is_due) AS ready,
extract(epoch FROM now() - min(due) FILTER (WHERE is_due AND due > '-infinity')) AS oldest_ready,
count(*) FILTER (WHERE due > {since} AND due < now()) AS came_due,
extract(epoch FROM min(due) FILTER (WHERE NOT is_due AND due < 'infinity') - now()) AS next_due
