-- A loose index scan: one descent for each name.
SELECT queue FROM {table} GROUP BY queue LIMIT 2000
