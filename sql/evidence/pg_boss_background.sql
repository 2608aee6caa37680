SELECT name, table_name, status, started_on, error FROM {schema}.bam WHERE status <> 'completed' ORDER BY created_on;
