-- The due jobs, through an index that has the due time next after any columns that {where} fixes.
SELECT coalesce({queue}::text, '') AS queue, true AS is_due, {due_at}::timestamptz AS due
FROM {table} WHERE {where} ORDER BY {due_column} LIMIT {limit}
