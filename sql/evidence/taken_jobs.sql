SELECT * FROM {table} WHERE {in_queue} AND ({running} OR {failed}) ORDER BY {running} DESC, {started_at}::timestamptz LIMIT 20;
