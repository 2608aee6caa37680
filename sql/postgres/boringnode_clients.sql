-- Sessions that lately named one of the tables, or ended a transaction the way Knex spells it.
SELECT format('pid %s (%s)', pid, concat_ws(', ', nullif(application_name, ''), usename, host(client_addr)))
FROM pg_stat_activity
WHERE datname = current_database() AND application_name NOT LIKE 'queuescope%' AND backend_type = 'client backend'
  AND state_change > now() - interval '15 s'
  AND (query = 'COMMIT;' OR query ~* '^\s*(select|insert|update|delete)' AND EXISTS (
      SELECT FROM unnest(ARRAY[{names}]::text[]) name WHERE strpos(query, '"' || name || '"') > 0))
