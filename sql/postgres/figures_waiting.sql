-- Over a column `due`. {since} is the time of the count before.
count(*) FILTER (WHERE due <= now()) AS ready, count(*) FILTER (WHERE due > now()) AS scheduled,
extract(epoch FROM now() - min(due) FILTER (WHERE due <= now() AND due > '-infinity')) AS oldest_ready,
count(*) FILTER (WHERE due > {since} AND due < now()) AS came_due,
extract(epoch FROM min(due) FILTER (WHERE due > now() AND due < 'infinity') - now()) AS next_due
