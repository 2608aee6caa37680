-- Where no index leads with the queue: the names among the first waiting jobs.
SELECT DISTINCT qs_name::text AS name FROM (SELECT {queue} AS qs_name FROM {table} WHERE {where} LIMIT 2000) jobs LIMIT {limit}
