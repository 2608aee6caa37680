SELECT left({error}::text, 200) AS error, count(*), max({finished_at}::timestamptz) AS latest
FROM {table} WHERE {in_queue} AND {failed} GROUP BY 1 ORDER BY 2 DESC LIMIT 20;
