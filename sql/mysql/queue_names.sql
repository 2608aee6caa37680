-- A loose index scan: one descent for each name.
SELECT {queue} FROM {table} WHERE {queue} IS NOT NULL GROUP BY {queue} LIMIT {limit}
