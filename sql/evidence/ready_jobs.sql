SELECT * FROM {table} WHERE {in_queue} AND {ready} ORDER BY {due} LIMIT 20;
