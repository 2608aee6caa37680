SELECT count(*) FILTER (WHERE {ready}) AS ready,
       now() - min({due}) FILTER (WHERE {ready} AND isfinite({due})) AS oldest_ready,
       count(*) FILTER (WHERE {running}) AS running,
       max({started_at}::timestamptz) AS last_taken
FROM {table} WHERE {in_queue};
